-- Models as values: reading, writing and applying them.
\ir support/common.sql
SELECT plan(24);

CREATE TABLE traffic AS SELECT t, month_of(t) AS month, base(t) + noise(t) AS y FROM generate_series(1, 72) AS t;
SET extra_float_digits = -15;
CREATE TABLE stored AS SELECT fit(series(month, y), seasonal_naive()) AS model FROM traffic WHERE t <= 60;
RESET extra_float_digits;

SELECT is(model, (SELECT fit(series(month, y), seasonal_naive()) FROM traffic WHERE t <= 60),
          'doubles are exact whatever extra_float_digits says')
FROM stored;
SELECT is_close((upper - forecast) / 1.959963984540054, (stored.model #>> '{state,sigma}')::float8, 1e-9,
                'a fitted model is applied to later data without estimating again')
FROM stored, forecast((SELECT series(month, y * 3) FROM traffic), 1, stored.model);
SELECT is(fit(series(t / 2, y), naive(), on_error => 'note'), NULL, 'a bad series gives no model') FROM traffic;
SELECT alike((forecast(series(month, y), 1, NULL)).note, '%model is NULL%', 'a NULL model is noted') FROM traffic;
SELECT is('{"kind": "seasonal_naive", "options": {"period": 4}, "format": 2}'::forecast_model, seasonal_naive(4),
          'a model can be typed');

SELECT fails_like('SELECT forecast((SELECT series(t, y) FROM traffic), 1, model) FROM stored',
                  '22000: %fitted at a step of 1 month%', 'another step');
SELECT fails_like('SELECT forecast((SELECT series(month, y, t) FROM traffic), 1, model) FROM stored',
                  '22000: %fitted with 0 regressors%', 'other regressors');
SELECT fails_like('SELECT coefficients(naive())', '22023: %fit%', 'an unfitted model has no coefficients');

SELECT fails_like(format($$SELECT forecast(series(month, y), 1, %L::forecast_model, on_error => 'note') FROM traffic$$, model), want, model)
FROM (VALUES
    ('"naive"', '22023: a model must be a JSON object%'),
    ('{}', '22023: %kind%'),
    ('{"kind": "niave"}', '22023: %seasonal_naive%'),
    ('{"kind": "naive", "option": {}}', '22023: %options%'),
    ('{"kind": "seasonal_naive", "options": {"perod": 4}}', '22023: %unknown key "perod"%period%'),
    ('{"kind": "seasonal_naive", "options": {"period": 1.5}}', '22023: %whole number%'),
    ('{"kind": "seasonal_naive", "options": {"period": 0}}', '22023: %period%'),
    ('{"kind": "seasonal_naive", "options": {"period": 100001}}', '54000: %period%'),
    ('{"kind": "naive", "state": {"period": 1}}', '22023: naive: %'),
    ('{"kind": "naive", "format": 3, "novelty": 1}', '0A000: %format 3%Upgrade%')
) AS cases (model, want);

SELECT fails_like(format('SELECT forecast(%L::bigint_series, 1, naive())', typed), want, typed)
FROM (VALUES
    ('("{1,2,3}","{1,2}",,)', '22000: %'),
    ('("{1,2,3}","{1,2,3}","{1,2}",)', '22000: %'),
    ('(,,,)', '22000: %'),
    ('("{1,2}","{1,2}",,"{""step"": 0}")', '22023: %step%'),
    ('("{1,2}","{1,2}",,"{""format"": 3}")', '0A000: %format 3%')
) AS cases (typed, want);
SELECT is(forecast, 30::float8, 'a typed series may be in any order, with any array bounds')
FROM forecast(ROW('[5:7]={3,1,2}', '[0:2]={30,10,20}', NULL, NULL)::bigint_series, 1, naive());

SELECT * FROM finish();
