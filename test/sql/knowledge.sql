-- What a series knows (a capacity, a pool, bookings, its hours) works with every model and verb.
-- The expected values are identities.
\ir support/common.sql
\ir support/models.sql
SELECT plan(8);

-- Eight routes; the last six months have only seats, and in one of them there are none.
CREATE TABLE routes AS
SELECT route, month_of(t) AS month, seats, CASE WHEN t <= 48 THEN least(route * (base(t) + 4 * noise(t + route)), seats) END AS y
FROM generate_series(1, 8) AS route, generate_series(1, 54) AS t,
     LATERAL (SELECT CASE t WHEN 51 THEN 0 ELSE route * (640 + 15 * (t % 4)) END AS seats) AS planned;
CREATE TABLE snapshots AS
SELECT date '2024-01-01' + t AS departure, date '2024-01-01' + t - lead AS snapshot,
       round((150 + 20 * (t % 7) + 3 * noise(t)) * (1 - lead / 25.0)) AS on_hand
FROM generate_series(1, 76) AS t, generate_series(0, 20) AS lead WHERE t - lead <= 70;

CREATE TABLE known AS
SELECT 'capacity' AS knowledge, capacity(series(month, y, seats)) AS s, true AS has_seats FROM routes WHERE route = 1
UNION ALL (SELECT 'a pool', pool(series(month, y)) OVER (), false FROM routes GROUP BY route ORDER BY route LIMIT 1)
UNION ALL (SELECT 'both', pool(capacity(series(month, y, seats)), ARRAY[(route % 2)::text]) OVER (), true
           FROM routes GROUP BY route ORDER BY route LIMIT 1)
UNION ALL SELECT 'bookings', bookings(departure, snapshot, on_hand), false FROM snapshots;

CREATE TABLE trials AS SELECT name || ' with ' || knowledge AS trial, model AS m, s, has_seats FROM models, known WHERE NOT needs_x;
CREATE TABLE results AS SELECT trial, f.* FROM trials, forecast(s, 6, m) AS f;
CREATE FUNCTION none_of(query text, promise text) RETURNS text
    RETURN is_empty(format('SELECT DISTINCT trial FROM %s', query), promise);

SELECT is(count(*), 6 * (SELECT count(*) FROM trials), 'every trial answers') FROM results;
SELECT none_of($$results WHERE (0 <= lower AND lower <= forecast AND forecast <= upper AND upper < 'Infinity') IS NOT TRUE$$,
               'finite, with lower <= forecast <= upper');
SELECT none_of($$trials JOIN results USING (trial) JOIN routes ON (route, month) = (1, ts) WHERE has_seats AND upper > seats$$,
               'no bound passes the seats');
SELECT none_of($$(trials CROSS JOIN forecast_paths(s, 6, 50, m)) JOIN routes ON (route, month) = (1, ts) WHERE has_seats AND value > seats$$,
               'nor does a path');
SELECT none_of($$(trials CROSS JOIN forecast(s::text::date_series, 6, fit(s, m)::text::forecast_model) AS f) JOIN results AS r USING (trial, step)
                 WHERE (f.forecast, f.lower, f.upper) IS DISTINCT FROM (r.forecast, r.lower, r.upper)$$,
               'the same bits after the series and the fitted model go through text');
SELECT none_of($$(trials CROSS JOIN components(s, m, 6) AS c) JOIN results USING (trial, ts)
                 WHERE (abs(trend + seasonal + holiday + regressors - forecast) <= 1e-9 * (1 + forecast)) IS NOT TRUE$$,
               'components add up to the forecast');
SELECT none_of($$(trials CROSS JOIN forecast_total(s, 6, m, 'horizon') AS total)
                 JOIN (SELECT trial, sum(forecast) AS centre FROM results GROUP BY trial) AS sums USING (trial)
                 WHERE (abs(forecast - centre) <= 1e-9 * centre AND lower <= forecast AND forecast <= upper) IS NOT TRUE$$,
               'a total is the sum of the forecasts');
SELECT none_of($$trials WHERE (SELECT count(forecast) FROM backtest(s, 3, m, 1)) <> 3 OR chart(s, 6, m) IS NULL
                     OR NOT EXISTS (SELECT FROM fit_statistics(fit(s, m)))$$, 'backtest, chart and fit_statistics answer');

SELECT * FROM finish();
