-- What `make demo` prints: a year of international airline passengers, forecast from twelve.
\ir data/load.sql

\echo 'SELECT (forecast(series(month, passengers), 12)).* FROM airpassengers;'
SELECT ts, step, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper, model, note
FROM (SELECT (forecast(series(month, passengers), 12)).* FROM airpassengers) AS f;
