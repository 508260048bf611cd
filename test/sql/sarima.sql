-- sarima(). Expected values are from R 4.2, with y <- log(AirPassengers) and
--   f <- arima(y, order, seasonal, xreg, kappa = 1e9, optim.control = list(reltol = 1e-13)); predict(f, 30)
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(64);

CREATE TABLE air AS
SELECT t, (date '1949-01-01' + (t - 1) * interval '1 month')::date AS ts, ln(passengers) AS y,
       CASE WHEN t NOT IN (3, 73, 74, 134, 143) THEN ln(passengers) END AS gapped
FROM generate_series(1, 174) AS t
LEFT JOIN airpassengers ON month = date '1949-01-01' + (t - 1) * interval '1 month';

-- Forecasts and their standard errors are for steps 1, 13 and 30.
CREATE TABLE known (name text, s date_series, model forecast_model, terms text[], estimates float8[], errors float8[],
                    log_likelihood float8, forecasts float8[], spreads float8[]);
INSERT INTO known
SELECT 'the airline model', series(ts, y), sarima('{0,1,1}', '{0,1,1}'), '{ma1,sma1}'::text[], '{-0.401822,-0.556935}'::float8[],
       '{0.089588,0.073056}'::float8[], 244.69649, '{6.110186,6.206434,6.561276}'::float8[], '{0.036716,0.090088,0.173338}'::float8[]
FROM air UNION ALL
SELECT 'gaps at the start, middle and end', series(ts, gapped), sarima('{2,1,0}', '{1,1,1}'), '{ar1,ar2,sar1,sma1}',
       '{-0.366940,-0.078813,-0.110654,-0.475910}', '{0.093201,0.088909,0.163706,0.146525}', 231.998775,
       '{6.112842,6.211371,6.566655}', '{0.038430,0.102301,0.199848}'
FROM air UNION ALL
SELECT 'drift', series(ts, y), sarima('{2,0,0}', '{0,1,1}', constant => true), '{ar1,ar2,sma1,drift}',
       '{0.575416,0.261421,-0.555352,0.009878}', '{0.084165,0.084128,0.077051,0.00076436}', 249.647758,
       '{6.114408,6.249134,6.642327}', '{0.035788,0.061874,0.074974}'
FROM air UNION ALL
SELECT 'regressors and gaps', series(ts, gapped, ARRAY[t % 5, sqrt(t)]), sarima('{1,0,1}', '{0,0,0}'), '{ar1,ma1,intercept,x1,x2}',
       '{0.551517,0.465562,4.357464,0.005317,0.146468}', '{0.090823,0.105862,0.072848,0.0042093,0.0085051}', 133.550213,
       '{6.067715,6.203290,6.310774}', '{0.096001,0.143674,0.143674}'
FROM air UNION ALL
SELECT 'an MA unit root', series(ts, y), sarima('{0,2,2}', '{0,0,0}'), '{ma1,ma2}', '{-0.766962,-0.233024}',
       '{0.204897,0.193900}', 31.9245847, '{5.190052,5.332653,5.534672}', '{0.101259,0.505762,0.891055}'
FROM air WHERE t <= 40;

SELECT is(ARRAY(SELECT term FROM coefficients(fit(s, model))), terms, name || ': names') FROM known;
SELECT is_close(max(abs(estimate - estimates[i])), 0, 3e-4, name || ': estimates') || E'\n' ||
       is_close(max(abs(std_error / errors[i] - 1)), 0, 0.01, name || ': standard errors')
FROM known, coefficients(fit(s, model)) WITH ORDINALITY AS c (term, estimate, std_error, z, p, part, i) GROUP BY name;
SELECT is_close(value, log_likelihood, 1e-3, known.name || ': log-likelihood')
FROM known, fit_statistics(fit(s, model)) AS f WHERE f.name = 'log_likelihood';
SELECT is_close(max(greatest(abs(forecast - forecasts[i]), abs((upper - forecast) / 1.959964 - spreads[i]))), 0, 1e-4, name || ': forecasts')
FROM known, forecast(s, 30, model), array_position('{1,13,30}', step) AS i GROUP BY name;

CREATE FUNCTION at_width(width int) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('aviafc.vector_width', width::text, true);
    SELECT string_agg(fit(s, m)::text || ARRAY(SELECT f FROM forecast(s, 30, m) AS f)::text, '' ORDER BY name, m::text)
    FROM known, unnest(ARRAY[model, sarima(), sarima('{3,1,3}', '{2,0,2}'), sarima(period => 60)]) AS m
$$;
SELECT ok(at_width(2) = at_width(width), 'the same bits at width ' || width) FROM unnest('{4,8}'::int[]) AS width;

-- Lanes forget a gap at different times, and some gaps fall while others are still remembered.
CREATE FUNCTION sparse_gaps_at(width int) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('aviafc.vector_width', width::text, true);
    SELECT string_agg(fit(s, m)::text, '' ORDER BY m::text)
    FROM (SELECT series(t, 50 + noise(t) + 0.6 * noise(t - 1), noise(t + 5000)) AS s FROM generate_series(1, 1500) AS t
          WHERE t * t % 211 > 4 AND t NOT BETWEEN 700 AND 730) AS sparse,
         unnest(ARRAY[sarima('{1,0,2}'), sarima('{3,1,0}'), sarima('{1,0,1}', '{1,0,1}', 4), sarima('{0,1,1}', '{0,1,1}', 7)]) AS m
$$;
SELECT ok(sparse_gaps_at(2) = sparse_gaps_at(width), 'the same bits after gaps at width ' || width) FROM unnest('{4,8}'::int[]) AS width;

-- Frequent gaps, whose covariance the filter carries as a matrix. Expected values are R's, as above.
CREATE TABLE frequent AS
SELECT series(month_of(t), base(t) + noise(t) + 0.6 * noise(t - 1)) AS s FROM generate_series(1, 300) AS t WHERE t * t % 101 > 12 OR t = 1;
SELECT is_close(max(abs(estimate - CASE term WHEN 'ma1' THEN -0.708594 ELSE -0.455196 END)), 0, 3e-4, 'frequent gaps: estimates')
FROM frequent, coefficients(fit(s, sarima('{0,1,1}', '{1,1,0}')));
SELECT is_close(statistic(fit(s, sarima('{0,1,1}', '{1,1,0}')), 'log_likelihood'), -719.1604, 1e-3, 'frequent gaps: log-likelihood') FROM frequent;
CREATE FUNCTION frequent_gaps_at(width int) RETURNS text LANGUAGE sql AS $$
    SELECT set_config('aviafc.vector_width', width::text, true);
    SELECT fit(s, sarima('{3,1,3}', '{1,1,1}'))::text FROM frequent
$$;
SELECT ok(frequent_gaps_at(2) = frequent_gaps_at(width), 'the same bits with frequent gaps at width ' || width) FROM unnest('{4,8}'::int[]) AS width;

SELECT alike(model, 'ARIMA%', 'the search passes over lags that the limit on work would refuse')
FROM sarima_forecast((SELECT series(t, noise(t) + 5 * noise(t % 700 + 50)) FROM generate_series(1, 7000) AS t WHERE t % 17 <> 5),
                     1, seasonal => '{NULL,0,NULL}', period => 700);
-- WestJet at San Francisco, to June 2009.
SELECT cmp_ok(max(forecast), '<', 2 * 4691::float8, 'one jump is not taken for a trend: the forecast is under twice the peak')
FROM sarima_forecast((SELECT series(month_of(t::int), y)
                      FROM unnest('{4691,4551,4047,2784,2551,2365,1029}'::int[] || array_fill(0, '{40}') || 3319) WITH ORDINALITY AS g (y, t)), 12);

CREATE VIEW passengers AS SELECT series(month, passengers) AS s FROM airpassengers;
SELECT results_eq($$SELECT round(forecast::numeric, 1), model FROM passengers, sarima_forecast(s, 1, transform => 'auto')$$,
                  $$VALUES (450.4, 'SARIMA(0,1,1)(0,1,1)[12] on logs')$$,
                  'the search finds Box and Jenkins''s scale and orders');
SELECT is(round(upper::numeric, 1), 484.0, 'given those orders, the interval is R''s')
FROM passengers, sarima_forecast(s, 1, '{0,1,1}', '{0,1,1}', transform => 'auto');
SELECT alike(model, 'SARIMA(2,_,_)(_,_,0)[12]%', 'some orders given')
FROM passengers, sarima_forecast(s, 1, '{2,NULL,NULL}', '{NULL,NULL,0}');

-- The total of a random walk's next 12 values has the variance sigma^2 (1^2 + ... + 12^2).
SELECT is_close((total.upper - total.forecast) / (first.upper - first.forecast), sqrt(650), 1e-6, 'errors carry over into totals')
FROM passengers, sarima('{0,1,0}', '{0,0,0}', constant => false) AS m, forecast(s, 1, m) AS first, forecast_total(s, 12, m) AS total;

CREATE TABLE b AS SELECT t, month_of(t) AS ts, CASE WHEN t <= 72 THEN base(t) + noise(t) END AS y,
                         (t * t % 7)::float8 AS x FROM generate_series(1, 84) AS t;
SELECT is_close(max(abs(forecast / base(72 + step) - 1)), 0, tolerance, name)
FROM (SELECT 'no noise' AS name, series(ts, base(t)) AS s, 1e-12 AS tolerance FROM b WHERE t <= 72 UNION ALL
      SELECT 'no noise, with gaps', series(ts, base(t)), 1e-9 FROM b WHERE t <= 72 AND t NOT IN (3, 30, 31) UNION ALL
      SELECT 'gaps', series(ts, y), 0.02 FROM b WHERE t NOT BETWEEN 30 AND 33) AS cases, sarima_forecast(s, 12)
GROUP BY name, tolerance;
SELECT is_close(forecast - 1e11, base(73), 10, 'small noise on a large level, with a gap') || E'\n' || ok(upper > forecast + 1, 'is noise')
FROM sarima_forecast((SELECT series(ts, 1e11 + y) FROM b WHERE t <> 30), 1);

CREATE VIEW redundant AS SELECT series(ts, y + 3 * x, ARRAY[x, 2 * x, 7, extract(epoch FROM ts)]) AS s FROM b;
SELECT is(ARRAY(SELECT term FROM coefficients(fit(s, sarima('{0,1,1}', '{0,1,1}'))) WHERE estimate IS NULL), '{x2,x3}', 'redundant terms')
FROM redundant;
SELECT alike(note, '%redundant%x2, x3', 'are noted') FROM redundant, sarima_forecast(s, 1);
SELECT is_close(max(abs(moved.forecast - plain.forecast - 30)), 0, 4, 'the forecast moves by 3 for each unit of x')
FROM sarima_forecast((SELECT series(ts, y + 3 * x, x) FROM b), 12) AS plain
JOIN sarima_forecast((SELECT series(ts, y + 3 * x, x + 10 * (t > 72)::int) FROM b), 12) AS moved USING (step);
SELECT is_close(max(abs(regressors / x - 3)), 0, 0.4, 'the regressors'' component')
FROM components((SELECT series(ts, y + 3 * x, x) FROM b), sarima(), 12) JOIN b USING (ts) WHERE x > 0;

CREATE TABLE easters AS
SELECT array_agg(holiday('Easter', day)) AS days, array_agg(date_trunc('week', day)::date) AS weeks
FROM unnest('{2019-04-21,2020-04-12,2021-04-04,2022-04-17,2023-04-09,2024-03-31}'::date[]) AS day;
SELECT is_close(max(abs(forecast - CASE WHEN ts = ANY (weeks) THEN 150 ELSE 100 END)), 0, 1e-6, 'a moving holiday in weekly data')
FROM easters, sarima_forecast((SELECT series(week, CASE WHEN week = ANY (weeks) THEN 150 ELSE 100 END)
                               FROM generate_series(0, 259) AS i, LATERAL (SELECT date '2019-01-07' + 7 * i) AS w (week)),
                              20, holidays => days);
SELECT is(estimate, NULL, 'a holiday in a fixed month is left to the season')
FROM coefficients(fit((SELECT series(ts, y) FROM b), sarima('{0,1,1}', '{0,1,1}', holidays =>
     ARRAY(SELECT holiday('Valentine', make_date(year, 2, 14)) FROM generate_series(2016, 2023) AS year))))
WHERE term = 'Valentine';

CREATE FUNCTION wave(t int, period int) RETURNS float8
    RETURN 500 + 100 * sin(2 * pi() * t / period) + 40 * cos(14 * pi() * t / period);
SELECT ok(max(abs(forecast - wave(ts::int, period))) < 8 AND bool_and(model LIKE '%Fourier%'), 'period ' || period)
FROM unnest('{168,288,365}'::int[]) AS period,
     sarima_forecast((SELECT series(t, wave(t, period) + noise(t)) FROM generate_series(1, 4 * period) AS t WHERE t % 17 <> 5),
                     period, period => period)
GROUP BY period;
SELECT is_close(max(abs(forecast - 10 - extract(hour FROM ts))), 0, 0.5, 'daytime only')
FROM sarima_forecast((SELECT series(ts, 10 + extract(hour FROM ts) + noise(i::int) / 20)
                      FROM generate_series(timestamp '2024-01-01', '2024-01-21 23:00', '1 hour') WITH ORDINALITY AS g (ts, i)
                      WHERE extract(hour FROM ts) >= 6), 24);

SELECT fails_like(query, pattern, pattern) FROM (VALUES
    ($$SELECT sarima('{25,0,0}')$$, '54000: %p in pdq must be at most 24%'),
    ($$SELECT sarima('{0,3,0}')$$, '54000: %d in pdq must be at most 2%'),
    ($$SELECT sarima(seasonal => '{0,0,5}')$$, '54000: %Q in seasonal must be at most 4%'),
    ($$SELECT sarima(seasonal => '{2,1,0}', period => 365)$$, '54000: %limit is 800%Fourier%'),
    ($$SELECT sarima('{1,1}')$$, '22023: %pdq%'),
    ($$SELECT sarima(transform => 'ln')$$, '%none%log%auto%'),
    ($$SELECT sarima_forecast(series(t, y), 1, seasonal => '{0,1,1}') FROM b$$, '%need a period above 1%'),
    ($$SELECT sarima_forecast(series(ts, y - 500), 1, transform => 'log') FROM b$$, '%needs positive values%2016-01-01%'),
    ($$SELECT sarima_forecast(series(ts, y), 1, '{0,1,1}', '{0,1,1}') FROM b WHERE t <= 13$$, '%needs at least 16 observations%'),
    ($$SELECT forecast(s, 1, jsonb_set(fit(s, sarima('{1,1,0}')), '{state,estimates,0}', '1.5')) FROM passengers$$, '%must be stationary%')
) AS cases (query, pattern);

SELECT * FROM finish();
