CREATE FUNCTION gm11(shift float8 DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION gm11(float8) IS
    'The grey model GM(1,1): steady exponential growth or decay, from as few as four values';

-- for each series type
CREATE FUNCTION gm11_forecast(s @ts@_series, horizon integer, shift float8 DEFAULT NULL, level float8 DEFAULT 0.95,
                              bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 12;
COMMENT ON FUNCTION gm11_forecast(@ts@_series, integer, float8, float8, float8[], text) IS
    'The next steps of a series by GM(1,1), each with an interval';

-- end for
