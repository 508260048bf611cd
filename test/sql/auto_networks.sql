-- What routes do: open, pause, merge and close. Each series is a formula, which gives the right answer, or real values with their sequel.
\ir support/common.sql
SELECT plan(44);

CREATE FUNCTION monthly(y float8[]) RETURNS date_series
    RETURN (SELECT series(month_of(t::int), value) FROM unnest(y) WITH ORDINALITY AS given (value, t));
CREATE FUNCTION daily(formula text, n int) RETURNS date_series LANGUAGE plpgsql AS $$
DECLARE
    s date_series;
BEGIN
    EXECUTE format('SELECT (series(date ''2022-01-02'' + t, %s)).* FROM generate_series(1, %s) AS t,
                    LATERAL (SELECT 200 + noise(t) AS y) AS clean', formula, n) INTO s;
    RETURN s;
END $$;

-- Short histories and long horizons. The first two are airlines at San Francisco (DataSF).
SELECT ok(max(forecast) < 2 * 15854 AND max(upper) < 2e5, 'a launch is no trend: the next peak was 15,854')
FROM forecast(monthly('{1087,7080,6757,11470}'), 12);
SELECT is_close(sum(forecast), 5.9e6, 2.5e6, 'nor is a merger: the next year had 5.9 million')
FROM forecast(monthly('{9851,58014,40396,111275,112142,108548,93515,101726,114955,96292,101577,70046,159118,609851,600306}'), 12);
SELECT ok(min(forecast) > 600 AND max(forecast) < 1800, 'nor is half a season, ' || direction)
FROM (VALUES ('rising', 1), ('falling', -1)) AS ways (direction, sign),
     forecast(planted(format('1100 - %s * 400 * cos(t * pi() / 6) + noise(t)', sign), 6), 12) GROUP BY direction;
SELECT cmp_ok(max(forecast), '<', 20 * 500 * 1.4::float8 ^ 5, 'fast growth fades')
FROM forecast(planted('(500 + noise(t)) * 1.4 ^ (t / 12.0)', 60), 240);
SELECT cmp_ok(max(forecast), '<', 1.05 * last, 'a straight fall does not turn up')
FROM (VALUES ('{60,52,41,33,24,15,8}'::float8[], 8::float8), ('{200,181,162,143,124,105,86,67}', 67)) AS falls (y, last),
     forecast(monthly(y), 12) GROUP BY last;

-- An odd last value is weighed.
SELECT ok(abs(forecast / base(73) - 1) < 0.03 AND lower < 0.6 * base(73), 'an unfinished month may be a real fall')
FROM forecast(planted('CASE t WHEN 72 THEN y / 2 ELSE y END'), 1);
SELECT ok(forecast < 1.05 * base(73), 'a slip in the last month is not followed')
FROM forecast(planted('CASE t WHEN 72 THEN y * 100 ELSE y END'), 1);
SELECT ok(lower < base(73) AND upper > 1.25 * base(73) AND note LIKE '%spike or a new level%', 'a rise may or may not last')
FROM forecast(planted('CASE t WHEN 72 THEN y * 1.3 ELSE y END'), 1);
SELECT ok(forecast > 0.8 * 1300 AND lower < 0.8 * 1300 AND upper > 1300, 'one bad year is not certain to last')
FROM forecast((SELECT series(2000 + t, (1000 + 15 * t + 2 * noise(t)) * CASE t WHEN 20 THEN 0.75 ELSE 1 END) FROM generate_series(1, 20) AS t), 1);
SELECT ok(forecast < 1e5 AND lower < 65923 AND upper > 65923, 'flights in Germany to May 2020 (EUROCONTROL): June had 65,923')
FROM forecast(monthly('{242325,230936,262488,282418,307280,312133,326151,317382,315716,308501,245488,242930,237082,226691,153678,34964,47087}'), 1);
SELECT cmp_ok(upper, '>=', 4::float8, 'a fleet of 3 that became 4 may stay so') FROM forecast(planted('3 + (t = 72)::int'), 1);
SELECT cmp_ok(max(jump), '<', 0.015::float8, 'the forecast moves smoothly with the last value')
FROM (SELECT abs(forecast / lag(forecast) OVER (ORDER BY k) - 1) AS jump
      FROM generate_series(-200, 200) AS k, forecast(planted(format('y * CASE t WHEN 48 THEN 1 + %s / 1e3 ELSE 1 END', k), 48), 1)) AS jumps;
SELECT is_close(forecast * 1000 / base(96 + step), 1, 0.03, 'a change of units is a shift')
FROM forecast(planted('CASE WHEN t > 48 THEN y / 1000 ELSE y END', 96), 12) WHERE step = 12;
SELECT alike(note, 'shock from 2019-04-01 to 2021-%', 'a slow recovery is part of its slump')
FROM forecast(planted('(y + 4 * noise(t * t)) * CASE WHEN t BETWEEN 40 AND 69 THEN 0.1 + 0.03 * (t - 40) ELSE 1 END', 96), 1);
SELECT is_close(max(abs(forecast - 200 - 80 * ((280 + step) % 7 = 3)::int)), 0, 20, 'a new weekly pattern is learned')
FROM forecast(daily('y + 80 * (t % 7 = CASE WHEN t > 210 THEN 3 ELSE 5 END)::int', 280), 7);

-- Whether it operates.
SELECT ok(abs(forecast / base(72) - 1) < 0.05, 'a route resumes')
FROM forecast(planted('CASE WHEN t BETWEEN 65 AND 70 THEN 0 ELSE y END', 71), 1);
SELECT is_close(forecast, 200, 10, 'and so does a daily one') FROM forecast(daily('CASE WHEN t BETWEEN 331 AND 395 THEN 0 ELSE y END', 400), 1);
SELECT is_close(max(abs(forecast - 200 * ((399 + step) % 7 IN (1, 3, 5))::int)), 0, 40, 'daily becomes three a week')
FROM forecast(daily('CASE WHEN t <= 385 OR t % 7 IN (1, 3, 5) THEN y ELSE 0 END', 399), 7);
SELECT is_close(max(abs(forecast - 200 * ((300 + step) % k = 0)::int)), 0, 10, format('one day in %s', k))
FROM unnest('{2,3,10}'::int[]) AS k, forecast(daily(format('(t %% %s = 0)::int * y', k), 300), 10) GROUP BY k;
SELECT ok(lower = 0 AND forecast > 500, 'a young and erratic route may close')
FROM forecast(monthly('{700,1100,800,1200,900}'), 9) WHERE step = 9;
SELECT fails_like($$SELECT anomalies(capacity(series(month_of(t), NULL::float8, 100))) FROM generate_series(1, 9) AS t$$,
                  '%observation%', 'a planned route has no anomalies to look for');
SELECT cmp_ok(upper, '>', 0.9 * base(17), 'a summer route may come back after its first winter')
FROM forecast(planted('CASE WHEN t % 12 BETWEEN 5 AND 10 THEN y ELSE 0 END', 16), 1);
SELECT ok(min(forecast) > 8000 AND min(note) NOT LIKE '%season%zero%', 'a charter before a launch makes no season (a route in India, DGCA)')
FROM forecast(monthly('{57,0,0,0,0,0,0,0,9074,11162,11482,11649,10573}'), 12);
SELECT alike(note, '%zero since 2016-05-01%', 'a closure dates from its first zero') FROM forecast(monthly('{3109,2733,2966,2585,0,0,0,0}'), 1);
SELECT is(max(upper), 0::float8, 'a route long closed has no interval') FROM forecast(planted('CASE WHEN t <= 48 THEN y ELSE 0 END'), 12);
SELECT ok(max(forecast) = 0 AND max(upper) > 500, 'one just closed may resume') FROM forecast(planted('CASE WHEN t <= 68 THEN y ELSE 0 END'), 6);
SELECT results_eq($$SELECT value FROM forecast_quantiles(daily('(t * t % 29 = 1)::int', 200), 1, '{0.5,0.995}') ORDER BY probability$$,
                  '{0,1}'::float8[], 'a rare event has quantiles of 0 and 1');
SELECT ok(bool_and(value = round(value)), 'small counts have whole quantiles')
FROM forecast_quantiles(daily('round(3 + noise(t) / 2)', 100), 3, '{0.1,0.5,0.9}');
SELECT cmp_ok(forecast, '<', 0.5::float8, 'a first sale is no opening') FROM forecast(planted('2 * (t = 40)::int', 40), 3) WHERE step = 3;
SELECT is_close(forecast, 200 * 21, 100, 'one worked weekend stays out of a total: November 2022 has 22 weekdays less one')
FROM forecast_total(daily('CASE WHEN t % 7 BETWEEN 1 AND 5 OR t IN (48, 49) THEN y * 21 / 22 END', 285), 60, per => 'month') WHERE ts = '2022-11-01';
SELECT is(count(forecast), 6::bigint, 'two summers of rows give a summer')
FROM forecast(planted('CASE WHEN t % 12 BETWEEN 5 AND 10 THEN y END', 22), 12);
SELECT is(count(forecast), 12::bigint, 'but one missing month is no season') FROM forecast(planted('CASE WHEN t <> 3 THEN y END', 8), 12);

-- Regressors outside their range.
CREATE TABLE seats AS
SELECT t, month_of(t) AS month, CASE t WHEN 61 THEN 0 WHEN 62 THEN 200 WHEN 63 THEN 9000 ELSE 1000 + 40 * noise(t) END AS x,
       0.7 + 0.1 * sin(t * pi() / 6) AS load
FROM generate_series(1, 63) AS t;
CREATE VIEW carried AS SELECT series(month, CASE WHEN t <= 60 THEN x * load * (1 + noise(t * t) / 500) END, x) AS s FROM seats;
SELECT ok(bool_and(abs(forecast - x * load) <= 10 + 0.05 * x * load), 'y stays proportional to x')
FROM carried, forecast(s, 3) JOIN seats ON month = ts;
SELECT ok(abs(estimate - 1) < 3 * std_error AND std_error < 0.03, 'and its elasticity has a standard error')
FROM carried, coefficients(fit(s)) WHERE term = 'x1';
SELECT is_close(max(abs(forecast - 200 * (step IN (2, 4, 6))::int)), 0, 10, 'a planned day is flown')
FROM forecast((SELECT series(date '2022-01-02' + t, CASE WHEN t <= 196 THEN x * (200 + noise(t)) END, x)
               FROM generate_series(1, 203) AS t, LATERAL (SELECT ((t - (t > 196)::int) % 7 IN (1, 3, 5))::int AS x) AS plan), 7);
SELECT cmp_ok(max(upper - lower) FILTER (WHERE step = 2), '>', 3 * max(upper - lower) FILTER (WHERE step = 1), 'an effect''s error is in the interval')
FROM forecast((SELECT series(month_of(t), CASE WHEN t <= 72 THEN base(t) + noise(t) + 3 * x END, x)
               FROM generate_series(1, 74) AS t, LATERAL (SELECT CASE t WHEN 74 THEN 300 ELSE t * 5 % 7 END AS x) AS drawn), 2);
SELECT is(array_agg(forecast > 0 ORDER BY step), '{t,f,t}', 'a holiday that always closed it does so again')
FROM forecast(daily('CASE WHEN t IN (40, 95, 170) THEN 0 ELSE y END', 200), 3,
              auto(ARRAY(SELECT holiday('Strike', date '2022-01-02' + t) FROM unnest('{40,95,170,202}'::int[]) AS t)));

-- An autoregression with a weight of 0.8, whose last value is given as x.
SELECT setseed(0.25) \gset
CREATE TABLE lagged AS
WITH RECURSIVE walk (t, y, x) AS (
    SELECT 1, 50::float8, 50::float8 UNION ALL SELECT t + 1, 10 + 0.8 * y + 20 * (random() - 0.5), y FROM walk WHERE t < 500)
SELECT * FROM walk;
CREATE VIEW lagged_series AS SELECT series(date '2022-01-02' + t, CASE WHEN t <= 400 THEN y END, x) AS s FROM lagged;
SELECT cmp_ok(avg(abs(ours.forecast - y)), '<', 1.03 * avg(abs(plain.forecast - y)), 'y''s own lag does as well as in ols()')
FROM lagged_series, forecast(s, 100) AS ours JOIN forecast(s, 100, ols()) AS plain USING (step) JOIN lagged ON t = 400 + step;

-- note and anomalies() agree.
SELECT results_eq($$SELECT min(ts), max(ts), count(*) FROM anomalies(planted('CASE WHEN t BETWEEN 65 AND 70 THEN 0 ELSE y END', 71), level => 0.999)$$,
                  $$VALUES (month_of(65), month_of(70), 6::bigint)$$, 'a suspension is anomalous, and nothing before it');
SELECT is(note, 'shock from 2021-05-01 to 2021-10-01 set aside', 'and is noted so')
FROM forecast(planted('CASE WHEN t BETWEEN 65 AND 70 THEN 0 ELSE y END', 71), 1);

SELECT * FROM finish();
