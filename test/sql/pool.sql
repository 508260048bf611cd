-- pool(). Expected values follow from how the networks are made.
\ir support/common.sql
SELECT plan(49);

-- Twelve routes to the sun peak in July, and twelve to the snow in January. The last of each opened
-- four months before the end of the five years. A sixth year holds the truth and the seats.
CREATE TABLE network AS
SELECT route, resort, t, month_of(t) AS month, seats, truth,
       CASE WHEN t <= 60 THEN truth * (1 + noise(t + 7 * route) / 200) END AS passengers
FROM generate_series(1, 24) AS route, generate_series(1, 72) AS t,
     LATERAL (SELECT CASE WHEN route <= 12 THEN 'sun' ELSE 'snow' END AS resort, 2000.0::float8 + 100 * route AS seats) AS plan,
     LATERAL (SELECT seats * (0.6 + CASE resort WHEN 'sun' THEN -0.25 ELSE 0.25 END * cos((t - 1) * pi() / 6)) AS truth) AS loads
WHERE route % 12 > 0 OR t > 56;
CREATE VIEW alone AS SELECT route, resort, series(month, passengers) AS s FROM network GROUP BY route, resort;
CREATE TABLE pooled AS SELECT route, pool(s, ARRAY[resort]) OVER () AS s FROM alone;

CREATE FUNCTION miss(s date_series, id int) RETURNS float8 RETURN (
    SELECT sum(abs(forecast - truth)) / sum(truth) FROM forecast(s, 12) JOIN network ON (month, route) = (ts, id));
SELECT cmp_ok(miss(pooled.s, route), '<', least(0.12, miss(alone.s, route) / 2), format('young route %s borrows its season', route))
FROM pooled JOIN alone USING (route) WHERE route % 12 = 0;
SELECT cmp_ok(max(miss(s, route)), '<', 0.03::float8, 'old routes are not led astray by unlike ones')
FROM (SELECT route, pool(s) OVER () AS s FROM alone) AS keyless WHERE route % 12 > 0;
SELECT is_close(max(abs(forecast - base(72 + step))), 0, 1, 'a series without noise keeps its own exact model')
FROM (SELECT id, pool(planted(formula)) OVER () AS s
      FROM unnest(ARRAY['base(t)', '900 - y', '300 + 50 * noise(t)']) WITH ORDINALITY AS given (formula, id)) AS three, forecast(s, 12)
WHERE id = 1;

CREATE TABLE fitful AS
SELECT id, pool(s) OVER () AS s FROM (
    SELECT route::text AS id, s FROM alone
    UNION ALL SELECT 'closed', series(month_of(52 + t::int), y) FROM unnest('{3109,2733,2966,2585,0,0,0,0}'::float8[]) WITH ORDINALITY AS given (y, t)
    UNION ALL SELECT 'launched', series(month_of(47 + t::int), y)
    FROM unnest('{57,0,0,0,0,0,0,0,9074,11162,11482,11649,10573}'::float8[]) WITH ORDINALITY AS given (y, t)) AS every;
SELECT is(max(pooled.forecast), 0::float8, 'a young route that its own model takes as closed stays closed')
FROM fitful, forecast(s, 12) AS pooled JOIN forecast(((s).ts, (s).y, NULL, NULL)::date_series, 12) AS own USING (ts) WHERE id = 'closed' AND own.forecast = 0;
SELECT cmp_ok(min(forecast), '>', 8000::float8, 'the months before a launch are no season') FROM fitful, forecast(s, 12) WHERE id = 'launched';

-- What was borrowed is shown.
SELECT matches(note, '\d+% of the forecast comes from a pool with 23 other series', 'the note') FROM pooled, forecast(s, 1) WHERE route = 12;
SELECT cmp_ok(statistic(fit(s), 'seasons_of_key_1'), '>', 2 * statistic(fit(s), 'seasons_of_pool'), 'the key lends more than the whole pool')
FROM pooled WHERE route = 12;
SELECT matches(note, 'the pool is not used', 'a model that cannot borrow says so') FROM pooled, forecast(s, 1, theta()) WHERE route = 1;
SELECT is((SELECT array_agg(forecast) FROM forecast(pooled.s, 6, theta())), (SELECT array_agg(forecast) FROM forecast(alone.s, 6, theta())),
          'and forecasts as it would alone') FROM pooled JOIN alone USING (route) WHERE route = 1;

SELECT matches(note, 'the pool is not used', 'also when best_of() has tried one that can')
FROM (SELECT id, pool(planted(formula)) OVER () AS s FROM unnest(ARRAY['42', 'y']) WITH ORDINALITY AS given (formula, id)) AS two,
     forecast(s, 1, best_of(ARRAY[naive(), auto()])) WHERE id = 1;

-- Every verb, and storage.
SELECT is((SELECT array_agg(f) FROM forecast(s::text::date_series, 12, fit(s)) AS f), (SELECT array_agg(f) FROM forecast(s, 12) AS f),
          'a dumped series and a stored fit give the same rows') FROM pooled WHERE route = 12;
SELECT is_close(max(abs(trend + seasonal + holiday + regressors - fitted)), 0, 1e-9, 'the components add up')
FROM pooled, components(s, horizon => 12) WHERE route IN (1, 12);
SELECT lives_ok($$SELECT forecast_total(s, 12), forecast_quantiles(s, 2), forecast_paths(s, 2, 3), anomalies(s), chart(s, 3), timeline(s, 2),
                         residuals(s), difference(s), impact(s, '2020-06-01'), forecast(s, 2, combine(ARRAY[auto(), theta()]))
                  FROM pooled WHERE route = 1$$, 'the other verbs');

-- Nothing later than an origin reaches it: the siblings' last year is changed, and one more opens.
CREATE FUNCTION past(scaled float8) RETURNS text RETURN (
    SELECT string_agg(concat_ws(' ', route, ts, forecast, lower, upper), ',' ORDER BY route, origin, ts)
    FROM (SELECT route, pool(series(month, passengers * CASE WHEN t > 48 AND route > 2 THEN scaled ^ (route % 3) ELSE 1 END), ARRAY[resort]) OVER () AS s
          FROM network WHERE scaled = 1 OR route <> 24 GROUP BY route, resort) AS every, backtest(s, 12, origins => 3, stride => 5)
    WHERE route <= 2);
SELECT is(past(3), past(1), 'no later value of a sibling reaches a backtest');
SELECT is((SELECT array_agg(ARRAY[forecast, lower, upper]) FROM pooled, backtest(s, 7, origins => 1) WHERE route = 3),
          (SELECT array_agg(ARRAY[forecast, lower, upper])
           FROM (SELECT route, pool(series(month, passengers), ARRAY[resort]) OVER () AS s FROM network WHERE t <= 53 GROUP BY route, resort) AS cut,
                forecast(s, 7) WHERE route = 3), 'a backtest gives what the pool would have given then');

-- Order and plans.
CREATE TABLE shuffled AS SELECT * FROM network ORDER BY md5(route || ' ' || t);
SELECT is((SELECT count(*) FROM pooled JOIN (
              SELECT route, pool(s, ARRAY[resort]) OVER (ORDER BY md5(route::text)) AS s
              FROM (SELECT route, resort, series(month, passengers) AS s FROM shuffled GROUP BY route, resort) AS every) AS other USING (route)
           WHERE pooled.s::text = other.s::text), 24::bigint, 'the order of rows changes no bit');
ANALYZE shuffled;
CALL force_workers();
\set by_workers 'SELECT route, pool(series(month, passengers), ARRAY[resort]) OVER () AS s FROM shuffled GROUP BY route, resort'
SELECT ok(is_partial(:'by_workers'), 'the plan is parallel');
CREATE TABLE by_workers AS :by_workers;
RESET ALL;
SELECT is(count(*), 24::bigint, 'and changes no bit') FROM pooled JOIN by_workers USING (route) WHERE pooled.s::text = by_workers.s::text;
SELECT is(count(*), 12::bigint, 'partitions are apart')
FROM (SELECT route, pool(s) OVER (PARTITION BY resort) AS s FROM alone) AS parts
JOIN (SELECT route, pool(s) OVER () AS s FROM alone WHERE resort = 'sun') AS one USING (route) WHERE parts.s::text = one.s::text;

-- Seats, and a route to the sun that is planned from April.
CREATE TABLE scheduled AS
SELECT route, pool(capacity(series(month, passengers, seats)), ARRAY[resort]) OVER () AS s
FROM (SELECT route, resort, month, passengers, seats FROM network
      UNION ALL SELECT 0, 'sun', month_of(t), NULL, 1000 FROM generate_series(64, 72) AS t) AS plans GROUP BY route, resort;
SELECT is(array_agg(upper ORDER BY ts), '{0,0,0}', 'a planned route has no traffic before it opens') FROM scheduled, forecast(s, 3) WHERE route = 0;
SELECT ok(bool_and(abs(forecast / 1000 - truth / seats) < 0.1 AND 1000 * truth / seats BETWEEN lower AND upper AND upper <= 1000),
          'and then its siblings'' load factors')
FROM scheduled, forecast(s, 12) JOIN network ON (month, route) = (ts, 1) WHERE scheduled.route = 0 AND step > 3;
SELECT lives_ok($$SELECT forecast(s, 12, fit(s)), forecast_total(s, 12), forecast_paths(s, 12, 2), components(s, horizon => 12), timeline(s, 12), chart(s, 12),
                         fit_statistics(fit(s)) FROM scheduled WHERE route = 0$$, 'in the other verbs too');
SELECT cmp_ok(max(miss(s, route)), '<', 0.1::float8, 'flown routes with seats') FROM scheduled WHERE route > 0;
SELECT fails_like($$SELECT forecast(pool(capacity(align(series(month, NULL::float8, seats), through => '2020-12-01'))) OVER (), 1) FROM network GROUP BY route$$,
                  '22000: the series has no history, and no sibling has a load factor%', 'only planned routes');
SELECT matches(note, 'call capacity\(\) before pool\(\)', 'the other order still answers, and says what it lacks')
FROM (SELECT route, capacity(pool(series(month, passengers, seats)) OVER ()) AS s FROM network GROUP BY route) AS late, forecast(s, 1) WHERE route = 1;

-- Odd pools.
SELECT is_close(max(abs(forecast / base(72 + step) - 1)), 0, 0.02, 'one series') FROM (SELECT pool(planted('y')) OVER () AS s) AS one, forecast(s, 12);
SELECT is_close(max(abs(forecast / (100 * route) - 1)), 0, 0.25, 'all new')
FROM (SELECT route, pool(series(month, 100.0 * route)) OVER () AS s FROM network WHERE t BETWEEN 58 AND 60 GROUP BY route) AS new, forecast(s, 6);
CREATE TABLE mixed AS
SELECT id, pool(s, ARRAY[resort]) OVER () AS s FROM (
    SELECT route::text AS id, resort, s FROM alone
    UNION ALL SELECT 'twice', 'sun', series(month, passengers) FROM network WHERE route <= 2
    UNION ALL SELECT 'NaN', 'sun', planted('CASE WHEN t = 3 THEN ''NaN'' ELSE y END')
    UNION ALL SELECT 'weekly', 'sun', series(date '2020-01-06' + 7 * t, 42) FROM generate_series(1, 20) AS t
    UNION ALL SELECT 'with x', 'sun', series(month, passengers, seats) FROM network WHERE route = 1
    UNION ALL SELECT 'NULL', NULL, NULL) AS given;
SELECT is(count(*), 24::bigint, 'series that are bad or differ teach nothing') FROM mixed JOIN pooled ON id = route::text WHERE mixed.s::text = pooled.s::text;
SELECT matches((SELECT note FROM mixed, forecast(s, 1, on_error => 'note') WHERE id = name), pattern, name || ' passes through')
FROM (VALUES ('twice', 'two rows for the time'), ('NaN', 'y is NaN'), ('weekly', 'not pooled: its step is'),
             ('with x', 'not pooled: its regressors')) AS cases (name, pattern);
SELECT ok(s IS NULL, 'NULL passes through') FROM mixed WHERE id = 'NULL';
SELECT is(array_agg(DISTINCT ts), '{2021-01-01}', 'all run to the last period, even a single row')
FROM (SELECT pool(series(month, passengers)) OVER () AS s FROM network
      WHERE CASE route WHEN 1 THEN t <= 50 WHEN 2 THEN t = 59 ELSE t <= 60 END GROUP BY route) AS ragged, forecast(s, 1);
SELECT matches(note, 'negative values', 'a series with negative values borrows nothing')
FROM (SELECT route, pool(series(month, passengers - 2000)) OVER () AS s FROM network GROUP BY route) AS signed, forecast(s, 1) WHERE route = 1;
SELECT is_close(max(abs(big.forecast / 1e9 / small.forecast - 1)), 0, 1e-3, 'units do not matter')
FROM (SELECT route, pool(series(month, passengers * 1e9), ARRAY[resort]) OVER () AS s FROM network GROUP BY route, resort) AS scaled
JOIN pooled USING (route), forecast(scaled.s, 3) AS big JOIN forecast(pooled.s, 3) AS small USING (ts);
SELECT fails_like($$SELECT pool(s, '{a,b,c,d,e}') OVER () FROM alone$$, '54000: pool has 5 keys, past the limit of 4%', 'the limit on keys');

-- Days: a route of ten weeks has never seen Christmas, when its siblings carry a third as much.
CREATE TABLE days AS
SELECT route, pool(series(day, 100 * route * (1 + noise(t + route) / 200) * CASE WHEN to_char(day, 'MMDD') = '1225' THEN 1 / 3.0 ELSE 1 END)) OVER () AS s
FROM generate_series(1, 5) AS route, generate_series(1, 1080) AS t, LATERAL (SELECT date '2020-12-31' + t AS day) AS dated
WHERE route > 1 OR t > 1010 GROUP BY route;
SELECT is_close(forecast, 100 / 3.0, 12, 'a young daily series borrows a holiday') FROM days, forecast(s, 14) WHERE route = 1 AND ts = '2023-12-25';
SELECT is_close(forecast, 100, 6, 'and keeps its own level') FROM days, forecast(s, 1, fit(s)) WHERE route = 1;
SELECT is_close(max(abs(forecast / (id * (10 + extract(hour FROM ts))) - 1)), 0, 0.05, 'hours')
FROM (SELECT id, pool(series(ts, id * (10 + extract(hour FROM ts)))) OVER () AS s
      FROM generate_series(1, 3) AS id, generate_series(timestamptz '2024-01-01', '2024-06-01', '1 hour') AS ts
      WHERE id > 1 OR ts > '2024-05-10' GROUP BY id) AS hours, forecast(s, 24);

SELECT lives_ok($$
    SELECT forecast(pool(align(s, time_zone => 'AAA0BBB-23,J1/0,J100/0')) OVER (), 1, on_error => 'note')
    FROM (SELECT series(ts, 5) AS s FROM generate_series(1, 3) AS id, generate_series(timestamptz '2024-04-01 00:00+00', '2024-04-09 03:00+00', '1 hour') AS ts
          GROUP BY id) AS hours$$, 'a history that ends after the clock went back 23 hours');

-- Drivers: traffic is GDP to the power 1.6 everywhere, and one country has three years.
CREATE TABLE countries AS
SELECT id, pool(series(make_date(1990 + year, 1, 1), CASE WHEN year <= 30 THEN gdp ^ 1.6 * (1 + noise(year * id) / 2000) END, gdp)) OVER () AS s
FROM generate_series(1, 12) AS id, generate_series(1, 40) AS year, LATERAL (SELECT 10 * id * exp(0.03 * year + noise(year + id) / 100) AS gdp) AS growing
WHERE id > 1 OR year > 27 GROUP BY id;
SELECT is_close(estimate, 1.6, 0.05, 'a short series borrows an elasticity') FROM countries, coefficients(fit(s)) WHERE id = 1 AND term = 'x1 elasticity';
SELECT is_close(max(abs(forecast / (10 * id * exp(0.03 * (30 + step) + noise(30 + step + id) / 100)) ^ 1.6 - 1)), 0, 0.05, 'ten years on GDP')
FROM countries, forecast(s, 10);

-- A pool that was typed by hand is harmless.
CREATE FUNCTION altered(key text, value jsonb) RETURNS date_series RETURN (
    SELECT ((s).ts, (s).y, (s).x, jsonb_set((s).meta, ARRAY['pool', '0', key], value))::date_series FROM pooled WHERE route = 1);
SELECT fails_like(format('SELECT forecast(altered(%L, %L), 1)', key, value), '22000: the pool in the series'' meta is damaged%', key || ' of the wrong size')
FROM (VALUES ('length', '20000'), ('weights', '"abc"'), ('effects', '[1]')) AS cases (key, value);
SELECT ok(bool_and(forecast BETWEEN 0 AND 1e9), 'extreme numbers give finite forecasts')
FROM pooled, unnest('{index,weights}'::text[]) AS key, unnest(ARRAY['0', '/', '1', '~']) AS digit,
     forecast(altered(key, to_jsonb(repeat(digit, length((s).meta->'pool'->0->>key)))), 24) WHERE route = 1;
SELECT fails_like($$SELECT forecast(align(altered('step', '3')), 1)$$, '22000: the series has a step of % but was pooled at another%', 'another step');

SELECT finish();
