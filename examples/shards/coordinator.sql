-- Run on the coordinator, with the shards' hosts in the psql variables `east` and `west`.
CREATE EXTENSION IF NOT EXISTS postgres_fdw;

-- async_capable sets the shards to work together.
CREATE SERVER east FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host :'east', async_capable 'true', fetch_size '1000');
CREATE SERVER west FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host :'west', async_capable 'true', fetch_size '1000');
CREATE USER MAPPING FOR CURRENT_USER SERVER east;
CREATE USER MAPPING FOR CURRENT_USER SERVER west;

CREATE SCHEMA east;
CREATE SCHEMA west;
IMPORT FOREIGN SCHEMA public LIMIT TO (route_forecasts) FROM SERVER east INTO east;
IMPORT FOREIGN SCHEMA public LIMIT TO (route_forecasts) FROM SERVER west INTO west;

CREATE VIEW live_forecasts AS TABLE east.route_forecasts UNION ALL TABLE west.route_forecasts;

CREATE MATERIALIZED VIEW forecasts AS TABLE live_forecasts WITH NO DATA;
CREATE UNIQUE INDEX ON forecasts (route, step);
