-- logistic() and classification(). Expected values are from R 4's glm and scikit-learn's metrics, as named.
\ir support/common.sql
SELECT plan(26);

CREATE TABLE trials AS
SELECT t, x1, x2, carrier,
       (noise(t * 3 + 1) * 1.3 < 0.6 * x1 - 0.1 * x2 + ('{0,1,-1}'::float8[])[t % 3 + 1] + 0.5)::int AS y
FROM generate_series(1, 400) AS t,
     LATERAL (SELECT noise(t) AS x1, (t * 7 % 23)::float8 AS x2, ('{AA,B6,UA}'::text[])[t % 3 + 1] AS carrier) AS drawn;
CREATE TABLE fitted AS SELECT train(y, ARRAY[x1, x2], ARRAY[carrier], logistic()) AS m FROM trials;

SELECT is_close(max(abs(estimate - want) + abs(std_error - error) + abs(p_value - p)), 0, 1e-8, 'glm(y ~ x1 + x2 + carrier, binomial)')
FROM fitted, coefficients(m, '{x1,x2,carrier}')
RIGHT JOIN (VALUES ('intercept', 0.587489723793, 0.2582532195726, 2.29143749237e-02),
                   ('x1', 0.193036799299, 0.0405535623502, 1.93549384030e-06),
                   ('x2', -0.050310190994, 0.0161274383992, 1.81133596538e-03),
                   ('carrier=B6', 0.194400100880, 0.2568350734492, 4.49105964046e-01),
                   ('carrier=UA', -0.653628516163, 0.2630142624972, 1.29498763043e-02)) AS r (term, want, error, p) USING (term)
HAVING count(estimate) = 5;
SELECT is_close(statistic(m, name), want, 1e-7, 'glm''s ' || name)
FROM fitted, (VALUES ('deviance', 508.976493253), ('null_deviance', 553.076879201), ('aic', 518.976493253),
                     ('bic', 538.933815988), ('separated', 0)) AS r (name, want);
SELECT is_close(predict(m, '{1,10}'::float8[], '{UA}'),
                1 / (1 + exp(-(0.587489723793 + 0.193036799299 - 0.50310190994 - 0.653628516163))), 1e-9, 'a probability')
FROM fitted;
SELECT is_close(std_error, 0.0370482073019, 1e-9, 'shares between 0 and 1, as in glm')
FROM coefficients((SELECT train(t % 11 / 10.0, x1, logistic()) FROM trials)) WHERE term = 'x1';
SELECT is_close(estimate, 0.193036799299e-3, 1e-11, 'an x far from 0, in other units')
FROM coefficients((SELECT train(y, ARRAY[1.7e9 + 1000 * x1, x2], ARRAY[carrier], logistic()) FROM trials)) WHERE term = 'x1';
SELECT is(array_agg(term) FILTER (WHERE estimate IS NULL), '{x2,x3}', 'a copy and a constant are left out')
FROM coefficients((SELECT train(y, ARRAY[x1, 2 * x1, 7], logistic()) FROM trials));

SELECT is_close(abs(estimate + 0.0382022944500) + abs(std_error - 0.0206144419949), 0, 1e-9, 'glm on inputs that are mostly 0')
FROM coefficients((SELECT train(y, ARRAY[x1, x2 * (t % 5 = 0)::int, (t % 7 = 0)::int], logistic()) FROM trials)) WHERE term = 'x2';
-- With dummies alone, each level's probability is its own share.
SELECT is_close(max(abs(predict(m, '{}'::float8[], ARRAY[level]) - share)), 0, 1e-9, 'many dummies, which are mostly 0')
FROM (SELECT (t % 9)::text AS level, avg(y) AS share FROM trials GROUP BY 1) AS shares,
     (SELECT train(y, '{}'::float8[], ARRAY[(t % 9)::text], logistic()) AS m FROM trials) AS dummies;

CREATE TABLE separated AS
SELECT 'by a threshold' AS how, train((x1 + 0.1 * x2 > 1)::int, ARRAY[x1, x2], logistic()) AS m FROM trials
UNION ALL SELECT 'with ties', train(CASE WHEN x2 = 11 THEN y ELSE (x1 > -9 AND x2 > 11)::int END, ARRAY[x1, x2], logistic()) FROM trials
UNION ALL SELECT 'by a dummy', train(y, ARRAY[x1, (y = 1 AND t < 9)::int], logistic()) FROM trials
UNION ALL SELECT 'with one outcome', train(0, ARRAY[x1, x2], logistic()) FROM trials;
SELECT ok(statistic(m, 'separated') = 1 AND (SELECT bool_and(abs(estimate) < 50 AND std_error < 50) FROM coefficients(m)),
          'separated ' || how || ': finite, and says so')
FROM separated;
SELECT ok(predict(m, '{4,11}'::float8[]) BETWEEN 0.99 AND 1 AND predict(m, '{-4,11}'::float8[]) BETWEEN 0 AND 0.01, 'and still tells them apart')
FROM separated WHERE how = 'by a threshold';
SELECT fails_like($$SELECT train(x2, x1, logistic()) FROM trials$$, '22%y must lie between 0 and 1, but one is 22%', 'a count is refused');

SELECT is(array_agg(round(forecast) ORDER BY step), '{1,0,0,1,0,0}', 'a series of 0 and 1 is learned from its own lags')
FROM forecast((SELECT series(t, (t % 3 = 1)::int) FROM generate_series(1, 90) AS t), 6, logistic());
SELECT ok(bool_and(forecast > 0 AND forecast < 1 AND lower = 0 AND upper = 1), 'an uncertain outcome lies from 0 to 1')
FROM forecast((SELECT series(t, CASE WHEN t <= 390 THEN y END, x2) FROM trials), 10, logistic());

CREATE TABLE chances AS SELECT y, round(predict(m, ARRAY[x1, x2], ARRAY[carrier])::numeric, 1)::float8 AS p FROM trials, fitted;
SELECT is_close(abs(log_loss - 0.6396757750554221) + abs(brier - 0.22465) + abs(auc - 0.6760462665596146) + abs(n - 400), 0, 1e-12,
                'log_loss, brier_score_loss and roc_auc_score, with ties')
FROM (SELECT (classification(y, p)).* FROM chances) AS scores;
SELECT is_close((classification(y, p)).log_loss, 18.36840028483855, 1e-12, 'a sure miss costs what it does in scikit-learn')
FROM (VALUES (true, 0), (false, 0.5), (NULL, 0.5), (true, NULL)) AS rows (y, p);
SELECT is((classification(1, p)).auc, NULL, 'one outcome has no AUC') FROM chances;
SELECT fails_like('SELECT classification(p, y) FROM chances', '22%actual must be 0 or 1%', 'swapped arguments');
SELECT fails_like('SELECT classification(1, 1.2)', '22%between 0 and 1%', 'no probability');

CREATE TABLE alone AS SELECT classification(y, p) AS scores FROM chances;
CALL force_workers();
SELECT ok(is_partial('SELECT classification(y, p) FROM chances') AND (SELECT classification(y, p) FROM chances) = scores,
          'the same bits from workers')
FROM alone;

SELECT * FROM finish();
