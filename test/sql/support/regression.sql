-- What the tests of regression share. Load it after common.sql.
\ir nist.sql

CREATE VIEW longley AS SELECT 1946 + row_number() OVER (ORDER BY place)::int AS year, y, x FROM nist WHERE dataset = 'longley';

CREATE FUNCTION estimates(model forecast_model, pattern text DEFAULT '%') RETURNS float8[]
    RETURN ARRAY(SELECT estimate FROM coefficients(model) WHERE term LIKE pattern);
CREATE FUNCTION statistics(model forecast_model, pattern text) RETURNS float8[]
    RETURN ARRAY(SELECT value FROM fit_statistics(model) WHERE name LIKE pattern);

-- Each element within a relative tolerance, with NULL and infinity in the same places.
CREATE FUNCTION all_close(have float8[], want float8[], tolerance float8, description text) RETURNS text
    RETURN (SELECT ok(agree, description) || CASE WHEN agree THEN '' ELSE E'\n' || diag(format('have %s', have)) END
            FROM (SELECT cardinality(have) = cardinality(want)
                         AND bool_and(a IS NOT DISTINCT FROM b OR coalesce(abs(a - b) / greatest(abs(b), 1e-300) <= tolerance, false))
                  FROM unnest(have, want) AS pair (a, b)) AS result (agree));
