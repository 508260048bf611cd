-- revision. Expected values are forecast()'s own on each state, and effects that were put in.
\ir support/common.sql
SELECT plan(14);

CREATE TABLE states AS SELECT planted('y', 66) AS earlier, planted('y + 30 * (t > 66)::int') AS later;
CREATE TABLE revised AS SELECT r.* FROM states, revision(earlier, later, 12, ets()) AS r;

SELECT results_eq('SELECT ts, after FROM revised', 'SELECT ts, forecast FROM states, forecast(later, 12, ets())', 'after is the later forecast');
SELECT results_eq('SELECT ts, before FROM revised', 'SELECT ts, forecast FROM states, forecast(earlier, 18, ets()) WHERE step > 6',
                  'before is the earlier one of the same times');
SELECT is_close(max(abs(change - (after - before)) + abs(change - trend - seasonal - holiday - regressors)), 0, 1e-9, 'the parts add up')
FROM revised;
SELECT is_close(avg(trend), avg(change), 1, 'a new level is a change of trend') FROM revised;
SELECT is(max(abs(change) + abs(seasonal)), 0::float8, 'no news, no revision') FROM states, revision(later, later, 3);
SELECT is_close(trend, 10, 1e-9, 'a restated last value') FROM revision(planted('y'), planted('y + 10 * (t = 72)::int'), 1, naive());
SELECT results_eq('SELECT before FROM states, revision(earlier, later, 2, fit(later, ets()))',
                  'SELECT forecast FROM states, forecast(earlier, 8, fit(later, ets())) WHERE step > 6', 'a fitted model is applied to both');

-- y = 5 + 3x. The plan for step 22 grows by 10, and the earlier plan ends there.
CREATE FUNCTION planned(last int, extra int) RETURNS bigint_series
    RETURN (SELECT series(t, CASE WHEN t <= 20 THEN 5 + 3 * t END, t + extra * (t = 22)::int) FROM generate_series(1, last) AS t);
SELECT results_eq($$SELECT ts::int, round(change), round(regressors), note LIKE '%no regressors this far%'
                    FROM revision(planned(22, 0), planned(23, 10), 3, ols())$$,
                  'VALUES (21, 0::float8, 0::float8, NULL::boolean), (22, 30, 30, NULL), (23, NULL, NULL, true)', 'a new plan');

SET timezone = 'Europe/Paris';
CREATE FUNCTION hours(last timestamptz) RETURNS timestamptz_series
    RETURN (SELECT series(ts, extract(hour FROM ts)) FROM generate_series('2024-10-20', last, '1 hour') AS ts);
SELECT results_eq($$SELECT count(*), max(abs(change)) FROM revision(hours('2024-10-26 12:00'), hours('2024-10-28 12:00'), 24, seasonal_naive())$$,
                  'VALUES (24::bigint, 0::float8)', 'hours line up over a change of the clocks');
RESET timezone;

SELECT is_empty('SELECT r.* FROM states, revision(earlier, NULL, 3) AS r UNION ALL SELECT r.* FROM states, revision(NULL, later, 3) AS r',
                'no series, no rows');
SELECT results_eq($$SELECT ts, change, note LIKE 'the earlier series: %needs at least%'
                    FROM revision(planted('y', 5), planted('y'), 3, seasonal_naive(), 'note')$$,
                  $$VALUES (date '2021-12-01', NULL::float8, true)$$, 'a failure names its series');
SELECT fails_like('SELECT revision(later, earlier, 1) FROM states', '22000: the earlier series ends at 2021-12-01%first%', 'the wrong order');
SELECT fails_like($$SELECT revision(earlier, (SELECT series(date '2024-01-01' + t, t) FROM generate_series(1, 9) AS t), 1) FROM states$$,
                  '22000: %step of 1 month%1 day%', 'another step');
SELECT fails_like($$SELECT revision(series(date '2024-01-01' + 7 * t, t), series(date '2024-01-02' + 7 * t, t), 1) FROM generate_series(1, 9) AS t$$,
                  '22000: %do not line up%', 'weeks that begin on other days');

SELECT * FROM finish();
