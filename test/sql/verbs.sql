-- The verbs, on random walks, whose errors are known by algebra: Hyndman and Athanasopoulos,
-- "Forecasting: Principles and Practice". Normal quantiles are R's qnorm.
\ir support/common.sql
SELECT plan(65);

-- Steps of +2 and -2 in turn, so sigma is 2. It ends at 1000 in September 2017.
CREATE TABLE walk AS SELECT series(month_of(t), 1002 - 2 * (t % 2)) AS s FROM generate_series(1, 21) AS t;
\set z 1.959963984540054

SELECT is_close(upper - forecast, :z * 2 * sqrt(step), 1e-9, 'the interval grows as the root of step ' || step)
FROM walk, forecast(s, 3, naive());
SELECT is_close(lower, 1000 - 1.2815515655446 * 2, 1e-9, 'level') FROM walk, forecast(s, 1, naive(), level => 0.8);
SELECT results_eq($$SELECT forecast, upper, note FROM walk, forecast(s, 1, naive(), bounds => '{NULL,999}')$$,
                  $$VALUES (999::float8, 999::float8, 'the forecast was clipped to its upper bound')$$, 'bounds');
SELECT is(min(lower), 0::float8, 'no negative history, no negative bound')
FROM forecast((SELECT series(t, 9 * (t % 2)) FROM generate_series(1, 10) AS t), 3, naive());
SELECT cmp_ok(max(lower), '<', 0::float8, 'a negative history opens the bound')
FROM forecast((SELECT series(t, 9 * (t % 2) - 1) FROM generate_series(1, 10) AS t), 3, naive());
SELECT is_close(value, 1000 + deviate * 2 * sqrt(2), 1e-9, 'quantile ' || probability)
FROM walk, forecast_quantiles(s, 2, '{0.1,0.5,0.975}', naive())
JOIN (VALUES (0.1, -1.2815515655446), (0.5, 0), (0.975, :z)) AS known (probability, deviate) USING (probability)
WHERE step = 2;
SELECT is_empty('SELECT * FROM forecast(NULL::date_series, 3)', 'no series, no rows');

-- A random walk's sum over steps a+1 to a+m has variance sigma^2 (a m^2 + 1^2 + ... + m^2).
SELECT results_eq($$SELECT ts, actual_to_date, forecast FROM walk, forecast_total(s, 20, naive())$$,
                  $$VALUES (date '2017-01-01', 9008::float8, 12008::float8), ('2018-01-01', 0, 12000)$$,
                  'whole years only, with what is known of the first');
SELECT is_close(upper - forecast, :z * 2 * sqrt(CASE ts WHEN '2017-01-01' THEN 14 ELSE 3 * 144 + 650 END), 1e-8,
                'errors carry over in the total of ' || ts)
FROM walk, forecast_total(s, 20, naive());
SELECT is_close(upper - forecast, :z * 2 * sqrt(3000 * 3001.0 * 6001 / 6), 1e-3, 'and over a long horizon')
FROM walk, forecast_total(s, 3000, naive(), 'horizon');
SELECT is_close(upper - forecast, :z * 2 * sqrt(2991 * 144 + 650), 1e-6, 'and in a year far ahead')
FROM walk, forecast_total(s, 3003, naive()) ORDER BY ts DESC LIMIT 1;
SELECT is(array_agg(ts), '{2017-10-01,2018-01-01}', 'quarters') FROM walk, forecast_total(s, 7, naive(), 'quarter');
SELECT results_eq(
    $$SELECT ts, round(forecast::numeric, 6), note LIKE '%shared%' FROM forecast_total(
          (SELECT series(date '2024-01-01' + 7 * t, 70) FROM generate_series(0, 7) AS t), 5, naive(), 'month')$$,
    $$VALUES (date '2024-02-01', 290.0, true), ('2024-03-01', 310, true)$$, 'weeks are shared between months by days');
SELECT results_eq(
    $$SELECT actual_to_date, forecast, note LIKE '%estimates of missing%' FROM forecast_total(
          (SELECT series(month_of(t), 10) FROM generate_series(1, 21) AS t WHERE t <> 15), 3, naive())$$,
    $$VALUES (80::float8, 120::float8, true)$$, 'a missing month is not counted as 0');
SELECT results_eq('SELECT ts, actual_to_date, forecast FROM walk, forecast_total(s, 18, naive(), year_start => 4)',
                  $$VALUES (date '2017-04-01', 6006::float8, 12006::float8), ('2018-04-01', 0, 12000)$$, 'a fiscal year');
SELECT is(array_agg(ts), '{2017-08-01,2017-11-01}', 'and its quarters')
FROM walk, forecast_total(s, 4, naive(), 'quarter', year_start => 11);
-- The last Sundays of March and October, from a calendar: 2024's summer had 30 weeks, and its winter 22.
SELECT results_eq($$SELECT ts, actual_to_date, forecast FROM forecast_total(
                        (SELECT series(date '2024-01-01' + t, 1) FROM generate_series(0, 99) AS t), 600, naive(), 'season')$$,
                  $$VALUES (date '2024-03-31', 10::float8, 210::float8), ('2024-10-27', 0, 154), ('2025-03-30', 0, 210)$$, 'IATA seasons');
SELECT is_close(forecast, 1000 * (3 / 31.0 + 4 + 24 / 31.0), 1e-9, 'months are shared between seasons by days')
FROM walk, forecast_total(s, 6, naive(), 'season') WHERE ts = '2017-10-29';
SELECT results_eq($$SELECT lower, upper FROM walk, forecast_total(s, 1, naive(), 'month', bounds => '{0,1001}')$$,
                  $$SELECT lower, upper FROM walk, forecast(s, 1, naive(), bounds => '{0,1001}')$$, 'a total of one step is that step');
SET timezone = 'America/New_York';
SELECT is(array_agg(forecast), want, 'days of 23, 24 and 25 hours')
FROM (VALUES (timestamptz '2024-03-09 05:00', '{24,23,24}'::float8[]), ('2024-11-02 05:00', '{24,25,24}')) AS cases (cut, want),
     forecast_total((SELECT series(ts, 1) FROM generate_series(cut - interval '2 days', cut, '1 hour') AS ts), 70, naive(), 'day')
GROUP BY want;
RESET timezone;
SELECT fails_like('SELECT forecast_total(s, 2, naive()) FROM walk', '22000: %before the year does%longer horizon%', 'no whole period');
SELECT fails_like($$SELECT forecast_total(s, 2, naive(), 'day') FROM walk$$, '22000: %1 month cannot be totalled per day%', 'too short a period');
SELECT fails_like($$SELECT forecast_total(s, 2, naive(), 'yr') FROM walk$$, '22023: %quarter%', 'a typo lists the periods');

CREATE TABLE line AS SELECT series(t, 10 * t) AS s FROM generate_series(1, 10) AS t;
SELECT results_eq(
    'SELECT origin::int, ts::int, step, actual::int, forecast::int, scale::int FROM line, backtest(s, 2, naive(), 2, 3)',
    'VALUES (5, 6, 1, 60, 50, 10), (5, 7, 2, 70, 50, 10), (8, 9, 1, 90, 80, 10), (8, 10, 2, 100, 80, 10)', 'backtest');
SELECT results_eq('SELECT DISTINCT origin::int, note FROM line, backtest(s, 4, naive()) ORDER BY 1',
                  $$SELECT unnest('{2,6}'::int[]), 'the history has room for only 2 of 5 origins'$$, 'fewer origins are noted');
SELECT results_eq('SELECT b.* FROM walk, backtest(s, 2, fit(s, naive())) AS b', 'SELECT b.* FROM walk, backtest(s, 2, naive()) AS b',
                  'a fitted model is fitted again');
SELECT fails_like('SELECT backtest(s, 3, seasonal_naive()) FROM walk', '22000: at origin 1 of 5, 2016-06-01: %needs at least 12%',
                  'a failure names its origin');
SELECT results_eq($$SELECT origin, count(forecast), min(step), min(note) LIKE 'at origin%needs at least 12%'
                    FROM walk, backtest(s, 3, seasonal_naive(), 4, on_error => 'note') GROUP BY origin ORDER BY origin$$,
                  $$VALUES (date '2016-09-01', 0::bigint, 0, true), ('2016-12-01', 3, 1, NULL), ('2017-03-01', 3, 1, NULL),
                           ('2017-06-01', 3, 1, NULL)$$, 'or is noted, and the others are scored');
SELECT results_eq($$SELECT step, note LIKE 'at origin 5 of 5%' FROM walk, backtest(s, 3, seasonal_naive(30), on_error => 'note')$$,
                  'VALUES (0, true)', 'with none scored, the failure is one row');
SELECT fails_like('SELECT backtest(s, 10, naive()) FROM line', '22000: %needs more than the 10 of history%', 'too long a horizon');

SELECT results_eq(
    'SELECT ts::int, expected::int, difference::int, ratio, cumulative_difference::int FROM line, impact(s, 9, naive())',
    'VALUES (9, 80, 10, 1.125::float8, 10), (10, 80, 20, 1.25, 30)', 'impact');
SELECT is_close(cumulative_lower, 30 - :z * 10 * sqrt(5), 1e-9, 'its cumulative interval')
FROM line, impact(s, 9, naive()) WHERE ts = 10;
SELECT is(min(ts), '2017-06-01', 'a change inside a month affects that month') FROM walk, impact(s, '2017-06-20', naive());
SELECT results_eq(
    $$SELECT cumulative_difference::int, note LIKE '%leave out%'
      FROM impact((SELECT series(t, 10 * t) FROM generate_series(1, 10) AS t WHERE t <> 9), 8, naive())$$,
    'VALUES (10, NULL::boolean), (10, true), (40, true)', 'a missing value is no loss');
SELECT fails_like(format('SELECT impact(s, %s, naive()) FROM line', since), '22000: since must lie inside%', 'since ' || since)
FROM unnest('{1,11,9223372036854775807}'::bigint[]) AS since;

SELECT is((residuals(s, naive())).y, '{NULL,10,10,10,10,10,10,10,10,10}', 'residuals') FROM line;
SELECT is_close(max(abs(seasonal - (base(t) - 500 - 2 * t))), 0, 1e-9, 'components find the season that was put in')
FROM components((SELECT series(month_of(t), base(t)) FROM generate_series(1, 72) AS t), seasonal_naive(), 12)
JOIN generate_series(1, 84) AS t ON ts = month_of(t);

-- June 2021 has a third of its traffic so far. The whole year is the sum of base(61) to base(72), 7,596.
SELECT ok(abs(forecast / 7596 - 1) < 0.02 AND upper > 7596 AND note LIKE '%not counted as actual%'
          AND abs(actual_to_date - (SELECT sum(base(t) + noise(t)) FROM generate_series(61, 65) AS t)) < 1e-6,
          'an unfinished month is forecast, not counted, by ' || (m ->> 'kind'))
FROM unnest(ARRAY[auto(), recent(auto(), 60), best_of(ARRAY[auto()]), combine(ARRAY[auto(), auto()], 'equal'),
                  adjust(auto(), known_event('far off', '2030-01-01', factor => 2))]) AS m,
     forecast_total(planted('CASE WHEN t = 66 THEN y / 3 ELSE y END', 66), 6, m);
SELECT ok(max(abs(calendar)) > 20 AND max(abs(holiday)) < 5, 'a month''s mix of weekdays is calendar, not holiday')
FROM components((SELECT series(month, flights) FROM (
    SELECT date_trunc('month', day)::date AS month, sum(CASE WHEN extract(isodow FROM day) > 5 THEN 30 ELSE 100 END + noise(t) / 5) AS flights
    FROM generate_series(0, 2921) AS t, LATERAL (SELECT date '2016-01-01' + t AS day) AS days GROUP BY 1) AS months));

CREATE TABLE kept (c date_components);
INSERT INTO kept SELECT components(s, naive()) FROM walk;
SELECT results_eq('SELECT (c).* FROM kept', 'SELECT c.* FROM walk, aviafc_components_1(s, naive()) AS c',
                  'a column of 0.1.0''s type still takes a row of components');

SELECT fails_like(format('SELECT %s FROM walk', call), want, call) FROM (VALUES
    ($$forecast(s, 1, level => 95, on_error => 'note')$$, '22023: level%0.95%'),
    ('forecast(s, 1, level => -0.9)', '22023: level%between 0 and 1%'),
    ($$forecast(s, 1, level => 'NaN')$$, '22023: level%'),
    ('forecast(s, 0)', '22023: horizon%'),
    ('forecast(s, NULL)', '22023: horizon must not be NULL%'),
    ('forecast(s, 100001)', '54000: horizon%'),
    ($$forecast(s, 1, bounds => '{5,1}')$$, '22023: bounds%'),
    ($$forecast(s, 1, on_error => 'skip')$$, '22023: %raise%note%'),
    ($$forecast_quantiles(s, 1, '{10,90}')$$, '22023: a probability%'),
    ('forecast_total(s, 12, year_start => 13)', '22023: year_start%April%'),
    ('backtest(s, 1, origins => 0)', '22023: origins%'),
    ('backtest(s, 1, stride => 0)', '22023: stride%'),
    ('backtest(s, 1, origins => 100001)', '54000: origins%')
) AS cases (call, want);

SELECT * FROM finish();
