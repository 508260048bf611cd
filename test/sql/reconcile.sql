-- reconcile(). Expected values are from algebra; larger cases are held to the conditions for a minimum.
\ir support/common.sql
SELECT plan(55);

-- Takes rows of (forecast, half the interval's width, keys) and gives the new forecasts, in that order.
CREATE FUNCTION reconciled_values(given text) RETURNS numeric[] LANGUAGE plpgsql AS $$
DECLARE
    result numeric[];
BEGIN
    EXECUTE format('SELECT array_agg(round(value::numeric, 6) ORDER BY n) FROM (
        SELECT n, (reconcile(f, f - h, f + h, keys) OVER ()).forecast AS value
        FROM (SELECT row_number() OVER () AS n, f::float8, h::float8, keys::text[] FROM (VALUES %s) AS v (f, h, keys)) AS r
    ) AS r', given) INTO result;
    RETURN result;
END $$;

-- A gap between a total and its parts is shared in proportion to the variances.
SELECT is(reconciled_values(given), want::numeric[], name) FROM (VALUES
    ('variances 1, 4 and 4', $$(10, 1, '{a}'), (20, 2, '{b}'), (39, 2, '{NULL}')$$, '{11,24,35}'),
    ('what adds up stays', $$(10, 1, '{a}'), (20, 2, '{b}'), (30, 9, '{NULL}')$$, '{10,20,30}'),
    ('a leaf stops at 0 and the rest share its part', $$(1, 2, '{a}'), (20, 2, '{b}'), (6, 2, '{NULL}')$$, '{0,13,13}'),
    ('net figures that add up stay', $$(100, 9, '{a}'), (-30, 9, '{b}'), (70, 9, '{NULL}')$$, '{100,-30,70}'),
    ('among net figures, a leaf whose interval crosses 0 may too', $$(1, 2, '{a}'), (-20, 2, '{b}'), (-28, 2, '{NULL}')$$, '{-2,-23,-25}'),
    ('and one whose interval does not, stops at 0', $$(2, 2, '{a}'), (-20, 2, '{b}'), (-40, 2, '{NULL}')$$, '{0,-30,-30}'),
    ('a negative leaf can rise above 0', $$(-1, 2, '{a}'), (20, 2, '{b}'), (28, 2, '{NULL}')$$, '{2,23,25}'),
    ('a negative row alone', $$(-1, 2, '{a}')$$, '{-1}'),
    ('a leaf with no width stays', $$(0, 0, '{a}'), (20, 2, '{b}'), (30, 2, '{NULL}')$$, '{0,25,25}'),
    ('a total with no width stays', $$(10, 1, '{a}'), (20, 2, '{b}'), (40, 0, '{NULL}')$$, '{12,28,40}'),
    ('with no widths, leaves win', $$(10, 0, '{a}'), (20, 0, '{b}'), (40, 0, '{NULL}')$$, '{10,20,30}'),
    ('all zeros', $$(0, 0, '{a}'), (0, 0, '{NULL}')$$, '{0,0}'),
    ('no intervals: variances 1, 1 and 2', $$(10, NULL, '{a}'), (20, NULL, '{b}'), (38, NULL, '{NULL}')$$, '{12,22,34}'),
    ('a leaf with no forecast takes up the gap', $$(NULL, 1, '{a}'), (20, 2, '{b}'), (30, 2, '{NULL}')$$, '{NULL,20,30}'),
    ('also without intervals', $$(NULL, NULL, '{a}'), (20, NULL, '{b}'), (30, NULL, '{NULL}')$$, '{NULL,20,30}'),
    ('but it cannot be negative', $$(NULL, 1, '{a}'), (20, 2, '{b}'), (10, 2, '{NULL}')$$, '{NULL,15,15}'),
    ('a total whose leaves have none stays', $$(NULL, 1, '{a}'), (NULL, 2, '{b}'), (30, 2, '{NULL}')$$, '{NULL,NULL,30}'),
    ('a total with no forecast pulls nothing', $$(10, 1, '{a}'), (20, 2, '{b}'), (NULL, 2, '{NULL}')$$, '{10,20,NULL}'),
    ('a row with neither forecast nor keys', $$(NULL, 1, NULL), (20, 2, '{b}'), (30, 2, '{NULL}')$$, '{NULL,25,25}'),
    ('a closed total closes its leaves', $$(5, 2, '{a,x}'), (0, 0, '{a,NULL}'), (20, 2, '{b,x}'), (30, 2, '{NULL,NULL}')$$, '{0,0,25,25}'),
    ('widths of rounding error', $$(0, 1e-12, '{a,x}'), (0, 1e-13, '{a,NULL}'), (2e6, 2e5, '{b,x}'), (3e6, 2e5, '{NULL,NULL}')$$, '{0,0,2500000,2500000}'),
    ('a total with no parts is a leaf', $$(10, 1, '{a,NULL}'), (20, 1, '{b,x}'), (33, 1, '{NULL,NULL}')$$, '{11,21,32}'),
    ('a key that is never given', $$(10, 1, '{NULL,a}'), (20, 1, '{NULL,b}'), (33, 1, '{NULL,NULL}')$$, '{11,21,32}'),
    ('keys are not run together', $$(10, 1, '{ab,""}'), (20, 1, '{a,b}'), (22, 1, '{a,NULL}')$$, '{10,21,21}')
) AS cases (name, given, want);

SELECT results_eq(
    $$SELECT (reconcile(f, l, u, k) OVER ()).* FROM (VALUES (1, -1, 3, '{a}'::text[]), (20, 17, 21, '{b}'), (6, 4, 8, '{NULL}')) AS v (f, l, u, k)$$,
    'VALUES (0::float8, 0::float8, 2::float8), (13, 10, 14), (13, 11, 15)', 'intervals move with their forecasts, and stop at 0');
SELECT is_close((reconcile(f, l, u, k) OVER ()).forecast, 4, 1e-9, 'an interval that was cut at 0 counts by its upper side')
FROM (VALUES (1, 0, 4, '{a}'::text[]), (7, 4, 10, '{NULL}')) AS v (f, l, u, k);

SELECT results_eq(
    $$SELECT (reconcile(f, l, u, k) OVER ()).* FROM (VALUES (-30, -39, -21, '{a}'::text[]), (-30, -39, -21, '{NULL}')) AS v (f, l, u, k)$$,
    'VALUES (-30::float8, -39::float8, -21::float8), (-30, -39, -21)', 'the intervals of net figures are not cut');

-- Leaf a is forecast as 0, with an interval up to 4. The total's half-width is 4 too, and b's is 2.
SELECT is(array_agg(round(x::numeric, 6) ORDER BY k), want::numeric[], name)
FROM (SELECT name, want, k, (reconcile(f, l, u, k) OVER (PARTITION BY name)).forecast AS x
      FROM (VALUES ('a forecast of 0 stays while the total is within its interval', 24, '{0,20.8,20.8}'),
                   ('and shares the gap once it is not', 38, '{8,22,30}')) AS cases (name, total, want),
           LATERAL (VALUES (0, 0, 4, '{a}'::text[]), (20, 18, 22, '{b}'), (total, total - 4, total + 4, '{NULL}')) AS v (f, l, u, k)) AS r
GROUP BY name, want;

SELECT fails_like(format('SELECT reconciled_values(%L)', given), pattern, name) FROM (VALUES
    ('repeated keys', $$(1, 1, '{a,NULL}'), (2, 1, '{a,NULL}')$$, $$%two rows have the keys ('a', NULL)%PARTITION BY ts%$$),
    ('unequal keys', $$(1, 1, '{a,b}'), (2, 1, '{a}')$$, '%2 keys and another 1%'),
    ('NULL keys', $$(1, 1, NULL)$$, '%keys is NULL%'),
    ('NaN', $$('NaN', 1, '{a}')$$, '%keys {a}: forecast is NaN or infinite%'),
    ('an infinite bound', $$(1, 'Infinity', '{a}')$$, '%lower is NaN or infinite%'),
    ('bounds swapped', $$(1, -1, '{a}')$$, '%keys {a}: %outside its interval%'),
    ('some bounds missing', $$(1, 1, '{a}'), (1, NULL, '{b}')$$, '%keys {b}: %NULL lower or upper%'),
    ('crossed totals with no leaves', $$(1, 1, '{a,NULL}'), (1, 1, '{NULL,x}')$$, '%no forecast with every key under it%'),
    ('overflow', $$(1e308, 0, '{a}'), (1e308, 0, '{b}'), (1, 0, '{NULL}')$$, '22003%keys {NULL}%'),
    ('33 keys', $$(1, 1, array_fill('a'::text, '{33}'))$$, '54000%')
) AS cases (name, given, pattern);

-- Leaves of very different sizes, whose totals are forecast badly enough to push many of them to 0.
SELECT setseed(0.5) \gset ignored_
CREATE TABLE leaves AS
SELECT (n % 7)::text AS a, (n % 11)::text AS b, (n % 13)::text AS c, exp(10 * random()) AS y
FROM generate_series(1, 1001) AS n WHERE random() < 0.7;
CREATE TABLE given AS
SELECT shape, tightness, a, b, c, y * 2 * random() AS f,
       y * exp(-3 * random()) * CASE WHEN a || b || c IS NULL THEN tightness ELSE 1 END AS h
FROM (SELECT 'rollup' AS shape, a, b, c, sum(y) AS y FROM leaves GROUP BY ROLLUP (a, b, c)
      UNION ALL SELECT 'cube', a, b, c, sum(y) FROM leaves GROUP BY CUBE (a, b, c)) AS sums,
     unnest('{1,0.01}'::float8[]) AS tightness;

CREATE FUNCTION reconciled_in(unit float8, direction int)
    RETURNS TABLE (shape text, tightness float8, a text, b text, c text, f float8, h float8, x float8)
BEGIN ATOMIC
    SELECT shape, tightness, a, b, c, f, h,
           (reconcile(f * unit, (f - h) * unit, (f + h) * unit, ARRAY[a, b, c])
                OVER (PARTITION BY shape, tightness ORDER BY direction * f)).forecast / unit
    FROM given;
END;
CREATE TABLE result AS SELECT row_number() OVER () AS id, * FROM reconciled_in(1, 1);
CREATE TABLE links AS
SELECT leaf.id AS leaf, leaf.x AS leaf_x, total.*
FROM result AS leaf JOIN result AS total USING (shape, tightness)
WHERE leaf.a || leaf.b || leaf.c IS NOT NULL AND coalesce(total.a = leaf.a, true)
  AND coalesce(total.b = leaf.b, true) AND coalesce(total.c = leaf.c, true);

SELECT ok(min(x) = 0, format('%s, %s: the least forecast is 0', shape, tightness)) FROM result GROUP BY shape, tightness;
SELECT is_empty('SELECT id FROM links GROUP BY id, x HAVING abs(x - sum(leaf_x)) > 1e-12 * x', 'every total is the sum of its leaves');
-- Karush, Kuhn and Tucker: the objective's slope is 0 along a positive leaf, and not negative along one at 0.
SELECT is_empty($$
    SELECT leaf FROM links GROUP BY leaf, leaf_x
    HAVING CASE WHEN leaf_x > 0 THEN abs(sum((x - f) / h ^ 2)) ELSE -sum((x - f) / h ^ 2) END > 1e-8 * sum((x + f) / h ^ 2)
$$, 'no leaf can move to a better place');
SELECT set_eq('SELECT f, x FROM reconciled_in(1, -1)', 'SELECT f, x FROM result', 'the same bits in any row order');
SELECT is_close(max(abs(other.x - result.x) / (result.x + f)), 0, 1e-6, 'in units of ' || unit)
FROM unnest('{1e-200,1e-9,1e9,1e200}'::float8[]) AS unit, reconciled_in(unit, 1) AS other JOIN result USING (f) GROUP BY unit;

SELECT is_close(max(x) FILTER (WHERE coalesce(a, b, c) IS NULL) / sum(x) FILTER (WHERE a || b || c IS NOT NULL), 1, 1e-12,
                shape || ': totals with no width that contradict each other')
FROM (SELECT *, (reconcile(f, f - width, f + width, ARRAY[a, b, c]) OVER (PARTITION BY shape)).forecast AS x
      FROM given, LATERAL (SELECT CASE WHEN a || b || c IS NULL THEN 0 ELSE h END AS width) AS w WHERE tightness = 1) AS r
GROUP BY shape;

-- As at a real airport: closed series, widths from none to wild, and totals that disagree.
CREATE TABLE messy AS
WITH leaves AS MATERIALIZED (
    SELECT month, (n % 7)::text AS a, (n % 5)::text AS b, (n % 11)::text AS c, (random() < 0.7)::int * exp(14 * random()) AS y
    FROM generate_series(1, 12) AS month, generate_series(1, 385) AS n WHERE random() < 0.3
), sums AS MATERIALIZED (
    SELECT month, a, b, c, sum(y) * exp(random() - 0.5) AS f, random() AS u FROM leaves GROUP BY month, CUBE (a, b, c)
    HAVING month % 2 = 0 OR grouping(a, b, c) IN (0, 1, 3, 7)
)
SELECT month, a, b, c, f, (reconcile(f, greatest(f - h, 0), f + h, ARRAY[a, b, c]) OVER (PARTITION BY month)).forecast AS x
FROM sums, LATERAL (SELECT (f + 1) * CASE WHEN u < 0.1 THEN 0 WHEN u < 0.3 THEN 10 ^ (-55 * u) WHEN u < 0.33 THEN 1000 ELSE u / 3 END AS h) AS w;
SELECT is_empty($$
    SELECT FROM messy AS leaf JOIN messy AS total USING (month)
    WHERE leaf.a || leaf.b || leaf.c IS NOT NULL AND coalesce(total.a = leaf.a, true)
      AND coalesce(total.b = leaf.b, true) AND coalesce(total.c = leaf.c, true)
    GROUP BY month, total.a, total.b, total.c, total.x HAVING NOT abs(total.x - sum(leaf.x)) <= 1e-12 * total.x
$$, 'a messy hierarchy adds up');

-- With equal variances, a gap of n + 1 moves each of n leaves by 1. The partition spills to disk.
SET work_mem = '64kB';
SELECT is_close(max(abs(x - CASE WHEN n > 0 THEN 11 ELSE 1100000 END)), 0, 1e-4, '100,000 leaves')
FROM (SELECT n, (reconcile(f, f - 1, f + 1, ARRAY[nullif(n, 0)::text]) OVER ()).forecast AS x
      FROM generate_series(0, 100000) AS n, LATERAL (SELECT CASE WHEN n > 0 THEN 10 ELSE 1100001 END AS f) AS f) AS r;

SELECT * FROM finish();
