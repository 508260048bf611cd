CREATE FUNCTION ols(intercept boolean DEFAULT true) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ols IS 'Linear regression of y on x by least squares';
