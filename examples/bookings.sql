-- Final loads from bookings on hand, for one daily flight (docs/bookings.md).
--   psql -f examples/bookings.sql
\ir data/open.sql

-- No airline publishes its bookings, so this makes up the tickets of a flight with 180 seats. Demand
-- has a week and a summer, and a tenth of the tickets are cancelled.
SELECT setseed(0.5) \gset ignored_
CREATE TABLE schedule AS
SELECT day::date AS departure, 180 AS seats FROM generate_series(date '2023-01-01', '2024-07-31', '1 day') AS day;

CREATE TABLE tickets AS
WITH demand AS MATERIALIZED (
    SELECT departure, seats,
           140 * ('{1.1,0.85,0.9,1.05,1.25,0.7,1.15}'::float8[])[extract(isodow FROM departure)]
               * (1 - 0.2 * cos(2 * pi() * date_part('doy', departure) / 365)) * (0.8 + 0.4 * random()) AS requests
    FROM schedule
), requests AS MATERIALIZED (
    SELECT departure, seats, least(floor(-28 * ln(1 - random())), 119)::int AS lead, random() < 0.1 AS cancels
    FROM demand, generate_series(1, requests::int)
), in_turn AS (
    SELECT *, count(*) FILTER (WHERE NOT cancels) OVER (PARTITION BY departure ORDER BY lead DESC ROWS UNBOUNDED PRECEDING) AS sold
    FROM requests
)
SELECT departure, departure - lead AS booked, CASE WHEN cancels THEN departure - lead / 2 END AS cancelled
FROM in_turn WHERE sold <= seats;

-- From tickets to snapshots: the running count of each departure on each day, zeros included.
\set today '''2024-06-03'''
CREATE TABLE snapshots AS
WITH changes AS (
    SELECT departure, day, sum(change) AS change
    FROM tickets, LATERAL (VALUES (booked, 1), (cancelled, -1)) AS events (day, change)
    GROUP BY departure, day
)
SELECT departure, day AS snapshot, seats, sum(coalesce(change, 0)) OVER (PARTITION BY departure ORDER BY day) AS sold
FROM (SELECT departure, seats, departure - lead AS day FROM schedule, generate_series(0, 119) AS lead) AS days
LEFT JOIN changes USING (departure, day)
WHERE day <= :today;

CREATE TABLE flight AS SELECT capacity(bookings(departure, snapshot, sold, seats)) AS s FROM snapshots;

\echo The next departures, beside the count on hand and how they will turn out
SELECT ts AS departure, sold AS on_hand, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper,
       (SELECT count(*) FROM tickets WHERE departure = ts AND cancelled IS NULL) AS final
FROM flight, forecast(s, 56) JOIN snapshots ON (departure, snapshot) = (ts, :today)
WHERE step <= 7 OR step % 7 = 4 ORDER BY ts;

\echo The flights most likely to sell out, whose low fares should close first
SELECT ts AS departure, round(avg((value >= seats)::int), 2) AS chance
FROM flight, forecast_paths(s, 28, paths => 500) JOIN schedule ON departure = ts
GROUP BY ts ORDER BY chance DESC, ts LIMIT 5;

\echo What the bookings are worth: the mean miss in passengers, by weeks ahead
WITH inputs (input, s) AS (
    SELECT 'bookings', s FROM flight
    UNION ALL
    SELECT 'history', capacity(series(departure, sold, seats)) FROM snapshots WHERE snapshot = departure
)
SELECT (step + 6) / 7 AS week,
       round(avg(abs(actual - forecast)) FILTER (WHERE input = 'bookings')::numeric, 1) AS with_bookings,
       round(avg(abs(actual - forecast)) FILTER (WHERE input = 'history')::numeric, 1) AS history_alone
FROM inputs, backtest(s, 42, origins => 8, stride => 14)
GROUP BY week ORDER BY week;
