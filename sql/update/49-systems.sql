-- 0.1.0's bodies could bind to a user's function that matched a call more closely.
CREATE OR REPLACE FUNCTION flight_count(n integer DEFAULT 14, method text DEFAULT 'euclidean', learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN recent(pg_catalog.jsonb_build_object('kind', 'flight_count', 'options', pg_catalog.jsonb_build_object(
                      'first_step', ols(),
                      'later_steps', combine(ARRAY[ols(), gm11()], method, learn_from => learn_from)))::forecast_model,
                  coalesce(n, 14));

CREATE OR REPLACE FUNCTION delay_model(variance float8 DEFAULT 0.94, method text DEFAULT 'mape_min_sse', folds integer DEFAULT 10,
                            cost float8 DEFAULT NULL, gamma float8 DEFAULT NULL, epsilon float8 DEFAULT NULL,
                            learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stepwise(pca(combine(ARRAY[ols(), svr(cost, gamma, epsilon, folds)], method, learn_from => learn_from),
                        variance, 'range'::text));

CREATE OR REPLACE FUNCTION sarima_mlp(pdq integer[] DEFAULT '{2,1,3}', seasonal integer[] DEFAULT '{1,1,1}',
                           lags integer[] DEFAULT '{1,2,3,4,5,6}', hidden integer DEFAULT 10,
                           method text DEFAULT 'min_sse', seed integer DEFAULT NULL, learn_from text DEFAULT NULL,
                           holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN combine(ARRAY[sarima(pdq, seasonal, holidays => holidays),
                         stack(mlp(hidden, seed, 'logistic'::text), sarima(pdq, seasonal, holidays => holidays), lags)],
                   method, learn_from => learn_from);

CREATE OR REPLACE FUNCTION grey_mlp(hidden integer DEFAULT 7, seed integer DEFAULT NULL, restarts integer DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stack(mlp(hidden, seed, 'logistic'::text, restarts), gm11());
