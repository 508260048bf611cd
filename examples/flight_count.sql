-- An operations board: each day's flights as forecast 1 to 14 days before (docs/systems/flight_count.md).
--   psql -f examples/flight_count.sql [-v data=FOLDER] [-v csv=FILE]
\ir data/open.sql

-- A plan gets a new row each time it is revised. Public data has only the final schedule, so here each day has one
-- version, known four weeks ahead. With bookings, x is ARRAY[planned, bookings, load_factor].
CREATE TABLE plans (airport text, day date, known_on date, x float8[], PRIMARY KEY (airport, day, known_on));
INSERT INTO plans SELECT origin, day, day - 28, ARRAY[planned] FROM nyc_daily;

CREATE TABLE actuals (airport text, day date, flown float8, PRIMARY KEY (airport, day));
INSERT INTO actuals SELECT origin, day, flown FROM nyc_daily;
ANALYZE plans, actuals;

CREATE TABLE issued_forecasts (
    airport text, issued date, day date, days_before int, forecast float8, lower float8, upper float8, note text,
    PRIMARY KEY (airport, day, days_before));

-- A forecast is issued when a day's count is in, and sees nothing that came later. A nightly job runs this for one day.
INSERT INTO issued_forecasts
SELECT issue.airport, issue.day, f.ts, f.step, f.forecast, f.lower, f.upper, f.note
FROM actuals AS issue,
     LATERAL (SELECT series(plan.day, actuals.flown, plan.x) AS s, max(plan.day) - issue.day AS days_planned
              FROM (SELECT DISTINCT ON (day) day, x FROM plans
                    WHERE airport = issue.airport AND day BETWEEN issue.day - 13 AND issue.day + 14 AND known_on <= issue.day
                    ORDER BY day, known_on DESC) AS plan
              LEFT JOIN actuals ON actuals.airport = issue.airport AND actuals.day = plan.day AND actuals.day <= issue.day
              HAVING count(actuals.flown) = 14 AND max(plan.day) > issue.day) AS known,
     forecast(known.s, known.days_planned, flight_count()) AS f;

-- The actual and the deviation appear once the day has been flown.
CREATE VIEW operations_board AS
SELECT airport, day, days_before, issued, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper,
       flown AS actual, round((100 * (forecast / nullif(flown, 0) - 1))::numeric, 2) AS deviation_percent, note
FROM issued_forecasts LEFT JOIN actuals USING (airport, day);

\echo 'One week at JFK: the forecast, and its deviation in percent, by days before'
SELECT days_before, day, format('%s (%s)', forecast, deviation_percent) FROM operations_board
WHERE airport = 'JFK' AND day BETWEEN '2013-05-25' AND '2013-05-31' ORDER BY days_before, day
\crosstabview

CREATE VIEW deviation_by_lead AS
SELECT days_before, count(actual) AS days, round(avg(abs(deviation_percent)), 2) AS mean_deviation,
       round(percentile_cont(0.5) WITHIN GROUP (ORDER BY abs(deviation_percent))::numeric, 2) AS median_deviation,
       max(abs(deviation_percent)) AS worst_deviation,
       round(100 * avg((actual BETWEEN lower AND upper)::int), 1) AS coverage
FROM operations_board GROUP BY days_before;

\echo 'The whole year at all three airports, in percent'
SELECT * FROM deviation_by_lead ORDER BY days_before;

\if :{?csv}
    COPY (SELECT * FROM operations_board ORDER BY airport, day, days_before) TO STDOUT CSV HEADER \g :csv
\else
    \echo 'One day as CSV; -v csv=FILE exports the whole board'
    COPY (SELECT * FROM operations_board WHERE airport = 'JFK' AND day = '2013-05-31' ORDER BY days_before) TO STDOUT CSV HEADER;
\endif
