CREATE FUNCTION mlp(hidden integer DEFAULT NULL, seed integer DEFAULT NULL, activation text DEFAULT NULL,
                    restarts integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION mlp(integer, integer, text, integer) IS
    'A model that averages regularised neural networks with one hidden layer';

CREATE FUNCTION svr(cost float8 DEFAULT NULL, gamma float8 DEFAULT NULL, epsilon float8 DEFAULT NULL,
                    folds integer DEFAULT NULL, scaling text DEFAULT NULL, costs float8[] DEFAULT NULL,
                    gammas float8[] DEFAULT NULL, epsilons float8[] DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION svr(float8, float8, float8, integer, text, float8[], float8[], float8[]) IS
    'A model of support vector regression with the RBF kernel, tuned by cross-validation';

CREATE FUNCTION own_lags(learner forecast_model, lags integer[] DEFAULT NULL, period integer DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION own_lags(forecast_model, integer[], integer) IS
    'A model in which a learner forecasts a series from its own past';

CREATE FUNCTION stack(learner forecast_model, base forecast_model, lags integer[] DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION stack(forecast_model, forecast_model, integer[]) IS
    'A model in which a learner gets the fitted values of a base model beside x';

-- since 0.2.0

CREATE FUNCTION boost(trees integer DEFAULT NULL, leaves integer DEFAULT NULL, rate float8 DEFAULT NULL,
                      loss text DEFAULT NULL, seed integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION boost(integer, integer, float8, text, integer) IS
    'A model of gradient-boosted trees, with squared, absolute, poisson or logistic loss';

CREATE FUNCTION logistic() RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION logistic() IS 'Logistic regression: a model of the probability that y is 1';
