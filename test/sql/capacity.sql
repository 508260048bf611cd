-- capacity() and elasticity(). Expected values follow by algebra from how the series are made.
\ir support/common.sql
\ir support/models.sql
SELECT plan(32 + 2 * (SELECT count(*)::int FROM models WHERE NOT needs_x));

-- Five years, and a sixth of seats in which April has none.
CREATE TABLE flown AS
SELECT t, month_of(t) AS month, seats, CASE WHEN t <= 60 THEN seats * (base(t) - 2 * t + noise(t)) / 600 END AS passengers
FROM generate_series(1, 72) AS t, LATERAL (SELECT CASE WHEN t = 64 THEN 0 ELSE 1000 + 30 * noise(3 * t) END AS seats) AS plan;
CREATE VIEW route AS SELECT capacity(series(month, passengers, seats)) AS s FROM flown;

CREATE TABLE made AS
SELECT name, f.*, seats FROM models, route, forecast(s, 12, model) AS f JOIN flown ON month = ts WHERE NOT needs_x;
SELECT ok(bool_and(0 <= lower AND upper <= seats AND (seats > 0 OR forecast = 0)), name || ' stays within the seats')
FROM made GROUP BY name;
SELECT is_close(max(abs(forecast / seats - 500 / 600.0)), 0, 0.15, name || ' forecasts a load factor')
FROM made WHERE seats > 0 GROUP BY name;

SELECT is_close(max(abs(forecast / seats - (base(t) - 2 * t) / 600)), 0, 0.02, 'auto() finds the season of the load factor')
FROM route, forecast(s, 12) JOIN flown ON month = ts WHERE seats > 0;
SELECT ok(bool_and(value <= seats), 'no quantile passes the seats')
FROM route, forecast_quantiles(s, 12, '{0.5,0.999999}') JOIN flown ON month = ts;
SELECT ok(bool_and(value BETWEEN 0 AND seats), 'nor does a path')
FROM route, forecast_paths(s, 12, 200) JOIN flown ON month = ts;
SELECT is_close(max(abs(trend + seasonal + holiday + regressors - fitted)), 0, 1e-9, 'the components add up')
FROM route, components(s, horizon => 12);
SELECT is((SELECT array_agg(forecast) FROM forecast(s, 12, fit(s))), (SELECT array_agg(forecast) FROM forecast(s, 12)),
          'a stored fit gives the same forecasts') FROM route;
SELECT lives_ok('SELECT forecast(residuals(s), 1), forecast(difference(s), 1), backtest(s, 6) FROM route',
                'derived series leave the capacity behind');

-- Passengers that answer to seats with a known elasticity.
CREATE FUNCTION answering(elasticity float8, extra float8) RETURNS date_series RETURN (
    SELECT capacity(series(month_of(t), CASE WHEN t <= 60 THEN 700 * (seats / 1000) ^ elasticity END,
                           seats * CASE WHEN t > 60 THEN extra ELSE 1 END))
    FROM generate_series(1, 72) AS t, LATERAL (SELECT 1000 + 15 * noise(t) AS seats) AS plan);
SELECT is_close(estimate, e, 0.03, format('an elasticity of %s is read off', e))
FROM unnest('{0.5,1}'::float8[]) AS e, coefficients(fit(answering(e, 1))) WHERE term = 'capacity elasticity';
SELECT is_close((SELECT sum(forecast) FROM forecast(answering(e, 1.1), 12)) / (SELECT sum(forecast) FROM forecast(answering(e, 1), 12)),
                1.1 ^ e, 0.006, format('10%% more seats at an elasticity of %s', e))
FROM unnest('{0.5,1}'::float8[]) AS e;

SELECT is_close(max(abs(forecast / nullif(seats, 0) - 150)), 0, 1e-7, 'most => NULL sets no ceiling')
FROM (SELECT capacity(series(month, CASE WHEN t <= 60 THEN 150 * seats END, seats), most => NULL) AS s FROM flown) AS flights,
     forecast(s, 12, naive()) JOIN flown ON month = ts;
SELECT is_close(max(abs(forecast / seats - 0.5 - 0.01 * noise(t))), 0, 1e-6, 'other regressors act on the load factor')
FROM (SELECT capacity(series(month, CASE WHEN t <= 60 THEN 1000 * (0.5 + 0.01 * noise(t)) END, ARRAY[noise(t), 1000]), 2) AS s FROM flown) AS two,
     forecast(s, 12, ols()) JOIN (SELECT t, month, 1000 AS seats FROM flown) AS plan ON month = ts;
SELECT is((SELECT sum(upper) FROM forecast(s, 3)), 0::float8, 'a route that never had seats has no traffic')
FROM (SELECT capacity(series(month, CASE WHEN t <= 60 THEN 0 END, 0)) AS s FROM flown) AS closed;
SELECT is_close((SELECT forecast FROM forecast(s, 1, adjust(naive(), ARRAY[known_event('fair', month_of(61), amount => 10)])))
                - (SELECT forecast FROM forecast(s, 1, naive())), 10, 1e-9, 'an amount is in passengers, not in load factors') FROM route;

SELECT fails_like('SELECT forecast(capacity(series(month, passengers, seats / 100)), 1) FROM flown',
                  '22000: y is over 1 times its capacity in 60 of 60 periods%most => NULL%', 'flights are not taken for seats');
SELECT fails_like('SELECT forecast(capacity(series(month, passengers, seats - 1)), 12) FROM flown',
                  '22000: the capacity is -1 at 2021-04-01%', 'a negative capacity');
SELECT fails_like('SELECT forecast(capacity(series(month, passengers)), 1) FROM flown',
                  '22000: the capacity is x[1], but the series has 0 regressors%', 'no such regressor');
SELECT fails_like('SELECT forecast(s, 13) FROM route', '22000: the regressor x[1] is missing at 2022-01-01%', 'past the schedule');
SELECT fails_like('SELECT capacity(s, most => 0) FROM route', '22023: most must be positive%', 'most of 0');
SELECT fails_like('SELECT forecast(series(month, passengers, seats), 1, (SELECT fit(s) FROM route)) FROM flown',
                  '22000: the model is for a series with a capacity%', 'a stored fit needs its capacity');
SELECT fails_like('SELECT forecast(capacity(s, 2), 1, fit(capacity(s))) FROM (SELECT series(month, passengers, ARRAY[seats, seats]) AS s FROM flown) AS two',
                  '22000: the model was fitted with x[1] as the capacity%', 'and in the same place');
SELECT fails_like('SELECT forecast(capacity(align(series(month, CASE WHEN t <= 60 THEN 0 END, (t > 60)::int))), 1) FROM flown',
                  '22000: no period of the history has both%pool(capacity(s)%', 'a planned route needs a pool');

-- Thirty years in which traffic is GDP to the power 1.5, and twenty more of GDP.
CREATE TABLE economy AS
SELECT year, gdp, 3 * gdp ^ 1.5 AS truth, CASE WHEN year <= 30 THEN 3 * gdp ^ 1.5 * (1 + noise(7 * year) / 5000) END AS traffic
FROM generate_series(1, 50) AS year, LATERAL (SELECT 100 * exp(0.03 * year + noise(year) / 100) AS gdp) AS growing;
CREATE VIEW country AS SELECT series(make_date(1990 + year, 1, 1), traffic, gdp) AS s FROM economy;
SELECT is_close(estimate, 1.5, 0.02, 'the elasticity to GDP is read off')
FROM country, coefficients(fit(s, elasticity()), '{gdp}') WHERE term = 'gdp elasticity';
SELECT is_close(max(abs(forecast / truth - 1)), 0, 0.03, 'twenty years ahead')
FROM country, forecast(s, 20, elasticity()) JOIN economy ON year = 30 + step;
SELECT is_close(max(abs(forecast / ((SELECT traffic / gdp ^ 2 FROM economy WHERE year = 30) * gdp ^ 2) - 1)), 0, 1e-9, 'an error of 0 fixes it')
FROM country, forecast(s, 20, elasticity(naive(), '{2}', '{0}')) JOIN economy ON year = 30 + step;
SELECT is_close(estimate, 0.2, 0.005, 'a regressor that can be 0 has a semi-elasticity')
FROM (SELECT series(month_of(t), (500 + noise(t)) * exp(0.2 * (t % 5 = 0)::int), (t % 5 = 0)::int) AS s FROM generate_series(1, 72) AS t) AS sales,
     coefficients(fit(s, elasticity())) WHERE term = 'x1 semi-elasticity';
SELECT is_close(forecast, 500, 50, 'a fare that is not logged starts from no effect')
FROM (SELECT series(t, CASE WHEN t < 4 THEN 500 END, 190 + 5 * t) AS s FROM generate_series(1, 4) AS t) AS fares,
     forecast(s, 1, elasticity(naive(), logged => '{f}'));
SELECT is((SELECT array_agg(forecast) FROM forecast(planted('y'), 3, elasticity(theta()))),
          (SELECT array_agg(forecast) FROM forecast(planted('y'), 3, theta())), 'without regressors it is its model');
SELECT fails_like($$SELECT forecast(s, 1, elasticity(prior => '{1,2}')) FROM country$$,
                  '22023: elasticity: prior has 2 values for 1 regressors%', 'a prior for each regressor');
SELECT fails_like('SELECT forecast(series(year, traffic, CASE WHEN year = 31 THEN -1 ELSE gdp END), 1, elasticity()) FROM economy',
                  '22000: a regressor with an elasticity must be positive%', 'a negative GDP');
SELECT fails_like('SELECT fit(series(year, traffic, array_fill(gdp, ''{9}'')), elasticity()) FROM economy',
                  '54000: elasticity has 9 regressors, past its limit of 8%', 'the limit on regressors');
SELECT is((SELECT forecast FROM forecast(s, 1, elasticity())), 0::float8, '0 to a positive power is 0')
FROM (SELECT series(year, traffic, CASE WHEN year = 31 THEN 0 ELSE gdp END) AS s FROM economy) AS gone;

SELECT finish();
