-- Typed models and odd series that once reached outside an array, ran without end or gave infinity.
-- test/fuzz/run looks for more.
\ir support/common.sql
SELECT plan(12);

CREATE TABLE sample AS
SELECT series(month_of(t), base(t)) AS s, series(month_of(t), 1e200 * base(t)) AS huge,
       train(base(t), ARRAY[t], pca()) AS rotated, ols_fit(base(t), t) AS line
FROM generate_series(1, 48) AS t;

-- A model inside `depth` wrappers. Each holds it at the path, and is otherwise like `wrapper`.
CREATE FUNCTION nested(model jsonb, wrapper jsonb, path text[], depth int) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    FOR level IN 1..depth LOOP
        model := jsonb_set(wrapper, path, model);
    END LOOP;
    RETURN model;
END $$;

SELECT fails_like($$SELECT coefficients(jsonb_set(jsonb_set(rotated, '{state,loadings}', '[1,1]'), '{state,fitted}',
                                                  (SELECT ols_fit(base(t), ARRAY[t, t % 3]) FROM generate_series(1, 9) AS t)))
                    FROM sample$$, '22023: %2 components of 1 regressors%', 'more components than regressors');

SELECT results_eq($$SELECT estimate, std_error FROM sample, coefficients(jsonb_set(line, '{state,centre}', '[1e308]'))
                    WHERE term = 'intercept'$$,
                  $$SELECT estimate, NULL::float8 FROM sample, coefficients(line) WHERE term = 'intercept'$$,
                  'a figure that overflows is NULL');

SELECT fails_like($$SELECT impact(s, '2019-06-01', jsonb_set(fit(s, recent(naive(), 9)), '{options,model}',
                                                             nested(naive(), recent(naive(), 9), '{options,model}', 20)))
                    FROM sample$$, '54000: %nested 22 deep%', 'impact measures a fitted model before it fits it again');

SELECT fails_like($$SELECT anomalies(s, jsonb_set(jsonb_set(fit(s, prophet()), '{state,parts,scale}', '1e308'), '{state,parts,parameters,0}', '9'))
                    FROM sample$$, '%the fit of Prophet% is not finite at 2016-01-01%', 'anomalies around fits that are all infinite');

SET statement_timeout = '60s';
SELECT fails_like($$SELECT forecast(huge, 1, nested(fit(s, naive()) #- '{state,sigma}', fit(s, recent(naive(), 99)), '{state,fitted}', 12))
                    FROM sample$$, '%not finite%', 'wrappers do not multiply the runs that estimate a missing spread');
RESET statement_timeout;

-- Clock changes
SET timezone = 'America/New_York';
SELECT fails_like(format($$SELECT forecast(series(timestamptz '2024-03-10 07:00Z' + t * interval '1 microsecond', t), 9, naive())
                           FROM generate_series(-9, %s) AS t$$, last), '54000: %longer than the limit%', 'a skipped hour of microseconds in the ' || place)
FROM (VALUES (2, 'history'), (-2, 'horizon')) AS cases (last, place);

-- Kwajalein's clocks went back 23 hours at 13:00 UTC. Each hour's fit is the value of the hour before it.
SET timezone = 'Pacific/Kwajalein';
SELECT results_eq($$SELECT fitted FROM components((SELECT series(timestamptz '1969-09-30 13:00Z' + t * interval '1 hour', t)
                                                   FROM generate_series(-40, 3) AS t), naive())
                    WHERE actual BETWEEN -20 AND -1$$,
                  'SELECT generate_series(-21, -2)::float8', 'a series that ends in a repeated day');

-- Workers' states. SQL can't pass an `internal`, so these declare the pointer as a bigint.
CREATE FUNCTION cells(bytea) RETURNS bigint AS 'aviafc', 'afc_cells_deserialize' LANGUAGE C;
CREATE FUNCTION tally(bytea) RETURNS bigint AS 'aviafc', 'afc_tally_deserialize' LANGUAGE C;
CREATE FUNCTION trained(bigint) RETURNS forecast_model AS 'aviafc', 'afc_train_finish' LANGUAGE C;
-- One row of three cells, which all hold this byte, and a model.
CREATE FUNCTION one_row(byte bytea, model bytea) RETURNS bytea
    RETURN '\x000000010000000100000003' || decode(repeat(encode(byte, 'hex'), 24), 'hex') || '\x01' || model;

SELECT is(trained(cells(one_row('\x00', '{"kind": "ols"}'))) #>> '{state,level}', '0', 'a sound state is read');
SELECT fails_like($$SELECT trained(cells(one_row('\x00', '\x0700002004000070')))$$, '22P02%', 'a model that is not JSON');
SELECT fails_like($$SELECT trained(cells(one_row('\x7f', '{"kind": "ols"}')))$$, '%invalid aggregate state%', 'a row of any width');
SELECT fails_like($$SELECT tally('\x00000000010000000100000000000000' || decode(repeat('80', 56), 'hex'))$$,
                  '%invalid aggregate state%', 'a sum whose digits lie at a negative place');

SELECT * FROM finish();
