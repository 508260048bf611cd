-- boost(). Expected values follow from how y is made; test/core/test_trees.c tests the trees themselves.
\ir support/common.sql
SELECT plan(24);

-- Friedman's first function, with noise of standard deviation 0.29.
SELECT setseed(0.5) \gset
CREATE TABLE rows AS
SELECT t, x, random() AS chance,
       10 * sin(pi() * x[1] * x[2]) + 20 * (x[3] - 0.5) ^ 2 + 10 * x[4] + 5 * x[5] + random() AS y
FROM (SELECT t, ARRAY[random(), random(), random(), random(), random(), random()] AS x FROM generate_series(1, 3000) AS t) AS drawn;
CREATE TABLE fitted AS SELECT train(y, x, boost()) AS m FROM rows WHERE t <= 2000;

SELECT cmp_ok((accuracy(y, predict(m, x))).rmse, '<', 0.9::float8, 'a curved function whose standard deviation is 4.9')
FROM rows, fitted WHERE t > 2000;
SELECT ok(abs(sum(estimate) - 1) < 1e-12 AND max(estimate) FILTER (WHERE term = 'x6') < 0.005
          AND (array_agg(term ORDER BY estimate DESC))[1] = 'x4', 'importances add up to 1, and find the idle input')
FROM fitted, coefficients(m);
SELECT cmp_ok(statistic(train(chance, x, boost(1000)), 'trees'), '<', 40::float8, 'noise stops the training early') FROM rows;
SELECT is(ARRAY[statistic(m, 'trees'), statistic(m, 'leaves')], '{7,28}', 'trees and leaves')
FROM (SELECT train(y, x, boost(7, 4)) AS m FROM rows) AS small;
SELECT isnt(train(y, x, boost(5, seed => 2)) -> 'state', train(y, x, boost(5)) -> 'state', 'the seed counts') FROM rows;
SELECT is_close(max(abs(predict(scaled, x) / 1e150 - predict(m, x))), 0, 1e-9, 'units do not')
FROM rows, fitted, (SELECT train(y * 1e150, x, boost()) AS scaled FROM rows WHERE t <= 2000) AS other;

-- In each half, three quarters of y are 0.1 or 0.2, and the rest three times that.
SELECT is_close(predict(train((1 + t % 2) * CASE WHEN t % 8 < 2 THEN 0.3 ELSE 0.1 END, t % 2, boost(loss => loss)), 1::float8),
                want, 0.003, loss || ' loss finds its centre')
FROM rows, (VALUES ('squared', 0.3), ('absolute', 0.2), ('poisson', 0.3), ('logistic', 0.3)) AS losses (loss, want)
GROUP BY loss, want;
SELECT is(predict(train(42, x, boost()), '{0,0,0,0,0,0}'::float8[]), 42::float8, 'a constant') FROM rows;
SELECT is(predict(train(3, 1, boost()), 2::float8), 3::float8, 'one row');
SELECT is_close(predict(train((t % 3 = 0)::int, ARRAY[nullif(t % 3, 0)], boost()), '{NULL}'::float8[]), 1, 0.001, 'NULL is learned from')
FROM rows;
SELECT is_close(predict(m, '{0.5,0.5,0.5,NULL,0.5,0.5}'::float8[]), 10 * sin(pi() / 4) + 8, 1, 'or averaged over, if training met none')
FROM fitted;

SELECT fails_like($$SELECT boost(loss => 'huber')$$, '22%squared, absolute, poisson, logistic%', 'a typo');
SELECT fails_like('SELECT boost(leaves => 256)', '54000%', 'too many leaves');
SELECT fails_like($$SELECT train(-y, x, boost(loss => 'poisson')) FROM rows$$, '22%must not be negative%', 'a negative count');
SELECT fails_like($$SELECT train(y, x, boost(loss => 'logistic')) FROM rows$$, '22%between 0 and 1%', 'no probability');

-- Each list of the trees, with a byte changed at each of many places.
SELECT is_empty($$
    SELECT list, place, error
    FROM (SELECT train(y, x, ARRAY[(t % 40)::text], boost(2, 4)) AS m FROM rows WHERE t < 200) AS small,
         unnest('{cuts,roots,links,places,bits,leaves}'::text[]) AS list,
         LATERAL (SELECT ARRAY['state', 'learner', 'state', 'trees', list] AS path) AS found, decode(m #>> path, 'base64') AS bytes,
         generate_series(0, least(length(bytes), 56) - 1) AS place, unnest('{9,255}'::int[]) AS byte,
         error_of(format('SELECT predict(%L, ''{1,0,NULL,1,0,1}''::float8[], ''{7}'')',
                         jsonb_set(m, path, to_jsonb(translate(encode(set_byte(bytes, place, byte), 'base64'), E'\n', ''))))) AS error
    WHERE error !~ '^22'$$, 'a typed-in tree predicts or is refused');
SELECT fails_like($$SELECT predict(jsonb_set(m, '{state,trees,links}', '"AAA="')::forecast_model, x) FROM fitted, rows$$,
                  '22%base64%', 'half a number');

-- Weekdays that matter only in the morning.
CREATE TABLE hours AS
SELECT t, ts, 100 + 50 * (extract(isodow FROM ts) < 6 AND extract(hour FROM ts) BETWEEN 6 AND 9)::int AS y
FROM generate_series(0, 1007) AS t, LATERAL (SELECT timestamp '2024-01-01' + t * interval '1 hour' AS ts) AS clock;
SELECT is_close(max(abs(forecast - y - 3 * (t % 5))), 0, 2, 'with regressors, a series has the calendar too')
FROM forecast((SELECT series(ts, CASE WHEN t < 840 THEN y + 3 * (t % 5) END, t % 5) FROM hours), 168, boost()) JOIN hours USING (ts);
SELECT is_close(avg(abs(forecast - y)), 0, 1, 'without, its own lags, to within the noise: ' || loss)
FROM unnest('{squared,poisson}'::text[]) AS loss,
     forecast((SELECT series(ts, y + noise(t) / 5) FROM hours WHERE t < 840), 168, boost(loss => loss)) JOIN hours USING (ts)
GROUP BY loss;
SELECT ok(array_agg(term) @> '{lag1,hour,weekday}', 'and the calendar')
FROM coefficients(fit((SELECT series(ts, y + noise(t)) FROM hours), boost()));

SELECT * FROM finish();
