CREATE FUNCTION sarima(pdq integer[] DEFAULT NULL, seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                       constant boolean DEFAULT NULL, transform text DEFAULT 'none', criterion text DEFAULT 'aicc',
                       holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION sarima(integer[], integer[], integer, boolean, text, text, holiday[]) IS
    'A seasonal ARIMA model, with regressors and holidays; orders left NULL are chosen';
