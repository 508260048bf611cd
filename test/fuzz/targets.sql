-- What is fuzzed: for each target, its queries over the input $1, and its first inputs.
\ir ../sql/support/common.sql
\ir ../sql/support/models.sql

CREATE FUNCTION fuzz(queries text[], arguments text[]) RETURNS int AS 'aviafc', 'afc_fuzz' LANGUAGE C STRICT;
CREATE FUNCTION receive(internal, bytea, regproc, regproc) RETURNS internal AS 'aviafc', 'afc_fuzz_receive' LANGUAGE C;
CREATE FUNCTION sane(lower float8, centre float8, upper float8) RETURNS boolean
    RETURN '-Infinity' < lower AND lower <= centre AND centre <= upper AND upper < 'Infinity';
CREATE TABLE queries (target text, query text);
CREATE TABLE seeds (target text, input bytea);

-- Models, fitted or not
CREATE TABLE samples AS
SELECT CASE WHEN with_x THEN series(ts, y, ARRAY[t % 5, noise(t * 3)]) ELSE series(ts, y) END AS s, with_x
FROM generate_series(1, 64) AS t, unnest('{false,true}'::boolean[]) AS with_x, unnest('{false,true}'::boolean[]) AS daily,
     LATERAL (SELECT CASE WHEN daily THEN date '2024-01-01' + t ELSE month_of(t) END AS ts,
                     CASE WHEN t <= 60 AND (t <> 20 OR NOT daily) THEN base(t) + noise(t) END AS y) AS row
GROUP BY with_x, daily;

INSERT INTO seeds
SELECT 'models', convert_to(model::text, 'UTF8') FROM (
    SELECT model FROM models
    UNION SELECT fit(s, model, 'note') FROM models, samples WHERE CASE WHEN with_x THEN takes_x ELSE NOT needs_x END
    UNION SELECT train(base(t), ARRAY[t, noise(t)], model) FROM models, generate_series(1, 30) AS t WHERE takes_rows GROUP BY name
) AS made WHERE model IS NOT NULL;

INSERT INTO queries
SELECT 'models', format(query, $$convert_from($1, 'UTF8')::jsonb$$) FROM unnest(ARRAY[
    $$SELECT sane(lower, forecast, upper) FROM samples, forecast(s, 4, %s, on_error => 'note') WHERE NOT with_x$$,
    $$SELECT sane(lower, forecast, upper) FROM samples, forecast(s, 4, %s, on_error => 'note') WHERE with_x$$,
    $$SELECT true FROM samples, components(s, %s, 2, 'note') ORDER BY with_x$$,
    $$SELECT sane(lower, forecast, upper) FROM forecast_total((SELECT series(month_of(t), t) FROM generate_series(99, 100) AS t), 30, %s)$$,
    $$SELECT true FROM anomalies((SELECT s FROM samples WHERE NOT with_x LIMIT 1), %s)$$,
    $$SELECT true FROM coefficients(%1$s), fit_statistics(%1$s) LIMIT 1$$,
    $$SELECT predict(%s, '{3,-1}'::float8[]) <> 'NaN'$$]) AS query;

-- Typed series. The first letter chooses the type.
SET timezone = 'America/New_York';
INSERT INTO seeds
SELECT 'series', convert_to(typed, 'UTF8') FROM generate_series(4, 28, 24) AS n, LATERAL (
    SELECT unnest(ARRAY[
        'd' || series(month_of(t) - 1, t),
        'd' || align(series(date '2024-01-01' + 7 * t, nullif(t, 3), t % 3), '7 days', '2024-01-20', 0),
        'd' || align(series(month_of(3 * t), t), '3 months', '2030-01-01'),
        't' || series(timestamp '2024-01-01 06:00' + t * interval '15 min', t % 4),
        'z' || series(timestamptz '2024-11-02 22:00' + t * interval '1 hour', t % 3, ARRAY[t, 1]),
        'z' || align(series(timestamptz '2024-03-09 22:00' + t * interval '1 hour', t), through => '2024-03-11'),
        'z' || align(series(month_of(t)::timestamptz, t), time_zone => 'Australia/Lord_Howe'),
        'b' || align(series(2000 + t, CASE WHEN t < n THEN t END, ARRAY[t, nullif(t, 2)]), 1, fill => 1),
        'b' || series(5 * t, noise(t))]) AS typed
    FROM generate_series(1, n) AS t) AS made;

INSERT INTO queries
SELECT 'series', format($$
    WITH typed AS MATERIALIZED (
        SELECT convert_from(substr($1, 2), 'UTF8')::%s_series AS s WHERE substr($1, 1, 1) = %L),
    run AS MATERIALIZED (
        SELECT s, CASE WHEN cardinality((s).x) > 0 THEN ols() ELSE naive() END AS m FROM typed)
    SELECT sane(lower, forecast, upper) FROM run, forecast(s, 3, on_error => 'note')
    UNION ALL SELECT sane(lower, forecast, upper) FROM run, backtest(s, 1, m, 2, on_error => 'note')
    UNION ALL SELECT sane(lower, forecast, upper) FROM run, forecast_total(extend_regressors(s, 40, naive()), 40, m, %L, on_error => 'note')
    UNION ALL SELECT sane(lower, expected, upper) FROM run, impact(s, (s).ts[3], m, on_error => 'note')
    UNION ALL SELECT true FROM run, length(chart(s, 2, m, on_error => 'note')), points(difference(residuals(s, m)))$$,
    type, letter, per)
FROM (VALUES ('date', 'd', 'quarter'), ('timestamp', 't', 'hour'), ('timestamptz', 'z', 'day'), ('bigint', 'b', 'horizon'))
    AS types (type, letter, per);

-- The states that workers send. The first byte chooses the aggregate. A twin that ends in the
-- serialising function makes the seeds, and one that starts from bytes is fuzzed.
DO $$
DECLARE
    found record;
BEGIN
    FOR found IN
        SELECT row_number() OVER () AS number, * FROM (
            SELECT DISTINCT ON (aggfinalfn) pg_aggregate.*, oidvectortypes(proargtypes) AS types, (
                SELECT string_agg(CASE type WHEN 'float8'::regtype THEN 'base(t)'
                                            WHEN 'float8[]'::regtype THEN 'ARRAY[base(t) + noise(t), t]'
                                            WHEN 'text'::regtype THEN '''grid'''
                                            WHEN 'forecast_model'::regtype THEN 'ols()'
                                            WHEN 'integer'::regtype THEN 't'
                                            WHEN 'bigint'::regtype THEN 't'
                                            WHEN 'numeric'::regtype THEN 't'
                                            ELSE 'month_of(t)::' || type::regtype END, ', ' ORDER BY place)
                FROM unnest(proargtypes::oid[]) WITH ORDINALITY AS given (type, place)) AS arguments
            FROM pg_aggregate JOIN pg_proc ON pg_proc.oid = aggfnoid
            WHERE aggserialfn::text ~ '^aviafc_'
            ORDER BY aggfinalfn, pronargs DESC, proargtypes) AS widest
    LOOP
        EXECUTE format('CREATE AGGREGATE send_%s(%s) (SFUNC = %s, STYPE = internal, FINALFUNC = %s)',
                       found.number, found.types, found.aggtransfn::oid::regproc, found.aggserialfn);
        EXECUTE format($sql$INSERT INTO seeds SELECT 'states', set_byte('0', 0, %s) || send_%1$s(%s)
                            FROM generate_series(1, 12, 5) AS n, generate_series(1, n) AS t GROUP BY n$sql$,
                       found.number, found.arguments);
        EXECUTE format('CREATE AGGREGATE receive_%s(bytea, regproc, regproc) (SFUNC = receive, STYPE = internal, FINALFUNC = %s)',
                       found.number, found.aggfinalfn);
        INSERT INTO queries VALUES ('states', format(
            $sql$SELECT receive_%s(substr($1, 2), %L, %L)::text FROM (VALUES (1), (2)) AS twice
                 WHERE substr($1, 1, 1) = set_byte('0', 0, %1$s)$sql$,
            found.number, found.aggdeserialfn, found.aggcombinefn));
    END LOOP;
END $$;
