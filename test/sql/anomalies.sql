-- Events are planted in series whose course is known, so the expected values are those of base().
\ir support/common.sql
SELECT plan(58);

CREATE TABLE models AS SELECT m ->> 'kind' AS name, m::forecast_model
FROM unnest(ARRAY[auto()::jsonb, ets(), theta(), sarima(), seasonal_naive(), prophet()]) AS m;

CREATE FUNCTION finds(formula text, wanted text, first int, last int) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT is(ARRAY(SELECT (ts, kind)::text FROM anomalies(planted(formula), m, 0.9999) ORDER BY ts),
              ARRAY(SELECT (month_of(t), wanted)::text FROM generate_series(first, last) AS t),
              format('%s finds the %s at %s, and nothing else', name, wanted, first))
    FROM models
$$;
SELECT finds('CASE t WHEN 30 THEN 10 * y ELSE y END', 'spike', 30, 30);
SELECT finds('CASE t WHEN 72 THEN y / 3 ELSE y END', 'spike', 72, 72);
SELECT finds('CASE WHEN t >= 55 THEN y / 2 ELSE y END', 'shift', 55, 55);
SELECT finds('CASE WHEN t > 60 THEN 0 ELSE y END', 'shift', 61, 61);
SELECT finds('CASE WHEN t BETWEEN 40 AND 52 THEN y * (0.1 + 0.65 * (t - 40) / 12) ELSE y END', 'shock', 40, 52);

SELECT is_close(expected, base(55), 10, 'a shift is measured from the old level')
FROM anomalies(planted('CASE WHEN t >= 55 THEN y / 2 ELSE y END'), level => 0.9999);
SELECT is_close(expected, base(45), 15, 'a shock is measured from the course that it broke')
FROM anomalies(planted('CASE WHEN t BETWEEN 40 AND 52 THEN y / 5 * (1 + (t - 40) / 4.0) ELSE y END')) WHERE ts = month_of(45);
SELECT ok(bool_and(lower <= expected AND expected <= upper AND actual NOT BETWEEN lower AND upper), 'each row lies outside its interval')
FROM anomalies(planted('y'), level => 0.5);

SELECT is_empty(format('SELECT anomalies(planted(%L))', formula), 'nothing in ' || formula)
FROM unnest(ARRAY['42', '0', 'base(t)', 'CASE WHEN t > 24 THEN y ELSE 0 END', 'CASE WHEN t % 12 BETWEEN 4 AND 10 THEN y ELSE 0 END',
                  'CASE WHEN t NOT BETWEEN 30 AND 33 THEN y END', 'CASE t WHEN 1 THEN y END']) AS formula;
SELECT results_eq($$SELECT ts FROM anomalies(planted('CASE t WHEN 30 THEN 43 ELSE 42 END'))$$, ARRAY[month_of(30)], 'a blip in a constant');
SELECT is_empty($$
    SELECT anomalies(series(month_of(t), base(t) + noise(t) + 3 * x, x), level => 0.999)
    FROM generate_series(1, 72) AS t, LATERAL (SELECT (t IN (20, 41, 50))::int * 100.0 AS x) AS promotion$$,
    'what a regressor accounts for is no anomaly');
SELECT results_eq($$SELECT ts FROM anomalies(planted('CASE t WHEN 70 THEN 2 * y ELSE y END'), fit(planted('y')), 0.9999)$$,
                  ARRAY[month_of(70)], 'a fitted model serves');

-- Normal noise by Box and Muller. The bounds allow for sampling error and for estimated spreads.
SELECT setseed(0.5) \gset
CREATE TABLE clean AS
SELECT id, 'month' AS step, series(month_of(t), base(t) + 8 * sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())) AS s, count(*) AS n
FROM generate_series(1, 100) AS id, generate_series(1, 120) AS t GROUP BY id
UNION ALL
SELECT id, 'day', series(date '2021-01-01' + t, (300 + 40 * (t % 7)) * (1 + 0.03 * sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random()))), count(*)
FROM generate_series(1, 15) AS id, generate_series(1, 800) AS t GROUP BY id;
SELECT ok(share / (1 - level) BETWEEN 0.6 AND 1.5, format('%s flags %s of clean %ss at level %s', name, round(share, 4), step, level))
FROM (SELECT name, step, level, sum((SELECT count(*) FROM anomalies(s, m, level))) / sum(n) AS share
      FROM clean, models, unnest('{0.9,0.99}'::float8[]) AS level WHERE name IN ('auto', 'ets', 'theta') GROUP BY 1, 2, 3) AS shares;
SELECT cmp_ok(count(*), '<', 20::bigint, 'sparse counts are not all anomalies')
FROM anomalies((SELECT series(date '2021-01-01' + t, (random() < 0.1)::int * ceil(3 * random())) FROM generate_series(1, 800) AS t));

SELECT fails_like($$SELECT anomalies(planted('y'), level => 99)$$, '22023:%0.99%', 'a level in percent');
SELECT results_eq($$SELECT kind, note IS NOT NULL FROM anomalies((SELECT series(1, y) FROM generate_series(1, 2) AS y), on_error => 'note')$$,
                  $$VALUES (NULL::text, true)$$, 'a bad series costs one noted row');

SELECT * FROM finish();
