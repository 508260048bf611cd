-- Next year's budget, from raw rows: routes, airports and the total, adding up, with a new route and
-- two schedules side by side (docs/pooling.md).
--   psql -f examples/budget.sql
\ir data/open.sql

-- The sample has passengers only, so the seats that were flown are made up: aircraft of 180 seats,
-- enough for each quarter's busiest month to be nine tenths full.
CREATE TABLE flown AS
SELECT month, origin, dest, passengers,
       180 * ceil(max(passengers) OVER (PARTITION BY origin, dest, date_trunc('quarter', month)) / 0.9 / 180) AS seats
FROM sample_routes;

-- "Steady" repeats last year's seats; the route that opened in June goes on as in December.
-- "Growth" adds a tenth in Lisbon, and opens Porto to Amsterdam in April.
CREATE TABLE schedules AS
WITH steady AS (
    SELECT next.month::date, origin, dest, coalesce(same_month.seats, december.seats) AS seats
    FROM flown AS december
    CROSS JOIN generate_series(timestamp '2026-01-01', '2026-12-01', '1 month') AS next (month)
    LEFT JOIN LATERAL (
        SELECT seats FROM flown
        WHERE (origin, dest, month) = (december.origin, december.dest, next.month - interval '1 year')) AS same_month ON true
    WHERE december.month = '2025-12-01'
)
SELECT 'steady' AS schedule, * FROM steady
UNION ALL
SELECT 'growth', month, origin, dest, round(seats * CASE origin WHEN 'LIS' THEN 1.1 ELSE 1 END) FROM steady
UNION ALL
SELECT 'growth', month::date, 'OPO', 'AMS', 5400 FROM generate_series(timestamp '2026-04-01', '2026-12-01', '1 month') AS month;

-- Each schedule gets the history, and then its own seats with no passengers. ROLLUP adds the airports
-- and the total, in which a month is unknown if any route's is.
CREATE TABLE histories AS
SELECT schedule, origin, dest, capacity(series(month, passengers, seats)) AS s
FROM (
    SELECT schedule, origin, dest, month, sum(seats) AS seats,
           CASE WHEN count(passengers) = count(*) THEN sum(passengers) END AS passengers
    FROM (SELECT schedule, month, origin, dest, passengers, seats FROM flown, (SELECT DISTINCT schedule FROM schedules) AS names
          UNION ALL
          SELECT schedule, month, origin, dest, NULL, seats FROM schedules) AS months
    GROUP BY schedule, month, ROLLUP (origin, dest)) AS totals
GROUP BY schedule, origin, dest;

-- Routes learn from routes, and airports from airports: a total must not be its own parts' sibling.
CREATE TABLE forecasts AS
SELECT schedule, origin, dest, (forecast(s, 12)).*
FROM (SELECT schedule, origin, dest,
             pool(s, ARRAY[origin, dest]) OVER (PARTITION BY schedule, origin IS NULL, dest IS NULL) AS s
      FROM histories) AS pooled;

-- A route with no seats has an interval of no width, so reconcile() leaves it at 0.
CREATE TABLE budget AS
SELECT schedule, origin, dest, ts AS month,
       (reconcile(forecast, lower, upper, ARRAY[origin, dest]) OVER (PARTITION BY schedule, ts)).*
FROM forecasts;

\echo 'Passengers in 2026, and load factors, under each schedule'
SELECT coalesce(origin, 'All') AS origin, coalesce(dest, 'all') AS dest,
       round(sum(forecast) FILTER (WHERE schedule = 'steady')) AS steady,
       round(sum(forecast) FILTER (WHERE schedule = 'growth')) AS growth,
       round(100 * sum(forecast) FILTER (WHERE schedule = 'steady') / nullif(sum(seats) FILTER (WHERE schedule = 'steady'), 0)) AS "steady, % full",
       round(100 * sum(forecast) FILTER (WHERE schedule = 'growth') / nullif(sum(seats) FILTER (WHERE schedule = 'growth'), 0)) AS "growth, % full"
FROM budget,
     LATERAL (SELECT sum(seats) AS seats FROM schedules AS planned
              WHERE (planned.schedule, planned.month) = (budget.schedule, budget.month)
                AND planned.origin = coalesce(budget.origin, planned.origin)
                AND planned.dest = coalesce(budget.dest, planned.dest)) AS offered
GROUP BY budget.origin, budget.dest ORDER BY budget.origin, budget.dest;

-- reconcile() moves an interval with its forecast, and knows nothing of seats.
\echo 'The new route, month by month'
SELECT month, round(forecast) AS passengers, round(lower) AS lower, least(round(upper), 5400) AS upper
FROM budget WHERE (schedule, origin, dest) = ('growth', 'OPO', 'AMS') ORDER BY month;

\echo 'The largest gap between the total and the sum of the routes, in any month'
SELECT round(max(abs(total - routes))) AS passengers
FROM (SELECT sum(forecast) FILTER (WHERE origin IS NULL) AS total, sum(forecast) FILTER (WHERE dest IS NOT NULL) AS routes
      FROM budget GROUP BY schedule, month) AS months;
