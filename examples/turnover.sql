-- Monthly turnover: five models by five error measures (docs/systems/prophet_sarima.md).
--   psql -f examples/turnover.sql [-v data=FOLDER]
\ir data/open.sql

\if :{?data}
    CREATE TABLE turnover AS
    SELECT measure, month, y
    FROM china_monthly, LATERAL (VALUES ('passenger turnover', passenger_turnover), ('cargo turnover', cargo_turnover)) AS m (measure, y)
    WHERE month < '2019-07-01';
\else
    CREATE TABLE turnover AS SELECT 'airline passengers' AS measure, month, passengers AS y FROM airpassengers;
\endif

CREATE TABLE history AS SELECT measure, series(month, y) AS s FROM turnover GROUP BY measure;

CREATE TABLE models (name, model) AS
VALUES ('Holt-Winters', holt_winters()),
       ('SARIMA', sarima()),
       ('Prophet', prophet(seasonality_mode => 'multiplicative')),
       ('NeuralProphet', neural_prophet(seasonality_mode => 'multiplicative', changepoint_range => 0.9)),
       ('Prophet-SARIMA', prophet_sarima());

-- The last 18 months are held out: no model, and no weight, sees them.
CREATE TABLE scores AS
SELECT measure, name, (accuracy(b.actual, b.forecast)).*
FROM history, models, backtest(s, 18, model, origins => 1) AS b GROUP BY measure, name;

\echo 'Errors over the last 18 months'
SELECT measure, name, round(mse::numeric, 2) AS mse, round(rmse::numeric, 2) AS rmse, round(mae::numeric, 2) AS mae,
       round(mape::numeric, 2) AS mape, round(smape::numeric, 2) AS smape
FROM scores ORDER BY measure, mse;

CREATE TABLE fits AS SELECT measure, s, fit(s, prophet_sarima()) AS fitted FROM history;

\echo 'The weights, fitted on all months'
SELECT measure, term, round(estimate::numeric, 2) AS weight FROM fits, coefficients(fitted) WHERE part IS NULL;

\echo 'The components of the last half year and of the next'
SELECT measure, ts AS month, actual, round(c.fitted::numeric, 1) AS fitted, round(trend::numeric, 1) AS trend,
       round(seasonal::numeric, 1) AS seasonal, round(residual::numeric, 1) AS residual
FROM fits, components(s, fits.fitted, 6) AS c
WHERE ts > (SELECT max(month) FROM turnover) - interval '6 months' ORDER BY measure, ts;
