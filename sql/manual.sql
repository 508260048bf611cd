-- What a first user sees. The SARIMA figures are R 4.2's: arima(log(AirPassengers), c(0,1,1), c(0,1,1)).
\set ECHO none
\i examples/data/load.sql
\set ECHO all
SET datestyle = iso;

CREATE VIEW logged AS SELECT series(month, ln(passengers)) AS s FROM airpassengers;

SELECT term, round(estimate::numeric, 3) AS estimate, round(std_error::numeric, 3) AS std_error
FROM logged, coefficients(fit(s, sarima('{0,1,1}', '{0,1,1}')));

SELECT ts, step, round(forecast::numeric, 3) AS forecast, model, note
FROM logged, sarima_forecast(s, 3, pdq => '{0,1,1}', seasonal => '{0,1,1}');

-- The values of January to March 1960, and that year's total.
SELECT ts, forecast, model FROM forecast((SELECT series(month, passengers) FROM airpassengers), 3, seasonal_naive());
SELECT ts, actual_to_date, forecast FROM forecast_total((SELECT series(month, passengers) FROM airpassengers), 12, seasonal_naive());

SELECT combine(ARRAY[naive(), seasonal_naive(7)], 'equal');
