-- Run as a superuser on your own small server. The psql variables `host`, `port`, `dbname` and
-- `password` say how it reaches the managed database.
CREATE EXTENSION IF NOT EXISTS aviafc;
CREATE EXTENSION IF NOT EXISTS postgres_fdw;

-- Large batches keep the round trips few.
CREATE SERVER managed FOREIGN DATA WRAPPER postgres_fdw
    OPTIONS (host :'host', port :'port', dbname :'dbname', sslmode 'require', fetch_size '10000', batch_size '1000');
CREATE USER MAPPING FOR CURRENT_USER SERVER managed OPTIONS (user 'forecaster', password :'password');

CREATE SCHEMA managed;
IMPORT FOREIGN SCHEMA public LIMIT TO (traffic, route_forecasts) FROM SERVER managed INTO managed;

-- Both statements are one transaction there, so readers see the old forecasts or the new, never a part.
CREATE PROCEDURE refresh_forecasts()
BEGIN ATOMIC
    DELETE FROM managed.route_forecasts;
    INSERT INTO managed.route_forecasts
    SELECT origin, dest, (forecast(series(month, passengers), 12, on_error => 'note')).*
    FROM managed.traffic GROUP BY origin, dest;
END;
