-- What the catalog must say of every object, so that tools, workers and any search_path can use it.
SELECT plan(7);

CREATE VIEW members AS
SELECT classid, objid FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'aviafc')
  AND NOT EXISTS (SELECT FROM pg_type WHERE (classid, objid) = (tableoid, typarray))
  AND classid <> 'pg_class'::regclass;
CREATE VIEW functions AS
SELECT pg_proc.oid::regprocedure AS signature, pg_proc.*, lanname
FROM members JOIN pg_proc ON (classid, objid) = (pg_proc.tableoid, pg_proc.oid) JOIN pg_language ON pg_language.oid = prolang;

SELECT cmp_ok(count(*), '>', 100::bigint, 'the functions are found') FROM functions;
SELECT is_empty($$SELECT pg_describe_object(classid, objid, 0) FROM members WHERE obj_description(objid, classid::regclass::name) IS NULL$$,
                'every object has a comment');
SELECT is_empty($$SELECT signature FROM functions WHERE prokind <> 'a' AND lanname <> 'c' AND prosqlbody IS NULL$$,
                'no body looks a name up when it runs');
SELECT is_empty($$SELECT signature FROM functions WHERE proparallel <> 's'$$, 'every function may run in a worker');
SELECT is_empty($$SELECT signature FROM functions WHERE provolatile = 'v' OR prosecdef$$, 'none is volatile or runs as its owner');
SELECT is_empty($$SELECT signature FROM functions WHERE prorettype = 'record'::regtype$$, 'result types have names, so they can grow');

CREATE SCHEMA "Else where";
ALTER EXTENSION aviafc SET SCHEMA "Else where";
SET search_path = '';
SELECT count(*) AS rows
FROM "Else where".forecast((SELECT "Else where".series(t, t % 5) FROM generate_series(1, 40) AS t), 3) \gset
RESET search_path;
SELECT is(:rows, 3, 'another schema, and an empty search_path');

SELECT * FROM finish();
