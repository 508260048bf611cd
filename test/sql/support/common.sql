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
