CREATE FUNCTION ols(intercept boolean DEFAULT true) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ols(boolean) IS 'Linear regression of y on x by least squares';

CREATE FUNCTION stepwise(model forecast_model DEFAULT ols(), f_enter float8 DEFAULT 3.84,
                         f_remove float8 DEFAULT NULL, max_vif float8 DEFAULT 10) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION stepwise(forecast_model, float8, float8, float8) IS
    'A model fitted on the regressors that stepwise regression selects';

CREATE FUNCTION pca(model forecast_model DEFAULT ols(), variance float8 DEFAULT 0.95,
                    scaling text DEFAULT 'standard', components integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pca(forecast_model, float8, text, integer) IS
    'A model fitted on the leading principal components of the regressors';
