-- Monthly passengers, from stationarity tests to the cost of a shock (docs/systems/sarima_mlp.md).
--   psql -f examples/passengers.sql [-v data=FOLDER]
\ir data/open.sql

\if :{?data}
    \set shock 2020-01-01
    CREATE TABLE traffic AS SELECT month, passengers FROM china_monthly WHERE month BETWEEN '2009-01-01' AND '2021-12-01';
\else
    -- The embedded data has no pandemic, so one is made up: two years lose 40%.
    \set shock 1959-01-01
    CREATE TABLE traffic AS
    SELECT month, passengers * CASE WHEN month >= :'shock' THEN 0.6 ELSE 1 END AS passengers FROM airpassengers;
\endif

-- The last year before the shock tests the models.
CREATE TABLE history AS
SELECT series(month, passengers) FILTER (WHERE month < date :'shock' - interval '1 year') AS training,
       series(month, passengers) FILTER (WHERE month < :'shock') AS before_shock,
       series(month, passengers) AS whole
FROM traffic;

CREATE TABLE stationarity AS
SELECT place, form, adf.p_value AS adf_p, kpss.p_value AS kpss_p
FROM history,
     LATERAL (VALUES (1, 'as it is', training), (2, 'differenced', difference(training)),
                     (3, 'and by season', difference(difference(training), 12))) AS forms (place, form, s),
     adf_test(s) AS adf, kpss_test(s) AS kpss;

\echo 'Stationarity: a small ADF p says it is, a small KPSS p says it is not'
SELECT form, round(adf_p::numeric, 4) AS adf_p, round(kpss_p::numeric, 4) AS kpss_p FROM stationarity ORDER BY place;

\echo 'The lags that stand out after both differences'
SELECT lag, round(acf::numeric, 2) AS acf, round(pacf::numeric, 2) AS pacf
FROM history, acf(difference(difference(training), 12), 36) WHERE greatest(abs(acf), abs(pacf)) > bound;

CREATE TABLE orders AS
SELECT ARRAY[p, 1, q] AS pdq, fitted, value AS aic
FROM history, generate_series(0, 3) AS p, generate_series(0, 3) AS q,
     fit(training, sarima(ARRAY[p, 1, q], '{1,1,1}')) AS fitted, fit_statistics(fitted)
WHERE name = 'aic';

\echo 'The best orders by AIC, each with a seasonal part of (1,1,1)'
SELECT pdq, round(aic::numeric, 2) AS aic FROM orders ORDER BY aic LIMIT 5;

-- What follows keeps the paper's order, which is sarima_mlp()'s default.
CREATE TABLE residual_checks AS
SELECT box.p_value AS ljung_box_p, shapiro.statistic AS shapiro_w, shapiro.p_value AS shapiro_p
FROM history, orders, residuals(training, fitted) AS r, ljung_box(r, 24, 7) AS box, shapiro_wilk(r) AS shapiro
WHERE pdq = '{2,1,3}';

\echo 'The residuals of (2,1,3)(1,1,1): a large p says uncorrelated, and normal'
SELECT round(ljung_box_p::numeric, 4) AS ljung_box_p, round(shapiro_w::numeric, 4) AS shapiro_w,
       round(shapiro_p::numeric, 4) AS shapiro_p
FROM residual_checks;

CREATE TABLE scores AS
SELECT name, (accuracy(b.actual, b.forecast)).*
FROM history,
     (VALUES ('SARIMA', sarima('{2,1,3}', '{1,1,1}')),
             ('network', stack(mlp(10, activation => 'logistic'), sarima('{2,1,3}', '{1,1,1}'), '{1,2,3,4,5,6}')),
             ('equal', sarima_mlp(method => 'equal')),
             ('inverse_sse', sarima_mlp(method => 'inverse_sse')),
             ('min_sse', sarima_mlp())) AS models (name, model),
     backtest(before_shock, 12, model, origins => 1) AS b
GROUP BY name;

\echo 'Errors in the last year before the shock: the two models and three weightings'
SELECT name, round(mse::numeric, 1) AS mse, round(mae::numeric, 1) AS mae, round(mape::numeric, 2) AS mape FROM scores ORDER BY mse;

CREATE TABLE shock AS SELECT i.* FROM history, impact(whole, :'shock', sarima_mlp()) AS i;

\echo 'Each month against what would have been'
SELECT ts AS month, round(actual) AS actual, round(expected) AS expected, round(lower) AS lower, round(upper) AS upper,
       round(ratio::numeric, 2) AS ratio
FROM shock ORDER BY ts;

-- The interval is the total's own, since errors carry over from month to month.
CREATE VIEW cost AS
SELECT ts AS through, -cumulative_difference AS lost, -cumulative_upper AS lost_lower, -cumulative_lower AS lost_upper,
       100 * cumulative_difference / (cumulative_difference - so_far) AS percent,
       100 * cumulative_upper / (cumulative_upper - so_far) AS percent_lower,
       100 * cumulative_lower / (cumulative_lower - so_far) AS percent_upper
FROM (SELECT *, sum(actual) OVER (ORDER BY ts) AS so_far FROM shock) AS running
WHERE extract(month FROM ts) = 12;

\echo 'Passengers lost so far, with the 95% interval'
SELECT through, format('%s (%s to %s)', round(lost), round(lost_lower), round(lost_upper)) AS lost,
       format('%s (%s to %s)', round(percent::numeric, 1), round(percent_lower::numeric, 1), round(percent_upper::numeric, 1)) AS percent
FROM cost ORDER BY through;
