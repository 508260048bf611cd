-- since 0.2.0

-- for each series type
CREATE FUNCTION capacity(s @ts@_series, regressor integer DEFAULT 1, most float8 DEFAULT 1::float8)
    RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_capacity' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION capacity(@ts@_series, integer, float8) IS
    'The series with a regressor as its capacity: y is 0 where that is 0, and never over most times it';

CREATE FUNCTION pool(s @ts@_series, keys text[] DEFAULT NULL) RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_pool' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION pool(@ts@_series, text[]) IS
    'The series with what it can learn from the others in its partition, above all from those that share its keys';

-- end for

CREATE FUNCTION elasticity(model forecast_model DEFAULT NULL, prior float8[] DEFAULT NULL,
                           prior_error float8[] DEFAULT NULL, logged boolean[] DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION elasticity(forecast_model, float8[], float8[], boolean[]) IS
    'A model in which y grows with a power of each regressor, such as GDP, and another model forecasts the rest';
