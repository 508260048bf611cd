-- The full files, from the folder in the psql variable `data` (see README.md here).
-- \copy expands no variables, so the folder's name goes through the environment.
\setenv AVIAFC_DATA :data

CREATE TABLE china_monthly (
    month date PRIMARY KEY, passengers float8, passenger_turnover float8, cargo float8, cargo_turnover float8,
    passengers_rounded boolean);
\copy china_monthly FROM PROGRAM 'cat "$AVIAFC_DATA/china_monthly.csv"' CSV HEADER

CREATE TABLE china_annual (
    year int PRIMARY KEY, fleet float8, daily_utilisation float8, total_turnover float8, passengers float8, gdp float8,
    routes float8, cargo float8, cargo_turnover float8, airports float8, airport_movements float8, airlines float8,
    load_factor float8);
\copy china_annual FROM PROGRAM 'cat "$AVIAFC_DATA/china_annual.csv"' CSV HEADER

CREATE TABLE nyc_daily (day date, origin text, planned float8, flown float8);
\copy nyc_daily FROM PROGRAM 'cat "$AVIAFC_DATA/nyc_daily.csv"' CSV HEADER

CREATE TABLE nyc_flights (
    origin text, dest text, carrier text, scheduled_departure timestamp, actual_departure timestamp,
    scheduled_arrival timestamp, actual_arrival timestamp);
\copy nyc_flights FROM PROGRAM 'gzip -dc < "$AVIAFC_DATA/nyc_flights.csv.gz"' CSV HEADER
