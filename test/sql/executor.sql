-- However PostgreSQL stores a value or runs a call, the result is that of the plain way.
\ir support/common.sql
SELECT plan(10);

CREATE TABLE plain AS
SELECT t % 40 AS key, t / 40 AS t, base(1 + t / 40) + noise(t) AS y, ARRAY[noise(t + 7), t % 7] AS x
FROM generate_series(0, 40 * 30 - 1) AS t;
ANALYZE plain;

-- The last digits of ols_fit and vif depend on the order of the rows.
SELECT format(calls, '') AS aggregates, format(calls, 'OVER w') AS windowed
FROM (VALUES ('series(t, y, x) %1$s, predict(ols_fit(y, x) %1$s, ARRAY[1, 2])::float4, train(y, x, pca()) %1$s, (vif(x) %1$s)::float4[],
               grey_relation(t, y, ARRAY[y + t]) %1$s, accuracy(y, x[1]) %1$s, combine_weights(y, x) %1$s')) AS given (calls) \gset

-- A final function that changed its state would spoil the next row of a growing frame.
SELECT results_eq(format('SELECT * FROM (SELECT t, md5(ROW(%s)::text) FROM (SELECT * FROM plain WHERE key = 3 ORDER BY t) AS one
                          WINDOW w AS (ORDER BY t ROWS BETWEEN %s PRECEDING AND 5 FOLLOWING)) AS framed', :'windowed', frame),
                  format('SELECT last, (SELECT md5(ROW(%s)::text) FROM (SELECT * FROM plain WHERE key = 3 AND t BETWEEN last - %s AND last + 5
                          ORDER BY t) AS one) FROM generate_series(0, 29) AS last', :'aggregates', reach),
                  format('aggregates over a frame from %s PRECEDING', frame))
FROM (VALUES ('UNBOUNDED', 99), ('6', 6)) AS frames (frame, reach);

\set grouped 'SELECT key, md5(ROW(' :aggregates ')::text) FROM plain GROUP BY '
CREATE TABLE one_by_one AS
SELECT key, (SELECT md5(ROW(:aggregates)::text) FROM plain WHERE plain.key = keys.key)
FROM generate_series(0, 39) AS keys (key);
SET work_mem = '64kB';
SET enable_sort = off;
SELECT set_eq(:'grouped' || 'key', 'TABLE one_by_one', 'hashed, and spilled to disk');
SELECT set_eq(:'grouped' || 'GROUPING SETS ((key), (key, key % 2))', 'TABLE one_by_one', 'grouping sets');
RESET ALL;

-- Wide enough to be compressed or moved out of line, as the column's storage says.
CREATE TABLE wide AS
SELECT t, base(t) + noise(t) AS y, ARRAY(SELECT (t * j % 5)::float8 FROM generate_series(1, 300) AS j) AS x
FROM generate_series(1, 40) AS t;
CREATE TABLE kept AS SELECT series(t, y, x) AS s, ols_fit(y, x) AS m FROM wide;
CREATE TABLE wide_outside (LIKE wide);
CREATE TABLE kept_outside (LIKE kept);
ALTER TABLE wide_outside ALTER x SET STORAGE EXTERNAL;
ALTER TABLE kept_outside ALTER s SET STORAGE EXTERNAL, ALTER m SET STORAGE EXTERNAL;
INSERT INTO wide_outside SELECT t, y, x::text::float8[] FROM wide;
INSERT INTO kept_outside SELECT series(t, y, x), ols_fit(y, x) FROM wide_outside;
SELECT ok((SELECT bool_and(pg_column_compression(x) IS NOT NULL) FROM wide)
          AND (SELECT pg_column_compression(m) IS NULL AND pg_column_size(m) > 8192 FROM kept_outside), 'both kinds of storage are in use');
SELECT results_eq('SELECT points(s)::text, predict(m, x) FROM kept, wide WHERE t < 3',
                  'SELECT points(s)::text, predict(m, x) FROM kept_outside, wide_outside WHERE t < 3', 'compressed and external values');

-- PL/pgSQL keeps an array or a row that it has assigned to in expanded form.
CREATE FUNCTION when_expanded(m forecast_model, s bigint_series, x float8[]) RETURNS float8[] LANGUAGE plpgsql AS $$
BEGIN
    x[2] := 4;
    s.y[30] := 1000;
    RETURN ARRAY[predict(m, x), weighted(x, x), (SELECT forecast FROM forecast(s, 1, naive()))];
END $$;
SELECT is(when_expanded(ols_fit(y, x), series(t, y), '{3,0}'), ARRAY[predict(ols_fit(y, x), ARRAY[3, 4]), 25, 1000], 'expanded values')
FROM plain WHERE key = 3;
SELECT is(predict(m, '[-1:0]={3,4}'::float8[]), predict(m, ARRAY[3, 4]), 'an array that does not start at 1')
FROM (SELECT ols_fit(y, x) AS m FROM plain) AS fitted;

CREATE TABLE stored AS SELECT key, series(t, y) AS s FROM plain GROUP BY key;
SELECT results_eq('SELECT key, (SELECT (forecast(s, 9, naive())).forecast OFFSET 1 LIMIT 1) FROM stored ORDER BY key',
                  'SELECT key, y FROM plain WHERE t = 29 ORDER BY key', 'a set that is left unfinished, then started again');
BEGIN;
DECLARE steps SCROLL CURSOR FOR SELECT step FROM forecast((SELECT s FROM stored WHERE key = 3), 9, naive());
MOVE LAST IN steps;
FETCH PRIOR FROM steps \gset
COMMIT;
SELECT is(:step, 8, 'a cursor can go back');

SELECT * FROM finish();
