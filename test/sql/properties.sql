-- What must hold for every model, on seeded random series. The expected values are identities.
\ir support/common.sql
\ir support/models.sql
SELECT plan(25);

SELECT ok(kinds <@ (ARRAY(SELECT name FROM models) || '{logistic,bookings,load_factor,pooled,by_day,labelled}'),
          'every kind in the registry has a constructor, or is one that the data calls for')
FROM regexp_split_to_array(substring(error_of($$SELECT fit(series(1, 1), '{"kind": "?"}')$$) FROM '\[.*: (.*)\.\]'), ', ') AS kinds;

-- Each shape has 12 future rows, which carry x.
SELECT setseed(0.25) \gset
CREATE TABLE rows AS
SELECT shape, t, CASE step WHEN 'month' THEN month_of(t) ELSE date '2023-01-01' + t END AS day, x1, x2,
       CASE WHEN t <= n AND NOT (gaps AND t IN (9, 30, 31, 32)) THEN
           level * (1 + growth * t + amplitude * sin(2 * pi() * t / period) + scatter * (chance - 0.5)) + slope * x1 END AS y
FROM (VALUES ('seasonal', 'month', 12, 84, 500, 0.004, 0.2, 0.1, 0, false),
             ('gaps', 'month', 12, 60, 80, -0.003, 0.1, 0.2, 0, true),
             ('daily', 'day', 7, 120, 300, 0.001, 0.15, 0.1, 0, false),
             ('regressors', 'month', 12, 72, 200, 0.002, 0.1, 0.05, 4, true))
         AS shapes (shape, step, period, n, level, growth, amplitude, scatter, slope, gaps),
     generate_series(1, n + 12) AS t,
     LATERAL (SELECT random() AS chance, 10 * random() AS x1, random() AS x2 WHERE t > 0) AS drawn;

CREATE FUNCTION built(wanted text, unit float8 DEFAULT 1, changed_after int DEFAULT 9999, shuffle text DEFAULT '')
RETURNS date_series LANGUAGE sql AS $$
    SELECT CASE WHEN wanted = 'regressors' THEN series(day, value, ARRAY[x1, x2]) ELSE series(day, value) END
    FROM (SELECT *, unit * y * CASE WHEN t > changed_after THEN 3 * x2 ELSE 1 END AS value
          FROM rows WHERE shape = wanted ORDER BY md5(shuffle || t)) AS chosen
$$;

CREATE TABLE trials AS
SELECT name || ' on ' || shape AS trial, name, shape, model AS m, built(shape) AS s
FROM models, (SELECT DISTINCT shape FROM rows) AS shapes
WHERE CASE shape WHEN 'regressors' THEN takes_x ELSE NOT needs_x END;
CREATE TABLE results AS SELECT trial, f.* FROM trials, forecast(s, 12, m) AS f;

-- Passes if no row of the query, which may use the tables above, is an offender.
CREATE FUNCTION none_of(query text, promise text) RETURNS text
    RETURN is_empty(format('SELECT DISTINCT trial FROM %s', query), promise);
CREATE FUNCTION differs(a date_forecast, b results) RETURNS boolean
    RETURN (a.forecast, a.lower, a.upper, a.model) IS DISTINCT FROM (b.forecast, b.lower, b.upper, b.model);
CREATE FUNCTION same_results(call text, promise text) RETURNS text
    RETURN none_of(format('(trials CROSS JOIN %s AS f) JOIN results AS r USING (trial, step) WHERE differs(f, r)', call), promise);

SELECT is(count(*), 12 * (SELECT count(*) FROM trials), 'every trial answers') FROM results;
SELECT none_of($$results WHERE (0 <= lower AND lower <= forecast AND forecast <= upper AND upper < 'Infinity') IS NOT TRUE$$,
               'finite, with lower <= forecast <= upper');
SELECT none_of($$(trials CROSS JOIN forecast(s, 12, m, level => 0.8) AS f) JOIN results AS r USING (trial, step)
                 WHERE NOT (f.forecast = r.forecast AND f.upper < r.upper AND f.lower >= r.lower)$$, 'wider at a higher level');
SELECT same_results('forecast(s, 1, m)', 'step 1 is the same for any horizon');
SELECT same_results($$forecast(built(shape, shuffle => 'again'), 12, m)$$, 'the same for any row order');
SELECT same_results('forecast(s, 12, fit(s, m)::text::forecast_model)', 'the same bits after a trip through text');
SELECT none_of('trials WHERE fit(s, fit(s, m)) <> fit(s, m)', 'fitting again starts from the options');

SET aviafc.vector_width = 2;
SELECT same_results('forecast(s, 12, m)', 'the same with two lanes');
SET aviafc.vector_width = 4;
SELECT same_results('forecast(s, 12, m)', 'the same with four lanes');
RESET aviafc.vector_width;

SET timezone = 'Europe/Paris';
SELECT none_of(format($$(trials CROSS JOIN forecast(ROW((s).ts, (s).y, (s).x, %L)::%s_series, 12, m) AS f)
                        JOIN results AS r USING (trial, step)
                        WHERE (f.ts, f.forecast, f.upper) IS DISTINCT FROM (r.ts, r.forecast, r.upper)$$, meta, type),
               'the same as ' || type)
FROM (VALUES ('timestamp', NULL), ('timestamptz', '{"time_zone": "Europe/Paris"}')) AS types (type, meta);
SELECT same_results(format($$forecast(ROW(ARRAY(SELECT CASE shape WHEN 'daily' THEN day ELSE (%s)::date END FROM unnest((s).ts) AS day),
                                          (s).y, (s).x, NULL)::date_series, 12, m)$$, label), 'the same with months labelled ' || label)
FROM unnest(ARRAY['day + 14', $$day + interval '1 month' - interval '1 day'$$]) AS label;

SELECT none_of(format($$(trials CROSS JOIN forecast(built(shape, %1$s), 12, m) AS f) JOIN results AS r USING (trial, step)
                        WHERE (abs(f.forecast / %1$s - r.forecast) <= 1e-6 * r.forecast
                               AND abs(f.upper / %1$s - r.upper) <= 1e-5 * r.upper AND f.model = r.model) IS NOT TRUE$$, unit),
               'equivariant to units of ' || unit)
FROM unnest('{1e-9,1e9}'::float8[]) AS unit;

SELECT none_of($$trials, components(s, m, 12) WHERE abs(fitted - trend - seasonal - holiday - regressors) > 1e-9 * abs(fitted)
                     OR (fitted IS NULL) <> (trend IS NULL) OR residual IS DISTINCT FROM actual - fitted$$, 'components add up');
SELECT none_of($$(trials CROSS JOIN components(s, m, 12) AS c) JOIN results AS r USING (trial, ts)
                 WHERE (abs(fitted - forecast) <= 1e-9 * forecast) IS NOT TRUE$$, 'components go on into the forecast');
SELECT none_of($$(trials CROSS JOIN forecast_quantiles(s, 12, '{0.975}', m) AS q) JOIN results USING (trial, step)
                 WHERE (abs(value - upper) <= 1e-9 * upper) IS NOT TRUE$$, 'quantiles agree with intervals');
SELECT none_of($$(trials CROSS JOIN forecast_total(s, 12, m, 'horizon') AS total)
                 JOIN (SELECT trial, sum(forecast) AS centre, sum(upper) AS most FROM results GROUP BY trial) AS sums USING (trial)
                 WHERE (abs(forecast - centre) <= 1e-9 * centre AND lower < forecast AND forecast < upper
                        AND upper <= most * (1 + 1e-9)) IS NOT TRUE$$, 'a total lies inside the sum of the intervals');

SELECT none_of($$(trials CROSS JOIN timeline(s, 12, m) AS line) JOIN results AS r USING (trial, ts)
                 WHERE (line.forecast, line.lower, line.upper) IS DISTINCT FROM (r.forecast, r.lower, r.upper)$$,
               'a timeline goes on into the forecast');
-- Of 400 paths, 20 are expected outside a 95% interval, with a binomial standard deviation of 4.4.
SELECT none_of($$(SELECT trial, count(*) FILTER (WHERE value NOT BETWEEN lower AND upper) AS outside
                  FROM (trials CROSS JOIN forecast_paths(s, 12, 400, m) AS path) JOIN results USING (trial, step)
                  GROUP BY trial, step) AS counts WHERE outside > 40$$, 'paths agree with intervals');
SELECT none_of($$trials, revision(built(shape, changed_after => 55), s, 12, m)
                 WHERE (abs(change - trend - seasonal - holiday - regressors) <= 1e-9 * (before + after)
                        AND change = after - before) IS NOT TRUE$$, 'a revision adds up');

SELECT none_of($$(SELECT trial, ARRAY(SELECT (forecast, lower, upper, scale, model, note) FROM backtest(s, 6, m, 1))::text AS before,
                         ARRAY(SELECT (forecast, lower, upper, scale, model, note) FROM backtest(built(shape, changed_after => n - 6), 6, m, 1))::text AS after
                  FROM trials JOIN (SELECT shape, max(t) - 12 AS n FROM rows GROUP BY shape) AS lengths USING (shape)) AS pairs
                 WHERE before <> after$$, 'no value after an origin reaches its backtest');

SELECT is_empty($$
    SELECT name FROM models WHERE takes_rows AND
        (SELECT train(y, ARRAY[x1, x2], model ORDER BY t) <> train(y, ARRAY[x1, x2], model ORDER BY x2) FROM rows WHERE shape = 'regressors')$$,
    'training is the same for any row order');

SELECT * FROM finish();
