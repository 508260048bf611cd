-- GM(1,1) and the level-ratio test. Expected values are from R 4.2:
--   z <- (cumsum(y)[-1] + cumsum(y)[-n]) / 2; summary(lm(y[-1] ~ I(-z))); diff((y[1] - b / a) * exp(-a * 0:n))
\ir support/common.sql
SELECT plan(28);

CREATE FUNCTION yearly(VARIADIC y float8[]) RETURNS bigint_series
    RETURN (SELECT align(series(2012 + t, value), 1) FROM unnest(y) WITH ORDINALITY AS given (value, t));

-- China's transport fleet, 2013 to 2020, from the Civil Aviation Administration's bulletins.
CREATE TABLE fleet AS SELECT yearly(2145, 2370, 2650, 2950, 3296, 3639, 3818, 3903) AS s;

SELECT is_close(greatest(abs(estimate / want - 1), abs(std_error / error - 1)), 0, 1e-6, term || ' and its error')
FROM fleet, coefficients(fit(s, gm11()))
JOIN (VALUES ('a', -0.08229862, 0.008032255), ('b', 2214.3458, 112.38408)) AS known (term, want, error) USING (term);
SELECT is_close(value, 3.12, 0.005, 'mean fit error') FROM fleet, fit_statistics(fit(s, gm11())) WHERE name = 'mape';
SELECT results_eq('SELECT ts, round(forecast::numeric, 2), model, note FROM fleet, gm11_forecast(s, 1)',
                  $$VALUES (2021::bigint, 4433.47, 'GM(1,1)', NULL)$$, 'the fleet in 2021');
SELECT ok(4054 BETWEEN lower AND upper, 'the interval holds what happened') FROM fleet, gm11_forecast(s, 1);
SELECT results_eq('SELECT f.* FROM fleet, gm11_forecast(s, 5, 100, level => 0.8) AS f',
                  'SELECT f.* FROM fleet, forecast(s, 5, gm11(100), 0.8) AS f', 'options inline');
SELECT is_close(forecast, 4433.47 * exp(0.08229862), 0.01, 'a stored curve keeps its place in time')
FROM fleet, forecast((SELECT series(2018 + t, 4000) FROM generate_series(1, 3) AS t), 1, fit(s, gm11()));

SELECT is_close(forecast, want, want * 1e-9, name)
FROM (VALUES ('a is 0', yearly(300, 310, 290, 290, 310), 300), ('a is nearly 0', yearly(300, 310, 290, 290, 310 + 1e-9), 300),
             ('large values', yearly(410e6, 445e6, 480e6, 520e6, 565e6), 610652838.6),
             ('tiny values', yearly(410e-200, 445e-200, 480e-200, 520e-200, 565e-200), 610.6528386e-200),
             ('a constant', yearly(42, 42, 42, 42), 42), ('zeros', yearly(0, 0, 0, 0), 0)) AS cases (name, s, want),
     gm11_forecast(s, 1);

-- The textbook curve is negative for the first two.
SELECT ok(bool_and(note LIKE '%level-ratio test failed%' AND note NOT LIKE '%clipped%' AND forecast > 0 AND upper < 'Infinity'),
          'unsuitable: ' || y::text)
FROM (VALUES ('{2,1,1,2,40}'::float8[]), ('{3,1,2,1,1,90}'), ('{60,52,41,33,24,15,8}')) AS v (y), gm11_forecast(yearly(VARIADIC y), 3)
GROUP BY y;
SELECT alike(note, '%1 missing value interpolated%', 'a gap') FROM gm11_forecast(yearly(10, 11, NULL, 13, 14), 1);
SELECT fails_like('SELECT gm11_forecast(yearly(1, 2, 3), 1)', '%needs at least 4 observations%', 'too short');
SELECT fails_like('SELECT gm11_forecast(s, 100000) FROM fleet', '%overflows%shorter horizon%', 'too far');
SELECT fails_like('SELECT gm11_forecast(series(t, t, t), 1) FROM generate_series(1, 9) AS t', '%cannot use regressors%', 'regressors');

SELECT results_eq('SELECT passed, min_ratio, max_ratio, lower, upper, shift FROM fleet, level_ratio_test(s)',
                  'VALUES (true, 2370 / 2650::float8, 3818 / 3903::float8, exp(-2 / 9::float8), exp(2 / 9::float8), 0::float8)',
                  'the fleet passes');
SELECT is(ARRAY[t.passed, (SELECT passed FROM level_ratio_test((SELECT series(ts, p.y + t.shift) FROM points(s) AS p))),
                (SELECT passed FROM level_ratio_test((SELECT series(ts, p.y + t.shift - 0.001) FROM points(s) AS p)))],
          '{f,t,f}', 'shift is the least that passes: ' || (s).y::text)
FROM (VALUES (yearly(2, 1, 1, 2, 40)), (yearly(-5, -5.1, -5.2)), (yearly(4, 0, 3)), (yearly(1, NULL, 9, 10))) AS v (s), level_ratio_test(s) AS t;
SELECT is_close(min_ratio, 0.5, 1e-12, 'across a gap, the ratio per step') FROM level_ratio_test(yearly(NULL, 1, NULL, 4));
SELECT fails_like('SELECT level_ratio_test(yearly(1))', '%needs at least 2%', 'one value');
SELECT alike(note, '%needs at least 2%', 'or a note') FROM level_ratio_test(yearly(1), 'note');

SELECT * FROM finish();
