-- Every model constructor in the catalog at its defaults, so that a new model is covered without
-- new tests. A required argument gets a plain value of its type. logistic() takes only a y from 0 to 1,
-- and has tests of its own.
CREATE TABLE models (name text PRIMARY KEY, model forecast_model, takes_x boolean, takes_rows boolean, needs_x boolean);

CREATE FUNCTION refuses(call text, model forecast_model, pattern text) RETURNS boolean
    RETURN coalesce(error_of(format('SELECT ' || call || ' FROM generate_series(1, 20) AS t', model)), '') ~ pattern;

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
        WHERE prorettype = 'forecast_model'::regtype AND prokind = 'f' AND proname NOT IN ('fit', 'logistic') AND proname !~ '^aviafc_'
    LOOP
        EXECUTE format('SELECT %I(%s)', constructor.proname, constructor.arguments) INTO made;
        INSERT INTO models VALUES (
            constructor.proname, made,
            NOT refuses('fit(series(month_of(t), base(t), noise(t)), %L)', made, 'cannot use regressors'),
            NOT refuses('train(base(t), ARRAY[t, noise(t)], %L)', made, 'needs a series'),
            refuses('fit(series(month_of(t), base(t)), %L)', made, 'needs.* regressor'));
    END LOOP;
END $$;
