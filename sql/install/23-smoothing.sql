CREATE FUNCTION ets(error text DEFAULT NULL, trend text DEFAULT NULL, season text DEFAULT NULL, period integer DEFAULT NULL,
                    starts integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ets(text, text, text, integer, integer) IS
    'An exponential smoothing model; whatever is left NULL is chosen by AICc';

CREATE FUNCTION holt_winters(season text DEFAULT NULL, period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION holt_winters(text, integer) IS
    'The Holt-Winters model: a linear trend, and additive or multiplicative seasons';

CREATE FUNCTION theta(period integer DEFAULT NULL, dynamic boolean DEFAULT NULL, optimized boolean DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION theta(integer, boolean, boolean) IS
    'The Theta model: simple smoothing plus a share of the long-run trend, after seasonal adjustment';
