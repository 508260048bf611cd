-- The text of docs/reference.md, from the catalog. `make reference` writes it, and a test compares it.
CREATE TEMPORARY VIEW reference AS
WITH functions AS (
    SELECT proname, prokind, obj_description(p.oid) AS purpose, pg_get_function_arguments(p.oid) AS arguments,
           CASE WHEN typtype = 'c' AND typname !~ '_series$' THEN
               CASE WHEN proretset THEN 'rows of ' ELSE '' END || (
                   SELECT string_agg(attname, ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = typrelid)
           ELSE format_type(prorettype, NULL) END AS result
    FROM pg_proc AS p
    JOIN pg_type ON pg_type.oid = prorettype
    JOIN pg_depend ON (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')
    JOIN pg_extension ON pg_extension.oid = refobjid
    WHERE extname = 'aviafc' AND obj_description(p.oid) !~ '^Internal: '
), spelt AS (
    SELECT DISTINCT proname, purpose, regexp_replace(result, '\w+_series', 'series') AS result,
           CASE WHEN prokind <> 'f' THEN 'Aggregates and window functions'
                WHEN arguments ~ '^s ' THEN 'Functions on a series'
                WHEN result = 'forecast_model' THEN 'Models'
                ELSE 'Other functions' END AS section,
           regexp_replace(regexp_replace(regexp_replace(regexp_replace(regexp_replace(regexp_replace(
               arguments, 'double precision', 'float8', 'g'), '::[a-z0-9_ ]+(\[\])?', '', 'g'), ' DEFAULT ', ' = ', 'g'),
               '\w+_series', 'series'), '\m(ts|since|through) [a-z ]*[a-z]', '\1 time', 'g'),
               'step (interval|bigint)', 'step interval or bigint') AS arguments
    FROM functions
), sections AS (
    SELECT section, string_agg(format('| `%s(%s)` | %s | %s |', proname, arguments, replace(result, 'double precision', 'float8'), purpose),
                               E'\n' ORDER BY proname COLLATE "C", arguments COLLATE "C") AS lines
    FROM spelt GROUP BY section
)
SELECT E'# Reference\n\nEvery function, with its arguments and defaults. `make reference` writes this page from the catalog.\n\n'
    || '`series` is any of the four [series types](series.md), and `time` is its time type. '
    || 'An option that is left NULL takes the default on its [model''s page](models.md), or is chosen from the data. '
    || 'Aggregates take no named arguments.'
    || string_agg(format(E'\n\n## %s\n\n| Call | Returns | Purpose |\n|---|---|---|\n%s', section, lines), ''
                  ORDER BY strpos('FMAO', left(section, 1))) AS page
FROM sections;
