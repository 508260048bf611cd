-- What the single models share: weekdays at steps under a day, seasons never seen, and the allowance in their intervals.
-- Expected values are those that made the data, or follow from the formula in docs/models.md.
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(52);

CREATE TABLE singles AS
SELECT m ->> 'kind' AS name, m FROM unnest(ARRAY[ets(), holt_winters(), theta(), sarima(), prophet(), neural_prophet()]) AS m;

-- 100 from 08:00 to 18:00 on working days, and otherwise 0. The history ends on a Friday.
CREATE FUNCTION office(step interval, weeks int, days int DEFAULT 5) RETURNS timestamp_series RETURN (
    SELECT series(ts, (extract(isodow FROM ts) <= days AND extract(hour FROM ts) BETWEEN 8 AND 17)::int * (100 + noise(i::int)))
    FROM generate_series(timestamp '2024-03-02' - weeks * interval '7 days', timestamp '2024-03-02' - step, step) WITH ORDINALITY AS g (ts, i));
SELECT ok(max(forecast) FILTER (WHERE ts = '2024-03-02 12:00') < 10 AND abs(max(forecast) FILTER (WHERE ts = '2024-03-05 12:00') - 100) < 15,
          format('%s tells Saturday noon from Tuesday''s, from %s weeks of %s', name, weeks, size))
FROM singles, (VALUES (interval '1 hour', 2), ('1 hour', 9), ('15 min', 3)) AS shapes (size, weeks),
     forecast(office(size, weeks), 400, m)
GROUP BY name, size, weeks;
SELECT alike(model, '%24%', name || ' keeps to the day where the days are alike') FROM singles, forecast(office('1 hour', 5, 7), 1, m);
SELECT alike(note, '%too short to tell the days of the week apart', name || ' says when it cannot tell')
FROM singles, forecast(office('1 hour', 1, 7), 1, m) WHERE name <> 'neural_prophet';
SELECT cmp_ok(forecast, '<', 10::float8, format('a stored %s keeps its weekdays on a series that starts elsewhere', name))
FROM singles, forecast((SELECT series(ts, y) FROM points(office('1 hour', 4)) WHERE ts > '2024-02-13 05:00'), 13, fit(office('1 hour', 4), m))
WHERE step = 13;
SELECT is_close(forecast, 100, 5, 'sarima leaves the weekdays to a regressor that explains them')
FROM forecast((SELECT series(ts, y, x) FROM (SELECT ts, y, (y > 0)::int::float8 AS x FROM points(office('1 hour', 4))
                                             UNION ALL SELECT '2024-03-02', NULL, 1) AS planned), 1, sarima());

-- The level is 200 throughout.
CREATE TABLE partial_cycles (missing, s) AS
SELECT 'a weekend', series(date '2021-01-04' + i, 200 + noise(i)) FROM generate_series(0, 18) AS i WHERE i % 7 < 5 UNION ALL
SELECT 'a winter', series(date '2021-04-01' + i, 200 + noise(i)) FROM generate_series(0, 900) AS i WHERE i % 365 < 183;
SELECT is_close(max(abs(fitted - 200)), 0, 20, format('%s keeps its level without %s', name, missing))
FROM singles, partial_cycles, components(s, m, 14 * (missing = 'a weekend')::int + 365 * (missing = 'a winter')::int)
WHERE name LIKE '%prophet' GROUP BY name, missing;
SELECT alike(note, '%a season that was never observed is interpolated%', 'and says so')
FROM partial_cycles, forecast(s, 200, prophet()) WHERE missing = 'a winter' AND step = 200;
SELECT is(note, 'too little history for a season of 12 steps', 'prophet drops a season that it has too few values for')
FROM forecast((SELECT series(month_of(t), 200 + noise(t)) FROM generate_series(1, 28) AS t WHERE t % 12 BETWEEN 1 AND 4), 9, prophet())
WHERE step = 9;
SELECT is_close(avg(forecast), 2, 0.5, 'neural_prophet keeps the mean of counts that are mostly 0')
FROM forecast((SELECT series(t, 10 * (t::bigint * t * t % 1009 < 202)::int) FROM generate_series(1, 1000) AS t), 20, neural_prophet());

-- A random walk of n = 40 steps, whose own variance is sigma^2 h. The half widths at two steps share their t.
CREATE TABLE walk AS
SELECT s, fit(s, sarima('{0,1,0}', constant => false)) AS given, fit(s, sarima('{0,NULL,0}', constant => false)) AS chosen
FROM (SELECT series(t, y) AS s FROM (SELECT t, sum(2 + noise(t)) OVER (ORDER BY t) AS y FROM generate_series(1, 40) AS t) AS sums) AS one;
CREATE VIEW by_hand AS
SELECT sum((t - 1) ^ 4 * change ^ 2) / sum((t - 1) ^ 4) / avg(change ^ 2) AS r, avg(change) AS g, avg(change ^ 2) AS variance
FROM generate_series(2, 40) AS t, LATERAL (SELECT 2 + noise(t) AS change) AS steps;
SELECT is_close((upper - forecast) / 1.959964, sqrt(variance * step), 1e-4, 'given orders have no allowance')
FROM walk, by_hand, forecast(s, 9, given) WHERE step = 9;
SELECT is_close(max(upper - forecast) / min(upper - forecast),
                sqrt((r * variance * 9 * (1 + 8 / 40.0) + (g * 9) ^ 2 * 8 / 40.0) / (r * variance)), 1e-6, 'chosen ones allow for a drift and a trend that ends')
FROM walk, by_hand, forecast(s, 9, chosen) GROUP BY r, g, variance;
-- R's qt(0.975, 39 * 9 / 25)
SELECT is_close((upper - forecast) / sqrt(r * variance), 2.144213, 1e-4, 'and for the recent errors, on fewer degrees of freedom')
FROM walk, by_hand, forecast(s, 1, chosen);

SELECT cmp_ok(rising.upper - rising.forecast, '>', 2 * (falling.upper - falling.forecast), name || ' heeds the recent errors most')
FROM singles, forecast((SELECT series(t, 500 + noise(t) * CASE WHEN t > 60 THEN 5 ELSE 1 END) FROM generate_series(1, 120) AS t), 1, m) AS rising,
     forecast((SELECT series(t, 500 + noise(t) * CASE WHEN t > 60 THEN 1 ELSE 5 END) FROM generate_series(1, 120) AS t), 1, m) AS falling;

SELECT * FROM finish();
