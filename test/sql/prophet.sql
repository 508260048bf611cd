\ir support/common.sql
\i examples/data/load.sql
SELECT plan(64);

-- Prophet 1.3.0 with the same settings: steps 1, 7 and 12, and Stan's lp__.
CREATE TABLE peer AS
SELECT name, s, fit(s, model) AS m, expected, log_posterior
FROM (SELECT series(month, passengers) AS s FROM airpassengers) AS air, (VALUES
    ('additive', prophet(yearly_order => 5), '{464.52,577.30,489.51}'::float8[], 401.36713),
    ('multiplicative', prophet(yearly_order => 5, seasonality_mode => 'multiplicative'), '{451.00,655.56,474.32}', 501.05935),
    ('logistic', prophet('logistic', 900, 'multiplicative', yearly_order => 5), '{447.86,648.66,468.45}', 499.54172),
    ('flat', prophet('flat', yearly_order => 5), '{243.00,352.91,260.66}', 173.48454),
    ('dated changes', prophet(yearly_order => 5, changepoint_dates => '{1958-01-01,1954-01-01,1990-01-01}'),
     '{463.33,575.78,487.91}', 401.46951)) AS fits (name, model, expected, log_posterior);
SELECT is_close(max(abs(forecast / want - 1)), 0, 0.005, name || ': Prophet''s forecasts')
FROM peer, forecast(s, 12, m) JOIN unnest('{1,7,12}'::int[], expected) AS known (step, want) USING (step) GROUP BY name;
-- Prophet's trend runs on days and ours on months, which moves the posterior a little.
SELECT is_close(statistic(m, 'log_posterior'), log_posterior + 0.4, 0.6, name || ': Prophet''s posterior') FROM peer;

-- Prophet with algorithm='Newton'; its L-BFGS stops short of the mode here.
SELECT is_close(forecast / ('{962.74,732.88,726.58,940.72}'::float8[])[step], 1, 0.005,
                'daily, with holidays and a regressor: Prophet''s step ' || step)
FROM forecast((SELECT series(day, CASE WHEN day < '2013-12-23' THEN flown END, planned)
               FROM (SELECT day, sum(flown) AS flown, sum(planned) AS planned FROM nyc_daily GROUP BY day) AS totals), 4,
              prophet(holidays => ARRAY(SELECT holiday('feast', day, 1, 1) FROM unnest('{2013-07-04,2013-11-28,2013-12-25}'::date[]) AS day)));

-- From here on, the expected values are those that made the data.
CREATE TABLE both_models AS SELECT * FROM (VALUES ('prophet', prophet()), ('neural_prophet', neural_prophet())) AS v (name, m);
CREATE TABLE noisy AS SELECT series(month_of(t), base(t) + noise(t)) AS s FROM generate_series(1, 72) AS t;

SELECT is_close(max(abs(forecast - base(n + step)) + upper - lower), 0, 1e-3, format('%s continues %s noiseless months', name, n))
FROM both_models, unnest('{24,72}'::int[]) AS n,
     forecast((SELECT series(month_of(t), base(t)) FROM generate_series(1, n) AS t), 60, m) GROUP BY name, n;
SELECT is_close(max(abs(forecast / base(n + step) - 1)), 0, 0.02, format('%s does not overfit %s months', name, n))
FROM both_models, unnest('{24,27,36,72}'::int[]) AS n,
     forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(1, n) AS t), 12, m) GROUP BY name, n;
SELECT is_close(max(abs(forecast - c) + upper - lower), 0, 1e-9, format('%s keeps a constant of %s', name, c))
FROM both_models, unnest('{0,42,-3}'::float8[]) AS c,
     forecast((SELECT series(month_of(t), c) FROM generate_series(1, 15) AS t), 3, m) GROUP BY name, c;
SELECT is_close(max(abs(forecast / base(72 + step) - 1)), 0, 0.02, name || ' keeps seasons in place across a gap')
FROM both_models, forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(1, 72) AS t
                            WHERE t NOT BETWEEN 30 AND 33), 12, m) GROUP BY name;
SELECT is_close(max(abs(scaled.upper / c / plain.upper - 1)), 0, 1e-6, format('%s in units of %s', name, c))
FROM both_models, noisy, unnest('{1e-300,1e300}'::float8[]) AS c, forecast(s, 3, m) AS plain
JOIN forecast((SELECT series(month_of(t), c * (base(t) + noise(t))) FROM generate_series(1, 72) AS t), 3, m) AS scaled USING (step)
GROUP BY name, c;

SELECT is_close(max(abs(forecast - 100 - 10 * sin(2 * pi() * (4 * period + step) / period))), 0, 1, format('%s keeps a period of %s', m ->> 'kind', period))
FROM unnest('{168,288,365}'::int[]) AS period, unnest(ARRAY[prophet(period => period), neural_prophet(period => period)]) AS m,
     forecast((SELECT series(t, 100 + 10 * sin(2 * pi() * t / period) + noise(t) / 10) FROM generate_series(1, 4 * period) AS t), period, m)
GROUP BY m, period;

SELECT is(ARRAY(SELECT round(estimate::numeric, 3) FROM coefficients(m) WHERE term IN ('rate', 'rate change at step 41')), '{1,2}', 'a rate and its change')
FROM fit((SELECT series(month_of(t), base(t) - t + 2 * greatest(t - 41, 0)) FROM generate_series(1, 72) AS t),
         prophet(changepoint_dates => ARRAY[month_of(41)])) AS m;
SELECT is_close(max(abs(forecast - 200 - 800 / (1 + exp(3 - (60 + step) / 12.0)))), 0, 0.01, 'logistic growth between a floor and a cap')
FROM forecast((SELECT series(t, 200 + 800 / (1 + exp(3 - t / 12.0))) FROM generate_series(1, 60) AS t), 200, prophet(cap => 1000, floor => 200));

-- x2 is twice x1, x3 is constant, and x4 is large.
CREATE TABLE driven AS
SELECT series(month_of(t), CASE WHEN t <= 72 THEN base(t) + noise(t) / 10 + 3 * x END, ARRAY[x, 2 * x, 7, 1.7e9 + 3600 * (t * t % 13)]) AS s
FROM generate_series(1, 78) AS t, LATERAL (SELECT (t * 7 % 11) * CASE WHEN t > 72 THEN 2 ELSE 1 END AS x) AS drawn;
SELECT is_close(max(abs(forecast - base(72 + step) - 6 * ((72 + step) * 7 % 11))), 0, 1, name || ' follows a future regressor')
FROM driven, both_models, forecast(s, 6, m) GROUP BY name;
SELECT is(ARRAY(SELECT round(estimate) FROM coefficients(fit(s, prophet())) WHERE term ~ '^x'), '{3,NULL,NULL,0}', 'redundant regressors are NULL')
FROM driven;
SELECT fails_like('SELECT forecast(s, 7, prophet()) FROM driven', '%regressor%', 'a future regressor is needed');

SELECT alike(note, '%too little history for a season of 12 steps%', 'a season left out is noted')
FROM forecast((SELECT series(month_of(t), base(t)) FROM generate_series(1, 13) AS t), 1, prophet());
SELECT alike(note, '%yearly_order of 10 fits noise%', 'so is too high an order') FROM noisy, forecast(s, 1, prophet(yearly_order => 10));
SELECT alike(note, '%outside the floor and cap%', 'and a value over the cap') FROM noisy, forecast(s, 1, prophet(cap => 600));

SELECT fails_like(format('SELECT forecast(s, 1, %s) FROM noisy', model), pattern, model) FROM (VALUES
    ($$prophet('logistic')$$, '22023: %needs a cap%'),
    ($$prophet('linear', 900)$$, '22023: %linear growth has no cap%'),
    ($$prophet(cap => 5, floor => 6)$$, '22023: %cap must be above%'),
    ($$prophet('flat', changepoints => 3)$$, '22023: %no changepoints%'),
    ($$prophet(seasonality_mode => 'mult')$$, '22023: %additive, multiplicative%'),
    ($$prophet(weekly_order => 3)$$, '22023: %1 month has no weekly season%'),
    ($$prophet(period_order => 3)$$, '22023: %needs a period%'),
    ($$prophet(yearly_order => 40)$$, '%needs at least 83 observations%'),
    ($$prophet(changepoints => 201)$$, '54000: %'),
    ($$jsonb_set(fit(s, prophet()), '{state,parts,parameters}', '[1, 2]')$$, '22023: %parameters%'),
    ($$fit(s, prophet()) || jsonb_build_object('options', prophet(holidays => holidays('EU')) -> 'options')$$, '22023: %parameters%')
) AS mistakes (model, pattern);

SELECT * FROM finish();
