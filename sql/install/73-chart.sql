-- for each series type
CREATE FUNCTION chart(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(@ts@_series, integer, forecast_model, text, float8, float8[], text) IS
    'An SVG picture of a series and its forecast';

-- end for
