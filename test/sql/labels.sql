-- Labels in train() and predict(). Expected values follow from how y is made.
\ir support/common.sql
SELECT plan(31);

CREATE TABLE effects (label text, effect float8);
INSERT INTO effects VALUES ('北京', 10), ('São Paulo', 20), ('', 30), (E'a"b\\\n{,}', 60);
CREATE TABLE rows AS
SELECT t, label, noise(t) AS x, effect + 2 * noise(t) AS y
FROM (SELECT *, row_number() OVER () AS k FROM effects) AS numbered, generate_series(k::int, 240, 4) AS t;
CREATE TABLE fits AS
SELECT name, train(y, ARRAY[x], ARRAY[label], model)::text::forecast_model AS m
FROM rows, (VALUES ('ols', ols()), ('no intercept', ols(false)), ('boost', boost()), ('svr', svr()), ('mlp', mlp()),
                   ('nested', stepwise(pca(combine(ARRAY[ols(), boost()]), 1)))) AS learners (name, model)
GROUP BY name;

SELECT is_close(max(abs(predict(m, ARRAY[0], ARRAY[label]) - effect)), 0, CASE WHEN name ~ 'ols|intercept' THEN 1e-9 ELSE 1.5 END,
                name || ' learns any text')
FROM fits, effects GROUP BY name;
SELECT is_close(predict(m, ARRAY[0], '{Lisboa}'), 30, CASE WHEN name ~ 'ols|intercept' THEN 1e-9 ELSE 2 END,
                name || ' gives a new label the average effect')
FROM fits WHERE name NOT IN ('svr', 'mlp');
SELECT ok(predict(m, ARRAY[0], '{Lisboa}') BETWEEN 20 AND 40, name || ' puts a new label among the others')
FROM fits WHERE name IN ('svr', 'mlp');
SELECT is(array_agg(round(estimate) ORDER BY term COLLATE "C"), '{NULL,-10,30,-20}', 'the first level is the reference, as in R')
FROM fits, coefficients(m) WHERE name = 'ols' AND term LIKE 'label1=%';
SELECT is(predict(m, ARRAY[0], '{NULL}'), NULL, 'a NULL label is a missing input') FROM fits WHERE name = 'ols';
SELECT is_close(predict(train(y, x, ARRAY[nullif(label, '北京')], boost()), 0::float8, '{NULL}'), 10, 1.5, 'from which boost learns') FROM rows;
SELECT is_close(predict(train(y - 2 * x, '{}'::float8[], ARRAY[label], ols()), '{}'::float8[], '{北京}'), 10, 1e-9, 'labels alone') FROM rows;
SELECT is(train(y, ARRAY[x], ARRAY[label], m), m, 'training again starts from the options') FROM rows, fits WHERE name = 'boost' GROUP BY m;
SELECT is(train(y, ARRAY[x], '{}', ols()), train(y, ARRAY[x], ols()), 'an empty array is no labels') FROM rows;

SELECT fails_like('SELECT predict(m, ARRAY[0]) FROM fits', '22%0 labels are given, but the model was trained with 1%', 'labels left out');
SELECT fails_like($$SELECT predict(m, ARRAY[0, 1], '{a}') FROM fits$$, '22%x has length 2%', 'too long an x');
SELECT fails_like($$SELECT train(y, x, array_fill(label, ARRAY[1 + t % 2]), ols()) FROM rows$$, '22%labels in one row%', 'ragged labels');
SELECT fails_like($$SELECT train(y, x, array_fill(label, ARRAY[500]), ols()) FROM rows$$, '54000%limit of 500%', 'too many');
SELECT fails_like($$SELECT forecast((SELECT series(t, y, ARRAY[x, 0]) FROM rows), 1, m) FROM fits$$, '22%', 'a series has no labels');
SELECT fails_like($$SELECT predict(jsonb_set(m, '{state,labels,0,values}', '[1]')::forecast_model, ARRAY[0], '{a}') FROM fits$$,
                  '22%values has 1 elements%', 'a typed-in model is checked');

-- 600 aircraft with an effect each, a booking reference for every row, and a gate that means nothing.
SELECT setseed(0.5) \gset
CREATE TABLE many AS
SELECT t, x, 'N' || t % 600 AS aircraft, md5(t::text) AS reference, 'G' || floor(1000 * random()) AS gate,
       10 * x + noise(t % 600) + random() AS y
FROM (SELECT t, random() AS x FROM generate_series(1, 9000) AS t) AS drawn;
CREATE FUNCTION test_error(labels text, model forecast_model) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
    error float8;
BEGIN
    EXECUTE format('SELECT (accuracy(y, predict((SELECT train(y, x, %1$s::text[], $1) FROM many WHERE t <= 8000), x, %1$s::text[]))).rmse
                    FROM many WHERE t > 8000', labels) USING model INTO error;
    RETURN error;
END $$;
SELECT cmp_ok(test_error('ARRAY[aircraft]', model), '<', 0.45::float8, 'many levels: near the noise of 0.29, from 2.7 without')
FROM unnest(ARRAY[ols(), boost()]) AS model;
SELECT is_close(test_error('ARRAY[reference, gate]', model) / test_error('ARRAY[]', model), 1, 0.005, 'meaningless labels do no harm')
FROM unnest(ARRAY[ols(), boost()]) AS model;
SELECT cmp_ok(length(train(y, x, ARRAY[reference, gate], ols())::text), '<', 1500, 'and are not stored') FROM many;

CREATE TABLE alone AS SELECT train(y, x, ARRAY[aircraft, left(gate, 2)], boost(20) ORDER BY reference) AS m FROM many;
SELECT is(train(y, x, ARRAY[aircraft, left(gate, 2)], boost(20)), (TABLE alone), 'the same for any row order') FROM many;
CALL force_workers();
SELECT ok(is_partial('SELECT train(y, x, ARRAY[aircraft], boost()) FROM many')
          AND (SELECT train(y, x, ARRAY[aircraft, left(gate, 2)], boost(20)) FROM many) = m, 'and from workers')
FROM alone;

SELECT * FROM finish();
