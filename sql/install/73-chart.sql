-- for each series type
CREATE FUNCTION aviafc_chart_1(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                               level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;

-- end for
-- since 0.2.0
-- for each series type
COMMENT ON FUNCTION aviafc_chart_1(@ts@_series, integer, forecast_model, text, float8, float8[], text) IS
    'Internal: chart() as 0.1.0 had it, for views that were made then';

CREATE FUNCTION chart(s @ts@_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise',
                      history integer DEFAULT NULL, kind text DEFAULT 'forecast')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(@ts@_series, integer, forecast_model, text, float8, float8[], text, integer, text) IS
    'An SVG picture of a series with its forecast, components, backtest or residuals';

-- end for
