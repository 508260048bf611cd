-- Every model constructor in the catalog at its defaults, so that a new model is covered without
-- new tests. A required argument gets a plain value of its type.
CREATE TABLE models (name text PRIMARY KEY, model forecast_model, takes_x boolean, takes_rows boolean);

DO $$
DECLARE
    constructor record;
    made forecast_model;
BEGIN
    FOR constructor IN
        SELECT proname, (
            SELECT string_agg(CASE WHEN argument = 'base' THEN 'ets()'
                                   WHEN type = 'forecast_model'::regtype THEN 'ols()'
                                   WHEN type = 'forecast_model[]'::regtype THEN 'ARRAY[sarima(), theta()]'
                                   WHEN type = 'integer'::regtype THEN '60' END, ', ' ORDER BY place)
            FROM unnest(proargtypes::oid[], proargnames) WITH ORDINALITY AS given (type, argument, place)
            WHERE place <= pronargs - pronargdefaults) AS arguments
        FROM pg_proc
        WHERE prorettype = 'forecast_model'::regtype AND prokind = 'f' AND proname <> 'fit' AND proname !~ '^aviafc_'
    LOOP
        EXECUTE format('SELECT %I(%s)', constructor.proname, constructor.arguments) INTO made;
        INSERT INTO models VALUES (
            constructor.proname, made,
            coalesce(error_of(format('SELECT fit(series(month_of(t), base(t), noise(t)), %L) FROM generate_series(1, 72) AS t', made)), '')
                NOT LIKE '%cannot use regressors%',
            coalesce(error_of(format('SELECT train(base(t), ARRAY[t, noise(t)], %L) FROM generate_series(1, 72) AS t', made)), '')
                NOT LIKE '%needs a series%');
    END LOOP;
END $$;
