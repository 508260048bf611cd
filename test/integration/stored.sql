-- What a user's database holds: the extension in a schema of its own, series, models and views.
CREATE SCHEMA "Fore casting";
CREATE EXTENSION aviafc SCHEMA "Fore casting";
SET search_path = public, "Fore casting";
SET TimeZone = 'America/New_York';
\i examples/data/load.sql

CREATE TABLE stored AS
SELECT series(month, passengers) AS dates, series(month::timestamp, passengers) AS timestamps,
       series(month::timestamptz, passengers) AS instants,
       (SELECT series(year, passenger_miles) FROM us_annual) AS numbers
FROM airpassengers;

CREATE TABLE models AS
SELECT n, fit(dates, model) AS model
FROM stored, unnest(ARRAY[auto(), sarima(), ets(), prophet(), combine(ARRAY[theta(), naive()])])
    WITH ORDINALITY AS given (model, n);

CREATE VIEW live AS
SELECT n, f.* FROM stored, models, forecast(dates, 6, model, level => 0.8) AS f;

CREATE MATERIALIZED VIEW kept AS
SELECT origin, ts, (reconcile(forecast, lower, upper, ARRAY[origin]) OVER (PARTITION BY ts)).*
FROM (SELECT origin, (forecast(series(day, flown), 7, flight_model)).*
      FROM (SELECT origin, day, sum(flown) AS flown FROM nyc_daily GROUP BY day, ROLLUP (origin)) AS sums,
           auto(holidays => holidays('US')) AS flight_model
      GROUP BY origin, flight_model) AS f;
CREATE UNIQUE INDEX ON kept (origin, ts);

CREATE VIEW everything AS
SELECT live::text AS line FROM live
UNION ALL SELECT kept::text FROM kept
UNION ALL SELECT forecast(timestamps, 2, theta())::text FROM stored
UNION ALL SELECT forecast(instants, 5, theta())::text FROM stored
UNION ALL SELECT gm11_forecast(numbers, 2)::text FROM stored
UNION ALL SELECT coefficients(ols_fit(passenger_miles, ARRAY[gnp, population]))::text FROM us_annual;

-- A view of each other verb, and tables of result values, which tie the result types down.
CREATE VIEW verbs AS
SELECT chart(dates, 3, naive(), 'A title', level => 0.8) IS NOT NULL AS charted,
       (SELECT count(*) FROM forecast_total(dates, 12, naive(), per => 'year', on_error => 'note')) AS totals,
       (SELECT count(*) FROM forecast_quantiles(dates, 2, model => naive())) AS quantiles,
       (SELECT count(*) FROM backtest(dates, 2, naive(), origins => 2)) AS backtests,
       (SELECT count(*) FROM impact(dates, '1960-01-01', naive())) AS impacts,
       (SELECT count(*) FROM components(dates, naive())) AS components,
       (SELECT count(*) >= 0 FROM anomalies(dates, naive())) AS anomalies,
       (SELECT count(*) FROM ljung_box(residuals(align(dates, fill => 0), naive()))) AS tests,
       (SELECT count(*) FROM sarima_forecast(dates, 2, '{0,1,1}', '{0,1,1}')) AS sarimas,
       (SELECT predict(train(passenger_miles, ARRAY[gnp], ols()), ARRAY[500.0]) > 0 FROM us_annual) AS predicted,
       delay_minutes(timestamp '2020-01-01 10:00', timestamp '2020-01-01 10:45') AS delay
FROM stored;

CREATE TABLE results AS
SELECT forecast(dates, 2, naive()) AS forecast, components(dates, naive()) AS components,
       forecast_total(dates, 12, naive()) AS total, backtest(dates, 2, naive()) AS backtest,
       holidays('US') AS holidays
FROM stored LIMIT 2;
