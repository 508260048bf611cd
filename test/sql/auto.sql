-- Each series is built from a formula, so the right forecast is that formula continued.
\ir support/common.sql
SELECT plan(90);

-- Months 1 to n of a formula in t and y = base(t) + noise(t).
-- The next year is within `share` of `factor` times base(), with a like note and a narrow interval.
CREATE FUNCTION continues(what text, formula text, noted text, share float8 DEFAULT 0.03, factor float8 DEFAULT 1, n int DEFAULT 72)
RETURNS SETOF text LANGUAGE sql AS $$
    SELECT unnest(ARRAY[is_close(max(abs(forecast / (factor * base(n + step)) - 1)), 0, share, what || ': the forecast'),
                        cmp_ok(max(greatest(upper - forecast, forecast - lower) / forecast), '<', 0.1::float8, what || ': the interval'),
                        alike(coalesce(min(note), ''), noted, what || ': the note')])
    FROM forecast(planted(formula, n), 12)
$$;

SELECT continues('no noise', 'base(t)', '', 1e-5);
SELECT continues('noise', 'y', '', 0.015);
SELECT continues('a gap', 'CASE WHEN t NOT BETWEEN 30 AND 33 THEN y END', '', 0.02);
SELECT continues('an opening', 'CASE WHEN t > 24 THEN y ELSE 0 END', '%opening at 2018-01-01%');
SELECT ok(bool_and(abs(forecast / base(72 + step) - 1) < 0.03 AND upper < 1.1 * forecast AND note LIKE '%2021-12-01%unfinished%'), 'an unfinished month')
FROM forecast(planted('CASE t WHEN 72 THEN y / 3 ELSE y END'), 12);
SELECT continues('a slip', 'CASE t WHEN 65 THEN 100 * y ELSE y END', 'spike at 2021-05-01 set aside');
SELECT continues('a pandemic', 'CASE WHEN t BETWEEN 40 AND 52 THEN y * (0.1 + 0.8 * (t - 40) / 12) ELSE y END',
                 'shock from 2019-04-01 to 2020-04-01 set aside');
SELECT continues('a long pandemic', 'CASE WHEN t BETWEEN 51 AND 80 THEN y * (0.05 + 0.8 * (t - 51) / 29) ELSE y END', 'shock from 2020-03-01%', n => 96);
SELECT continues('a pandemic in the first year', 'CASE WHEN t BETWEEN 5 AND 17 THEN y * (0.1 + 0.8 * (t - 5) / 12) ELSE y END', 'shock from 2016-05-01 to 2017-05-01 set aside');
SELECT continues(format('a slump from month %s to %s', first, last),
                 format('CASE WHEN t BETWEEN %1$s AND %2$s THEN y * (0.1 + 0.8 * (t - %1$s) / (%2$s - %1$s)) ELSE y END', first, last), '%set aside%', n => 84)
FROM (VALUES (5, 15), (4, 19), (10, 16)) AS spans (first, last);
SELECT continues('a suspension', 'CASE WHEN t BETWEEN 44 AND 49 THEN 0 ELSE y END', 'shock from 2019-08-01 to 2020-01-01 set aside');
SELECT continues('a halving', 'CASE WHEN t >= 55 THEN y / 2 ELSE y END', 'level shift of -__\% at 2020-07-01 followed', factor => 0.5);
SELECT continues('a small shift', 'CASE WHEN t >= 62 THEN 0.85 * y ELSE y END', 'level shift%2021-02-01%', factor => 0.85);
SELECT continues('a tripling', 'CASE WHEN t >= 64 THEN 3 * y ELSE y END', 'level shift%2021-04-01%', factor => 3);
SELECT ok(abs(forecast / base(84) - 0.5) < 0.02 AND upper > 0.75 * base(84), 'a shift two months old is followed, but may yet be undone')
FROM forecast(planted('CASE WHEN t >= 71 THEN y / 2 ELSE y END'), 12) WHERE step = 12;

SELECT is(ARRAY[min(lower), max(upper)]::numeric(9, 5)[], ARRAY[value, value]::numeric[], 'always ' || value)
FROM unnest('{42,0,-7}'::int[]) AS value, forecast(planted(value::text, 15), 6) GROUP BY value;
SELECT ok(bool_and(abs(forecast / 500 - 1) < 0.25 AND lower < forecast AND upper < 'Infinity' AND note IS NOT NULL), n || ' months get a noted answer')
FROM unnest('{1,2,5,13}'::int[]) AS n, forecast(align(planted('y', n), '1 month'), 6) GROUP BY n;
SELECT ok(bool_and(forecast = 0 AND note = 'zero since 2022-01-01: taken as closed'), n - 72 || ' zeros are a closure')
FROM unnest('{75,90,130}'::int[]) AS n, forecast(planted('CASE WHEN t <= 72 THEN y ELSE 0 END', n), 12) GROUP BY n;
SELECT is_close(max(abs(forecast - CASE WHEN (n + step) % 12 BETWEEN 4 AND 10 THEN base(n + step) ELSE 0 END)), 0, 15, 'summers only, ' || n || ' months')
FROM unnest('{72,75,78}'::int[]) AS n, forecast(planted('CASE WHEN t % 12 BETWEEN 4 AND 10 THEN y ELSE 0 END', n), 12) GROUP BY n;
SELECT ok(bool_and(lower >= 0 AND forecast < 8), 'a decline stops at zero')
FROM forecast((SELECT series(t, y) FROM unnest('{60,52,41,33,24,15,8}'::float8[]) WITH ORDINALITY AS given (y, t)), 5);
SELECT ok(bool_and(forecast BETWEEN 0.7 AND 2.5 AND upper BETWEEN 4 AND 20 AND note LIKE '%intermittent%'), 'mostly zeros give the mean rate, 22 / 15')
FROM forecast((SELECT series(date '2024-01-01' + t, ('{0,0,4,0,0,0,9,0,2,0,0,0,0,7,0}'::int[])[t % 15 + 1]) FROM generate_series(0, 44) AS t), 14);

-- Regressors
CREATE TABLE driven AS
SELECT t, month_of(t) AS month, x::float8, CASE WHEN t <= 72 THEN base(t) + noise(t) + 3 * x END AS y
FROM generate_series(1, 84) AS t, LATERAL (SELECT 10 + 7 * t % 23 AS x) AS drawn;
SELECT is_close(max(abs((doubled.forecast - plain.forecast) / x - 3)), 0, 0.15, 'the forecast moves by 3 for each unit of x')
FROM forecast((SELECT series(month, y, x) FROM driven), 12) AS plain
JOIN forecast((SELECT series(month, y, CASE WHEN t > 72 THEN 2 * x ELSE x END) FROM driven), 12) AS doubled USING (ts) JOIN driven ON month = ts;
CREATE TABLE awkward AS SELECT series(month, y, ARRAY[x, 2 * x, 5, extract(epoch FROM month)]) AS s FROM driven;
SELECT is_close(max(abs(forecast - base(t) - 3 * x)), 0, 8, 'redundant, constant and huge regressors')
FROM awkward, forecast(s, 12) JOIN driven ON month = ts;
SELECT results_eq($$SELECT term FROM awkward, coefficients(fit(s)) WHERE estimate IS NULL$$, ARRAY['x2', 'x3'], 'redundant terms are NULL');
SELECT alike(note, '2 regressors left out%', 'and noted') FROM awkward, forecast(s, 1);
SELECT fails_like('SELECT forecast(s, 13) FROM awkward', '%regressor x[1] is missing%', 'a missing future regressor');

-- Moving holidays
CREATE TABLE feasts AS SELECT name, day FROM unnest(holidays('EU') || holidays('CN')) WHERE name IN ('Easter', 'Spring Festival');
CREATE TABLE weeks AS
SELECT t, week, CASE WHEN EXISTS (SELECT FROM feasts WHERE name = 'Easter' AND day - week BETWEEN 0 AND 6) THEN 150 ELSE 100 END AS y
FROM generate_series(0, 311) AS t, LATERAL (SELECT date '2019-01-07' + 7 * t AS week) AS mondays;
SELECT is_close(max(abs(forecast - y)), 0, 1, 'Easter''s week, with ' || given)
FROM (VALUES ('that holiday', ARRAY(SELECT holiday(name, day) FROM feasts WHERE name = 'Easter')), ('a calendar', holidays('EU'))) AS lists (given, list),
     forecast((SELECT series(week, y) FROM weeks WHERE t < 260), 52, auto(list)) JOIN weeks ON week = ts GROUP BY given;
CREATE TABLE festive AS
SELECT t, month_of(t) AS month, base(t) + 150 * (SELECT count(*) FROM feasts WHERE name = 'Spring Festival' AND date_trunc('month', day) = month_of(t)) AS y
FROM generate_series(-47, 120) AS t;
SELECT is_close(max(abs(forecast / y - 1)), 0, 0.05, format('Spring Festival is found unaided, for %s', 2016 + n / 12))
FROM unnest('{72,84,96,108}'::int[]) AS n, forecast((SELECT series(month, y + noise(t)) FROM festive WHERE t <= n), 3) JOIN festive ON month = ts GROUP BY n;

-- Days and hours
CREATE TABLE days AS
SELECT day, (1000 + 300 * sin(2 * pi() * t / 365.25)) * (1 - 0.2 * (extract(isodow FROM day) = 6)::int)
            * CASE WHEN to_char(day, 'MMDD') = '1225' THEN 0.5 WHEN day IN (SELECT day FROM feasts WHERE name = 'Easter') THEN 0.7 ELSE 1 END AS y, t
FROM generate_series(0, 1600) AS t, LATERAL (SELECT date '2021-01-01' + t AS day) AS dated;
SELECT is_close(max(abs(forecast / y - 1)), 0, 0.05, 'a week, a year, Christmas and Easter')
FROM forecast((SELECT series(day, y + 2 * noise(t)) FROM days WHERE day < '2024-12-01'), 160) JOIN days ON day = ts;
CREATE TABLE hours AS
SELECT t, hour, (50 + 30 * sin(2 * pi() * t / 24)) * CASE WHEN extract(isodow FROM hour) > 5 THEN 0.6 ELSE 1 END AS y
FROM generate_series(0, 1007) AS t, LATERAL (SELECT timestamp '2024-01-01' + t * interval '1 hour' AS hour) AS timed;
SELECT is_close(max(abs(forecast - y)), 0, 3, 'a day and a week')
FROM forecast((SELECT series(hour, y + noise(t) / 5) FROM hours WHERE t < 840), 168) JOIN hours ON hour = ts;
SELECT results_eq($$SELECT round(forecast::numeric, 2) FROM forecast((SELECT series(hour, 10 + t % 24) FROM hours WHERE t < 504 AND t % 24 >= 6), 24)$$,
                  $$SELECT CASE WHEN hour >= 6 THEN 10.0 + hour END FROM generate_series(0, 23) AS hour$$, 'daytime only');
SELECT is_close(max(abs(forecast - 100 - 20 * sin(2 * pi() * ts / period))), 0, 2.5, format('period %s, %s', period, coalesce(given::text, 'found')))
FROM unnest('{12,168,288,365}'::int[]) AS period, unnest(ARRAY[period, NULL]) AS given,
     forecast((SELECT series(t, 100 + 20 * sin(2 * pi() * t / period) + noise(t) / 5) FROM generate_series(1, 4 * period) AS t), period, auto(period => given))
GROUP BY period, given;

CREATE TABLE summers AS
SELECT day, t, CASE WHEN extract(month FROM day) BETWEEN 4 AND 10 THEN 150 ELSE 0 END AS y
FROM generate_series(0, 1460) AS t, LATERAL (SELECT date '2021-01-01' + t AS day) AS dated;
SELECT is_close(avg(abs(forecast - y)), 0, 4, 'a daily route that flies summers only')
FROM forecast((SELECT series(day, y + sign(y) * noise(t)) FROM summers WHERE t < 1100), 360) JOIN summers ON day = ts;

-- Stored models
SELECT is_close(max(abs(forecast / base(96 + step) - 1)), 0, 0.02, 'a fitted model follows later data, and cleans it')
FROM forecast(planted('CASE t WHEN 90 THEN 0 ELSE y END', 96), 12, fit(planted('y')));
SELECT is_close(forecast, base(73) - 1000, 15, 'a model fitted to positive values meets negative ones')
FROM forecast(planted('y - 1000'), 1, fit(planted('y')));
SELECT fails_like(format('SELECT forecast(planted(''y''), 1, %L)', fit(planted('y'))::jsonb #- '{state,members,0,mixture}'), '22023:%mixture%', 'a member without its mixture');

-- A history longer than the window that forecasts rest on
CREATE TABLE long AS SELECT series(date '1990-01-01' + t, 100 + 10 * (t % 7) + noise(t)) AS s FROM generate_series(1, 10000) AS t;
SELECT ok(count(fitted) = 9999 AND avg(abs(residual)) < 4, 'a long history has fits throughout') FROM long, components(s);
SELECT is((SELECT fitted FROM components(s, horizon => 1) WHERE actual IS NULL), (SELECT forecast FROM forecast(s, 1)), 'and they leave the forecast alone') FROM long;

SELECT * FROM finish();
