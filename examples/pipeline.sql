-- A nightly forecast of every airline's traffic (docs/production.md), replayed over the last periods of the data.
--   psql -f examples/pipeline.sql [-v data=FOLDER] [-v keep=SCHEMA]
\ir data/open.sql

\if :{?data}
    \set step '1 month'
    \set horizon 12
    \set per year
    CREATE TABLE sfo_monthly (
        activity_period text, airline text, geo_summary text, geo_region text, activity_type text, terminal text,
        passenger_count float8);
    \copy sfo_monthly FROM PROGRAM 'gzip -dc < "$AVIAFC_DATA/sfo_monthly.csv.gz"' CSV HEADER
    CREATE TABLE source AS
    SELECT airline, to_date(activity_period, 'YYYYMM') AS period, sum(passenger_count) AS volume
    FROM sfo_monthly GROUP BY 1, 2;
\else
    \set step '1 day'
    \set horizon 14
    \set per week
    CREATE TABLE source AS
    SELECT carrier AS airline, day AS period, sum(flown) AS volume FROM nyc_carrier_daily
    WHERE day < '2013-10-01' GROUP BY 1, 2;
\endif

-- A materialized view can't be temporary, so without `keep` all this is rolled back.
BEGIN;
\if :{?keep} \else
    CREATE SCHEMA aviafc_pipeline;
    SET LOCAL search_path = aviafc_pipeline, :aviafc;
\endif

CREATE TABLE traffic (airline text, period date, volume float8, PRIMARY KEY (airline, period));
INSERT INTO traffic SELECT * FROM source WHERE period <= (SELECT max(period) FROM source) - 3 * :'step'::interval;

\ir pipeline/objects.sql

-- A made-up event: the largest airline loses a fifth of its traffic, from the third period after the data's end.
SELECT airline AS largest FROM traffic GROUP BY airline ORDER BY sum(volume) DESC LIMIT 1 \gset
INSERT INTO events (airline, name, since, factor)
SELECT :'largest', 'runway works', max(period) + 3 * :'step'::interval, 0.8 FROM source;
CALL refresh_models();

\set next_period 'INSERT INTO traffic SELECT * FROM source WHERE period = (SELECT min(period) FROM source WHERE period > (SELECT max(period) FROM traffic))'
CALL refresh_forecasts();
:next_period;
CALL refresh_forecasts();
:next_period;
CALL refresh_forecasts();
:next_period;
CALL refresh_forecasts();

\echo 'The models that won their backtests'
SELECT name, count(*) AS airlines FROM models GROUP BY name ORDER BY airlines DESC, name;

\echo 'How the issued forecasts have done'
SELECT step, n, round(mae::numeric, 1) AS mae, round(coverage) AS coverage FROM accuracy_by_step ORDER BY step;

\echo 'The largest airline, as a dashboard reads it'
SELECT airline, period, actual, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper
FROM dashboard
WHERE airline = :'largest' AND period > (SELECT max(period) FROM traffic) - 3 * :'step'::interval
ORDER BY period LIMIT 8;

\echo 'Its budget'
SELECT ts, actual_to_date, round(forecast) AS forecast, round(lower) AS lower, round(upper) AS upper
FROM budgets WHERE airline = :'largest' ORDER BY ts;

\echo 'How the latest period moved its forecast'
SELECT ts, round(before) AS before, round(after) AS after, round(trend) AS trend, round(seasonal) AS seasonal
FROM revisions WHERE airline = :'largest' ORDER BY ts LIMIT 3;

\echo 'The airlines that are most likely to set a record'
SELECT airline, record, round(chance, 2) AS chance FROM records ORDER BY chance DESC NULLS LAST, airline LIMIT 3;

\if :{?keep}
    COMMIT;
\else
    ROLLBACK;
\endif
