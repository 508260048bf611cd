-- Every limit in docs/limits.md: one past it is refused, and where that is cheap, the limit itself is served.
\ir support/common.sql
SELECT plan(110);

-- Gaps count, so a few rows make a long series.
CREATE FUNCTION spanning(length int, regressors int DEFAULT 0) RETURNS bigint_series
BEGIN ATOMIC
    SELECT align(series(t, t % 7, array_fill(t % 5, ARRAY[regressors])), 1)
    FROM generate_series(0, 20) AS i, LATERAL (SELECT 1 + (length - 1)::bigint * i / 20 AS t) AS spread;
END;
CREATE FUNCTION up_to(count int) RETURNS int[] RETURN ARRAY(SELECT generate_series(1, count));
CREATE FUNCTION copies(model forecast_model, count int) RETURNS forecast_model[] RETURN array_fill(model, ARRAY[count]);
CREATE FUNCTION nested(wrapper text, depth int) RETURNS text
    RETURN repeat(split_part(wrapper, '_', 1), depth - 1) || 'ols()' || repeat(split_part(wrapper, '_', 2), depth - 1);
CREATE FUNCTION days(count int, names int, reach int DEFAULT 0) RETURNS holiday[]
    RETURN ARRAY(SELECT holiday((i % names)::text, date '2020-01-01' + i, reach) FROM generate_series(1, count) AS i);
CREATE TABLE daily AS SELECT series(date '2020-01-01' + t, base(t)) AS s FROM generate_series(1, 600) AS t;

-- Each call takes its size at the %s.
CREATE TABLE limits (call text, most int, refusal text, is_cheap boolean);
INSERT INTO limits VALUES
    ('forecast(spanning(%s), 1, naive())', 2000000, 'longer than the limit of 2000000 steps', true),
    ('series(t, 1) FROM (SELECT generate_series(1, %s) AS t) AS rows', 2000000, 'longer than the limit', false),
    ('forecast(spanning(30), %s, naive())', 100000, 'horizon', true),
    ('impact(spanning(200000), 200001 - %s, naive())', 100000, 'steps follow since', false),
    ('difference(spanning(200000), %s)', 100000, 'lag', true),
    ('series(1, 1, array_fill(1, ARRAY[%s]))', 500, '501 regressors', true),
    ('train(1, array_fill(1, ARRAY[%s]), ols())', 500, 'x has 501 values', false),
    ('vif(array_fill(1, ARRAY[%s]))', 500, 'x has 501 values', false),
    ('points(spanning(%s, 499))', 50000, 'more than 25000000 values', false),
    ('train(1, array_fill(1::float8, ''{499}''), ols()) FROM generate_series(1, %s)', 50000, 'more than 25000000 values', false),
    ('forecast_quantiles(spanning(30), 100000, array_fill(0.5, ARRAY[%s]), naive())', 100, '10100000 rows', false),
    ('backtest(spanning(200000), 100000, naive(), %s, 1)', 100, '10100000 rows', false),
    ('backtest(spanning(30), 1, naive(), %s)', 100000, 'origins', true),
    ('backtest(spanning(30), 1, combine(copies(naive(), 10), ''equal''), %s)', 10000, '100010 fits', true),
    ('backtest(spanning(200001), 1, naive(), %s)', 10000, '10001 fits of 200000 values', false),
    ('combine(copies(naive(), %s))', 255, 'members has 256 elements', true),
    ('combine(copies(recent(naive(), 9), %s), ''equal'')', 127, '257 parts', true),
    ('forecast(spanning(1000000), 1, combine(copies(naive(), %s), ''equal''))', 24, 'combine would hold', false),
    ('prophet(holidays => days(%s, 1))', 20000, 'holidays has 20001 elements', true),
    ('prophet(holidays => days(1, 1, %s))', 3660, 'before', true),
    ('fit(s, prophet(holidays => days(600, %s))) FROM daily', 500, 'more than 500 regressors', false),
    ('forecast(s, %s, prophet(holidays => days(600, 250))) FROM daily', 99400, '250 holiday regressors', false),
    ('sarima(ARRAY[%s, 0, 0])', 24, 'p in pdq', true),
    ('sarima(ARRAY[0, %s, 0])', 2, 'd in pdq', true),
    ('sarima(ARRAY[0, 0, %s])', 24, 'q in pdq', true),
    ('sarima(seasonal => ARRAY[%s, 0, 0])', 4, 'P in seasonal', true),
    ('sarima(seasonal => ARRAY[0, %s, 0])', 2, 'D in seasonal', true),
    ('sarima(seasonal => ARRAY[0, 0, %s])', 4, 'Q in seasonal', true),
    ('sarima(''{0,0,0}'', ''{0,0,1}'', %s)', 800, 'state of 801 values', true),
    ('svr(costs => up_to(%s))', 100000, 'an option has 100001 elements', false),
    ('prophet(changepoints => %s)', 200, 'changepoints', true),
    ('prophet(yearly_order => %s)', 100, 'yearly_order', true),
    ('neural_prophet(%s)', 1000, 'lags', true),
    ('neural_prophet(steps => %s)', 1000, 'steps', true),
    ('neural_prophet(hidden => ARRAY[%s])', 256, 'hidden', true),
    ('neural_prophet(hidden => up_to(%s))', 4, 'hidden has 5 elements', true),
    ('neural_prophet(lagged_regressors => up_to(%s))', 50, 'lagged_regressors has 51 elements', true),
    ('neural_prophet(%s, lagged_regressors => ''{1,2}'', regressor_lags => 900)', 200, '2001 inputs', true),
    ('neural_prophet(999, steps => %s)', 100, '101000 weights', true),
    ('mlp(%s)', 256, 'hidden', true),
    ('mlp(restarts => %s)', 100, 'restarts', true),
    ('svr(folds => %s)', 100, 'folds', true),
    ('svr(costs => up_to(%s))', 20, 'costs has 21 elements', true),
    ('train(t, t, svr()) FROM generate_series(1, %s) AS t', 100000, '100001 rows', false),
    ('train(t, array_fill(t, ''{500}''), svr()) FROM generate_series(1, %s) AS t', 10000, '10001 rows of 500', false),
    ('train(t, t, mlp(256, restarts => 100)) FROM generate_series(1, %s) AS t', 260078, '76900 weights', false),
    ('stack(ols(), naive(), up_to(%s))', 100, 'lags has 101 elements', true),
    ('adf_test(spanning(30), %s)', 500, 'lags', false),
    ('kpss_test(spanning(30), %s)', 10000, 'lags', false),
    ('ljung_box(spanning(30), %s)', 10000, 'lags', false),
    ('reconcile(1, 0, 2, up_to(%s)::text[]) OVER ()', 32, '33 keys', true),
    ('reconcile(1, 0, 2, ''{a}'') OVER () FROM (SELECT generate_series(1, %s)) AS rows', 2000000, '2000001 rows', false);

INSERT INTO limits
SELECT format('%s(%speriod => %%s)', proname, CASE WHEN pronargs > pronargdefaults THEN 'ols(), ' END), 100000, 'period', true
FROM pg_proc WHERE prorettype = 'forecast_model'::regtype AND 'period' = ANY (proargnames);

SELECT fails_like('SELECT ' || format(call, most + 1), '54000: %' || refusal || '%', format(call, most + 1)) FROM limits;
SELECT is(error_of('SELECT ' || format(call, most)), NULL, format(call, most)) FROM limits WHERE is_cheap;

SELECT lives_ok('SELECT ' || nested('pca(_)', 8), 'models nested 8 deep');
SELECT fails_like('SELECT ' || nested('pca(_)', 9), '54000: %nested 9 deep%', 'models nested 9 deep');
SELECT fails_like(format('SELECT forecast(spanning(30), 1, %L)',
                         repeat('{"kind": "pca", "options": {"model": ', 500) || '{"kind": "ols"}' || repeat('}}', 500)),
                  '54000: %nested past%', 'a typed model nested 500 deep');
SELECT fails_like('SELECT ' || nested('combine(ARRAY[naive(), _])', 8), '54000: %fits, past%', 'refits multiply with depth');
SELECT fails_like(format('SELECT fit(spanning(2000000), %s)', nested('combine(ARRAY[naive(), _])', 6)),
                  '54000: %fits of 2000000 values%', 'and with the length');
SELECT fails_like($$SELECT fit(spanning(30), jsonb_build_object('kind', repeat('x', 64 << 20))::forecast_model)$$,
                  '54000: %bytes, past the limit%', 'a model of over 64 MB');

SELECT alike(note, '%longer than the limit%', 'a series that its gaps make too long is noted')
FROM forecast(spanning(2000001), 1, on_error => 'note');
SELECT fails_like($$SELECT forecast(spanning(30), 100001, on_error => 'note')$$, '54000: %', 'an argument past a limit is not');

SELECT * FROM finish();
