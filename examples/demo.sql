-- What `make demo` prints: a year of international airline passengers, forecast from twelve.
\ir data/load.sql

\set ECHO queries
SELECT ts, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper
FROM forecast((SELECT series(month, passengers) FROM airpassengers), 12);
\set ECHO none

\echo 'To go on, read docs/tutorial.md. For a psql session to try it in, run: scripts/with-cluster psql'
