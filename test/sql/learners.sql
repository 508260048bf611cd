-- svr() and mlp() on plain rows. Unless a peer is named, the expected value is the function that made the rows.
\ir support/common.sql
SELECT plan(60);

CREATE TABLE rows AS
SELECT t, x, truth, truth + noise(t) / 5 AS y
FROM generate_series(1, 300) AS t, LATERAL (SELECT ARRAY[sin(t), 3 * cos(1.7::float8 * t) + 5] AS x) AS inputs,
     LATERAL (SELECT 10 * x[1] ^ 2 + x[2] AS truth) AS target;
CREATE FUNCTION trained(model forecast_model, n int DEFAULT 200) RETURNS forecast_model
    RETURN (SELECT train(y, x, model) FROM rows WHERE t <= n);
CREATE FUNCTION test_error(fitted forecast_model) RETURNS float8
    RETURN (SELECT sqrt(avg((predict(fitted, x) - truth) ^ 2)) FROM rows WHERE t > 200);
CREATE TABLE learners AS
SELECT * FROM (VALUES ('svr', svr()), ('mlp', mlp()), ('logistic mlp', mlp(10, activation => 'logistic')),
                      ('large mlp', mlp(128))) AS given (name, model);

-- libsvm, through scikit-learn's SVR(C=5, gamma=0.4, epsilon=0.2, tol=1e-9) on x and y scaled the same way.
-- Our tolerance is 0.001 of y's standard deviation, 4.19, on each training row.
SELECT is_close(max(abs(predict(fitted, x) - want[t - 200])), 0, 0.01, 'svr agrees with libsvm under scaling ' || scaling)
FROM (VALUES ('none', '{2.59039081,10.15861591,16.00550224,6.5655112}'::float8[]),
             ('standard', '{2.61346372,9.6532132,16.03549692,6.3760536}'),
             ('range', '{5.36468147,8.84105674,13.98129523,8.80475863}')) AS known (scaling, want),
     trained(svr(5, 0.4, 0.2, scaling => scaling)) AS fitted, rows
WHERE t BETWEEN 201 AND 204 GROUP BY scaling;

SELECT results_eq($$SELECT round(value::numeric, 9) FROM fit_statistics(trained(svr(costs => '{8,0.001}', gammas => '{900,0.5}', epsilon => 0.1)))
                    WHERE name IN ('cost', 'gamma', 'epsilon')$$, 'VALUES (8), (0.5), (0.1)', 'the best of the candidates given');
SELECT is_close(statistic(trained(svr()), 'sigma'), stddev(y - truth), 0.15, 'the cross-validated error is near the noise') FROM rows;

-- The noise has a standard deviation of 0.58, and a straight line misses by 3.5.
SELECT cmp_ok(test_error(trained(model)), '<', 0.4::float8, name || ' learns the curve') FROM learners;
SELECT ok(bool_and(predict(fitted, x) BETWEEN -3 AND 23), name || ' stays near the range of y on ' || n || ' rows')
FROM learners, unnest('{3,8}'::int[]) AS n, trained(model, n) AS fitted, rows GROUP BY name, n;
SELECT is_close(predict(train(3 + 2 * t, ARRAY[t, t * t, ln(t), sqrt(t), 5], mlp(10, seed)), ARRAY[4.5, 20.25, ln(4.5), sqrt(4.5), 5]),
                12, 0.2, 'eight rows need no lucky seed')
FROM generate_series(1, 8) AS t, generate_series(1, 5) AS seed GROUP BY seed;
SELECT isnt(test_error(trained(mlp(seed => 2))), test_error(trained(mlp())), 'the seed counts');

SELECT is_close(predict(train(y * unit, ARRAY[x[1] / unit, x[2] * unit], model), ARRAY[0.5 / unit, 4 * unit]) / unit,
                predict(trained(model), '{0.5,4}'::float8[]), 1e-6, name || ' in units of ' || unit)
FROM learners, unnest('{1e-9,1e9}'::float8[]) AS unit, rows WHERE t <= 200 GROUP BY name, model, unit;

SELECT is(predict(train(42, x, model), '{0.5,4}'::float8[]), 42::float8, name || ': a constant y') FROM learners, rows GROUP BY name;
SELECT is_close(predict(train(y, ARRAY[1, 2], model), '{5,6}'::float8[]), avg(y), 0.5, name || ': only constant columns')
FROM learners, rows GROUP BY name;
SELECT is_close(predict(train(y, x || 7::float8, model), '{0.5,4,1000}'::float8[]), 6.5, 0.6, name || ' ignores a constant column')
FROM learners, rows GROUP BY name;

SELECT fails_like(format('SELECT trained(%L, 2)', model), '22%needs at least 3 observations, but has 2%', name || ': too few rows') FROM learners;
SELECT fails_like(format('SELECT predict(trained(%L, 9), ARRAY[1.0])', model), '%x has length 1%fitted with 2%', name || ': a short x') FROM learners;
SELECT fails_like(query, pattern, query) FROM (VALUES
    ('SELECT mlp(257)', '54000%hidden%256%'),
    ('SELECT mlp(0)', '22023%hidden%'),
    ($$SELECT mlp(activation => 'relu')$$, '22023%tanh, logistic%'),
    ('SELECT svr(cost => 0)', '22023%cost%'),
    ('SELECT svr(folds => 1)', '22023%folds%'),
    ($$SELECT svr(1, costs => '{1,2}')$$, '22023%both cost and costs%'),
    ('SELECT train(t, ARRAY[t], svr()) FROM generate_series(1, 100001) AS t', '54000%100001 rows%100000%'),
    ($$SELECT predict(jsonb_set(trained(mlp()), '{state,hidden}', '200'), '{1,2}'::float8[])$$, '22023%weights has%'),
    ($$SELECT predict(jsonb_set(trained(svr()), '{state,vectors}', '[1]'), '{1,2}'::float8[])$$, '22023%vectors has%')
) AS faults (query, pattern);

SELECT * FROM finish();
