-- for each series type
CREATE TYPE @ts@_anomaly AS (ts @ts@, actual float8, expected float8, lower float8, upper float8, kind text, note text);
COMMENT ON TYPE @ts@_anomaly IS 'A row of anomalies()';

CREATE FUNCTION anomalies(s @ts@_series, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.99,
                          bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_anomaly
    AS 'MODULE_PATHNAME', 'afc_anomalies' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 5;
COMMENT ON FUNCTION anomalies(@ts@_series, forecast_model, float8, float8[], text) IS
    'The values outside the interval around what was expected, each named a spike, a shift or a shock';

-- end for
