-- Constructors are parts 20 to 49. Each points at afc_construct, which takes the kind from the
-- function's name and the options from its arguments. NULL leaves an option to its default.

CREATE FUNCTION naive() RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION naive() IS 'A model that repeats the last value';

CREATE FUNCTION seasonal_naive(period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION seasonal_naive(integer) IS 'A model that repeats the last value of the same season';

CREATE TYPE coefficient AS (term text, estimate float8, std_error float8, statistic float8, p_value float8, part text);
COMMENT ON TYPE coefficient IS 'A row of coefficients()';

CREATE FUNCTION coefficients(model forecast_model, names text[] DEFAULT NULL) RETURNS SETOF coefficient
    AS 'MODULE_PATHNAME', 'afc_coefficients' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION coefficients(forecast_model, text[]) IS 'The estimates of a fitted model, part by part';

CREATE TYPE fit_statistic AS (name text, value float8, part text);
COMMENT ON TYPE fit_statistic IS 'A row of fit_statistics()';

CREATE FUNCTION fit_statistics(model forecast_model) RETURNS SETOF fit_statistic
    AS 'MODULE_PATHNAME', 'afc_fit_statistics' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION fit_statistics(forecast_model) IS
    'How well a fitted model fits, and the settings that it chose, part by part';
