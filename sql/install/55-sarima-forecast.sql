-- for each series type
CREATE FUNCTION sarima_forecast(s @ts@_series, horizon integer, pdq integer[] DEFAULT NULL,
                                seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                                constant boolean DEFAULT NULL, transform text DEFAULT 'none',
                                criterion text DEFAULT 'aicc', holidays holiday[] DEFAULT NULL,
                                level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF @ts@_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION sarima_forecast(@ts@_series, integer, integer[], integer[], integer, boolean, text, text, holiday[],
                                    float8, float8[], text) IS
    'The next steps of a series by a seasonal ARIMA model';

-- end for
