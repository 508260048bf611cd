-- What is fuzzed: for each target, its queries over the input $1, and its first inputs.
\ir ../sql/support/common.sql
\ir ../sql/support/models.sql
\ir ../fixtures/forecasts.sql
\ir ../fixtures/format-1.sql
\ir ../fixtures/format-2.sql

CREATE FUNCTION fuzz(queries text[], arguments text[]) RETURNS int AS 'aviafc', 'afc_fuzz' LANGUAGE C STRICT;
CREATE FUNCTION receive(internal, bytea, regproc, regproc) RETURNS internal AS 'aviafc', 'afc_fuzz_receive' LANGUAGE C;
CREATE FUNCTION sane(lower float8, centre float8, upper float8) RETURNS boolean
    RETURN '-Infinity' < lower AND lower <= centre AND centre <= upper AND upper < 'Infinity';
CREATE FUNCTION finite(VARIADIC numbers float8[]) RETURNS boolean
    RETURN NOT numbers && '{NaN,Infinity,-Infinity}';
CREATE TABLE queries (target text, query text);
CREATE TABLE seeds (target text, input bytea);

-- Models, fitted or not. Each sample is 60 steps of history, some with a gap, and 4 of future x.
CREATE TABLE samples AS
SELECT CASE WHEN with_x THEN series(ts, y, ARRAY[t % 5, noise(t * 3)]) ELSE series(ts, y) END AS s, with_x, step, NULL AS wrapper
FROM generate_series(1, 64) AS t, unnest('{false,true}'::boolean[]) AS with_x,
     unnest('{1 month, 1 week, 1 day, 1 hour}'::interval[]) AS step,
     LATERAL (SELECT timestamp '2019-12-01' + t * step AS ts,
                     CASE WHEN t <= 60 AND (t <> 20 OR step = '1 month') THEN base(t) + noise(t) + t % 5 * 9 END AS y) AS row
GROUP BY with_x, step;

-- Series that call for a wrapper, by the wrapper's name.
CREATE VIEW snapshots AS
SELECT date '2024-01-01' + t AS departure, date '2024-01-01' + t - lead AS snapshot, (100 + t % 7 * 9 - 8 * lead)::float8 AS on_hand
FROM generate_series(1, 24) AS t, generate_series(0, 6) AS lead WHERE t - lead <= 20;
CREATE VIEW routes AS
SELECT route, month_of(t) AS month, CASE WHEN t <= 26 THEN route * base(t) + noise(t) END AS y, route * (700 + t % 3) AS seats
FROM generate_series(1, 5) AS route, generate_series(1, 30) AS t;
INSERT INTO samples
SELECT ROW((s).ts, (s).y, (s).x, (s).meta)::timestamp_series, NULL::boolean, NULL::interval, wrapper FROM (
    SELECT capacity(series(month, y, seats)), 'load_factor' FROM routes WHERE route = 1
    UNION ALL (SELECT pool(series(month, y), ARRAY[(route % 2)::text]) OVER (), 'pooled' FROM routes GROUP BY route LIMIT 1)
    UNION ALL SELECT bookings(departure, snapshot, on_hand), 'bookings' FROM snapshots) AS known (s, wrapper)
UNION ALL SELECT series(timestamp '2024-01-01' + t * interval '6 hours', base(t % 28)), NULL, NULL, 'by_day' FROM generate_series(1, 260) AS t;

CREATE TABLE variants AS
SELECT model FROM models
UNION SELECT unnest(ARRAY[
    auto(days), auto(period => 5), seasonal_naive(5), gm11(100), theta(4, false, false),
    ets('M', 'Md', 'M'), ets('A', 'Ad', 'A', 3), holt_winters('multiplicative'),
    sarima('{2,1,1}', '{1,0,1}', 4, true, 'log', holidays => days), sarima('{0,2,2}', '{0,1,0}', 3), sarima('{1,0,0}', '{0,0,0}'),
    prophet('logistic', 900, 'multiplicative', 3, floor => 10, holidays => days), prophet('flat', period => 4.5, period_order => 2),
    prophet(changepoint_dates => '{2019-12-02,2020-01-15}', yearly_order => 2, weekly_order => 1, daily_order => 1),
    neural_prophet(3, '{2,2}', steps => 2, changepoints => 2, holidays => days),
    neural_prophet(2, lagged_regressors => '{2}', loss => 'absolute', regressor_lags => 3, changepoints => 0),
    ols(false), mlp(2, 7, 'logistic', 2), svr(1, 0.5, 0.3, scaling => 'range'), svr(costs => '{1,2}', gamma => 1, epsilon => 0.5, folds => 2),
    own_lags(pca(ols()), '{1,2,5}', 4), own_lags(mlp(1, restarts => 1)), stack(ols(), theta(), '{0,1,3}'), stack(mlp(1, restarts => 1), ols()),
    pca(stepwise(sarima('{1,0,0}')), components => 2), recent(stepwise(prophet(changepoints => 1)), 30),
    combine(ARRAY[ols(), naive(), theta()], 'median'), combine(ARRAY[ols(), ols(false)], 'euclidean', learn_from => 'fitted'),
    boost(3, 4, loss => 'absolute'), boost(2, 3, loss => 'poisson'), best_of(ARRAY[naive(), theta()], 2), elasticity(naive()),
    adjust(theta(), ARRAY[known_event('works', '2020-01-05', '2020-03-01', 0.5), known_event('rival', '2019-12-02', amount => -9)]),
    combine(ARRAY[recent(gm11(), 9), combine(ARRAY[ols(), seasonal_naive()], 'mape')], weights => '{1,3}')])
FROM (SELECT ARRAY[holiday('fair', '2019-12-02', 1, 2), holiday('fair', '2020-01-10'), holiday('strike', '2020-02-01', 0, 70)]) AS own (days);

-- The model that a call makes, or NULL where the model and the data don't suit each other.
CREATE FUNCTION attempt(call text) RETURNS forecast_model LANGUAGE plpgsql AS $$
DECLARE
    made forecast_model;
BEGIN
    EXECUTE call INTO made;
    RETURN made;
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

CREATE FUNCTION model_seeds() RETURNS SETOF text BEGIN ATOMIC
    SELECT model::text FROM (
        SELECT model FROM variants
        UNION SELECT attempt(format('SELECT fit(%L::timestamp_series, %L)', s, model)) FROM variants, samples
        WHERE wrapper IS NULL OR model IN (auto(), naive(), ets())
        UNION SELECT model FROM stored_models
        UNION SELECT train(t % 2, ARRAY[t, noise(t)], ARRAY[(t % 3)::text], model)
        FROM generate_series(1, 60) AS t, unnest(ARRAY[ols(), logistic(), boost(2, 3)]) AS model GROUP BY model
        UNION SELECT attempt(format('SELECT train(base(t), ARRAY[t, noise(t)], %L) FROM generate_series(1, 30) AS t', model)) FROM variants
    ) AS made WHERE model IS NOT NULL;
END;
INSERT INTO seeds SELECT 'models', convert_to(seed, 'UTF8') FROM model_seeds() AS seed WHERE :'target' = 'models';

-- A fitted model meets the sample that it suits, and another model the one that its text picks.
CREATE FUNCTION sample_for(model jsonb) RETURNS timestamp_series STABLE RETURN (
    SELECT s FROM samples
    ORDER BY wrapper IS NOT DISTINCT FROM model ->> 'kind' DESC, wrapper IS NULL DESC,
             (model #> '{training,regressors}' <> '0') = with_x DESC,
             model #> '{training,step}' = to_jsonb(CASE step WHEN '1 month' THEN 1 ELSE extract(epoch FROM step) * 1e6 END) DESC,
             hashtext(concat(model -> 'options', step, with_x))
    LIMIT 1);

-- Fitting is slow, so a model that isn't fitted gets only two of the queries.
INSERT INTO queries
SELECT 'models', format($$WITH given AS MATERIALIZED (
    SELECT m, sample_for(m) AS s FROM CAST(convert_from($1, 'UTF8') AS jsonb) AS m WHERE %s) %s$$, condition, query)
FROM (VALUES
    ('true', $$SELECT sane(lower, forecast, upper) FROM given, forecast(s, 4, m)$$),
    ($$NOT m ? 'state'$$, $$SELECT true FROM given, generate_series(1, 9) AS t HAVING train(t % 4, ARRAY[t, 9 / t], m) IS NULL$$)
    UNION ALL SELECT $$m ? 'state'$$, unnest(ARRAY[
    $$SELECT finite(fitted, trend, seasonal, holiday, regressors, residual) FROM given, components(s, m, 2)$$,
    $$SELECT sane(lower, forecast, upper) FROM given,
          forecast_total(ROW((s).ts[58:], (s).y[58:], (s).x[58:], NULL)::timestamp_series, 4, m, 'horizon')$$,
    $$SELECT sane(lower, forecast, upper) FROM given, forecast_total(s, 1100, m, 'horizon') WHERE (s).x IS NULL$$,
    $$SELECT sane(lower, expected, upper) FROM given, anomalies(s, m)$$,
    $$SELECT finite(estimate, std_error, statistic, p_value) FROM given, coefficients(m)$$,
    $$SELECT finite(value) FROM given, fit_statistics(m)$$,
    $$SELECT finite(value) FROM given, forecast_paths(s, 4, 3, m)$$,
    $$SELECT finite(change, trend, seasonal, holiday, regressors) FROM given, revision(align(s, through => (s).ts[19]), s, 2, m)$$,
    $$SELECT finite(predict(m, '{3,-1}'::float8[], '{1}')) FROM given$$,
    $$SELECT finite(predict(m, '{3,-1}'::float8[])) FROM given$$])) AS listed (condition, query);

-- Typed series. The first letter chooses the type.
SET timezone = 'America/New_York';
INSERT INTO seeds
SELECT 'series', convert_to(typed, 'UTF8') FROM generate_series(4, 28, 24) AS n, LATERAL (
    SELECT unnest(ARRAY[
        'd' || series(month_of(t) - 1, t),
        'd' || align(series(date '2024-01-01' + 7 * t, nullif(t, 3), t % 3), '7 days', '2024-01-20', 0),
        'd' || align(series(month_of(3 * t), t), '3 months', '2030-01-01'),
        't' || series(timestamp '2024-01-01 06:00' + t * interval '15 min', t % 4),
        'z' || series(timestamptz '2024-11-02 22:00' + t * interval '1 hour', t % 3, ARRAY[t, 1]),
        'z' || align(series(timestamptz '2024-03-09 22:00' + t * interval '1 hour', t), through => '2024-03-11'),
        'z' || align(series(month_of(t)::timestamptz, t), time_zone => 'Australia/Lord_Howe'),
        'z' || align(series(timestamptz '1969-09-30 13:00Z' + (4 - t) * interval '1 hour', t), time_zone => 'Pacific/Kwajalein'),
        'z' || series(timestamptz '2024-03-10 06:59:59.9Z' + t * interval '1 millisecond', t),
        'z' || align(series(timestamptz '2024-03-01' + t * interval '1 day', t), time_zone => 'A-9B+9,M3.2.0,M3.4.0'),
        't' || series(timestamp '9999-01-01' + t * interval '1 week', CASE WHEN t % 9 > 1 THEN 1e3 * t END),
        'b' || align(series(2000 + t, CASE WHEN t < n THEN t END, ARRAY[t, nullif(t, 2)]), 1, fill => 1),
        'b' || series(5 * t, noise(t))]) AS typed
    FROM generate_series(1, n) AS t) AS made;

INSERT INTO seeds
SELECT 'series', convert_to(typed, 'UTF8') FROM (
    SELECT 't' || s FROM samples WHERE wrapper IS NOT NULL
    UNION ALL (SELECT 'd' || pool(capacity(series(month, y, seats))) OVER () FROM routes GROUP BY route LIMIT 1)
    UNION ALL (SELECT 'd' || pool(series(month, y, seats)) OVER () FROM routes GROUP BY route LIMIT 1)
    UNION ALL SELECT 'd' || capacity(bookings(departure, snapshot, on_hand, 150)) FROM snapshots
    UNION ALL SELECT 'd' || residuals(series(month, y), sarima(transform => 'log')) FROM routes WHERE route = 1
    UNION ALL SELECT CASE type WHEN 'timestamptz_series' THEN 'z' ELSE left(type, 1) END || s FROM stored_series) AS known (typed);

INSERT INTO queries
SELECT 'series', format($$
    WITH typed AS MATERIALIZED (
        SELECT convert_from(substr($1, 2), 'UTF8')::%s_series AS s WHERE substr($1, 1, 1) = %L),
    run AS MATERIALIZED (
        SELECT s, CASE WHEN cardinality((s).x) > 0 THEN ols() ELSE naive() END AS m FROM typed)
    SELECT sane(lower, forecast, upper) FROM run, forecast(s, 3, on_error => 'note')
    UNION ALL SELECT sane(lower, forecast, upper) FROM run, backtest(s, 1, m, 2, on_error => 'note')
    UNION ALL SELECT sane(lower, forecast, upper) FROM run, forecast_total(extend_regressors(s, 40, naive()), 40, m, %L, on_error => 'note')
    UNION ALL SELECT sane(lower, expected, upper) FROM run, impact(s, (s).ts[3], m, on_error => 'note')
    UNION ALL SELECT sane(lower, expected, upper) FROM run, anomalies(s, m, on_error => 'note')
    UNION ALL SELECT finite(fitted, trend, residual) FROM run, components(s, m, 2, 'note')
    UNION ALL SELECT finite(value) FROM run, forecast_paths(s, 2, 2, m, on_error => 'note')
    UNION ALL SELECT finite(fitted, forecast) FROM run, timeline(s, 2, m, on_error => 'note')
    UNION ALL SELECT finite(statistic) FROM run, ljung_box(s, on_error => 'note')
    UNION ALL SELECT sane(lower, forecast, upper)
    FROM (SELECT pool(s, ARRAY[(k %% 2)::text]) OVER () AS s FROM run, generate_series(1, 3) AS k LIMIT 1) AS pooled,
         forecast(s, 2, on_error => 'note')
    UNION ALL SELECT true FROM run, length(chart(s, 2, m, on_error => 'note')), points(difference(residuals(s, m)))$$,
    type, letter, per)
FROM (VALUES ('date', 'd', 'quarter'), ('timestamp', 't', 'hour'), ('timestamptz', 'z', 'day'), ('bigint', 'b', 'horizon'))
    AS types (type, letter, per);

-- The states that workers send. The first byte chooses the aggregate. A twin that ends in the
-- serialising function makes the seeds, and one that starts from bytes is fuzzed.
DO $$
DECLARE
    found record;
BEGIN
    FOR found IN
        SELECT row_number() OVER () AS number, * FROM (
            SELECT DISTINCT ON (aggfinalfn) pg_aggregate.*, oidvectortypes(proargtypes) AS types, (
                SELECT string_agg(CASE type WHEN 'float8'::regtype THEN CASE proname WHEN 'classification' THEN 't % 2' ELSE 'base(t)' END
                                            WHEN 'float8[]'::regtype THEN 'ARRAY[base(t) + noise(t), t]'
                                            WHEN 'text'::regtype THEN '(''{min_sse,grid,mape_min_sse,euclidean}''::text[])[n % 4 + 1]'
                                            WHEN 'text[]'::regtype THEN 'ARRAY[(t % 3)::text]'
                                            WHEN 'boolean'::regtype THEN 't % 2 = 0'
                                            WHEN 'forecast_model'::regtype THEN 'ols()'
                                            WHEN 'integer'::regtype THEN 't'
                                            WHEN 'bigint'::regtype THEN 't'
                                            WHEN 'numeric'::regtype THEN 't'
                                            ELSE 'month_of(t)::' || type::regtype END, ', ' ORDER BY place)
                FROM unnest(proargtypes::oid[]) WITH ORDINALITY AS given (type, place)) AS arguments
            FROM pg_aggregate JOIN pg_proc ON pg_proc.oid = aggfnoid
            WHERE aggserialfn::text ~ '^aviafc_'
            ORDER BY aggfinalfn, pronargs DESC, proargtypes) AS widest
    LOOP
        EXECUTE format('CREATE AGGREGATE send_%s(%s) (SFUNC = %s, STYPE = internal, FINALFUNC = %s)',
                       found.number, found.types, found.aggtransfn::oid::regproc, found.aggserialfn);
        EXECUTE format($sql$INSERT INTO seeds SELECT 'states', set_byte('0', 0, %s) || send_%1$s(%s)
                            FROM unnest('{1,6,11,140}'::int[]) AS n, generate_series(1, n) AS t GROUP BY n$sql$,
                       found.number, found.arguments);
        EXECUTE format('CREATE AGGREGATE receive_%s(bytea, regproc, regproc) (SFUNC = receive, STYPE = internal, FINALFUNC = %s)',
                       found.number, found.aggfinalfn);
        INSERT INTO queries VALUES ('states', format(
            $sql$SELECT receive_%s(substr($1, 2), %L, %L)::text FROM (VALUES (1), (2)) AS twice
                 WHERE substr($1, 1, 1) = set_byte('0', 0, %1$s)$sql$,
            found.number, found.aggdeserialfn, found.aggcombinefn));
    END LOOP;
END $$;
