-- stepwise, pca, vif and grey_relation. Expected values are R 4.2's, or algebra.
\ir support/common.sql
\ir support/regression.sql
SELECT plan(54);

-- Woods, Steinour and Starke's measurements of the heat of setting cement, known as Hald's data.
CREATE TABLE cement (y float8, x float8[]);
INSERT INTO cement VALUES
    (78.5, '{7,26,6,60}'), (74.3, '{1,29,15,52}'), (104.3, '{11,56,8,20}'), (87.6, '{11,31,8,47}'), (95.9, '{7,52,6,33}'),
    (109.2, '{11,55,9,22}'), (102.7, '{3,71,17,6}'), (72.5, '{1,31,22,44}'), (93.1, '{2,54,18,22}'),
    (115.9, '{21,47,4,26}'), (83.8, '{1,40,23,34}'), (113.3, '{11,66,9,12}'), (109.4, '{10,68,8,12}');

-- By add1 and drop1: x4 enters with F = 22.80, x1 with 108.22, x2 with 5.026; x4 then has 1.863.
-- With x4 and x1 in, x3 has F = 4.236. The largest VIF is 18.9 with x2 and 3.7 with x3.
SELECT is(estimates(train(y, x, model), 'kept.%'), kept, description)
FROM cement, (VALUES
    (stepwise(), '{1,1,0,0}'::float8[], 'x4 enters first and is removed'),
    (stepwise(f_enter => 5.02), '{1,1,0,0}', 'just under the F to enter'),
    (stepwise(f_enter => 5.03), '{1,0,0,1}', 'just over it'),
    (stepwise(f_enter => 23), '{0,0,0,0}', 'nothing enters'),
    (stepwise(f_remove => 1.87, max_vif => 20), '{1,1,0,0}', 'just over the F to remove'),
    (stepwise(f_remove => 1.86, max_vif => 20), '{1,1,0,1}', 'just under it'),
    (stepwise(f_remove => 1.86), '{1,0,1,1}', 'the VIF limit bars x2')) AS given (model, kept, description)
GROUP BY kept, description;
SELECT results_eq($$SELECT term, round(estimate::numeric, 8) FROM coefficients((SELECT train(y, x, stepwise()) FROM cement), '{a,b,c,d}')
                    WHERE part = 'ols'$$,
                  $$VALUES ('intercept', 52.57734888), ('a', 1.46830574), ('b', 0.66225049)$$, 'lm(y ~ x1 + x2), by name');
SELECT all_close(statistics(train(y, x, stepwise(f_remove => 1.86)), 'vif.%'),
                 '{3.67816819573472,3.45960147891528,1.18099971680062}', 1e-10, 'the kept regressors'' VIF') FROM cement;
SELECT is_close(predict(train(y, x, stepwise(f_enter => 23)), ARRAY[1, 2, 3, 4]), avg(y), 1e-10, 'no regressor leaves the mean')
FROM cement;

CREATE TABLE plain AS SELECT t, 5 + 3 * t - 2 * noise(t) AS y, ARRAY[7, t, 2 * t, noise(3 * t), noise(t)] AS x
FROM generate_series(1, 300) AS t;
SELECT is(estimates(train(y * c, ARRAY(SELECT v * c FROM unnest(x) AS v), stepwise()), 'kept.%'), '{0,1,0,0,1}',
          'no constant, multiple or bystander enters an exact fit, in units of ' || c)
FROM plain, unnest('{1e-9,1,1e9}'::float8[]) AS c GROUP BY c;
SELECT is_close(forecast, 905 - 2 * noise(300), 1e-8, 'a dropped regressor needs no future value')
FROM forecast((SELECT series(t, CASE WHEN t < 300 THEN y END, ARRAY[x[2], CASE WHEN t < 300 THEN x[4] END, x[5]]) FROM plain),
              1, stepwise());

-- prcomp on Longley's regressors: scaled, from 0 to 1, and as they are.
SELECT all_close(statistics(train(y, x, pca(scaling => scaling)), 'variance.%'), variances, tolerance, 'variances, scaling ' || scaling)
FROM longley, (VALUES
    ('standard', '{4.60337709576839,1.175340499257145,0.2034253724014346,0.01492825867727691,0.00255206576307483,0.000376708132677706}'::float8[], 1e-10),
    ('range', '{0.456202004242452,0.122515746324117,0.0207629992131587,0.00148275583465773,0.00025312584289207,3.65926138719023e-05}', 1e-10),
    ('none', '{9927302502.20261,1496386.53989027,183383.534043029,116401.714167184,0.891253239834270,0.0298273704500440}', 1e-4))
    AS given (scaling, variances, tolerance)
GROUP BY scaling, variances, tolerance;
SELECT all_close(estimates(train(y, x, pca()), 'pc_.%'),
                 '{0.461834898166772,0.461504346679002,0.321316698306542,0.201509741873207,0.46227935304156,0.464940284233069,
                   0.057842767667756,0.053212286236227,-0.595513762712711,0.798192547956448,-0.045544469801681,0.000618788393181}',
                 1e-9, 'loadings') FROM longley;
SELECT is_close(predict((SELECT train(y, x, pca()) FROM longley), x), 70482.7074572703, 1e-6, 'lm on two components')
FROM longley WHERE year = 1962;
-- The first two components hold 0.96312 of the variance.
SELECT is(statistics(train(y, x, model), 'components'), ARRAY[kept::float8], description)
FROM longley, (VALUES (pca(ols(), 0.963), 2, 'variance reached'), (pca(ols(), 0.964), 3, 'variance not reached'),
                      (pca(ols(), 1), 6, 'all the variance'), (pca(components => 4), 4, 'a count of components'))
    AS given (model, kept, description)
GROUP BY kept, description;
-- A rotation that drops nothing changes nothing: predict(lm(...), interval = "prediction").
SELECT all_close(ARRAY[forecast, lower, upper], '{70850.3941837498,67231.8918180979,74468.8965494017}', 1e-9, model)
FROM forecast((SELECT series(year, CASE WHEN year < 1960 THEN y END, x) FROM longley), 3, pca(ols(), 1)) WHERE step = 3;
SELECT all_close(statistics(model, 'components') || predict(model, ARRAY[7, 1000, 2000, 0, 1]), '{3,3003}', 1e-10,
                 'a constant and a multiple add no component')
FROM (SELECT train(y, x, pca(ols(), 1)) AS model FROM plain) AS fitted;
SELECT is_close(predict(train(y, 0.1, pca()), 5), avg(y), 1e-9, 'only constants leave the mean') FROM plain;
SELECT results_eq($$SELECT term, part FROM coefficients((SELECT train(y, x, stepwise(pca(ols(), 0.5))) FROM cement), '{a,b,c,d}')$$,
                  $$VALUES ('kept.a', NULL), ('kept.b', NULL), ('kept.c', NULL), ('kept.d', NULL), ('pc1.a', 'pca'),
                           ('pc1.b', 'pca'), ('intercept', 'pca.ols'), ('pc1', 'pca.ols')$$, 'part by part');

-- 1 / (1 - R^2) of lm for each regressor on the others.
SELECT all_close(vif(x), '{135.532438280004,1788.51348271794,33.6188905960497,3.58893019344553,399.151022312632,758.980597406861}',
                 1e-10, 'vif') FROM longley;
SELECT all_close(vif(ARRAY[t, 0.7, noise(t), 0.1 * t - 0.3 * noise(t), t % 2]),
                 ARRAY['Infinity', NULL, 'Infinity', 'Infinity', (vif(ARRAY[t, noise(t), t % 2]))[3]], 1e-10,
                 'infinite for each column of a dependence, NULL for a constant') FROM plain;
SELECT is(vif(x), NULL, 'no rows') FROM plain WHERE t < 0;
SELECT is_close(max(abs(factors[1] - 1 / (1 - r ^ 2))), 0, 1e-9, 'vif as a window function')
FROM (SELECT t, vif(ARRAY[t, x[5]]) OVER growing AS factors, corr(t, x[5]) OVER growing AS r
      FROM plain WINDOW growing AS (ORDER BY t)) AS windows WHERE t > 3;

-- Divided by their first values: y is 1, 2, 3, and x is 1, 2, 3; 1, 1, 1; 1, 3, 3. The greatest distance is 2.
CREATE TABLE drivers (year int, y float8, x float8[]);
INSERT INTO drivers VALUES (2022, 30, '{0.3,5,6}'), (2020, 10, '{0.1,5,2}'), (2019, 7, '{1,NULL,1}'), (2021, 20, '{0.2,5,6}');
SELECT all_close(grades, ARRAY[1, (1 + 1 / 2.0 + 1 / 3.0) / 3, (1 + 1 / 2.0 + 1) / 3], 1e-15, 'grey_relation')
FROM (SELECT unnest(ARRAY[grey_relation(year, y, x)::text, grey_relation(year::numeric, y, x)::text,
                          grey_relation(make_date(year - 21, 1, 1), y, x)::text,
                          grey_relation(make_date(year - 21, 1, 1)::timestamptz, y, x)::text])::float8[] AS grades
      FROM drivers) AS by_time_type;
SELECT is(grey_relation(t, 0.1 * t, ARRAY[0.7 * t]), '{1}', 'a multiple of y has grade 1') FROM plain;
SELECT results_eq('SELECT round((grey_relation(year, y, x) OVER (ORDER BY year))[2]::numeric, 4) FROM drivers',
                  'VALUES (NULL), (1), (0.6667), (0.6111)', 'grey_relation as a window function');

CREATE TABLE serial AS SELECT vif(x[4:]), grey_relation(t, y, x), train(y, x, stepwise(pca())) FROM plain;
CALL force_workers();
SELECT ok(is_partial('SELECT vif(x[4:]), grey_relation(t, y, x) FROM plain'), 'a parallel plan');
CREATE TABLE parallel AS SELECT vif(x[4:]), grey_relation(t, y, x), train(y, x, stepwise(pca())) FROM plain;
RESET ALL;
SELECT all_close(parallel.vif, serial.vif, 1e-12, 'vif in parallel') FROM serial, parallel;
SELECT results_eq('SELECT grey_relation, train FROM parallel', 'SELECT grey_relation, train FROM serial', 'the rest in parallel');

SELECT fails_like(query, pattern, pattern) FROM (VALUES
    ('SELECT stepwise(f_enter => 2, f_remove => 3)', '%f_remove is 3, above f_enter of 2%'),
    ('SELECT pca(ols(), 95)', '%variance%95%'),
    ('SELECT pca(ols(), 0)', '%variance must be above 0%'),
    ($$SELECT pca(scaling => 'minmax')$$, '%standard%range%none%'),
    ('SELECT train(y, x, stepwise()) FROM plain WHERE t < 3', '%stepwise needs at least 3 observations, but has 2%'),
    ('SELECT train(y, x, pca()) FROM plain WHERE t < 2', '%pca needs at least 2 observations, but has 1%'),
    ('SELECT fit(series(t, y, x), pca(naive())) FROM plain', '%cannot use regressors%'),
    ($$SELECT predict(jsonb_set(train(y, x, stepwise()), '{state,kept}', '[2,6]'), min(x)) FROM plain$$, '%kept must list places in x%'),
    ($$SELECT predict(jsonb_set(train(y, x, pca()), '{state,loadings}', '[1]'), min(x)) FROM plain$$, '%loadings%'),
    ($$SELECT predict(jsonb_set(train(y, x, stepwise(f_enter => 1e9)), '{state,fitted}', fit(series(t, y), naive())), min(x))
       FROM (SELECT t, noise(7 * t) AS y, x FROM plain) AS unrelated$$, '%needs a series%'),
    ('SELECT grey_relation(t, y, ARRAY[t, t - 1]) FROM plain', '%x[2] is 0 at the first time%'),
    ('SELECT grey_relation(t / 2, y, x) FROM plain', '%two rows have the same time%')
) AS refused (query, pattern);

-- y = 100 exp(x / 4) for x from 0 to 4. At x = 60 its tangent gives 100 e (1 + 14), and the curve 3e8.
SELECT is_close(forecast / (1500 * exp(1)), 1, 0.05, 'far past its range, an effect in logarithms follows its tangent')
FROM forecast((SELECT series(t, CASE WHEN t <= 100 THEN 100 * exp(x / 4.0) * (1 + noise(t) / 1000) END, x)
               FROM generate_series(1, 101) AS t, LATERAL (SELECT CASE t WHEN 101 THEN 60 ELSE floor(abs(sin(t * t)) * 4.99) END AS x) AS drawn), 1);

-- y = x1 times a noise of wide range, with x1 near 0 in most rows: logarithms fit those, and only those.
SELECT cmp_ok(max(forecast), '<', 3 * max(y), 'no forecast within the range of x is far over every y')
FROM (SELECT series(t, y, ARRAY[x, sin(t * t * 3.1)]) AS s, max(y) AS y
      FROM generate_series(1, 400) AS t, LATERAL (SELECT 100 * abs(sin(t * t)) ^ 12 * (t % 9 > 0)::int AS x) AS drawn,
           LATERAL (SELECT (x + 1e-3) * exp(sin(t * t * 1.7) / 2) AS y) AS made) AS built, backtest(s, 100, origins => 1);

SELECT * FROM finish();
