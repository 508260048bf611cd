-- The pipeline, over a table traffic (airline, period, volume). It needs the psql variables `step`, `horizon` and `per`.

-- No row means no traffic. Every series runs to the latest period, so all forecast the same dates.
CREATE VIEW histories AS
SELECT airline, align(series(period, volume), :'step', through => (SELECT max(period) FROM traffic), fill => 0) AS s
FROM traffic GROUP BY airline;

CREATE TABLE candidates (preference int PRIMARY KEY, name text UNIQUE, model forecast_model NOT NULL);
INSERT INTO candidates VALUES (1, 'auto', auto()), (2, 'ets', ets()), (3, 'seasonal naive', seasonal_naive());

-- What the planners know. A change takes effect at the next refresh_models().
CREATE TABLE events (
    airline text NOT NULL, name text NOT NULL, since date NOT NULL, through date CHECK (through >= since),
    factor float8 NOT NULL DEFAULT 1 CHECK (factor >= 0), amount float8 NOT NULL DEFAULT 0);

CREATE VIEW events_by_airline AS
SELECT airline, array_agg(known_event(name, since, through, factor, amount) ORDER BY since, name) AS events
FROM events GROUP BY airline;

-- Weekly. The candidates compete on the history without its events.
CREATE MATERIALIZED VIEW models AS
WITH contest AS (
    SELECT array_agg(name ORDER BY preference) AS names, best_of(array_agg(model ORDER BY preference), 3, :horizon) AS best
    FROM candidates
), fitted AS MATERIALIZED (
    SELECT airline, names, fit(s, adjust(best, events), on_error => 'note') AS model
    FROM contest, histories LEFT JOIN events_by_airline USING (airline)
)
SELECT airline, names[(SELECT value FROM fit_statistics(model) WHERE name = 'chosen' AND part = 'best_of')] AS name, model
FROM fitted;
CREATE UNIQUE INDEX ON models (airline);

-- An airline that is newer than the models gets auto().
CREATE VIEW series_and_models AS
SELECT airline, s, coalesce(model, adjust(auto(), events)) AS m
FROM histories LEFT JOIN models USING (airline) LEFT JOIN events_by_airline USING (airline);

-- Daily.
CREATE MATERIALIZED VIEW forecasts AS
SELECT airline, (forecast(s, :horizon, m, on_error => 'note')).* FROM series_and_models;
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

-- These three are computed when they are read, from the stored models. Years and quarters begin in July.
CREATE VIEW budgets AS
SELECT airline, (forecast_total(s, :horizon, m, :'per', on_error => 'note', year_start => 7)).* FROM series_and_models;

-- The chance that some period of the horizon beats the airline's record.
CREATE VIEW records AS
SELECT airline, record, avg((round(peak) > record)::int) AS chance
FROM series_and_models,
     LATERAL (SELECT max(y) AS record FROM unnest((s).y) AS y) AS past,
     LATERAL (SELECT max(value) AS peak FROM forecast_paths(s, :horizon, 1000, m, on_error => 'note') GROUP BY path) AS futures
GROUP BY airline, record;

-- How the latest period has moved each forecast.
CREATE VIEW revisions AS
SELECT airline, (revision(align(s, :'step', through => (latest - :'step'::interval)::date, fill => 0), s, :horizon, m, 'note')).*
FROM series_and_models, (SELECT max(period) AS latest FROM traffic) AS now;
