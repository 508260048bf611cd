-- The five systems on the embedded data, each against its parts put together by hand.
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(17);

CREATE TABLE jfk AS
SELECT day, CASE WHEN day <= '2013-05-24' THEN flown END AS flown, planned, extract(isodow FROM day)::float8 AS weekday
FROM nyc_daily WHERE origin = 'JFK' AND day <= '2013-06-07';
CREATE VIEW fortnight AS SELECT * FROM jfk WHERE day > '2013-05-10';
CREATE TABLE board AS SELECT (forecast(series(day, flown, ARRAY[planned, weekday]), 14, flight_count())).* FROM jfk;

SELECT is_close(forecast, intercept + slope * planned, 1e-9, 'step 1 is PostgreSQL''s regression on the plan of 14 days')
FROM board JOIN jfk ON day = ts,
     (SELECT regr_intercept(flown, planned), regr_slope(flown, planned) FROM fortnight) AS line (intercept, slope)
WHERE step = 1;

-- d is the distance between the members' fits over their common mean; the better fit gets (1 + d) / 2.
CREATE TABLE members AS
SELECT ts, regression.actual, regression.fitted AS regression, grey.fitted AS grey
FROM components((SELECT series(day, flown, ARRAY[planned, weekday]) FROM fortnight), ols(), 14) AS regression
JOIN components((SELECT series(day, flown) FROM fortnight), gm11(), 14) AS grey USING (ts);
SELECT is_close(max(abs(forecast - (1 + d) / 2 * regression - (1 - d) / 2 * grey)), 0, 1e-9, 'later steps have Euclidean weights')
FROM board JOIN members USING (ts),
     (SELECT sqrt(sum((regression - grey) ^ 2)) / avg((regression + grey) / 2)
             * sign(sum((grey - actual) ^ 2 - (regression - actual) ^ 2)) AS d
      FROM members WHERE actual IS NOT NULL) AS distance
WHERE step > 1;

SELECT is(array_agg(term) FILTER (WHERE part LIKE '%first_step'), '{intercept,planned}', 'the first step has one regressor')
FROM coefficients((SELECT fit(series(day, flown, ARRAY[planned, weekday]), flight_count()) FROM jfk), '{planned,weekday}');
SELECT is(max(value), 28::float8, 'a longer window') FROM fit_statistics((SELECT fit(series(day, flown, planned), flight_count(28)) FROM jfk))
WHERE name = 'n' AND part LIKE '%first_step';
SELECT cmp_ok((accuracy(actual, forecast)).mape, '<', 5.33::float8, 'the mean deviation at day 7 is within the paper''s')
FROM (SELECT (backtest(series(day, flown, planned), 7, flight_count(), 345, 1)).* FROM nyc_daily GROUP BY origin) AS b WHERE step = 7;
SELECT fails_like('SELECT forecast(series(day, flown), 7, flight_count()) FROM jfk', '%needs the flights planned%', 'no plan');
SELECT fails_like('SELECT forecast(series(day, flown, planned), 15, flight_count()) FROM jfk', '%missing at 2013-06-08%', 'a plan that ends early');
SELECT fails_like($$SELECT flight_count(method => 'euclid')$$, '%euclidean%', 'a typo');

CREATE TABLE hours AS
SELECT hour, delayed, ARRAY[scheduled, lag(scheduled) OVER w, lag(delayed) OVER w, lag(minutes) OVER w] AS x
FROM (SELECT date_trunc('hour', scheduled_departure) AS hour, count(*) AS scheduled,
             count(*) FILTER (WHERE delay > 0) AS delayed, avg(delay) AS minutes
      FROM nyc_flights, delay_minutes(scheduled_departure, actual_departure) AS delay GROUP BY 1) AS hourly
WINDOW w AS (PARTITION BY hour::date ORDER BY hour);
SELECT cmp_ok((accuracy(delayed, predict(model, x))).rmse, '<', 0.9 * (accuracy(delayed, x[3])).rmse,
              'delay_model is 10% better than the previous hour')
FROM hours, (SELECT train(delayed, x, delay_model()) AS model FROM hours WHERE hour < '2013-12-01') AS trained
WHERE hour >= '2013-12-01';
SELECT is(array_agg(value ORDER BY name), '{4,3,0.5}', 'and takes settings')
FROM fit_statistics((SELECT train(delayed, x, delay_model(1, cost => 3, gamma => 0.5)) FROM hours))
WHERE name IN ('components', 'cost', 'gamma');

CREATE TABLE air AS SELECT series(month, passengers) AS s FROM airpassengers;
CREATE FUNCTION is_mix(system forecast_model, a forecast_model, b forecast_model, description text) RETURNS text
    RETURN (SELECT is_close(max(abs(mixed.forecast - w * first.forecast - (1 - w) * second.forecast)), 0, 1e-8, description)
            FROM air, LATERAL (SELECT estimate AS w FROM coefficients(fit(s, system)) LIMIT 1) AS weight,
                 forecast(s, 12, system) AS mixed, forecast(s, 12, a) AS first, forecast(s, 12, b) AS second
            WHERE first.step = mixed.step AND second.step = mixed.step);

SELECT is_mix(prophet_sarima(), prophet(seasonality_mode => 'multiplicative'), sarima(), 'prophet_sarima');
SELECT is_mix(prophet_sarima('logistic', 900, pdq => '{0,1,1}', weights => '{1,3}'),
              prophet('logistic', 900, 'multiplicative'), sarima('{0,1,1}'), 'with other settings');
SELECT ok(round(estimate::numeric * 20, 9) IN (SELECT generate_series(1, 19)), term || ' is on the grid')
FROM air, coefficients(fit(s, prophet_sarima())) WHERE part IS NULL;
SELECT is_mix(sarima_mlp(method => 'inverse_sse'), sarima('{2,1,3}', '{1,1,1}'),
              stack(mlp(10, activation => 'logistic'), sarima('{2,1,3}', '{1,1,1}'), '{1,2,3,4,5,6}'), 'sarima_mlp');
SELECT is_close(sum(actual) / sum(expected), 0.6, 0.06, 'which finds a loss of 40%')
FROM impact((SELECT series(month, passengers * CASE WHEN month >= '1960-01-01' THEN 0.6 ELSE 1 END) FROM airpassengers),
            '1960-01-01', sarima_mlp());

-- Growth in passenger miles slowed, which GM(1,1) alone cannot follow.
SELECT cmp_ok(abs(network.forecast - network.actual), '<', abs(grey.forecast - grey.actual), 'grey_mlp is closer than GM(1,1)')
FROM backtest((SELECT series(year, passenger_miles, ARRAY[gnp, population, employed]) FROM us_annual), 1, grey_mlp(), 1) AS network,
     backtest((SELECT series(year, passenger_miles) FROM us_annual), 1, gm11(), 1) AS grey;

SELECT * FROM finish();
