-- since 0.2.0
-- for each series type
CREATE TYPE @ts@_timeline_row AS (
    ts @ts@, actual float8, fitted float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE @ts@_timeline_row IS 'A row of timeline()';

CREATE FUNCTION timeline(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_timeline_row
    AS 'MODULE_PATHNAME', 'afc_timeline_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION timeline(@ts@_series, integer, forecast_model, float8, float8[], text) IS
    'The history and the forecast of a series in one result, for a dashboard';

-- end for
