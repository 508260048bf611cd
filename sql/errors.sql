-- Each error names its cause, and the hint says what to do.
SET datestyle = iso;
CREATE TABLE traffic AS
SELECT airport, (date '2023-01-01' + (t - 1) * interval '1 month')::date AS month, 100.0 + t AS passengers
FROM unnest('{PEK,PVG}'::text[]) AS airport, generate_series(1, 24) AS t;
CREATE VIEW one AS SELECT month, passengers FROM traffic WHERE airport = 'PEK';

-- Bad data
SELECT forecast(series(month, passengers), 3) FROM traffic;
SELECT forecast(series(to_char(month, 'YYYYMM')::int, passengers), 3) FROM one;
SELECT forecast(series(CASE month WHEN '2024-12-01' THEN '2204-12-01' ELSE month END, passengers), 3) FROM one;
SELECT forecast(series(CASE month WHEN '2024-03-01' THEN '2024-03-19' ELSE month END, passengers), 3) FROM one;
SELECT forecast(series(month, CASE month WHEN '2024-03-01' THEN 'NaN' ELSE passengers END), 3) FROM one;
SELECT forecast(series(month, passengers, passengers / 2), 3, ols()) FROM one;
SELECT forecast(series(month, passengers), 3, seasonal_naive()) FROM one WHERE month < '2023-06-01';
SELECT ts, step, forecast, note FROM forecast((SELECT series(month, passengers) FROM traffic), 3, on_error => 'note');

-- Bad arguments
SELECT forecast(series(month, passengers), 3, level => 95) FROM one;
SELECT forecast(series(month, passengers), 1000000) FROM one;
SELECT forecast(series(month, passengers, 1), 3, ets()) FROM one;
SELECT combine(ARRAY[naive(), theta()], method => 'minsse');
SELECT forecast(series(month, passengers), 3, '{"kind": "seasonal_naive", "options": {"perod": 12}}') FROM one;
SELECT forecast(series(month, passengers), 3, '{"kind": "naive", "format": 3}') FROM one;
