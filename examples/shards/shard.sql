-- Run on each shard, which holds whole series in a table traffic (route, month, passengers).
CREATE EXTENSION IF NOT EXISTS aviafc;

CREATE VIEW route_forecasts AS
SELECT route, (forecast(series(month, passengers), 12, on_error => 'note')).* FROM traffic GROUP BY route;
