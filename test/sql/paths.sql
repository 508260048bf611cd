-- forecast_paths, and the totals that must agree with it. Expected values are the algebra of random
-- walks (Hyndman and Athanasopoulos, "Forecasting: Principles and Practice"), or the other verbs' own
-- answers. A share p of n paths has a standard error of sqrt(p (1 - p) / n); tolerances are 4 of them.
\ir support/common.sql
\ir support/models.sql
SELECT plan(30 + 2 * count(*)::int) FROM models WHERE NOT needs_x;

-- Steps of +2 and -2 in turn, so sigma is 2. It ends at 1000 in September 2017.
CREATE TABLE walk AS SELECT series(month_of(t), 1002 - 2 * (t % 2)) AS s FROM generate_series(1, 21) AS t;
CREATE TABLE walks AS
SELECT path, array_agg(value - 1000 ORDER BY step) AS e FROM walk, forecast_paths(s, 9, 4000, naive()) GROUP BY path;

SELECT results_eq('SELECT path, ts, step, note FROM walk, forecast_paths(s, 2, 2, naive())',
                  $$VALUES (1, date '2017-10-01', 1, NULL::text), (1, '2017-11-01', 2, NULL), (2, '2017-10-01', 1, NULL),
                           (2, '2017-11-01', 2, NULL)$$, 'path after path');
SELECT is_close(avg(e[9]), 0, 0.4, 'a random walk has no drift') FROM walks;
SELECT is_close(stddev(e[9]), 6, 0.27, 'its spread grows as the root of the step') FROM walks;
SELECT is_close(corr(e[4], e[9]), 2 / 3.0, 0.035, 'steps 4 and 9 correlate as sqrt(4 / 9)') FROM walks;
SELECT is_close(corr(e[4], e[5] - e[4]), 0, 0.065, 'and its steps are independent') FROM walks;
-- Sparre Andersen: a symmetric walk stays below its start for n steps with probability C(2n, n) / 4^n.
SELECT is_close(avg((0 > ALL (e))::int), 48620 / 262144.0, 0.025, 'the chance of never passing a threshold') FROM walks;

SELECT results_eq('SELECT p.* FROM walk, forecast_paths(s, 3, 5, naive(), 7) AS p',
                  'SELECT p.* FROM walk, forecast_paths(s, 8, 9, naive(), 7) AS p WHERE path <= 5 AND step <= 3',
                  'more paths and a longer horizon leave the first ones alone');
SELECT is(count(DISTINCT value), 6::bigint, 'each seed has its own paths')
FROM walk, generate_series(-1, 1) AS seed, forecast_paths(s, 1, 2, naive(), seed);
SELECT is_close(corr(a.value, b.value), 0, 0.13, 'two series get independent paths from one seed')
FROM forecast_paths(planted('y'), 1, 1000, naive()) AS a JOIN forecast_paths(planted('y + t'), 1, 1000, naive()) AS b USING (path);
SELECT is_close(max(abs(b.value / 1e6 / a.value - 1)), 0, 1e-9, 'a change of units changes no path')
FROM forecast_paths(planted('y'), 3, 20, naive()) AS a JOIN forecast_paths(planted('1e6 * y'), 3, 20, naive()) AS b USING (path, step);
SET aviafc.vector_width = 2;
CREATE TABLE narrow AS SELECT * FROM forecast_paths(planted('y'), 40, 3, sarima('{1,1,1}', '{0,1,1}'));
RESET aviafc.vector_width;
SELECT results_eq('TABLE narrow', $$SELECT * FROM forecast_paths(planted('y'), 40, 3, sarima('{1,1,1}', '{0,1,1}'))$$,
                  'the same at any vector width');

-- The shares of the paths below and above an interval of 80%, for steps and for their total.
CREATE FUNCTION misses(s date_series, m forecast_model, horizon int, bounds float8[] DEFAULT NULL,
                       OUT steps float8, OUT total float8) LANGUAGE sql AS $$
    WITH paths AS MATERIALIZED (SELECT * FROM forecast_paths(s, horizon, 1500, m, 1, bounds))
    SELECT (SELECT max(miss) FROM (
                SELECT greatest(avg((value < lower)::int) - 0.1, 0.1 - avg((value <= lower)::int),
                                avg((value > upper)::int) - 0.1, 0.1 - avg((value >= upper)::int)) AS miss
                FROM paths JOIN forecast(s, horizon, m, 0.8, bounds) USING (step) WHERE step IN (1, horizon) GROUP BY step) AS each),
           (SELECT greatest(avg((value < lower - 1e-9)::int) - 0.1, 0.1 - avg((value <= lower + 1e-9)::int),
                            avg((value > upper + 1e-9)::int) - 0.1, 0.1 - avg((value >= upper - 1e-9)::int))
            FROM (SELECT sum(value) AS value FROM paths GROUP BY path) AS sums, forecast_total(s, horizon, m, 'horizon', 0.8, bounds))
$$;

CREATE TABLE trials AS
SELECT name, steps, total FROM (SELECT * FROM models WHERE NOT needs_x) AS usable, planted('y') AS s, misses(s, fit(s, model), 6);
SELECT cmp_ok(steps, '<', 0.031::float8, name || ': paths agree with the intervals') FROM trials;
SELECT cmp_ok(total, '<', 0.04::float8, name || ': and with the total') FROM trials;

CREATE TABLE sparse AS
SELECT series(date '2023-01-01' + t, (noise(t) > 3.5)::int * (1 + t % 3)) AS s FROM generate_series(1, 200) AS t;
SELECT cmp_ok((misses(series, m, horizon, bounds)).total, '<', 0.04::float8, 'a total agrees with paths that ' || how)
FROM walk AS w, sparse AS z, LATERAL (VALUES
    ('meet an upper bound', w.s, naive(), 12, '{0,1002}'::float8[]),
    ('meet zero', planted('abs(noise(t))'), seasonal_naive(), 12, NULL),
    ('are skewed', planted('exp(noise(t) / 4)'), sarima('{0,0,0}', '{0,0,0}', transform => 'log'), 24, NULL),
    ('come from ets'' own hook', planted('y + 9 * sin(t * t)'), holt_winters(), 40, NULL),
    ('are mostly zeros', z.s, auto(), 28, NULL),
    ('are mostly zeros in a combination', z.s, combine(ARRAY[auto(), theta()], 'equal'), 28, NULL)) AS cases (how, series, m, horizon, bounds);

SELECT results_eq($$SELECT min(value), max(value) FROM walk, forecast_paths(s, 12, 200, naive(), bounds => '{999,1002}')$$,
                  'VALUES (999::float8, 1002::float8)', 'paths keep their bounds');
CREATE TABLE seats AS
SELECT t, month_of(t) AS ts, CASE WHEN t = 74 THEN 0 ELSE 700 + t END AS seats FROM generate_series(1, 76) AS t;
CREATE TABLE full_route AS
SELECT capacity(series(ts, CASE WHEN t <= 72 THEN seats * (0.975 + noise(t) / 200) END, seats)) AS s FROM seats;
SELECT results_eq($$SELECT max(value - seats), max(value) FILTER (WHERE seats = 0)
                    FROM full_route, forecast_paths(s, 4, 200, naive()) JOIN seats USING (ts)$$,
                  'VALUES (0::float8, 0::float8)', 'and their capacity');
SELECT ok(upper <= 773 + 775 + 776 AND upper > forecast, 'as does a total')
FROM full_route, forecast_total(s, 4, naive(), 'horizon', 0.999);
SELECT cmp_ok((misses(s, naive(), 4)).total, '<', 0.04::float8, 'which agrees with them') FROM full_route;
SELECT is(count(value), 3 * 18::bigint, 'a time that is never observed is NULL')
FROM forecast_paths((SELECT series(ts, 10 + extract(hour FROM ts)) FROM generate_series(timestamp '2024-01-01', '2024-01-21 23:00', '1 hour') AS ts
                     WHERE extract(hour FROM ts) >= 6), 24, 3, seasonal_naive());

-- Past the 1,024 psi weights that a path keeps, a seasonal walk's own hook knows that steps a cycle apart correlate.
CREATE TABLE cycles AS SELECT series(t, 1000 + noise(t)) AS s FROM generate_series(1, 2400) AS t;
CREATE TABLE far AS
SELECT path, array_agg(value ORDER BY step) AS v FROM cycles, forecast_paths(s, 1101, 300, recent(seasonal_naive(1100), 2400))
WHERE step IN (1, 1101) GROUP BY path;
SELECT is_close(corr(v[1], v[2]), sqrt(0.5), 0.12, 'a kind''s own hook, through a wrapper') FROM far;

SELECT results_eq($$SELECT path, step, value, note LIKE '%needs at least%' FROM forecast_paths(planted('y', 5), 2, 3, seasonal_naive(), on_error => 'note')$$,
                  'VALUES (NULL::int, 0, NULL::float8, true)', 'a failure is one row');
SELECT is_empty('SELECT * FROM forecast_paths(NULL::date_series, 3)', 'no series, no rows');
SELECT fails_like(format('SELECT %s FROM walk', call), want, call) FROM (VALUES
    ('forecast_paths(s, 0)', '22023: horizon%'),
    ('forecast_paths(s, 1, 0)', '22023: paths%'),
    ('forecast_paths(s, 1, NULL)', '22023: paths must not be NULL%'),
    ('forecast_paths(s, 100000, 101)', '54000: %10100000 rows%'),
    ('forecast_paths(s, 100000, 2000000000)', '54000: paths%')
) AS cases (call, want);

SELECT * FROM finish();
