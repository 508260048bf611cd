-- A model in quotes: its name gets advice, and its JSON works as it always has.
\ir support/common.sql
SELECT plan(14);

CREATE TABLE monthly AS SELECT planted('y') AS s;

SELECT is(error_of(format('SELECT %s FROM monthly', call)),
          $$22023: a model is a function call, not the text 'sarima' [Write sarima(), without quotes.]$$, call)
FROM unnest(ARRAY[$$forecast(s, 3, 'sarima')$$, $$timeline(s, 3, model => 'sarima')$$, $$backtest(s, 3, 'sarima', origins => 2)$$,
                  $$chart(s, 3, 'sarima', kind => 'backtest')$$, $$fit(s, 'sarima', on_error => 'note')$$]) AS call;
SELECT fails_like(format('SELECT forecast(s, 3, %L) FROM monthly', given), '22023: %[Write ' || advice || '%', given)
FROM (VALUES ('Prophet', 'prophet()'), ('ets()', 'ets()'), ('ARIMA', 'sarima()'), ('0.8', 'a call such as%level => 0.8'), ('', 'a call'))
     AS cases (given, advice);

SELECT results_eq($$SELECT f.* FROM monthly, forecast(s, 3, ' {"kind": "theta"}') AS f$$,
                  'SELECT f.* FROM monthly, forecast(s, 3, theta()) AS f', 'JSON in quotes');
SELECT results_eq('SELECT f.* FROM monthly, forecast(s, 3, fit(s, ets())::text) AS f',
                  'SELECT f.* FROM monthly, forecast(s, 3, fit(s, ets())) AS f', 'a fitted model as text');
SELECT alike(note, '%the model is NULL%', 'NULL is still the default model') FROM monthly, forecast(s, 1, NULL);

-- An argument that is added to a verb must be added to its twin.
SELECT is_empty($$SELECT twin.oid::regprocedure FROM pg_proc AS twin
                  WHERE pg_get_function_arguments(oid) ~ 'model text' AND NOT EXISTS (
                      SELECT FROM pg_proc AS verb
                      WHERE (verb.proname, verb.prosrc, verb.prorettype, verb.procost) = (twin.proname, twin.prosrc, twin.prorettype, twin.procost)
                        AND regexp_replace(pg_get_function_arguments(verb.oid), 'model forecast_model[^,]*', 'model text')
                            = pg_get_function_arguments(twin.oid))$$, 'each has the arguments of its verb');

SELECT * FROM finish();
