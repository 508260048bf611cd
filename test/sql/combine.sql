-- combine, recent, and the aggregates over forecasts. Expected values are worked out by hand.
\ir support/common.sql
SELECT plan(85);

-- Two members' errors, with sums of squares 28 and 58, of products 40, and of sizes 12 and 18.
CREATE TABLE errors AS SELECT * FROM unnest('{2,-1,3,-2,1,-3}'::float8[], '{3,-2,4,-3,2,-4}'::float8[]) AS given (a, b);

SELECT is_close(abs(w[1] - want) + abs(w[2] - (1 - want)), 0, 1e-12, method)
FROM (VALUES ('min_sse', 1), ('equal', 0.5), ('inverse_sse', 58 / 86.0), ('mape', 0.6), ('mape_min_sse', 0.8), ('grid', 0.95),
             ('euclidean', (1 + sqrt(6) / 10) / 2)) AS methods (method, want),
     LATERAL (SELECT combine_weights(10, ARRAY[10 - a, 10 - b], method) AS w FROM errors) AS learned;
SELECT is(combine_weights(0, ARRAY[a, b]), '{1,0}', 'min_sse is the default, and never negative') FROM errors;
SELECT is_close((combine_weights(0, ARRAY[a * c, -b * c]))[1], 98 / 166.0, 1e-9, format('opposed errors times %s', c))
FROM errors, unnest('{1e-100,1,1e100}'::float8[]) AS c GROUP BY c;
SELECT is_close(abs(w[1] - 0.5) + w[2] + abs(w[3] - 0.5), 0, 1e-5, 'twins share their weight')
FROM (SELECT combine_weights(0, ARRAY[a, b, a]) AS w FROM errors) AS learned;
SELECT is(combine_weights(5, ARRAY[5 + a, 5], m), '{0,1}', m || ' gives all to a perfect member')
FROM errors, unnest('{min_sse,inverse_sse,mape}'::text[]) AS m GROUP BY m;
SELECT is(combine_weights(0, e, 'grid'), '{0.5,0.25,0.25}', 'a grid over three members')
FROM (VALUES ('{1,0,0}'::float8[]), ('{0,1,0}'), ('{0,1,0}'), ('{0,0,1}'), ('{0,0,1}')) AS given (e);
SELECT is(combine_weights(0, ARRAY[a, a], 'grid'), '{0.5,0.5}', 'a tie on the grid is even') FROM errors;
SELECT is(combine_weights(0, ARRAY[a, b], 'mape'), NULL, 'no percentage of zeros') FROM errors;
SELECT is(combine_weights(y, f), '{1,0}', 'rows with a NULL are skipped')
FROM (VALUES (1, '{1,2}'::float8[]), (NULL, '{9,1}'), (1, '{9,NULL}'), (1, NULL)) AS given (y, f);
SELECT is(combine_weights(a, ARRAY[b]), NULL, 'no rows, no weights') FROM errors WHERE false;

CREATE TABLE many WITH (parallel_workers = 2) AS
SELECT t, y, ARRAY(SELECT y * (1 + sin(t * k) / k + sin(t) * cos(k)) FROM generate_series(1, 8) AS k) AS f
FROM generate_series(1, 20000) AS t, exp(6 * noise(t)::float8) AS y;

-- At the optimum, no member's errors have a smaller product with the combination's than its own.
SELECT is_close(min(product), 1, 1e-6, 'min_sse is optimal among eight members')
FROM (SELECT sum((y - f[k]) * (y - weighted(f, w))) / sum((y - weighted(f, w)) ^ 2) AS product
      FROM many, (SELECT combine_weights(y, f) AS w FROM many) AS learned, generate_series(1, 8) AS k GROUP BY k) AS products;

CREATE VIEW scores AS
SELECT accuracy(y, f[1], y / 2, abs(f[2]) + y / 2, t) AS a, combine_weights(y, f) AS w, combine_weights(y, f, 'mape') AS m FROM many;
SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS TABLE scores;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SELECT ok(is_partial('TABLE scores'), 'the plan is parallel');
CREATE TABLE parallel AS TABLE scores;
SELECT results_eq('TABLE parallel', 'TABLE serial', 'the same bits in parallel');
SELECT results_eq(format($$SELECT accuracy(y, f[1], y / 2, abs(f[2]) + y / 2, t), combine_weights(y, f), combine_weights(y, f, 'mape')
                           FROM (SELECT * FROM many ORDER BY %s) AS sorted$$, sort), 'TABLE serial', 'the same bits by ' || sort)
FROM unnest('{y,y DESC,md5(t::text)}'::text[]) AS sort;
SELECT results_eq('SELECT accuracy(y, f[1]) OVER w, combine_weights(y, f) OVER w FROM many WHERE t <= 30 WINDOW w AS (ORDER BY t ROWS 11 PRECEDING)',
                  'SELECT accuracy(y, f[1]), combine_weights(y, f) FROM generate_series(1, 30) AS last
                   JOIN many ON t BETWEEN last - 11 AND last GROUP BY last ORDER BY last', 'the same bits in a moving window');

SELECT results_eq($$SELECT (accuracy(y, f, low, high, scale)).* FROM (VALUES (10, 30, 5, 40, 4), (0, 0, 1, 2, 0), (30, 10, NULL, 50, NULL),
                        (8, 8, 8, 8, 2), (NULL, 1, 0, 2, 1), (1, NULL, 0, 2, 1)) AS given (y, f, low, high, scale)$$,
                  $$VALUES (4::bigint, 0::float8, 200::float8, sqrt(200::float8), 10::float8, (200 + 200 / 3::float8) / 3, 50::float8,
                            200 / 3::float8, 2.5::float8)$$, 'every measure, and the rows that each leaves out');
SELECT is((accuracy(10, 12)).bias, 2::float8, 'bias is positive when forecasts are high');
SELECT is((accuracy(0, f)).bias, 1 / 3::float8, 'large errors cancel exactly') FROM unnest('{1e17,1,-1e17}'::float8[]) AS f;
SELECT is(weighted('{10,20}', '{0.25,0.75}'), 17.5::float8, 'weighted');
SELECT is(weighted('{10,NULL}', '{0.25,0.75}'), NULL, 'weighted with a NULL');

SELECT fails_like(query, pattern, pattern) FROM (VALUES
    ($$SELECT combine_weights(1, '{1,2}', 'minsse')$$, '%min_sse%inverse_sse%'),
    ($$SELECT combine_weights(1, '{1,2,3}', 'euclidean')$$, '%weighs 2 members, not 3%'),
    ($$SELECT combine_weights(1, '{}')$$, '%no forecasts%'),
    ($$SELECT combine_weights(1, '{1,NaN}')$$, '%forecasts[2] is NaN%'),
    ($$SELECT combine_weights(1, array_fill(1, ARRAY[256]))$$, '54000%'),
    ($$SELECT combine_weights(1, array_fill(1, ARRAY[k])) FROM generate_series(2, 3) AS k$$, '%2 forecasts in one row, but 3%'),
    ($$SELECT combine_weights(1, '{1,2}', m) FROM unnest('{grid,mape}'::text[]) AS m$$, '%same in every row%'),
    ($$SELECT accuracy('Infinity', 1)$$, '%actual is infinite%'),
    ($$SELECT accuracy(1e300, 1)$$, '%out of range%'),
    ($$SELECT accuracy(1, 1, 2, 0)$$, '%not an interval%'),
    ($$SELECT weighted('{1,2}', '{1}')$$, '%2 forecasts, but 1 weights%'),
    ($$SELECT combine(ARRAY[naive()], 'minsse')$$, '%min_sse%median%'),
    ($$SELECT combine(ARRAY[naive(), NULL])$$, '%members%'),
    ($$SELECT combine(ARRAY[naive(), theta()], weights => '{1}')$$, '%2 members, but 1 weights%'),
    ($$SELECT combine(ARRAY[naive(), theta()], weights => '{0,0}')$$, '%a weight above 0%'),
    ($$SELECT combine(ARRAY[naive(), theta()], 'equal', '{1,2}')$$, '%not both%'),
    ($$SELECT fit(series(t, t, t), combine(ARRAY[naive(), theta()])) FROM generate_series(1, 9) AS t$$, '%cannot use regressors%'),
    ($$SELECT train(t, t, combine(ARRAY[ols(), theta()])) FROM generate_series(1, 9) AS t$$, '%needs a series%'),
    ($$SELECT fit(series(t, t), combine(ARRAY[naive(), recent(theta(), 2)])) FROM generate_series(1, 9) AS t$$,
     '%member 2: in the last 2 steps: theta needs%'),
    ($$SELECT recent(naive(), 0)$$, '%n%1%')) AS cases (query, pattern);

CREATE TABLE noisy AS SELECT series(month_of(t), base(t) + noise(t)) AS s FROM generate_series(1, 72) AS t;
CREATE VIEW members AS
SELECT step, array_agg(forecast ORDER BY place) AS f
FROM noisy, unnest(ARRAY[naive(), seasonal_naive(), theta()]) WITH ORDINALITY AS given (m, place), forecast(s, 12, m) GROUP BY step;

SELECT is_close(max(abs(forecast - weighted(f, '{0.25,0,0.75}'))), 0, 1e-9, 'given weights are scaled to a sum of 1')
FROM noisy, forecast(s, 12, combine(ARRAY[naive(), seasonal_naive(), theta()], weights => '{1,0,3}')) JOIN members USING (step);
SELECT is_close(max(abs(forecast - (SELECT v FROM unnest(f) AS v ORDER BY v OFFSET 1 LIMIT 1))), 0, 0, 'the median')
FROM noisy, forecast(s, 12, combine(ARRAY[naive(), seasonal_naive(), theta()], 'median')) JOIN members USING (step);
SELECT is_close(estimate, (SELECT (combine_weights(actual, ARRAY[a.fitted, b.fitted], method))[1]
                           FROM components(s, naive()) AS a JOIN components(s, seasonal_naive()) AS b USING (ts, actual)),
                1e-9, method || ' on fitted values is combine_weights')
FROM noisy, unnest('{min_sse,equal,inverse_sse,mape,mape_min_sse,grid,euclidean}'::text[]) AS method,
     coefficients(fit(s, combine(ARRAY[naive(), seasonal_naive()], method, learn_from => 'fitted')))
WHERE term = 'weight.naive';
SELECT is_close(estimate, 1, 0.1, 'out-of-sample errors find the better member')
FROM noisy, coefficients(fit(s, combine(ARRAY[naive(), ets()]))) WHERE term = 'weight.ets';
SELECT set_eq($$SELECT DISTINCT part FROM noisy, fit_statistics(fit(s, combine(ARRAY[ets(), ets('A'), recent(theta(), 30)])))$$,
              ARRAY[NULL, 'ets_1', 'ets_2', 'recent', 'recent.theta'], 'members are shown part by part');
SELECT alike(note, '%too few errors%', 'equal weights are noted')
FROM forecast((SELECT series(t, t) FROM generate_series(1, 5) AS t), 1, combine(ARRAY[naive(), theta()]));
SELECT is_close(forecast, (3 * 100 + 3 * 20) / 2, 1e-9, 'only the members that take regressors get them')
FROM forecast((SELECT series(t, CASE WHEN t <= 20 THEN 3 * t END, CASE WHEN t <= 20 THEN t ELSE 100 END) FROM generate_series(1, 21) AS t),
              1, combine(ARRAY[ols(), naive()], 'equal'));
SELECT is_close(predict(train(5 + 2 * t, t, combine(ARRAY[ols(false), ols(), ols()], method)), 100), 205, 1e-6, method || ' on plain rows')
FROM generate_series(1, 30) AS t, unnest('{min_sse,median}'::text[]) AS method GROUP BY method;

SELECT results_eq('SELECT ts, forecast, lower FROM noisy, forecast(s, 6, recent(ets(), 40))',
                  'SELECT ts, forecast, lower FROM forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(33, 72) AS t), 6, ets())',
                  'recent is the model on the last n steps');
SELECT results_eq('SELECT forecast FROM noisy, forecast(s, 6, recent(ets(), 1000))', 'SELECT forecast FROM noisy, forecast(s, 6, ets())',
                  'a window longer than the series');

SELECT results_eq('SELECT forecast, upper, model FROM noisy, forecast(s, 6, best_of(ARRAY[naive(), ets(), seasonal_naive()]))',
                  $$SELECT forecast, upper, model || ', the best of 3' FROM noisy, forecast(s, 6, ets())$$, 'best_of is its best member');
SELECT is_close(statistic(fit(s, best_of(ARRAY[naive(), theta()], 3, 6)), 'mae.' || (m ->> 'kind')),
                (SELECT (accuracy(actual, forecast)).mae FROM backtest(s, 6, m, 3)), 1e-9, 'its error is backtest''s for ' || (m ->> 'kind'))
FROM noisy, unnest(ARRAY[naive(), theta()]) AS m;
SELECT is(array_agg(statistic(fit(planted(formula), fit(s, best_of(ARRAY[naive(), seasonal_naive()]))), 'chosen') ORDER BY formula),
          '{2,1}', 'it chooses anew at each fit')
FROM noisy, unnest(ARRAY['base(t) - 2 * t', 't']) AS formula;
SELECT is(statistic(fit(planted('7'), best_of(ARRAY[seasonal_naive(), naive()])), 'chosen'), 1::float8, 'a tie goes to the first');
SELECT results_eq($$SELECT name, value FROM fit_statistics(fit(planted('base(t) - 2 * t', 20), best_of(ARRAY[naive(), seasonal_naive()])))
                    WHERE name IN ('chosen', 'origins')$$,
                  $$VALUES ('chosen', 2::float8), ('origins', 4)$$, 'members are compared at the origins that all can serve');
SELECT results_eq($$SELECT model, note FROM forecast(planted('y', 10), 1, best_of(ARRAY[seasonal_naive(), naive()]))$$,
                  $$VALUES ('Naive, the best of 2', 'could not be scored: seasonal_naive')$$, 'a member that cannot be fitted drops out');
SELECT alike(note, 'no member could be scored%', 'one value is too few for a contest')
FROM forecast(align(planted('y', 1), '1 month'), 1, best_of(ARRAY[theta(), naive()]));
SELECT fails_like($$SELECT fit(planted('y', 5), best_of(ARRAY[seasonal_naive(), seasonal_naive(6)]))$$, '22000: member 2: %needs at least 6%',
                  'with no member left, it fails');
SELECT is_close(predict(train(5 + 2 * t, t, best_of(ARRAY[ols(false), ols()])), 100), 205, 1e-6, 'best_of on plain rows')
FROM generate_series(1, 30) AS t;
SELECT fails_like($$SELECT forecast(s, 1, jsonb_set(fit(s, best_of(ARRAY[naive()])), '{state,chosen}', '2')) FROM noisy$$,
                  '22023: %no member 2%', 'a mistyped choice');

-- 80% of 200 seats, which then fall to 0 and 100. Only ols takes the second regressor.
CREATE TABLE scheduled AS
SELECT capacity(series(month_of(t), CASE WHEN t <= 30 THEN 160 END, ARRAY[CASE t WHEN 31 THEN 0 WHEN 32 THEN 100 ELSE 200 END, noise(t)])) AS s
FROM generate_series(1, 32) AS t;
SELECT ok(max(upper) FILTER (WHERE step = 1) = 0 AND max(forecast) BETWEEN 80 AND 100, 'each member heeds a capacity in ' || (m ->> 'kind'))
FROM scheduled, unnest(ARRAY[combine(ARRAY[naive(), ols()], 'equal'), best_of(ARRAY[naive(), ols()]),
                             recent(combine(ARRAY[adjust(naive()), ols()], 'median'), 20)]) AS m,
     forecast(s, 2, fit(s, m)) GROUP BY m;
SELECT set_eq($$SELECT term FROM scheduled, coefficients(fit(s, combine(ARRAY[naive(), ols()]))) WHERE part IS NULL$$,
              ARRAY['weight.naive', 'weight.ols'], 'and keeps its own name');
SELECT lives_ok('SELECT forecast(residuals(s, ols()), 1, naive()) FROM scheduled', 'residuals have no capacity');

SELECT * FROM finish();
