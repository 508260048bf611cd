-- ols, ols_fit, train and predict. Expected values are NIST's, R 4.2's lm, or algebra.
\ir support/common.sql
\ir support/regression.sql
SELECT plan(81);

-- Certified digits. Partitions aggregate apart, so their states are always combined.
CREATE TABLE split (LIKE nist) PARTITION BY HASH (place);
SELECT format('CREATE TABLE split_%s PARTITION OF split FOR VALUES WITH (MODULUS 3, REMAINDER %1$s)', part)
FROM generate_series(0, 2) AS part \gexec
INSERT INTO split SELECT * FROM nist;
-- Repeated rows have the same solution, and fill several blocks in each state.
CREATE TABLE repeated (LIKE nist) PARTITION BY HASH (place);
SELECT format('CREATE TABLE repeated_%s PARTITION OF repeated FOR VALUES WITH (MODULUS 3, REMAINDER %1$s)', part)
FROM generate_series(0, 2) AS part \gexec
INSERT INTO repeated SELECT nist.* FROM generate_series(1, 300), nist;
ANALYZE split, repeated;

SET max_parallel_workers_per_gather = 0;
CREATE TABLE fits AS SELECT 'serial' AS way, dataset, ols_fit(y, x) AS model FROM nist GROUP BY dataset;
INSERT INTO fits SELECT 'train', dataset, train(y, x, ols()) FROM nist GROUP BY dataset;
INSERT INTO fits SELECT 'repeated', dataset, ols_fit(y, x) FROM repeated GROUP BY dataset;
CALL force_workers();
SET enable_partitionwise_aggregate = on;
\set by_workers 'SELECT ols_fit(y, x) FILTER (WHERE dataset = ''filip'') AS filip, ols_fit(y, x) FILTER (WHERE dataset = ''longley'') AS longley, ols_fit(y, x) FILTER (WHERE dataset = ''wampler5'') AS wampler5 FROM '
SELECT ok(is_partial(:'by_workers' || name), 'workers fit ' || name) FROM unnest('{split,repeated}'::text[]) AS name;
CREATE TABLE in_parallel AS :by_workers split;
CREATE TABLE repeated_in_parallel AS :by_workers repeated;
INSERT INTO fits
SELECT way, unnest('{filip,longley,wampler5}'::text[]), unnest(ARRAY[filip, longley, wampler5])
FROM (SELECT 'parallel' AS way, * FROM in_parallel UNION ALL SELECT 'repeated, parallel', * FROM repeated_in_parallel) AS both_ways;

CREATE FUNCTION digits(have float8, want float8) RETURNS float8
    RETURN coalesce(-log(greatest(1e-15, abs(have / want - 1))) + 0 * have, 0);
CREATE TABLE reached AS
SELECT way, dataset, needed, min(digits(have.estimate, want.estimate)) AS of_estimates,
       min(digits(have.std_error, want.std_error)) AS of_errors
FROM fits JOIN (VALUES ('filip', 7), ('longley', 10), ('wampler5', 5)) AS goal (dataset, needed) USING (dataset)
CROSS JOIN coefficients(model) WITH ORDINALITY AS have JOIN certified AS want USING (dataset)
WHERE want.term = have.ordinality - 1 GROUP BY 1, 2, 3 ORDER BY 2, 1;
SELECT is(count(*), 15::bigint, 'three data sets, five ways') FROM reached;
SELECT ok(of_estimates >= needed, format('%s, %s: %s digits', dataset, way, round(of_estimates::numeric, 1))) FROM reached;
SELECT ok(of_errors >= needed, format('%s, %s: %s digits of the standard errors', dataset, way, round(of_errors::numeric, 1)))
FROM reached WHERE way NOT LIKE 'repeated%';
SELECT all_close(statistics(model, 'sigma') || statistics(model, 'r_squared'), ARRAY[sigma, r_squared], 1e-7,
                 dataset || ': sigma and R squared')
FROM fits JOIN certified_fit USING (dataset) WHERE way = 'parallel';

-- Any order of rows, and any split among workers, gives train the same bits.
CREATE TABLE noisy AS
SELECT t, base(t) + noise(t) AS y, ARRAY[t % 7, noise(3 * t), noise(t + 5) * 0] AS x FROM generate_series(1, 5000) AS t;
SELECT ok(is_partial('SELECT train(y, x, ols()) FROM noisy'), 'workers collect rows');
CREATE TABLE trained AS SELECT train(y, x, ols()) AS model FROM noisy;
SELECT fails_like($$SELECT ols_fit(y, x[1:1 + (tableoid = 'split_0'::regclass)::int]) FROM split$$,
                  '%x has length _ in one row, but length _ in another%', 'ols_fit: workers'' lengths differ');
SELECT fails_like($$SELECT train(y, x[1:1 + (tableoid = 'split_0'::regclass)::int], ols()) FROM split$$,
                  '%x has length _ in one row, but length _ in another%', 'train: workers'' lengths differ');
RESET ALL;
SELECT is(train(y, x, ols() ORDER BY md5(t::text))::text, (SELECT model::text FROM trained), 'shuffled rows') FROM noisy;

-- summary(lm(y ~ .)), logLik, AIC and BIC.
SELECT all_close(ARRAY(SELECT p_value FROM coefficients(model)),
                 '{0.003560403663726,0.863140832809,0.312681061093,0.002535091734111,0.000944366764162,0.826211795764,0.003036803341630}',
                 1e-9, 'p-values')
FROM (SELECT ols_fit(y, x) AS model FROM longley) AS fitted;
SELECT all_close(statistics(model, 'adjusted%') || statistics(model, 'f\_%') || statistics(model, 'log%') || statistics(model, '_ic'),
                 '{0.992465007628826,330.285339234591,4.98403052872458e-10,-109.617434808480,235.234869616961,241.415579394879}',
                 1e-9, 'statistics')
FROM (SELECT ols_fit(y, x) AS model FROM longley) AS fitted;
SELECT all_close(estimates(model) || statistics(model, '%r_squared'),
                 '{-52.993570138679,0.071073199073575,-0.423465855664,-0.572568668419,-0.41420358885,48.41786562,0.999967013070596,0.999947220912953}',
                 1e-9, 'no intercept')
FROM (SELECT train(y, x, ols(intercept => false)) AS model FROM longley) AS fitted;

-- predict(lm(...), interval = "prediction"), fitted to the first 13 years.
CREATE TABLE years AS SELECT series(year, CASE WHEN year < 1960 THEN y END, x) AS s FROM longley;
SELECT all_close(ARRAY[forecast, lower, upper], want, 1e-9, description)
FROM (VALUES (ols(), '{70850.3941837498,67231.8918180979,74468.8965494017}'::float8[], 'prediction interval'),
             (ols(false), '{73332.3323951169,70853.9299004173,75810.7348898164}', 'the same without an intercept'),
             ((SELECT ols_fit(y, x) FROM longley WHERE year < 1960), '{70850.3941837498,67231.8918180979,74468.8965494017}',
              'the same from a model of plain rows')) AS given (chosen, want, description),
     years, forecast(s, 3, chosen)
WHERE step = 3;
SELECT is_close(predict(fit(s, ols()), x), 70850.3941837498, 1e-5, 'predict on a model of a series')
FROM years, longley WHERE year = 1962;

-- Awkward regressors: y = 5 + 3 t exactly.
CREATE TABLE line AS SELECT t, 5.0 + 3 * t AS y FROM generate_series(1, 400) AS t;
SELECT all_close(estimates(ols_fit(y, ARRAY[0.1 * t, 0.2 * t, 0.7])), '{5,30,NULL,NULL}', 1e-10,
                 'a multiple and a constant are NULL') FROM line;
SELECT is_close(predict(ols_fit(y, ARRAY[t, 2 * t, 7]), ARRAY[1000, 2000, 7]), 3005, 1e-9, 'and predict rightly') FROM line;
SELECT is_close(predict(ols_fit(y, 1.7e9 + t), 1.7e9 + 1000), 3005, 1e-9, 'epoch seconds') FROM line;
SELECT all_close(estimates(ols_fit(y * c, t / c)), ARRAY[5 * c, 3 * c * c], 1e-10, 'units of ' || c)
FROM line, unnest('{1e-120,1e-9,1e9,1e120}'::float8[]) AS c GROUP BY c;
SELECT results_eq($$SELECT round(forecast::numeric, 6), round((upper - lower)::numeric, 6), note
                    FROM forecast((SELECT series(t, CASE WHEN t < 400 AND t % 9 > 0 THEN y END, ARRAY[nullif(t, 50), 2 * t]) FROM line), 1, ols())$$,
                  $$VALUES (1205.0, 0.0, '1 constant or redundant regressor left out')$$, 'a series with gaps in y and x');
SELECT is_close(max(forecast) - min(forecast), 3 * 8, 0.5, 'the forecast moves by 3 for each unit of x')
FROM (SELECT (forecast(series(t, CASE WHEN t <= 720 THEN 500 + noise(t) + 3 * (t % 20) END,
                              CASE WHEN t <= 720 THEN t % 20 ELSE future END), 1, ols())).*
      FROM generate_series(1, 721) AS t, unnest('{8,16}'::int[]) AS future GROUP BY future) AS both_futures;

-- Too few rows.
SELECT is(ols_fit(y, t), NULL, 'no rows') FROM line WHERE t < 0;
SELECT is(train(y, t, ols()), NULL, 'no rows to train on') FROM line WHERE t < 0;
SELECT all_close(estimates(ols_fit(y, t)), '{8,NULL}', 0, 'one row gives its y') FROM line WHERE t = 1;
SELECT all_close(estimates(model) || statistics(model, 'sigma'), '{5,3,NULL,NULL}', 1e-12, 'two rows give a line, and no sigma')
FROM (SELECT ols_fit(y, ARRAY[t, t * t]) AS model FROM line WHERE t <= 2) AS fitted;
SELECT fails_like('SELECT fit(series(t, y, ARRAY[t, t * t]), ols()) FROM line WHERE t <= 3',
                  '%ols needs at least 4 observations, but has 3%', 'a series must leave room for an interval');
SELECT all_close(statistics(ols_fit(42, t), 'r_squared') || predict(ols_fit(42, t), 9), '{NULL,42}', 0, 'a constant y') FROM line;

-- NULLs are skipped.
SELECT all_close(statistics(model, 'n') || estimates(model, 'x1'), '{397,3}', 1e-12, 'NULL in y, in x and for x')
FROM (SELECT unnest(ARRAY[ols_fit(y, x), train(y, x, ols())]) AS model
      FROM (SELECT nullif(y, 8) AS y, CASE WHEN t <> 2 THEN ARRAY[nullif(t, 3), t % 2] END AS x FROM line) AS gappy) AS fitted;
SELECT is(predict(ols_fit(y, ARRAY[t, t % 2]), ARRAY[1, NULL]), NULL, 'predict gives NULL for a NULL in x') FROM line;

-- Windows, whose frames cross the factorisation's blocks, against PostgreSQL's own regression.
SELECT is_close(max(abs(ours - theirs)), 0, 1e-7, aggregate || ' as a window function, ' || frame)
FROM (SELECT t, regr_intercept(y, t) OVER growing + regr_slope(y, t) OVER growing * t AS growing_wanted,
             regr_intercept(y, t) OVER moving + regr_slope(y, t) OVER moving * t AS moving_wanted,
             ols_fit(y, t) OVER growing AS a, ols_fit(y, t) OVER moving AS b,
             train(y, t, ols()) OVER growing AS c, train(y, t, ols()) OVER moving AS d
      FROM noisy WHERE t <= 300 WINDOW growing AS (ORDER BY t), moving AS (ORDER BY t ROWS 150 PRECEDING)) AS windows,
     LATERAL (VALUES ('ols_fit', 'growing', predict(a, t), growing_wanted), ('ols_fit', 'moving', predict(b, t), moving_wanted),
                     ('train', 'growing', predict(c, t), growing_wanted), ('train', 'moving', predict(d, t), moving_wanted))
         AS pair (aggregate, frame, ours, theirs)
GROUP BY aggregate, frame;

-- More models than predict keeps decoded, each of which comes twice.
CREATE TABLE slopes AS SELECT g, ols_fit(g * t, t) AS model FROM generate_series(1, 20000) AS g, generate_series(1, 3) AS t GROUP BY g;
SELECT is_close(max(abs(predict(model, x) - g * x)), 0, 1e-7, 'each row gets its own model') FROM slopes, generate_series(10, 11) AS x;
-- Arrays that are long, compressed or not based at 1.
CREATE TABLE wide AS SELECT t, y, array_fill(0::float8, '{499}', '{-3}') || t::float8 AS x FROM line WHERE t <= 20;
SELECT is_close(max(abs(predict((SELECT ols_fit(y, x) FROM wide), x) - y)), 0, 1e-9, '500 regressors') FROM wide;

SELECT fails_like(query, pattern, pattern) FROM (VALUES
    ('SELECT predict(ols_fit(y, t), ARRAY[1, 2]) FROM line', '%x has length 2, but the model was fitted with 1%'),
    ('SELECT predict(ols_fit(y, ARRAY[t, 1]), 1) FROM line', '%x has length 1, but the model was fitted with 2%'),
    ('SELECT predict(ols_fit(y, t), 1e308) FROM line', '%the prediction is out of range%'),
    ($$SELECT predict(ols_fit(y, t), 'NaN'::float8) FROM line$$, '%x is NaN%'),
    ('SELECT predict(ols(), 1)', '%the model is not fitted%'),
    ('SELECT predict(fit(series(t, y), naive()), 1) FROM line', '%naive needs a series%'),
    ('SELECT train(y, t, naive()) FROM line', '%naive needs a series%'),
    ('SELECT train(y, t, ols(t > 5)) FROM line', '%the rows of a group have different models%'),
    ('SELECT ols_fit(y, array_fill(t, ARRAY[t])) FROM line', '%x has length 1 in one row, but length 2 in another%'),
    ('SELECT train(y, array_fill(t, ARRAY[t]), ols()) FROM line', '%x has length 1 in one row, but length 2 in another%'),
    ($$SELECT ols_fit('NaN', t) FROM line$$, '%y is NaN%'),
    ($$SELECT train(y, ARRAY[t, 'Infinity'::float8], ols()) FROM line$$, '%x[2] is infinite%'),
    ('SELECT ols_fit(y * 1e305, t * 1e-305) FROM line', '%too large or too small%'),
    ($$SELECT ols_fit(1, array_fill(1, '{501}'))$$, '54000: x has 501 %'),
    ($$SELECT predict(jsonb_set(ols_fit(y, t), '{state,slopes}', '[1,2]'), 1) FROM line$$, '%slopes%')
) AS refused (query, pattern);

-- A subquery's models come at one address, and these differ in one digit.
CREATE TABLE level_models AS
SELECT level, jsonb_set(ols_fit(y, ARRAY[t, t * t]), '{state,level}', to_jsonb(level))::forecast_model AS model
FROM line, generate_series(1, 3) AS level GROUP BY level;
SELECT all_close(array_agg(own - first ORDER BY wanted), '{0,1,2}', 1e-9, 'predict tells nearly equal models apart')
FROM generate_series(1, 3) AS wanted,
     LATERAL (SELECT predict((SELECT model FROM level_models WHERE level = wanted), '{1,1}'::float8[]) AS own,
                     predict((SELECT model FROM level_models WHERE level = 1), '{1,1}'::float8[]) AS first) AS both_ways;

SELECT * FROM finish();
