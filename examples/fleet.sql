-- Annual fleet size from its drivers, five years ahead (docs/systems/grey_mlp.md).
--   psql -f examples/fleet.sql [-v data=FOLDER]
\ir data/open.sql

\if :{?data}
    \set target fleet
    CREATE VIEW annual AS SELECT * FROM china_annual WHERE year >= 2013;
\else
    -- The embedded data has no fleet, so the passenger miles of US airlines stand in.
    \set target passenger_miles
    CREATE VIEW annual AS SELECT * FROM us_annual WHERE year >= 1952;
\endif

-- The last year tests the models.
SELECT max(year) AS test_year FROM annual \gset

-- Every other column is a candidate, unless it lacks a year.
CREATE TABLE candidates AS
SELECT year, :"target" AS y, driver, value::float8, bool_and(value IS NOT NULL) OVER (PARTITION BY driver) AS is_complete
FROM annual, jsonb_each_text(to_jsonb(annual) - 'year' - :'target') AS columns (driver, value);
DELETE FROM candidates WHERE NOT is_complete;

CREATE TABLE ranking AS
SELECT rank() OVER (ORDER BY grade DESC, driver), driver, grade
FROM (SELECT grey_relation(year, y, x) AS grades, min(drivers) AS drivers
      FROM (SELECT year, y, array_agg(value ORDER BY driver) AS x, array_agg(driver ORDER BY driver) AS drivers
            FROM candidates WHERE year < :test_year GROUP BY year, y) AS years) AS related,
     unnest(drivers, grades) AS graded (driver, grade);

\echo 'Grey relational grades: the first five are the drivers'
SELECT rank, driver, round(grade::numeric, 3) AS grade FROM ranking ORDER BY rank;

CREATE TABLE years AS
SELECT year, y, array_agg(value ORDER BY rank) AS x FROM candidates JOIN ranking USING (driver) WHERE rank <= 5 GROUP BY year, y;

\echo 'Whether GM(1,1) suits the target and each driver'
SELECT name, passed, round(min_ratio::numeric, 3) AS min_ratio, round(max_ratio::numeric, 3) AS max_ratio,
       round(lower::numeric, 3) AS lower, round(upper::numeric, 3) AS upper
FROM (SELECT 0 AS rank, :'target' AS name, series(year, y) AS s FROM years
      UNION ALL
      SELECT rank, driver, series(year, value) FROM candidates JOIN ranking USING (driver) WHERE rank <= 5 GROUP BY rank, driver) AS named,
     level_ratio_test(s)
ORDER BY rank;

-- The test year keeps its drivers, but not its value.
CREATE TABLE trials AS
SELECT name, ts AS year, y AS actual, fitted
FROM (SELECT series(year, y) FILTER (WHERE year < :test_year) AS alone,
             series(year, CASE WHEN year < :test_year THEN y END, x) AS with_drivers FROM years) AS training,
     LATERAL (VALUES ('GM(1,1)', alone, gm11()),
                     ('network', with_drivers, mlp(10, activation => 'logistic')),
                     ('grey network', with_drivers, grey_mlp())) AS models (name, s, model),
     components(s, model, 1)
JOIN years ON year = ts;

-- GM(1,1) starts at the first value, so that year is left out of every fit error.
CREATE VIEW scores AS
SELECT name, (accuracy(actual, fitted) FILTER (WHERE year > (SELECT min(year) FROM years) AND year < :test_year)).mape AS fit_error,
       min(fitted) FILTER (WHERE year = :test_year) AS forecast, min(actual) FILTER (WHERE year = :test_year) AS actual,
       (accuracy(actual, fitted) FILTER (WHERE year = :test_year)).mape AS test_error
FROM trials GROUP BY name;

\echo 'The three models: errors in percent'
SELECT name, round(fit_error::numeric, 2) AS fit_error, round(forecast) AS forecast, actual, round(test_error::numeric, 2) AS test_error
FROM scores ORDER BY test_error;

\echo 'Five years ahead, fitted on all years, with each driver forecast by GM(1,1)'
SELECT ts AS year, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper, note
FROM (SELECT (forecast(extend_regressors(series(year, y, x), 5, gm11()), 5, grey_mlp())).* FROM years) AS f;
