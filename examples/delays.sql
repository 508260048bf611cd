-- Hourly delays, from a table of flights (docs/systems/delay_model.md).
--   psql -f examples/delays.sql [-v data=FOLDER] [-v airports=JFK,LGA] [-v test_month=2013-12-01] [-v live=on]
\ir data/open.sql
\if :{?airports} \else \set airports JFK \endif
\if :{?test_month} \else \set test_month 2013-12-01 \endif
\if :{?live} \else \set live off \endif

-- A movement belongs to its scheduled hour. A cancelled flight is scheduled, but has no delay.
-- With live=on, the next hour's inputs count only the delay that had built up when that hour began.
CREATE TABLE movements AS
SELECT side, hour, actual IS NOT NULL AND seen = actual AS moved,
       delay_minutes(scheduled, actual) AS delay, delay_minutes(scheduled, seen) AS seen_delay
FROM nyc_flights,
     LATERAL (VALUES ('departure', scheduled_departure, actual_departure),
                     ('arrival', scheduled_arrival, actual_arrival)) AS movement (side, scheduled, actual),
     date_trunc('hour', scheduled) AS hour,
     LATERAL (SELECT CASE WHEN :'live' THEN least(actual, hour + interval '1 hour') ELSE actual END AS seen) AS known
WHERE origin = ANY (string_to_array(:'airports', ','))
  AND hour >= timestamp :'test_month' - interval '1 month' AND hour < timestamp :'test_month' + interval '1 month';

-- Every hour has a row, so that lag() is the hour before. An empty hour has no mean delay to predict, and passes on none.
CREATE TABLE hourly AS
SELECT side, hour, count(movements.hour) AS scheduled,
       count(*) FILTER (WHERE delay > 0) AS delayed, avg(delay) AS mean_delay,
       lag(ARRAY[count(movements.hour), count(*) FILTER (WHERE moved), count(*) FILTER (WHERE seen_delay > 0),
                 coalesce(avg(seen_delay), 0)]) OVER (PARTITION BY side ORDER BY hour) AS before
FROM generate_series(timestamp :'test_month' - interval '1 month', timestamp :'test_month' + interval '1 month -1 hour', '1 hour') AS hour
CROSS JOIN unnest('{departure,arrival}'::text[]) AS side
LEFT JOIN movements USING (side, hour)
GROUP BY side, hour;

\set names '{departures scheduled,arrivals scheduled,last departures scheduled,last departures,last delayed departures,last departure delay,last arrivals scheduled,last arrivals,last delayed arrivals,last arrival delay}'

CREATE TABLE samples AS
SELECT target, hour, hour >= :'test_month' AS is_test, y, previous,
       ARRAY[d.scheduled, a.scheduled]::float8[] || d.before || a.before AS x
FROM hourly AS d JOIN hourly AS a USING (hour),
     LATERAL (VALUES ('delayed departures', d.delayed, d.before[3]), ('mean departure delay', d.mean_delay, d.before[4]),
                     ('delayed arrivals', a.delayed, a.before[3]), ('mean arrival delay', a.mean_delay, a.before[4]))
         AS targets (target, y, previous)
WHERE d.side = 'departure' AND a.side = 'arrival' AND extract(hour FROM hour) >= 6 AND y IS NOT NULL;

\echo 'Variance inflation of the inputs: over 10 is collinear'
SELECT input, round(vif::numeric, 1) AS vif
FROM unnest(:'names'::text[], (SELECT vif(x) FROM samples WHERE NOT is_test AND target = 'delayed departures')) AS v (input, vif);

CREATE TABLE models AS
SELECT target, name, train(y, x, model) AS fitted
FROM samples,
     (VALUES ('regression', stepwise(pca(ols(), 0.94, 'range'))),
             ('svr', stepwise(pca(svr(folds => 10), 0.94, 'range'))),
             ('combined', delay_model()),
             ('all inputs', ols())) AS candidates (name, model)
WHERE NOT is_test GROUP BY target, name;

\echo 'The inputs that stepwise selection kept'
SELECT target, string_agg(substr(term, length('kept.') + 1), ', ') AS inputs
FROM models, coefficients(fitted, :'names') WHERE name = 'combined' AND term LIKE 'kept.%' AND estimate = 1
GROUP BY target ORDER BY target;

\echo 'The principal components, the settings that the SVR chose, and the weights'
SELECT target, setting, round(value::numeric, 3)
FROM models,
     LATERAL (SELECT name, value FROM fit_statistics(fitted) WHERE name IN ('components', 'variance_explained', 'cost', 'gamma')
              UNION ALL
              SELECT term, estimate FROM coefficients(fitted) WHERE term LIKE 'weight.%') AS settings (setting, value)
WHERE name = 'combined'
\crosstabview

CREATE TABLE predictions AS
SELECT target, name, hour, y AS actual, greatest(predict(fitted, x), 0) AS predicted
FROM samples JOIN models USING (target) WHERE is_test
UNION ALL
SELECT target, 'previous hour', hour, y, previous FROM samples WHERE is_test;

CREATE VIEW scores AS SELECT target, name, (accuracy(actual, predicted)).* FROM predictions GROUP BY target, name;

\echo 'RMSE over the test month, in flights and in minutes'
SELECT target, name, round(rmse::numeric, 2) FROM scores ORDER BY target, name
\crosstabview

\echo 'The first day of the test month: predicted (actual)'
SELECT hour, target, format('%s (%s)', round(predicted), round(actual))
FROM predictions WHERE name = 'combined' AND hour::date = :'test_month' ORDER BY hour, target
\crosstabview
