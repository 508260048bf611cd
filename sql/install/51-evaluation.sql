-- for each series type
CREATE TYPE @ts@_total AS (ts @ts@, actual_to_date float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE @ts@_total IS 'A row of forecast_total()';

CREATE FUNCTION aviafc_forecast_total_1(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                                        per text DEFAULT 'year', level float8 DEFAULT 0.95,
                                        bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;

CREATE TYPE @ts@_backtest AS (
    origin @ts@, ts @ts@, step integer, actual float8, forecast float8, lower float8, upper float8, scale float8,
    model text, note text);
COMMENT ON TYPE @ts@_backtest IS 'A row of backtest()';

CREATE FUNCTION backtest(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(@ts@_series, integer, forecast_model, integer, integer, float8, float8[], text) IS
    'Forecasts from earlier origins, beside what then happened';

CREATE TYPE @ts@_impact AS (
    ts @ts@, actual float8, expected float8, lower float8, upper float8, difference float8, ratio float8,
    cumulative_difference float8, cumulative_lower float8, cumulative_upper float8, note text);
COMMENT ON TYPE @ts@_impact IS 'A row of impact()';

CREATE FUNCTION impact(s @ts@_series, since @ts@, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.95,
                       bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_impact
    AS 'MODULE_PATHNAME', 'afc_impact' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 24;
COMMENT ON FUNCTION impact(@ts@_series, @ts@, forecast_model, float8, float8[], text) IS
    'What happened since a time, against what would have been had nothing changed';

-- end for

-- since 0.2.0
-- for each series type
COMMENT ON FUNCTION aviafc_forecast_total_1(@ts@_series, integer, forecast_model, text, float8, float8[], text) IS
    'Internal: forecast_total() for the views that 0.1.0 made';

CREATE FUNCTION forecast_total(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                               per text DEFAULT 'year', level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL,
                               on_error text DEFAULT 'raise', year_start integer DEFAULT 1)
    RETURNS SETOF @ts@_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;
COMMENT ON FUNCTION forecast_total(@ts@_series, integer, forecast_model, text, float8, float8[], text, integer) IS
    'The total of each calendar period that the horizon completes, with an interval';

-- end for
