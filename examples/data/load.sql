-- The example tables (see README.md here). From the top folder: psql -f examples/data/load.sql

CREATE TABLE airpassengers (month date PRIMARY KEY, passengers float8);
\copy airpassengers FROM 'examples/data/airpassengers.csv' CSV HEADER

CREATE TABLE us_annual (
    year int PRIMARY KEY, passenger_miles float8, gnp float8, gnp_deflator float8,
    population float8, employed float8, unemployed float8, armed_forces float8);
\copy us_annual FROM 'examples/data/us_annual.csv' CSV HEADER

CREATE TABLE nyc_carrier_daily (day date, origin text, carrier text, planned float8, flown float8);
\copy nyc_carrier_daily FROM 'examples/data/nyc_carrier_daily.csv' CSV HEADER

CREATE TABLE nyc_daily AS
SELECT day, origin, sum(planned) AS planned, sum(flown) AS flown
FROM nyc_carrier_daily GROUP BY day, origin ORDER BY day, origin;

CREATE TEMPORARY TABLE timetable (
    day date, origin text, dest text, carrier text,
    departure time, departure_delay int, arrival time, arrival_delay int);
\copy timetable FROM 'examples/data/nyc_flights.csv' CSV HEADER

-- An arrival whose clock time is before its departure's is on the next day.
CREATE TABLE nyc_flights AS
SELECT origin, dest, carrier,
       scheduled_departure, scheduled_departure + departure_delay * interval '1 min' AS actual_departure,
       scheduled_arrival, scheduled_arrival + arrival_delay * interval '1 min' AS actual_arrival
FROM timetable,
     LATERAL (SELECT day + departure AS scheduled_departure,
                     day + (arrival < departure)::int + arrival AS scheduled_arrival) AS scheduled;

DROP TABLE timetable;

-- The tutorial's made-up airline, as the tutorial cleans it.
CREATE TEMPORARY TABLE cabins (month text, origin text, dest text, cabin text, passengers text);
\copy cabins FROM 'examples/data/spreadsheet.csv' (FORMAT csv, HEADER, NULL 'n/a')

CREATE TABLE sample_routes AS
SELECT to_date(month, 'YYYY-MM') AS month, origin, dest,
       CASE WHEN count(passengers) = count(*) THEN sum(replace(passengers, ',', '')::float8) END AS passengers
FROM cabins GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- The route that closed carried nobody afterwards.
INSERT INTO sample_routes
SELECT DISTINCT month, 'OPO', 'MAD', 0 FROM sample_routes WHERE month > '2024-10-01' ORDER BY month;

DROP TABLE cabins;
