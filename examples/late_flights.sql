-- Which flights will be late, and each hour's mean delay (docs/delays.md).
--   psql -f examples/late_flights.sql [-v data=FOLDER] [-v test_from=2013-09-01] [-v live=on]
\ir data/open.sql
\if :{?test_from} \else \set test_from 2013-12-01 \endif
\if :{?live} \else \set live off \endif

-- A movement belongs to its scheduled hour. With live=on, what an hour passes on to the next is only
-- the delay that had built up by its end.
CREATE TABLE hours AS
SELECT side, origin, hour, count(*) AS scheduled,
       avg(delay_minutes(scheduled, actual)) AS delay,
       avg(delay_minutes(scheduled, seen)) AS seen_delay,
       avg((delay_minutes(scheduled, seen) > 0)::int)::float8 AS seen_late
FROM nyc_flights,
     LATERAL (VALUES ('departure', scheduled_departure, actual_departure),
                     ('arrival', scheduled_arrival, actual_arrival)) AS movement (side, scheduled, actual),
     date_trunc('hour', scheduled) AS hour,
     LATERAL (SELECT CASE WHEN :'live' THEN least(actual, hour + interval '1 hour') ELSE actual END AS seen) AS known
GROUP BY side, origin, hour;

-- Every hour has a row, so that lag() is the hour before. An empty hour passes on no delay.
CREATE TABLE inputs AS
SELECT side, origin, hour, hours.delay, lag(own) OVER past AS previous,
       ARRAY[extract(hour FROM hour), scheduled, lag(own) OVER past, lag(own, 2) OVER past, lag(own, 3) OVER past,
             lag(own_late) OVER past, lag(own_late, 2) OVER past,
             lag(region.delay) OVER past, lag(region.delay, 2) OVER past, lag(region.late_share) OVER past,
             lag(departures.delay) OVER past, lag(departures.delay, 2) OVER past]::float8[] AS x
FROM (SELECT generate_series(min(hour), max(hour), '1 hour') AS hour FROM hours) AS clock
CROSS JOIN (SELECT DISTINCT side, origin FROM hours) AS places
LEFT JOIN hours USING (side, origin, hour)
LEFT JOIN (SELECT side, hour, avg(seen_delay) AS delay, avg(seen_late) AS late FROM hours GROUP BY 1, 2) AS everywhere
    USING (side, hour)
LEFT JOIN (SELECT hour, avg(seen_delay) AS delay FROM hours WHERE side = 'departure' GROUP BY 1) AS leaving USING (hour),
LATERAL (SELECT coalesce(seen_delay, 0) AS own, coalesce(seen_late, 0) AS own_late) AS here,
LATERAL (SELECT coalesce(everywhere.delay, 0) AS delay, coalesce(everywhere.late, 0) AS late_share) AS region,
LATERAL (SELECT coalesce(leaving.delay, 0) AS delay) AS departures
WINDOW past AS (PARTITION BY side, origin ORDER BY hour);

DELETE FROM inputs WHERE delay IS NULL OR extract(hour FROM hour) < 6;

-- Each month is predicted from all the months before it.
CREATE TABLE hourly_models AS
SELECT side, month, name, train(delay, x, ARRAY[origin], model) AS fitted
FROM generate_series(timestamp :'test_from', '2013-12-01', '1 month') AS month
JOIN inputs ON hour < month,
     (VALUES ('ols', ols()), ('boost', boost()), ('both', combine(ARRAY[ols(), boost()], 'equal'))) AS candidates (name, model)
GROUP BY side, month, name;

CREATE TABLE hourly_scores AS
SELECT side, origin, month, name, (accuracy(delay, predict(fitted, x, ARRAY[origin]))).rmse,
       (accuracy(delay, previous)).rmse AS previous_rmse
FROM hourly_models JOIN (SELECT *, date_trunc('month', hour) AS month FROM inputs) AS tested USING (side, month)
GROUP BY side, origin, month, name;

\echo 'Mean delay of an hour: percent under the RMSE of repeating the hour before'
SELECT side, name, round(100 * avg(1 - rmse / previous_rmse)::numeric, 1) FROM hourly_scores GROUP BY 1, 2 ORDER BY 1, 2
\crosstabview

-- The first flights of a day have no hour before. boost learns from them all the same.
CREATE TABLE flights AS
SELECT scheduled_departure >= :'test_from' AS is_test, delay_minutes(scheduled_departure, actual_departure) > 0 AS late,
       ARRAY[extract(epoch FROM scheduled_departure::time) / 3600, extract(isodow FROM scheduled_departure),
             seen_late]::float8[] AS x,
       ARRAY[carrier, nyc_flights.origin, dest] AS labels
FROM nyc_flights
LEFT JOIN hours ON side = 'departure' AND hours.origin = nyc_flights.origin
               AND hour = date_trunc('hour', scheduled_departure) - interval '1 hour'
WHERE actual_departure IS NOT NULL;

CREATE TABLE flight_models AS
SELECT name, train(late::int, x, labels, model) AS fitted
FROM flights, (VALUES ('logistic', logistic()), ('boost', boost(loss => 'logistic'))) AS candidates (name, model)
WHERE NOT is_test GROUP BY name;

\echo 'The chance that a flight leaves over 15 minutes late, on the flights that both models answer'
SELECT name, (score).n, round((score).log_loss::numeric, 4) AS log_loss, round((score).auc::numeric, 3) AS auc
FROM (SELECT name, classification(late, predict(fitted, x, labels)) AS score
      FROM flight_models, flights WHERE is_test AND x[3] IS NOT NULL GROUP BY name) AS scores
ORDER BY name;

\echo 'What the trees rely on'
SELECT term, round(estimate::numeric, 3) AS importance
FROM flight_models, coefficients(fitted, '{time of day,weekday,late in the hour before,carrier,origin,destination}')
WHERE name = 'boost' ORDER BY estimate DESC;
