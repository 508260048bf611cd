-- A line for each object of the extension, with all that defines it, and without any OID.
WITH members AS (
    SELECT classid, objid FROM pg_depend
    WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'aviafc'))
SELECT concat_ws(' | ', pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::name),
    (SELECT concat_ws(' ', CASE WHEN prokind <> 'a' THEN pg_get_functiondef(oid) END,
                      pg_get_function_arguments(oid), prorettype::regtype, provolatile, proparallel, proacl)
     FROM pg_proc WHERE (tableoid, oid) = (classid, objid)),
    (SELECT (to_jsonb(pg_aggregate) - 'aggmtranstype')::text
     FROM pg_aggregate WHERE (classid, objid) = ('pg_proc'::regclass, aggfnoid)),
    (SELECT string_agg(format('%s %s', attname, atttypid::regtype), ', ' ORDER BY attnum)
     FROM pg_type JOIN pg_attribute ON attrelid = typrelid WHERE (pg_type.tableoid, pg_type.oid) = (classid, objid)),
    (SELECT concat_ws(' ', castfunc::regprocedure, castcontext) FROM pg_cast WHERE (tableoid, oid) = (classid, objid)),
    (SELECT oprcode::text FROM pg_operator WHERE (tableoid, oid) = (classid, objid))) AS line
FROM members ORDER BY line;
