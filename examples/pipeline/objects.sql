-- The pipeline, over a table traffic (airline, period, volume). It needs the psql variables `step` and `horizon`.

-- No row means no traffic. Every series runs to the latest period, so all forecast the same dates.
CREATE VIEW histories AS
SELECT airline, align(series(period, volume), :'step', through => (SELECT max(period) FROM traffic), fill => 0) AS s
FROM traffic GROUP BY airline;

CREATE TABLE candidates (preference int PRIMARY KEY, name text UNIQUE, model forecast_model NOT NULL);
INSERT INTO candidates VALUES (1, 'auto', auto()), (2, 'ets', ets()), (3, 'seasonal naive', seasonal_naive());

-- Weekly. A candidate that failed at some origins has fewer rows scored, and ranks lower.
CREATE MATERIALIZED VIEW models AS
SELECT airline, name, mae, fit(s, model, on_error => 'note') AS model
FROM histories, LATERAL (
    SELECT name, candidates.model, (accuracy(actual, forecast)).mae
    FROM candidates, backtest(s, :horizon, model, origins => 3, on_error => 'note')
    GROUP BY preference
    ORDER BY count(actual - forecast) DESC, mae, preference LIMIT 1
) AS best;
CREATE UNIQUE INDEX ON models (airline);

-- Daily. An airline that is newer than the models gets auto().
CREATE MATERIALIZED VIEW forecasts AS
SELECT airline, (forecast(s, :horizon, coalesce(model, auto()), on_error => 'note')).*
FROM histories LEFT JOIN models USING (airline);
CREATE UNIQUE INDEX ON forecasts (airline, step);

CREATE TABLE issued (LIKE forecasts, PRIMARY KEY (airline, ts, step));

CREATE PROCEDURE refresh_models() LANGUAGE sql SET search_path FROM CURRENT AS $$
    REFRESH MATERIALIZED VIEW CONCURRENTLY models;
$$;

-- Running it twice on the same data changes nothing.
CREATE PROCEDURE refresh_forecasts() LANGUAGE sql SET search_path FROM CURRENT AS $$
    REFRESH MATERIALIZED VIEW CONCURRENTLY forecasts;
    INSERT INTO issued SELECT * FROM forecasts WHERE step > 0 ON CONFLICT DO NOTHING;
$$;

CREATE VIEW accuracy_by_step AS
SELECT step, (accuracy(coalesce(volume, 0), forecast, lower, upper)).*
FROM issued LEFT JOIN traffic ON (traffic.airline, period) = (issued.airline, ts)
WHERE ts <= (SELECT max(period) FROM traffic)
GROUP BY step;

-- Until the next refresh, a period that has just arrived shows its actual beside its forecast.
CREATE VIEW dashboard AS
SELECT airline, period, volume AS actual, forecast, lower, upper, note
FROM traffic
FULL JOIN (SELECT airline, ts AS period, forecast, lower, upper, note FROM forecasts) AS future USING (airline, period);
