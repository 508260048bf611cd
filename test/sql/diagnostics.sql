-- The tests on a series. Expected values are from R 4.2 and tseries: adf.test, kpss.test, Box.test, shapiro.test, acf and
-- pacf, with s <- log(AirPassengers); w <- diff(diff(s), 12); g <- replace(s, c(73, 74, 134), NA)
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(39);

CREATE TABLE air AS
SELECT series(month, ln(passengers)) AS s, difference(difference(series(month, ln(passengers))), 12) AS w,
       series(month, ln(passengers)) FILTER (WHERE month NOT IN ('1955-01-01', '1955-02-01', '1960-02-01')) AS g
FROM airpassengers;
CREATE FUNCTION first_months(n int, unit float8 DEFAULT 1) RETURNS date_series
    RETURN (SELECT series(month, passengers * unit) FROM (SELECT * FROM airpassengers ORDER BY month LIMIT n) AS first);

SELECT is_close(greatest(abs((result).statistic / statistic - 1), abs((result).p_value / p_value - 1)), 0, 1e-6, name)
FROM air, LATERAL (VALUES
    ('adf', (SELECT t FROM adf_test(s) AS t), -6.421457664, 0.01),
    ('adf inside its table', (SELECT t FROM adf_test(s, 12) AS t), -1.532488928, 0.7710847253),
    ('adf on differences', (SELECT t FROM adf_test(w, 12) AS t), -4.413000924, 0.01),
    ('kpss', (SELECT t FROM kpss_test(w) AS t), 0.084364519, 0.1),
    ('kpss inside its table', (SELECT t FROM kpss_test(first_months(30)) AS t), 0.607010074, 0.02199908418),
    ('ljung_box', (SELECT t FROM ljung_box(w) AS t), 74.26518159, 4.852207812e-07),
    ('ljung_box with fitted parameters', (SELECT t FROM ljung_box(w, 8, 2) AS t), 23.70504898, 0.0005916734452),
    ('shapiro_wilk', (SELECT t FROM shapiro_wilk(w) AS t), 0.9798942019, 0.04917935556),
    ('shapiro_wilk of 3', (SELECT t FROM shapiro_wilk(first_months(3)) AS t), 0.9493670886, 0.5665362686),
    ('shapiro_wilk of 5', (SELECT t FROM shapiro_wilk(first_months(5)) AS t), 0.9590142537, 0.801102735),
    ('shapiro_wilk of 9, in huge units', (SELECT t FROM shapiro_wilk(first_months(9, 1e200)) AS t), 0.947157915, 0.6589050868)
) AS cases (name, result, statistic, p_value);
SELECT alike(note, 'the p-value is smaller than 0.01%', 'past the table') FROM air, kpss_test(s);
SELECT is_close(statistic, 547.2305358, 1e-6, 'ljung_box with gaps') FROM air, ljung_box(g, 5);

SELECT results_eq('SELECT lag, round(acf::numeric, 6), round(pacf::numeric, 6), round(bound::numeric, 6) FROM air, acf(w, 3)',
                  'VALUES (1, -0.341124, -0.341124, 0.171243), (2, 0.105047, -0.012809, 0.171243), (3, -0.202139, -0.192662, 0.171243)', 'acf');
SELECT results_eq('SELECT round(acf::numeric, 6), round(pacf::numeric, 6) FROM air, acf(g, 3)',
                  'VALUES (0.958464, 0.958464), (0.907719, -0.134411), (0.859481, 0.016943)', 'acf with gaps');
SELECT is(count(*), 24::bigint, 'two cycles of lags by default') FROM air, acf(s);

-- R's Box.test and shapiro.test on the airline model's residuals, less the 13 that only start the differences.
CREATE TABLE airline AS
SELECT 'given logarithms' AS name, residuals(s, sarima('{0,1,1}', '{0,1,1}')) AS r FROM air UNION ALL
SELECT 'taking logarithms', residuals(first_months(144), sarima('{0,1,1}', '{0,1,1}', transform => 'log'));
SELECT is_close(p_value, 0.3515, 0.001, 'ljung_box on residuals, ' || name) FROM airline, ljung_box(r, 24, 2);
SELECT is_close(p_value, 0.604, 0.001, 'shapiro_wilk on residuals, ' || name) FROM airline, shapiro_wilk(r);
-- checkresiduals(Arima(AirPassengers, c(0, 1, 1), c(0, 1, 1), lambda = 0, kappa = 1e10)). At R's default kappa of 1e6 the
-- first 13 residuals are not quite 0, and p depends on the units: 0.233 in thousands of passengers, and 0.207 in passengers.
SELECT ok(abs(statistic - 25.944) < 0.02 AND abs(p_value - 0.2541) < 0.001 AND lags = 24, 'by default it is checkresiduals, ' || name)
FROM airline, ljung_box(r);
SELECT is_close(max(abs(residual - (r).y[place])), 0, 1e-9, 'the residuals themselves keep y''s units')
FROM airline, components(first_months(144), sarima('{0,1,1}', '{0,1,1}', transform => 'log')), array_position((r).ts, ts) AS place
WHERE name = 'taking logarithms';
SELECT is_close(of_residuals.statistic, of_shares.statistic, 1e-6, 'a multiplicative error is tested as a share')
FROM fit(first_months(144), ets('M', 'A', 'M')) AS m, ljung_box(residuals(first_months(144), m)) AS of_residuals,
     ljung_box((SELECT series(ts, residual / fitted) FROM components(first_months(144), m))) AS of_shares;
SELECT is(whole.statistic, plain.statistic, 'differenced residuals are tested as they are')
FROM airline, difference(r) AS d, ljung_box(d) AS whole, ljung_box((SELECT series(ts, y) FROM points(d))) AS plain
WHERE name = 'taking logarithms';

SELECT alike(note, '%the season can pass for stationarity: use at least 12 lags', 'adf_test warns of a season') FROM air, adf_test(s);
SELECT is(note, NULL, 'but not with a cycle of lags') FROM air, adf_test(s, 12);

SELECT fails_like(format('SELECT %s(series(t, 42)) FROM generate_series(1, 30) AS t', test), '%needs a series that varies%', test || ': a constant')
FROM unnest('{adf_test,kpss_test,ljung_box,shapiro_wilk,acf}'::text[]) AS test;
SELECT fails_like(query, pattern, pattern) FROM (VALUES
    ('SELECT adf_test(series(t, 3 * t)) FROM generate_series(1, 30) AS t', '%follows its trend%exactly%'),
    ('SELECT adf_test(first_months(9), 4)', '%with 4 lags needs 8 values%'),
    ('SELECT shapiro_wilk(first_months(2))', '%needs at least 3%'),
    ('SELECT acf(first_months(9), 9)', '%9 lags needs 10 observations%'),
    ('SELECT acf(s, 10001) FROM air', '54000: %'),
    ('SELECT ljung_box(s, 2, 2) FROM air', '22023: lags must exceed fitted_parameters%')
) AS cases (query, pattern);
SELECT alike(note, '%needs at least 3%', 'a failure as a note') FROM kpss_test(first_months(2), on_error => 'note');

SELECT * FROM finish();
