-- Five published systems (docs/papers.md), made of the other models. The defaults are the papers' settings.

-- Only the switch between the two models is a kind of its own. recent() validates it.
CREATE FUNCTION flight_count(n integer DEFAULT 14, method text DEFAULT 'euclidean', learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN recent(pg_catalog.jsonb_build_object('kind', 'flight_count', 'options', pg_catalog.jsonb_build_object(
                      'first_step', ols(),
                      'later_steps', combine(ARRAY[ols(), gm11()], method, learn_from => learn_from)))::forecast_model,
                  coalesce(n, 14));
COMMENT ON FUNCTION flight_count(integer, text, text) IS
    'A model of daily flights from the flights planned and other regressors: regression combined with GM(1,1)';

CREATE FUNCTION delay_model(variance float8 DEFAULT 0.94, method text DEFAULT 'mape_min_sse', folds integer DEFAULT 10,
                            cost float8 DEFAULT NULL, gamma float8 DEFAULT NULL, epsilon float8 DEFAULT NULL,
                            learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stepwise(pca(combine(ARRAY[ols(), svr(cost, gamma, epsilon, folds)], method, learn_from => learn_from),
                        variance, 'range'::text));
COMMENT ON FUNCTION delay_model(float8, text, integer, float8, float8, float8, text) IS
    'A model of hourly delays: stepwise selection, principal components, then regression combined with SVR';

CREATE FUNCTION prophet_sarima(growth text DEFAULT 'linear', cap float8 DEFAULT NULL,
                               seasonality_mode text DEFAULT 'multiplicative', pdq integer[] DEFAULT NULL,
                               seasonal integer[] DEFAULT NULL, method text DEFAULT 'grid', weights float8[] DEFAULT NULL,
                               holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN combine(ARRAY[prophet(growth, cap, seasonality_mode, holidays => holidays),
                         sarima(pdq, seasonal, holidays => holidays)],
                   CASE WHEN weights IS NULL THEN method END, weights);
COMMENT ON FUNCTION prophet_sarima(text, float8, text, integer[], integer[], text, float8[], holiday[]) IS
    'A model of monthly turnover: Prophet combined with SARIMA';

CREATE FUNCTION sarima_mlp(pdq integer[] DEFAULT '{2,1,3}', seasonal integer[] DEFAULT '{1,1,1}',
                           lags integer[] DEFAULT '{1,2,3,4,5,6}', hidden integer DEFAULT 10,
                           method text DEFAULT 'min_sse', seed integer DEFAULT NULL, learn_from text DEFAULT NULL,
                           holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN combine(ARRAY[sarima(pdq, seasonal, holidays => holidays),
                         stack(mlp(hidden, seed, 'logistic'::text), sarima(pdq, seasonal, holidays => holidays), lags)],
                   method, learn_from => learn_from);
COMMENT ON FUNCTION sarima_mlp(integer[], integer[], integer[], integer, text, integer, text, holiday[]) IS
    'A model of monthly passengers: SARIMA combined with a network on its fitted values';

CREATE FUNCTION grey_mlp(hidden integer DEFAULT 7, seed integer DEFAULT NULL, restarts integer DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stack(mlp(hidden, seed, 'logistic'::text, restarts), gm11());
COMMENT ON FUNCTION grey_mlp(integer, integer, integer) IS
    'A model of annual fleet size: a network on the drivers and the GM(1,1) curve';
