-- Verbs are parts 50 and up. The planner charges COST for each column of each row of (verb()).*, so
-- 500 brings in workers at about 25 series, while more would soon set off costly JIT compilation.

-- for each series type
CREATE FUNCTION forecast(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(@ts@_series, integer, forecast_model, float8, float8[], text) IS
    'The next steps of a series, each with an interval';

CREATE TYPE @ts@_quantile AS (ts @ts@, step integer, probability float8, value float8, note text);
COMMENT ON TYPE @ts@_quantile IS 'A row of forecast_quantiles()';

CREATE FUNCTION forecast_quantiles(s @ts@_series, horizon integer, probabilities float8[] DEFAULT '{0.1,0.5,0.9}',
                                   model forecast_model DEFAULT auto(), bounds float8[] DEFAULT NULL,
                                   on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_quantile
    AS 'MODULE_PATHNAME', 'afc_forecast_quantiles' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 36;
COMMENT ON FUNCTION forecast_quantiles(@ts@_series, integer, float8[], forecast_model, float8[], text) IS
    'Quantiles of the next steps of a series, from one fit';

CREATE FUNCTION fit(s @ts@_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(@ts@_series, forecast_model, text) IS
    'A model fitted to a series, to store, describe or apply later';

CREATE FUNCTION residuals(s @ts@_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_residuals' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION residuals(@ts@_series, forecast_model, text) IS 'The series of a model''s one-step errors';

CREATE TYPE @ts@_components AS (
    ts @ts@, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text);

CREATE FUNCTION aviafc_components_1(s @ts@_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                                    on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_components
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;

CREATE FUNCTION extend_regressors(s @ts@_series, horizon integer, model forecast_model DEFAULT auto())
    RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_extend_regressors' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION extend_regressors(@ts@_series, integer, forecast_model) IS
    'The series with each regressor forecast from its own last known value';

-- end for

-- since 0.2.0
-- for each series type
COMMENT ON TYPE @ts@_components IS 'A row of components() without its calendar column, as 0.1.0 gave it';
COMMENT ON FUNCTION aviafc_components_1(@ts@_series, forecast_model, integer, text) IS
    'Internal: components() for the views that 0.1.0 made';

CREATE TYPE @ts@_decomposition AS (
    ts @ts@, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text, calendar float8);
COMMENT ON TYPE @ts@_decomposition IS 'A row of components()';

CREATE FUNCTION components(s @ts@_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                           on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_decomposition
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION components(@ts@_series, forecast_model, integer, text) IS
    'Each step''s fit or forecast as the sum of trend, season, holidays and regressors';

CREATE FUNCTION aviafc_without_calendar(c @ts@_decomposition) RETURNS @ts@_components
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ROW((c).ts, (c).actual, (c).fitted, (c).trend, (c).seasonal, (c).holiday, (c).regressors, (c).residual,
               (c).note)::@ts@_components;
COMMENT ON FUNCTION aviafc_without_calendar(@ts@_decomposition) IS 'Internal: a row of components() as 0.1.0 gave it';

CREATE CAST (@ts@_decomposition AS @ts@_components) WITH FUNCTION aviafc_without_calendar(@ts@_decomposition) AS IMPLICIT;
COMMENT ON CAST (@ts@_decomposition AS @ts@_components) IS 'Lets a column that 0.1.0 made take a row of components()';

CREATE TYPE @ts@_forecast_path AS (path integer, ts @ts@, step integer, value float8, note text);
COMMENT ON TYPE @ts@_forecast_path IS 'A row of forecast_paths()';

CREATE FUNCTION forecast_paths(s @ts@_series, horizon integer, paths integer DEFAULT 100,
                               model forecast_model DEFAULT auto(), seed integer DEFAULT 0,
                               bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast_path
    AS 'MODULE_PATHNAME', 'afc_forecast_paths' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 1200;
COMMENT ON FUNCTION forecast_paths(@ts@_series, integer, integer, forecast_model, integer, float8[], text) IS
    'Possible futures of a series, for peaks, thresholds and anything else that is not a sum';

CREATE TYPE @ts@_forecast_revision AS (
    ts @ts@, before float8, after float8, change float8, trend float8, seasonal float8, holiday float8,
    regressors float8, note text);
COMMENT ON TYPE @ts@_forecast_revision IS 'A row of revision()';

CREATE FUNCTION revision(earlier @ts@_series, later @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                         on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast_revision
    AS 'MODULE_PATHNAME', 'afc_revision' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION revision(@ts@_series, @ts@_series, integer, forecast_model, text) IS
    'Why the forecast moved between two states of a series, in parts that add up to the change';

-- end for
