-- Own lags, stack() and the learners' intervals. The expected values are the processes that made the series.
\ir support/common.sql
SELECT plan(64);
SELECT setseed(0.5) \gset

CREATE TABLE learners AS
SELECT * FROM (VALUES ('ols', ols()), ('svr', svr()), ('mlp', mlp()), ('stepwise', stepwise(ols())), ('pca', pca(svr()))) AS given (name, model);
CREATE FUNCTION monthly(n int, scatter float8, gaps int[] DEFAULT '{}') RETURNS date_series
    RETURN (SELECT series(month_of(t), base(t) + scatter * noise(t)) FROM generate_series(1, n) AS t WHERE t <> ALL (gaps));
CREATE FUNCTION worst_miss(s date_series, model forecast_model) RETURNS float8
    RETURN (SELECT max(abs(forecast / base(72 + step) - 1)) FROM forecast(s, 24, model));

SELECT is_close(worst_miss(monthly(72, 0), model), 0, 1e-9, name || ' continues a noiseless trend and season') FROM learners;
SELECT is_close(worst_miss(monthly(72, 1), model), 0, 0.015, name || ' follows them through noise') FROM learners;
SELECT is_close(worst_miss(monthly(72, 1, '{30,31,32,33}'), model), 0, 0.02, name || ' keeps seasons in place over a gap') FROM learners;
SELECT ok(bool_and(forecast = level AND upper = level), name || ' on a constant ' || level)
FROM learners, unnest('{0,42}'::float8[]) AS level,
     forecast((SELECT series(month_of(t), level) FROM generate_series(1, 15) AS t), 3, model) GROUP BY name, level;
SELECT ok(bool_and(forecast BETWEEN 400 AND 700 AND upper < 'Infinity'), name || ' on ' || n || ' months')
FROM learners, unnest('{5,13}'::int[]) AS n, forecast(monthly(n, 1), 6, model) GROUP BY name, n;
SELECT fails_like('SELECT forecast(monthly(3, 1), 1, mlp())', '22%mlp needs at least 4 observations, but has 3%', 'too short');

CREATE TABLE processes AS
WITH RECURSIVE steps (t, chaos, returning_to_mean) AS (
    SELECT 1, 0.3::float8, 0::float8
    UNION ALL
    SELECT t + 1, 3.9 * chaos * (1 - chaos), 0.7 * returning_to_mean + random() - 0.5 FROM steps WHERE t < 1000)
SELECT * FROM steps;
SELECT is_close(forecast, chaos, 0.01, name || ' learns the logistic map')
FROM learners, forecast((SELECT series(t, chaos) FROM processes WHERE t <= 300), 1, model), processes WHERE t = 301 AND name IN ('svr', 'mlp');
SELECT is_close(estimate, 0.7, 0.1, 'ols recovers an autoregression')
FROM coefficients((SELECT fit(series(t, 100 + returning_to_mean), ols()) FROM processes)) WHERE term = 'lag1';
-- The process's standard deviation is sqrt(1 / 12 / (1 - 0.7^2)) = 0.404.
SELECT is_close(greatest(abs(forecast - 100), abs(upper - forecast - 1.96 * 0.404)), 0, 0.1, 'and returns to its mean and spread')
FROM forecast((SELECT series(t, 100 + returning_to_mean) FROM processes), 50, ols()) WHERE step = 50;
SELECT is_close(max(abs(forecast - base(72 + step))), 0, 1e-6, 'a period and lags of one''s own')
FROM forecast((SELECT series(t, base(t)) FROM generate_series(1, 72) AS t), 12, own_lags(svr(), '{1,12}', 12));
SELECT fails_like('SELECT predict(fit(monthly(72, 1), combine(ARRAY[ols(), svr()])), ARRAY[1.0])', '22023%needs a series%',
                  'a model of lags has no plain rows');

CREATE TABLE driven AS SELECT t, x, 20 + 5 * sin(x) + random() AS y FROM generate_series(1, 600) AS t, LATERAL (SELECT 6 * random() + 0 * t AS x) AS drawn;
SELECT is_close(avg((y BETWEEN lower AND upper)::int)::float8, 0.8, 0.12, name || '''s 80% interval')
FROM learners, forecast((SELECT series(t, CASE WHEN t <= 200 THEN y END, x) FROM driven), 400, model, 0.8) JOIN driven ON t = ts
WHERE name IN ('svr', 'mlp') GROUP BY name;
SELECT alike(note, '%regressor 1%outside the range%', name || ' says that it cannot extrapolate')
FROM learners, forecast((SELECT series(t, CASE WHEN t < 50 THEN y END, CASE WHEN t < 50 THEN x ELSE 12 END) FROM driven WHERE t <= 50), 1, model)
WHERE name IN ('svr', 'mlp');

-- naive()'s fitted value is the value before, so this is a regression on x and on lags 1 and 3 of y.
SELECT results_eq($$SELECT term, round(estimate::numeric, 8) FROM coefficients((SELECT fit(series(t, y, x), stack(ols(), naive(), '{0,2}')) FROM driven))$$,
                  $$SELECT term, round(estimate::numeric, 8) FROM coefficients((SELECT ols_fit(y, inputs) FROM (
                        SELECT y, ARRAY[x, lag(y) OVER (ORDER BY t), lag(y, 3) OVER (ORDER BY t)] AS inputs FROM driven) AS lagged), '{x1,base,base_lag2}')$$,
                  'stack gives the learner x, then the fitted values');
SELECT is_close(worst_miss(monthly(72, 1), stack(model, sarima())), 0, 0.03, name || ' keeps the base''s trend and season') FROM learners;
-- Staying at the last year's level would be 48 short.
SELECT is_close(avg(forecast - base(72 + step)), 0, 10, 'the trend is kept without lag 0')
FROM forecast(monthly(72, 1), 24, stack(mlp(), sarima(), '{1,2,3,4,5,6}')) WHERE step > 12;
SELECT is_close(predict(train(y, x, stack(svr(), ols())), 1.0), 20.5 + 5 * sin(1), 0.2, 'stack on plain rows') FROM driven;
SELECT fails_like(query, pattern, query) FROM (VALUES
    ($$SELECT train(y, x, stack(svr(), ols(), '{1}')) FROM driven$$, '22023%needs a series%'),
    ('SELECT stack(naive(), mlp())', '22023%naive cannot use regressors%learner comes first%'),
    ($$SELECT stack(mlp(), naive(), '{-1}')$$, '22023%lags%'),
    ($$SELECT fit(monthly(12, 1), stack(mlp(), naive(), '{9}'))$$, '22%stack%mlp needs at least 3%'),
    ('SELECT own_lags(sarima())', '22023%plain rows%'),
    ('SELECT fit(series(t, y, x), own_lags(ols())) FROM driven', '22023%cannot use regressors%')
) AS faults (query, pattern);

-- A random walk with a drift that wanders, as yearly traffic has: 14 years known, and 6 to come.
SELECT setseed(0.125) \gset
CREATE TABLE walks AS
SELECT id, t, 1000 + sum(drift + 40 * (random() - 0.5)) OVER (PARTITION BY id ORDER BY t) AS y
FROM (SELECT id, t, 20 + sum(14 * (random() - 0.5)) OVER (PARTITION BY id ORDER BY t) AS drift
      FROM generate_series(1, 60) AS id, generate_series(1, 20) AS t) AS drifts;
SELECT cmp_ok((accuracy(y, forecast, lower, upper)).coverage, '>=', 88::float8, (model ->> 'kind') || ' covers a changing trend')
FROM unnest(ARRAY[ols(), svr(), boost()]) AS learners (model)
CROSS JOIN LATERAL (SELECT id, ts AS t, forecast, lower, upper
                    FROM (SELECT id, series(t, y) AS s FROM walks WHERE t <= 14 GROUP BY id) AS known,
                         forecast(s, 6, learners.model)) AS f
JOIN walks USING (id, t) GROUP BY model;
SELECT ok(bool_and(forecast BETWEEN 0 AND 3000), 'a few noisy months are not extrapolated for ever')
FROM unnest(ARRAY[ols(), svr(), mlp(), boost()]) AS m, generate_series(5, 14, 3) AS n, forecast(planted('y', n), 1000, m);

SELECT * FROM finish();
