-- Run on the managed database, which has a table traffic (month, origin, dest, passengers).
-- The psql variable `password` is the password to give the new role.
CREATE TABLE route_forecasts (
    origin text, dest text, ts date, step integer, forecast float8, lower float8, upper float8, model text, note text,
    PRIMARY KEY (origin, dest, step));

CREATE ROLE forecaster LOGIN PASSWORD :'password';
GRANT SELECT ON traffic TO forecaster;
GRANT SELECT, INSERT, DELETE ON route_forecasts TO forecaster;
