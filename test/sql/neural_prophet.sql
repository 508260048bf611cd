-- The expected values are those of the processes that made the data.
\ir support/common.sql
SELECT plan(26);

CREATE FUNCTION term(m forecast_model, wanted text) RETURNS float8
    RETURN (SELECT estimate FROM coefficients(m) WHERE term = wanted);

-- ar is an AR(2) with weights 0.6 and -0.3; folded is nonlinear in its lag. Shocks have variance 1.
SELECT setseed(0.5) \gset
CREATE TABLE made AS
WITH RECURSIVE walk (t, ar, before, folded) AS (
    SELECT 1, 0::float8, 0::float8, 0::float8
    UNION ALL
    SELECT t + 1, 0.6 * ar - 0.3 * before + sqrt(12) * (random() - 0.5), ar, 2 - 0.9 * abs(folded) + sqrt(12) * (random() - 0.5)
    FROM walk WHERE t < 4000)
SELECT *, date '2010-01-01' + t AS day, 100 + 0.01 * t + 5 * sin(2 * pi() * t / 7) AS curve, 10 * random() + t / 100.0 AS x, random() AS z FROM walk;
CREATE TABLE plain AS SELECT series(day, curve + ar) AS s FROM made;

SELECT is_close(abs(term(m, 'ar1') - 0.6) + abs(term(m, 'ar2') + 0.3) + abs(term(m, 'ar3')), 0, 0.12, loss || ' loss recovers an AR process')
FROM plain, unnest('{squared,absolute,huber}'::text[]) AS loss, fit(s, neural_prophet(3, loss => loss)) AS m;
SELECT is_close(max(abs(forecast - 100 - 0.01 * (t + step) - 5 * sin(2 * pi() * (t + step) / 7)
                        - (ARRAY[0.6 * ar - 0.3 * before, 0.06 * ar - 0.18 * before])[step])), 0, 0.25, 'the conditional mean, with steps => ' || steps)
FROM plain, made, generate_series(1, 2) AS steps, forecast(s, 2, neural_prophet(2, steps => steps, changepoints => 0, yearly_order => 0)) WHERE t = 4000 GROUP BY steps;
SELECT is_close((upper - forecast) / 1.96, (ARRAY[1, sqrt(1.36)])[step], 0.07, 'the error''s size at step ' || step)
FROM plain, forecast(s, 2, neural_prophet(2));
SELECT is_close(term(fit(series(day, curve + ar), neural_prophet(2)), 'ar1'), 0.6, 0.08, 'with gaps') FROM made WHERE z > 0.05;

CREATE FUNCTION later_error(m forecast_model) RETURNS float8 RETURN (
    SELECT sqrt(avg(residual ^ 2))
    FROM components((SELECT series(day, curve + folded) FROM made), (SELECT fit(series(day, curve + folded), m) FROM made WHERE t <= 3500))
    WHERE ts > date '2010-01-01' + 3500);
SELECT is_close(later_error(neural_prophet(1, '{8}')), 1, 0.06, 'a hidden layer learns a nonlinear lag');
SELECT is_close(later_error(neural_prophet(1, '{6,4}', steps => 3)), 1, 0.06, 'so do two');
SELECT cmp_ok(later_error(neural_prophet(1)), '>', later_error(neural_prophet(1, '{8}')) + 0.02, 'which a linear map cannot');

SELECT is_close(forecast, 100, within, loss || ' loss and outliers')
FROM (VALUES ('huber', 1), ('absolute', 1)) AS losses (loss, within),
     forecast((SELECT series(t, 100 + ar + CASE WHEN z < 0.05 THEN 200 ELSE 0 END) FROM made), 20, neural_prophet(2, loss => loss)) WHERE step = 20;

-- y follows x, which has a trend of its own, two days later; z acts at once, and is known ahead.
CREATE TABLE led AS
SELECT t, day, x, z, curve + 3 * lag(x, 2) OVER (ORDER BY t) + 4 * z AS signal, ar / 10 AS scatter FROM made;
CREATE TABLE known AS
SELECT series(day, CASE WHEN t <= 3990 THEN signal + scatter END, ARRAY[z, CASE WHEN t <= 3990 THEN x END]) AS s FROM led;
CREATE TABLE fitted AS SELECT s, fit(s, neural_prophet(2, lagged_regressors => '{2}', steps => 2, yearly_order => 0)) AS m FROM known;
SELECT is_close(term(m, 'x2 lag 2'), 3, 0.05, 'a lagged regressor''s weight') FROM fitted;
SELECT is_close(max(abs(forecast - signal)), 0, 1, 'its known past gives the next steps') FROM fitted, forecast(s, 2, m) JOIN led ON day = ts;
SELECT is(max(note), NULL, 'with nothing to note') FROM fitted, forecast(s, 2, m);
SELECT alike(max(note), '%unknown future follows its trend%', 'further on it is extended') FROM fitted, forecast(s, 3, m);
SELECT cmp_ok(corr(regressors, signal - curve - 0.03 * t), '>', 0.99::float8, 'it shows among the components')
FROM fitted, components(s, m) JOIN led ON day = ts JOIN made USING (t) WHERE t > 10;

SELECT cmp_ok(max(abs(forecast)), '<', 2000::float8, 'a remainder that grew does not grow without end')
FROM forecast((SELECT series(t, 100 + (-1.2) ^ t) FROM generate_series(1, 30) AS t), 500, neural_prophet(1, loss => 'squared', growth => 'flat'));

SELECT fails_like(format('SELECT forecast(s, 1, %s) FROM known', model), pattern, model) FROM (VALUES
    ($$neural_prophet(0)$$, '22023: %needs lags or lagged_regressors%'),
    ($$neural_prophet(lagged_regressors => '{3}')$$, '22023: %regressor 3, but the series has 2%'),
    ($$neural_prophet(lagged_regressors => '{1,1}')$$, '22023: %twice%'),
    ($$neural_prophet(loss => 'mse')$$, '22023: %squared, absolute, huber%'),
    ($$neural_prophet(1000, '{256}')$$, '54000: %weights%'),
    ($$jsonb_set((SELECT m FROM fitted), '{state,lags}', '9')$$, '22023: %weights%')
) AS mistakes (model, pattern);
SELECT fails_like('SELECT fit(series(t, ar), neural_prophet(12)) FROM made WHERE t <= 20', '%needs at least 26 observations%', 'too few values');

SELECT * FROM finish();
