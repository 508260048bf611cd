-- Holds auto()'s accuracy on the embedded data, against the errors of other models on the same backtests.
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(10);

-- The days stop before Thanksgiving, which a first year can't foresee.
CREATE TABLE jobs AS
SELECT 'airline passengers' AS name, series(month, passengers) AS s, 12 AS horizon, 0.75 AS most, 0.8 AS covered FROM airpassengers
UNION ALL SELECT 'the first years of them', series(month, passengers), 6, 0.8, 0.9 FROM airpassengers WHERE month < '1953-01-01'
UNION ALL SELECT 'routes after a pandemic', series(month, passengers), 6, 0.7, 0.9 FROM sample_routes GROUP BY origin, dest
UNION ALL SELECT 'airports by day', series(day, flown), 14, 1.05, 0.85 FROM nyc_daily WHERE day < '2013-11-15' GROUP BY origin
UNION ALL SELECT 'carriers by day', series(day, flown), 14, 1.05, 0.85 FROM nyc_carrier_daily WHERE day < '2013-11-15' GROUP BY origin, carrier HAVING count(*) > 300;

CREATE TABLE scores AS
SELECT name, most, covered, m ->> 'kind' AS kind, sum(abs(actual - forecast)) AS error, avg((actual BETWEEN lower AND upper)::int) AS coverage
FROM jobs, unnest(ARRAY[auto()::jsonb, ets(), seasonal_naive()]) AS m, backtest(s, horizon, m::forecast_model, on_error => 'note')
GROUP BY 1, 2, 3, 4;

SELECT cmp_ok(min(error) FILTER (WHERE kind = 'auto') / min(error) FILTER (WHERE kind <> 'auto'), '<', most::float8,
              name || ': its error over that of the better of ets() and seasonal_naive()')
FROM scores GROUP BY name, most ORDER BY name;
SELECT cmp_ok(coverage, '>', covered, name || ': its 95% intervals') FROM scores WHERE kind = 'auto' ORDER BY name;

SELECT * FROM finish();
