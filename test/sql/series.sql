-- Building series and finding their step. Expected times are read off the calendar.
\ir support/common.sql
SELECT plan(98);

CREATE FUNCTION next_times(times anyarray, steps int) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(f.ts::text, ', ' ORDER BY step)
    FROM (SELECT series(t, 1) AS s FROM unnest(times) AS t) AS built, forecast(s, steps, naive()) AS f
$$;

SELECT is(next_times(times::date[], 3), want, description) FROM (VALUES
    ('{2023-08-30,2023-09-30,2023-10-30,2023-11-30,2023-12-30,2024-01-30}', '2024-02-29, 2024-03-30, 2024-04-30', 'the 30th'),
    ('{2023-11-30,2023-12-31,2024-01-31}', '2024-02-29, 2024-03-31, 2024-04-30', 'month ends'),
    ('{2023-02-28,2023-04-30,2023-06-30}', '2023-08-31, 2023-10-31, 2023-12-31', 'ends of short months'),
    ('{2023-01-28,2023-02-28,2023-03-28}', '2023-04-28, 2023-05-28, 2023-06-28', 'the 28th'),
    ('{2023-07-01,2023-08-01,2023-09-01}', '2023-10-01, 2023-11-01, 2023-12-01', 'months of 31 days are months'),
    ('{2023-03-31,2023-06-30,2023-09-30}', '2023-12-31, 2024-03-31, 2024-06-30', 'quarter ends'),
    ('{2021-01-01,2022-01-01,2023-01-01}', '2024-01-01, 2025-01-01, 2026-01-01', 'years'),
    ('{2023-12-18,2023-12-25,2024-01-01,2024-01-15}', '2024-01-22, 2024-01-29, 2024-02-05', 'weeks with a gap'),
    ('{2024-02-27,2024-02-25,2024-02-26}', '2024-02-28, 2024-02-29, 2024-03-01', 'days in any order'),
    ('{2023-08-31,2023-09-29,2023-10-31,2023-11-30,2023-12-29,2024-01-31,2024-02-29,2024-03-28}', '2024-04-30, 2024-05-31, 2024-06-28',
     'the last business day, once before Good Friday'),
    ('{2023-07-03,2023-08-01,2023-09-01,2023-10-09,2023-11-01,2023-12-01,2024-01-02,2024-02-01,2024-03-01}', '2024-04-01, 2024-05-01, 2024-06-03',
     'the first business day, after holidays'),
    ('{2022-06-30,2022-09-30,2022-12-30,2023-03-31,2023-06-30,2023-09-29,2023-12-29}', '2024-03-29, 2024-06-28, 2024-09-30', 'the last business day of a quarter'),
    ('{2023-08-31,2023-09-28,2023-10-31,2023-11-30,2023-12-31,2024-01-31,2024-02-29,2024-03-31}', '2024-04-30, 2024-05-30, 2024-06-30',
     'a working week from Sunday to Thursday'),
    ('{2024-03-15,2024-04-15,2024-05-15,2024-06-17,2024-07-15}', '2024-08-15, 2024-09-16, 2024-10-15', 'the 15th, or the next business day'),
    ('{2024-01-26,2024-02-23,2024-03-29,2024-04-26,2024-05-31,2024-06-28}', '2024-07-26, 2024-08-30, 2024-09-27', 'the last Friday'),
    ('{2024-01-09,2024-02-13,2024-03-12,2024-04-09,2024-05-14,2024-06-11}', '2024-07-09, 2024-08-13, 2024-09-10', 'the second Tuesday'),
    ('{2024-01-05,2024-02-02,2024-03-01,2024-03-29,2024-04-26,2024-05-24}', '2024-06-21, 2024-07-19, 2024-08-16', 'every four weeks'),
    ('{1899-11-01,1899-12-01,1900-01-01}', '1900-02-01, 1900-03-01, 1900-04-01', 'old months')
) AS cases (times, want, description);

SELECT is(next_times('{2019,2020,2021}'::int[], 2), '2022, 2023', 'years as numbers');
SELECT is(next_times('{-10,-5,0}'::bigint[], 2), '5, 10', 'numbers five apart');
SELECT is(next_times('{2019.0,2020,2021}'::numeric[], 1), '2022', 'what extract gives');
SELECT is(next_times('{2019,2020,2021}'::float8[], 1), '2022', 'what date_part gives');
SELECT is(next_times('{2019,2020,2021}'::real[], 1), '2022', 'years as real');
SELECT is(next_times(ARRAY(SELECT generate_series(2001, 2012)), 1), '2013', 'the years 2001 to 2012 are not months');
SELECT is(next_times('{1,2,3,4,5,6,7,8,9,10,11,12}'::int[], 1), '13', 'nor are twelve counts');
SELECT is(next_times('{2024-01-01 23:15,2024-01-01 23:30,2024-01-01 23:45}'::timestamp[], 1),
          '2024-01-02 00:00:00', 'quarter hours');

SELECT is(pg_typeof(ts), 'date'::regtype, 'dates come back as dates')
FROM forecast((SELECT series(month_of(t), t) FROM generate_series(1, 3) AS t), 1, naive());
SELECT is(pg_typeof(ts), 'bigint'::regtype, 'numbers come back as bigint')
FROM forecast((SELECT series(t, t) FROM generate_series(1, 3) AS t), 1, naive());

-- Clock changes: New York sprang forward on 10 March 2024 and fell back on 3 November.
SET timezone = 'America/New_York';
SELECT is(next_times('{2024-03-09 23:00,2024-03-10 00:00,2024-03-10 01:00}'::timestamptz[], 2),
          '2024-03-10 03:00:00-04, 2024-03-10 04:00:00-04', 'hours skip the missing one');
SELECT is(next_times('{2024-11-02 22:00,2024-11-02 23:00,2024-11-03 00:00}'::timestamptz[], 3),
          '2024-11-03 01:00:00-04, 2024-11-03 01:00:00-05, 2024-11-03 02:00:00-05', 'hours repeat the repeated one');
SELECT is(next_times('{2024-03-08,2024-03-09,2024-03-10}'::timestamptz[], 1), '2024-03-11 00:00:00-04',
          'days stay at midnight');

CREATE TABLE hours AS
SELECT ts, CASE WHEN extract(hour FROM ts) = 17 THEN 100 ELSE 10 END AS y
FROM generate_series(timestamptz '2024-03-01', '2024-11-03 12:00', '1 hour') AS ts;
SELECT is(array_agg(DISTINCT extract(hour FROM f.ts)::int) FILTER (WHERE forecast = 100), '{17}',
          'a daily peak stays at its local hour from ' || cut)
FROM unnest('{2024-03-09 12:00,2024-03-10 12:00,2024-11-02 12:00,2024-11-03 12:00}'::timestamptz[]) AS cut,
     forecast((SELECT series(ts, y) FROM hours WHERE ts <= cut), 72, seasonal_naive()) AS f
GROUP BY cut;
SELECT results_eq('SELECT ts, y FROM points((SELECT series(ts, y) FROM hours))',
                  'SELECT ts, y::float8 FROM hours ORDER BY ts', 'no gap and no duplicate over both changes');

CREATE TABLE built_in_new_york AS
SELECT series(ts, 1) AS s FROM generate_series(timestamptz '2024-01-01', '2024-10-01', '1 month') AS ts;
SELECT fails_like($$SELECT forecast(series(ts::timestamp, y), 1) FROM hours$$,
                  '22000: %two rows%2024-11-03 01:00%timestamptz%', 'the repeated hour without a zone');
SET timezone = 'Asia/Shanghai';
SELECT is(ts, '2024-11-01 00:00-04', 'a stored series keeps its zone') FROM built_in_new_york, forecast(s, 1, naive());
SELECT fails_like($$SELECT forecast(series(p.ts, 1), 1) FROM built_in_new_york, points(s) AS p$$,
                  '22000: %month starts%time_zone%', 'month starts of another zone');
SELECT is((forecast(align(series(p.ts, 1), time_zone => 'America/New_York'), 1, naive())).ts, '2024-11-01 00:00-04',
          'align names the zone')
FROM built_in_new_york, points(s) AS p;
RESET timezone;

-- Gaps, align and difference
CREATE TABLE sparse (t int, y float8);
INSERT INTO sparse VALUES (1, 5), (2, NULL), (4, 7), (5, 9), (6, 1);
CREATE FUNCTION values_of(s bigint_series) RETURNS float8[] RETURN (SELECT array_agg(y ORDER BY ts) FROM points(s));
SELECT is(values_of(series(t, y)), '{5,NULL,NULL,7,9,1}', 'missing rows keep their place') FROM sparse;
SELECT is(values_of(align(series(t, y), through => 8, fill => 0)), '{5,0,0,7,9,1,0,0}', 'fill runs on to through') FROM sparse;
SELECT is(values_of(align(series(t, y), through => 4, fill => 0)), '{5,0,0,7,NULL,NULL}', 'later y is ignored') FROM sparse;
SELECT is(values_of(difference(series(t, y))), '{NULL,NULL,NULL,2,-8}', 'difference') FROM sparse;
SELECT is(values_of(difference(series(t, y), 3)), '{2,NULL,NULL}', 'difference at a lag') FROM sparse;
SELECT results_eq($$SELECT ts, step, forecast, note LIKE '%last value is at 6%'
                    FROM forecast((SELECT align(series(t, y), through => 8) FROM sparse), 1, naive())$$,
                  $$VALUES (9::bigint, 1, 1::float8, true)$$, 'the horizon counts from through');
SELECT is((forecast(align(series(date '2024-01-31', 3), '1 month'), 1, naive())).ts, '2024-02-29', 'one row and a step');
SELECT alike((forecast(series(t, y), 1, naive())).note, '%inferred from only 5 rows%', 'a step from few rows is noted') FROM sparse;

SELECT results_eq(
    $$SELECT extract(hour FROM ts)::int, forecast, note IS NOT NULL FROM forecast((
          SELECT series(ts, 10 + extract(hour FROM ts))
          FROM generate_series(timestamp '2024-01-01', '2024-01-21 23:00', '1 hour') AS ts
          WHERE extract(hour FROM ts) >= 6), 24, seasonal_naive()) WHERE step IN (3, 7, 24)$$,
    $$VALUES (2, NULL::float8, true), (6, 16, false), (23, 33, false)$$, 'hours never observed are NULL');

SELECT is(x, '{4,NULL}', 'a NULL in x stays NULL')
FROM points((SELECT series(t, t, ARRAY[t * 2, nullif(t, 2)]) FROM generate_series(1, 3) AS t)) WHERE ts = 2;
SELECT results_eq(
    $$SELECT y, x FROM points(extend_regressors(
          (SELECT series(t, y, ARRAY[a, b]) FROM (VALUES (1, 1, 10, 20), (2, 2, 11, 21), (3, NULL, 12, NULL)) AS v (t, y, a, b)),
          2, naive())) WHERE ts > 2$$,
    $$VALUES (NULL::float8, '{12,21}'::float8[]), (NULL, '{12,21}')$$, 'each regressor goes on from its own last value');

-- Times as people keep them
CREATE TABLE days AS SELECT d::date FROM generate_series(date '2021-01-01', '2023-03-20', '1 day') AS d;
SELECT fails_like(format('SELECT forecast(series(ts, 1), 1) FROM (SELECT DISTINCT to_char(d, %L)::bigint AS ts FROM days) AS spelt', form),
                  format('22000: %%look like%%, ''%s'')%%', cure), 'numbers spelt ' || form)
FROM (VALUES ('YYMM', 'YYMM'), ('YYQ', 'YY-MM'), ('IYIW', 'IYIW'), ('YYMMDD', 'YYMMDD'), ('YYYYDDD', 'YYYYDDD'), ('MMYYYY', 'MMYYYY'),
             ('DDMMYYYY', 'DDMMYYYY'), ('MMDDYYYY', 'MMDDYYYY'), ('YYYYMMDDHH24MI', 'YYYYMMDDHH24MI'),
             ('YYYYMMDDHH24MISS', 'YYYYMMDDHH24MISS')) AS spellings (form, cure);
SELECT fails_like(format('SELECT forecast(series(%s, 1), 1) FROM days WHERE %s', ts, kept), '22000: ' || want, name)
FROM (SELECT 'make_date(extract(year FROM d)::int, extract(day FROM d)::int, extract(month FROM d)::int)' AS swapped,
             'extract(day FROM d)' AS day) AS words,
LATERAL (VALUES
    ('swapped months', swapped, day || ' = 1', '%swapped%DateStyle%'),
    ('swapped quarters', swapped, $$d = date_trunc('quarter', d)$$, '%swapped%DateStyle%'),
    ('days, swapped where they can be', format('CASE WHEN %s <= 12 THEN %s ELSE d END', day, swapped), 'true', '%swapped%DateStyle%'),
    ('weeks, swapped where they can be', format('CASE WHEN %s <= 12 THEN %s ELSE d END', day, swapped), 'extract(dow FROM d) = 1', '%swapped%DateStyle%'),
    ('months of 4, 4 and 5 weeks', 'd', $$(d - '2021-01-03') % 91 IN (0, 28, 56)$$, '%fiscal months%Number the periods%period => 12%'),
    ('the 1st and the 15th', 'd', day || ' IN (1, 15)', '%2 periods in each month%period => 24%'),
    ('the 15th and the last', 'd', day || ' = 15 OR extract(day FROM d + 1) = 1', '%2 periods in each month%period => 24%'),
    ('thirds of a month', 'd', day || ' IN (1, 11, 21)', '%3 periods in each month%period => 36%'),
    ('weeks from 1 January', 'd', 'extract(doy FROM d)::int % 7 = 1', '%start anew%period => 53%'),
    ('a spreadsheet''s months', $$d - '1899-12-30'$$, day || ' = 1', '%spreadsheet%1899-12-30%'),
    ('years with a fraction', $$date_part('year', d) + (date_part('month', d) - 1) / 12$$, day || ' = 1', '%not a whole number%make_date%')
) AS cases (name, ts, kept, want);
SELECT is((forecast(align(series(d, 1), '1 day'), 1, naive())).ts, '2023-01-13', 'a stated step says that such days are meant')
FROM days WHERE to_char(d, 'MMDD') <= '0112';
SELECT is((forecast(series(d, 1), 1, naive())).ts, '2023-03-21', 'weekdays alone are not swapped') FROM days WHERE extract(isodow FROM d) < 6;

-- Bad data
SELECT fails_like(format('SELECT forecast(series(t::%s, y::float8), 1) FROM (VALUES %s) AS v (t, y)', type, rows), '22000: ' || want, want)
FROM (VALUES
    ('int', '(1, 1), (2, 1), (2, 1)', '%two rows for the time 2%GROUP BY%'),
    ('int', '(1, 1)', '%one row%align%'),
    ('int', '(1, 1), (NULL, 1), (2, 1)', '%NULL time%'),
    ('int', $$(1, '1'), (2, 'NaN'), (3, '1')$$, 'y is NaN at 2%'),
    ('int', $$(1, '1'), (2, '1'), (3, '-Infinity')$$, 'y is infinite at 3%'),
    ('int', '(1, NULL), (2, NULL)', '%no observation has a value%'),
    ('int', '(202311, 1), (202312, 1), (202401, 1)', '%years and months%to_date%'),
    ('int', '(20240130, 1), (20240131, 1), (20240201, 1)', '%look like dates%to_date%'),
    ('int', '(20233, 1), (20234, 1), (20241, 1)', '%years and quarters%to_date%'),
    ('int', '(1704067200, 1), (1704153600, 1)', '%epoch seconds%to_timestamp%'),
    ('numeric', '(1, 1), (1.5, 1)', '%not a whole number%'),
    ('date', $$('2024-01-01', 1), ('infinity', 1)$$, '%out of range%'),
    ('date', $$('2024-01-01', 1), ('2024-01-08', 1), ('2024-01-15', 1), ('2024-01-17', 1), ('2024-01-22', 1), ('2024-01-29', 1)$$,
     '%not on a regular step, first at 2024-01-17%date_trunc%'),
    ('date', $$('2024-01-01', 1), ('2024-02-01', 1), ('2024-03-01', 1), ('2204-04-01', 1)$$, '%2204-04-01 is far%mistyped year%'),
    ('date', $$('0224-01-01', 1), ('2024-02-01', 1), ('2024-03-01', 1), ('2024-04-01', 1)$$, '%0224-01-01 is far%mistyped year%')
) AS cases (type, rows, want);
SELECT fails_like($$SELECT forecast(series(t, t, array_fill(1, ARRAY[1 + t / 3])), 1) FROM generate_series(1, 4) AS t$$,
                  '22000: x has length 2 at 3%', 'x of unequal length');
SELECT fails_like($$SELECT forecast(series(t, t, t), 1, naive()) FROM generate_series(1, 4) AS t$$,
                  '22023: naive cannot use regressors%', 'regressors are never ignored');
SELECT lives_ok($$SELECT difference(align(series(1, 'NaN'::float8), 1)) FROM generate_series(1, 3)$$,
                'building a series does not raise on bad data');

SELECT results_eq(
    $$SELECT g, f.ts, step, forecast, note LIKE '%two rows%'
      FROM (SELECT g, series(t / g, 7) AS s FROM generate_series(1, 2) AS g, generate_series(1, 8) AS t GROUP BY g) AS built,
           forecast(s, 1, naive(), on_error => 'note') AS f ORDER BY g$$,
    $$VALUES (1, 9::bigint, 1, 7::float8, NULL::boolean), (2, 4, 0, NULL, true)$$, 'a bad series costs one noted row');

-- Workers and windows
CREATE TABLE many WITH (parallel_workers = 2) AS
SELECT t, noise(t) AS y, ARRAY[t, nullif(t % 5, 0)]::float8[] AS x FROM generate_series(1, 20000) AS t ORDER BY md5(t::text);
SET max_parallel_workers_per_gather = 0;
CREATE TABLE serial AS SELECT series(t, y, x) AS s FROM many;
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
CREATE TABLE parallel AS SELECT series(t, y, x) AS s FROM many;
SELECT is((SELECT s::text FROM parallel), (SELECT s::text FROM serial), 'workers build the same series');
SELECT ok(is_partial('SELECT series(t, y, x) FROM many'), 'series is a parallel aggregate');
SELECT results_eq('SELECT (series(t, t) OVER (ORDER BY t DESC ROWS 1 PRECEDING)).y FROM generate_series(1, 3) AS t',
                  $$VALUES ('{3}'::float8[]), ('{2,3}'), ('{1,2}')$$, 'as a window function');

SELECT is((series(t, 0 ORDER BY md5(t::text))).ts, array_agg(t ORDER BY t), 'uneven and extreme times are sorted')
FROM (SELECT i * i * i FROM generate_series(-300::bigint, 300) AS i
      UNION ALL VALUES (9223372036854775807), (-9223372036854775807)) AS times (t);

SELECT is(forecast, 7::float8, 'a route resumes after ten years, at a stated step of months')
FROM forecast((SELECT align(series(ts::date, y), '1 month') FROM (VALUES ('2014-06-01', 5), ('2014-07-01', 6), ('2024-10-01', 7)) AS rows (ts, y)), 1, naive());

SELECT * FROM finish();
