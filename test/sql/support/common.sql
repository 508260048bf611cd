-- What many tests share. Load it with \ir support/common.sql

-- A monthly line with a season, for t = 1 in January 2016, and a bounded noise that needs no seed.
CREATE FUNCTION base(t int) RETURNS float8 IMMUTABLE
    RETURN 500 + 2 * t + ('{-20,-25,-5,0,5,10,30,35,5,10,-20,-25}'::int[])[(t - 1) % 12 + 1];
CREATE FUNCTION noise(t int) RETURNS float8 IMMUTABLE
    RETURN ((37::bigint * t * t + 11 * t) % 101 - 50) / 10.0;
CREATE FUNCTION month_of(t int) RETURNS date IMMUTABLE
    RETURN (date '2016-01-01' + (t - 1) * interval '1 month')::date;

CREATE FUNCTION is_close(have float8, want float8, tolerance float8, description text) RETURNS text
    RETURN ok(abs(have - want) <= tolerance, description)
        || CASE WHEN abs(have - want) <= tolerance THEN '' ELSE E'\n' || diag(format('have %s, want %s', have, want)) END;

-- "SQLSTATE: message [hint]", or NULL if the query succeeds.
CREATE FUNCTION error_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    EXECUTE query;
    RETURN NULL;
EXCEPTION WHEN OTHERS THEN
    GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
    RETURN format('%s: %s [%s]', SQLSTATE, SQLERRM, hint);
END $$;

CREATE FUNCTION fails_like(query text, pattern text, description text) RETURNS text
    RETURN alike(error_of(query), pattern, description);

-- A series of a formula in t and y, which is base(t) + noise(t).
CREATE FUNCTION planted(formula text, n int DEFAULT 72) RETURNS date_series LANGUAGE plpgsql AS $$
DECLARE
    s date_series;
BEGIN
    EXECUTE format('SELECT (series(month_of(t), %s)).* FROM generate_series(1, %s) AS t,
                    LATERAL (SELECT base(t) + noise(t) AS y) AS clean', formula, n) INTO s;
    RETURN s;
END $$;

CREATE FUNCTION statistic(fitted forecast_model, wanted text) RETURNS float8
    RETURN (SELECT value FROM fit_statistics(fitted) WHERE name = wanted);

-- The plan is parallel, and only the workers see rows, so their states must be sent and combined.
CREATE PROCEDURE force_workers() LANGUAGE sql AS $$
    SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
    SET max_parallel_workers_per_gather = 2; SET parallel_leader_participation = off;
$$;

CREATE FUNCTION is_partial(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan json;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    RETURN plan::text LIKE '%"Partial Mode": "Partial"%';
END $$;
