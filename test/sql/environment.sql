-- What the library must leave alone in its backend, and what it must bear from another server.
\ir support/common.sql
SELECT plan(5);

-- pca() calls LAPACKE. CI runs this file on threaded OpenBLAS too.
SELECT train(base(t), ARRAY[t, noise(t)], pca()) IS NOT NULL AS trained FROM generate_series(1, 40) AS t \gset
SELECT is(count(*), 1::bigint, 'the backend has one thread') FROM pg_ls_dir('/proc/self/task');

CREATE TABLE hours AS
SELECT align(series(timestamptz '2024-03-01 00:00Z' + t * interval '1 hour', (t % 24 = 8)::int), time_zone => 'America/Los_Angeles') AS s
FROM generate_series(0, 400) AS t;
CREATE FUNCTION stored_in(zone text) RETURNS timestamptz_series
    RETURN (SELECT ROW((s).ts, (s).y, (s).x, (s).meta || jsonb_build_object('time_zone', zone))::timestamptz_series FROM hours);
PREPARE wanted AS SELECT (forecast(s, 24, seasonal_naive())).* FROM hours;

-- The time zone database dropped this name in 2020, so no server has it.
SELECT results_eq($$SELECT * FROM forecast(stored_in('US/Pacific-New'), 24, seasonal_naive())$$, 'wanted', 'a zone''s former name');
SELECT fails_like($$SELECT forecast(stored_in('Far/Away'), 24)$$, '22000: %"Far/Away"%align(s, time_zone%', 'an unknown zone is named');
SELECT alike(note, '%"Far/Away"%', 'and costs only its own series') FROM forecast(stored_in('Far/Away'), 24, on_error => 'note');
SELECT results_eq($$SELECT * FROM forecast(align(stored_in('Far/Away'), time_zone => 'America/Los_Angeles'), 24, seasonal_naive())$$,
                  'wanted', 'align mends it');

SELECT * FROM finish();
