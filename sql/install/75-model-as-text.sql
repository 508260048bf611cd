-- since 0.2.0
-- PostgreSQL reads 'sarima' as jsonb before any of our code runs, and its error helps nobody. A
-- quoted argument prefers text, so the verbs that a newcomer meets first also take the model as text.
-- for each series type
CREATE FUNCTION forecast(s @ts@_series, horizon integer, model text,
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(@ts@_series, integer, text, float8, float8[], text) IS
    'Internal: forecast() with the model''s JSON as text';

CREATE FUNCTION timeline(s @ts@_series, horizon integer, model text,
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_timeline_row
    AS 'MODULE_PATHNAME', 'afc_timeline_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION timeline(@ts@_series, integer, text, float8, float8[], text) IS
    'Internal: timeline() with the model''s JSON as text';

CREATE FUNCTION backtest(s @ts@_series, horizon integer, model text,
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(@ts@_series, integer, text, integer, integer, float8, float8[], text) IS
    'Internal: backtest() with the model''s JSON as text';

CREATE FUNCTION chart(s @ts@_series, horizon integer, model text, title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise',
                      history integer DEFAULT NULL, kind text DEFAULT 'forecast')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(@ts@_series, integer, text, text, float8, float8[], text, integer, text) IS
    'Internal: chart() with the model''s JSON as text';

CREATE FUNCTION fit(s @ts@_series, model text, on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(@ts@_series, text, text) IS 'Internal: fit() with the model''s JSON as text';

-- end for
