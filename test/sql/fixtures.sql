-- What a release stored must open in every later one. The expected forecasts are that release's own.
\ir support/common.sql
\ir support/models.sql
\ir ../fixtures/forecasts.sql
\ir ../fixtures/format-1.sql
\ir ../fixtures/format-1-shocks.sql
\ir ../fixtures/format-2.sql
SELECT plan(3 + count(DISTINCT (name, series))::int) FROM stored_models;

SELECT is_empty('SELECT name FROM models EXCEPT SELECT name FROM stored_models', 'every model has a fixture');
SELECT is(count(DISTINCT type), 4::bigint, 'and so has every series type') FROM stored_series;

-- From format 1, auto() keeps its estimates but explains the history anew, so it may move by 3%. After an unfinished
-- month its lower bound reaches down to that month's level, which may be real: it may only fall.
SELECT ok(bool_and(now -> 0 = recorded -> 0
                   AND CASE WHEN now -> i = recorded -> i THEN true
                            WHEN name <> 'auto' OR model -> 'format' <> '1' THEN abs(change) < 1e-9
                            WHEN series = 'unfinished month' AND i = 1 THEN change BETWEEN -0.8 AND 0
                            ELSE abs(change) < 0.03 END IS TRUE),
          format('%s on %s forecasts as it did', name, series))
FROM stored_models,
     ROWS FROM (jsonb_array_elements(forecasts_of(series, model)), jsonb_array_elements(forecasts)) AS pairs (now, recorded),
     generate_series(1, 3) AS i,
     LATERAL (SELECT (now -> i)::float8 / nullif((recorded -> i)::float8, 0) - 1 AS change) AS moved
GROUP BY name, series;
SELECT is_empty('SELECT name FROM stored_models WHERE NOT EXISTS (SELECT FROM fit_statistics(model))', 'each describes itself');

SELECT * FROM finish();
