-- bookings(). The curves are made by formulas, so the right final counts are known by algebra.
\ir support/common.sql
SELECT plan(75);

-- 260 daily departures from 1 January 2024. Today is 18 July, the 200th. Demand has a week and noise.
CREATE FUNCTION today() RETURNS date IMMUTABLE RETURN date '2024-07-18';
CREATE TABLE finals AS
SELECT date '2023-12-31' + t AS departure, 150 + 20 * (t % 7) + 6 * noise(t) AS final FROM generate_series(1, 260) AS t;
CREATE TABLE curves AS
SELECT departure, departure - lead AS snapshot, lead, final,
       final - 2 * lead AS added,                            -- two more bookings each day
       final * (1 - lead / 50.0) AS shared,                  -- a fixed share each day
       final + lead AS cancelled,                            -- one fewer each day
       final - 2 * lead + sign(lead) * noise(departure - today() + 300 + 7 * lead) * sqrt(lead) / 2 AS noisy
FROM finals, generate_series(0, 42) AS lead;

CREATE FUNCTION booked(on_hand text, kept text DEFAULT 'true') RETURNS date_series LANGUAGE plpgsql AS $$
DECLARE
    s date_series;
BEGIN
    EXECUTE format('SELECT (bookings(departure, snapshot, %s)).* FROM curves WHERE snapshot <= today() AND (%s)', on_hand, kept) INTO s;
    RETURN s;
END $$;
CREATE FUNCTION largest_miss(s date_series, steps int DEFAULT 35, model forecast_model DEFAULT seasonal_naive()) RETURNS float8
    RETURN (SELECT max(coalesce(abs(forecast - final), 'Infinity')) FROM forecast(s, steps, model) JOIN finals ON departure = ts);
CREATE TABLE made AS SELECT booked('added') AS added, booked('noisy') AS noisy;

-- The series
SELECT results_eq('SELECT ts, y FROM made, points(added) WHERE y IS NOT NULL',
                  'SELECT departure, final FROM finals WHERE departure <= today() ORDER BY 1', 'y is the count on the day');
SELECT is(min(ts), today() + 1, 'the forecast starts after the latest snapshot') FROM made, forecast(added, 3, naive());
SELECT is(array_agg(ts ORDER BY ts), '{2024-07-22,2024-07-29}', 'weekly departures have a weekly step')
FROM forecast(booked('added', 'extract(isodow FROM departure) = 1'), 2, naive());
SELECT is(array_agg(extract(isodow FROM ts)::int ORDER BY ts) FILTER (WHERE forecast IS NOT NULL), '{5,1,3}', 'three days a week')
FROM forecast(booked('added', 'extract(isodow FROM departure) IN (1, 3, 5)'), 7, naive());

-- Exact curves give exact forecasts, though the history alone misses by 30 or more.
SELECT cmp_ok(largest_miss((SELECT series(departure, final) FROM finals WHERE departure <= today())), '>', 30::float8, 'the history alone misses');
SELECT is_close(largest_miss(booked(on_hand, kept)), 0, tolerance, name) FROM (VALUES
    ('a fixed pickup', 'added', 'true', 0.01),
    ('a fixed share', 'shared', 'true', 2),
    ('cancellations', 'cancelled', 'true', 0.01),
    ('a snapshot each week before the departure', 'added', 'lead % 7 = 0', 0.01),
    ('snapshots on Thursdays alone', 'added', 'extract(isodow FROM snapshot) = 4', 1),
    ('ragged snapshots', 'added', 'lead IN (0, 42) OR noise(departure - today() + 300 + 11 * lead) > 2.5', 0.01)
) AS cases (name, on_hand, kept, tolerance);
SELECT is_close(largest_miss(added, 35, model), 0, 0.01, 'around ' || (model ->> 'kind'))
FROM made, unnest(ARRAY[auto(), theta(), ols(), combine(ARRAY[naive(), theta()])]) AS model;
SELECT is_close(max(abs(scaled.forecast / unit / plain.forecast - 1)), 0, 1e-6, 'in units of ' || unit)
FROM made, unnest('{1e-9,1e9}'::float8[]) AS unit, forecast(booked('noisy * ' || unit), 35, seasonal_naive()) AS scaled
JOIN LATERAL forecast(noisy, 35, seasonal_naive()) AS plain USING (step) GROUP BY unit;
SELECT is_close(max(upper), 0, 1e-9, 'nothing is ever booked') FROM forecast(booked('0'), 35);
SELECT is_close(max(abs(forecast - 100)), 0, 0.01, 'months, labelled by their last day')
FROM forecast((SELECT bookings(last, last - lead, 100 - lead) FROM generate_series(1, 40) AS t, generate_series(0, 90, 5) AS lead,
                    LATERAL (SELECT month_of(t + 1) - 1 AS last) AS month WHERE last - lead <= '2019-02-10'), 2, naive());
SELECT is_close(max(abs(grouped.forecast - plain.forecast)), 0, 10, 'a group of 150 books today, and the departures before it barely move')
FROM made, forecast(noisy, 24, seasonal_naive()) AS plain
JOIN LATERAL forecast(booked('noisy + 150 * (snapshot = today() AND lead = 25)::int'), 24, seasonal_naive()) AS grouped USING (step);

-- Intervals
SELECT ok(widths[1] > 0 AND widths[1] < widths[2] AND widths[2] < widths[3], 'the interval narrows toward the day')
FROM (SELECT array_agg(upper - lower ORDER BY step) AS widths FROM made, forecast(noisy, 36, seasonal_naive()) WHERE step IN (1, 8, 36)) AS w;
SELECT cmp_ok(avg((actual BETWEEN lower AND upper)::int), '>=', 0.9, 'it covers')
FROM made, backtest(noisy, 28, seasonal_naive(), origins => 4);
SELECT is(min(lower - on_hand) >= 0 AND min(lower - on_hand) < 1e-9, true, 'bookings that never cancel are a floor')
FROM forecast(booked('CASE WHEN lead > 9 THEN final ELSE final + greatest(20 * noise(departure - today() + 300), 0) END'), 35, seasonal_naive(), level => 0.999)
JOIN (SELECT departure AS ts, final AS on_hand FROM finals WHERE departure > today() + 9) AS open USING (ts);

-- Beyond the curves
SELECT results_eq('SELECT ts, forecast FROM made, forecast(added, 56, seasonal_naive()) WHERE step > 42',
                  $$SELECT ts, forecast FROM forecast((SELECT series(departure, final) FROM finals WHERE departure <= today()), 56, seasonal_naive()) WHERE step > 42$$,
                  'a departure with no snapshot gets the history''s forecast');
SELECT alike(min(note), '%history alone%14 departures, first at 2024-08-30%', 'and that is noted')
FROM made, forecast(added, 56, seasonal_naive());
SELECT ok(bool_and(forecast >= final - 2 * step AND note LIKE '%history alone%35 departures%'), 'with no past curves, at least what is on hand')
FROM forecast(booked('added', 'lead = 0 OR snapshot = today()'), 35, naive()) JOIN finals ON departure = ts;

-- No snapshot after an origin reaches it.
SELECT results_eq(
    format('SELECT ts, forecast, lower, upper FROM made, backtest(noisy, 14, %L, origins => 1) ORDER BY ts', model),
    format($$SELECT ts, forecast, lower, upper FROM forecast(booked('noisy', 'snapshot <= today() - 14'), 14, %L) ORDER BY ts$$, model),
    'a backtest is the forecast of that day: ' || (model ->> 'kind'))
FROM unnest(ARRAY[auto(), seasonal_naive()]) AS model;
SELECT results_eq(
    format($$SELECT forecast, lower, upper FROM backtest(booked('noisy', %L), 10, seasonal_naive(), origins => 1)$$, kept),
    format($$SELECT forecast, lower, upper FROM backtest(booked('noisy * (1 + (snapshot > today() - 10)::int)', %L), 10, seasonal_naive(), origins => 1)$$, kept),
    'later snapshots may be anything: ' || kept)
FROM unnest(ARRAY['lead % 7 = 0', 'extract(isodow FROM snapshot) = 4']) AS kept;
CREATE FUNCTION recorded_late(factor float8) RETURNS date_series
    RETURN (SELECT bookings(departure, snapshot + 3 * (lead = 0)::int, noisy * CASE WHEN snapshot + 3 * (lead = 0)::int > today() - 10 THEN factor ELSE 1 END)
            FROM curves WHERE snapshot + 3 * (lead = 0)::int <= today());
SELECT results_eq('SELECT forecast, upper FROM backtest(recorded_late(1), 10, naive(), origins => 1)',
                  'SELECT forecast, upper FROM backtest(recorded_late(2), 10, naive(), origins => 1)', 'also a final count that was recorded late');
SELECT results_eq('SELECT forecast, upper FROM made, forecast(align(noisy, through => today() - 14), 14, naive())',
                  $$SELECT forecast, upper FROM forecast(booked('noisy', 'snapshot <= today() - 14'), 14, naive())$$, 'align(through) turns the clock back');
SELECT results_eq('SELECT expected FROM made, impact(noisy, today() - 13, naive())',
                  $$SELECT forecast FROM forecast(booked('noisy', 'snapshot <= today() - 14'), 14, naive())$$, 'impact');

-- Seats, events and stored models
CREATE TABLE capped AS
SELECT departure, final, forecast, upper, seats
FROM (SELECT departure, final, CASE departure - today() WHEN 20 THEN 0 ELSE 240 END AS seats FROM finals) AS schedule
JOIN forecast((SELECT capacity(bookings(departure, snapshot, least(added, 240), CASE departure - today() WHEN 20 THEN 0 ELSE 240 END))
               FROM curves WHERE snapshot <= today()), 35, seasonal_naive()) ON ts = departure;
SELECT is_empty('SELECT * FROM capped WHERE upper > seats', 'no bound passes the seats');
SELECT is_close(max(abs(forecast - least(final, seats))), 0, 8, 'sold-out flights do not hide the pickup of the others') FROM capped;
CREATE TABLE seated AS SELECT capacity(bookings(departure, snapshot, noisy, 400)) AS s FROM curves WHERE snapshot <= today();
SELECT results_eq('SELECT forecast FROM seated, backtest(s, 7, naive(), origins => 1)',
                  'SELECT forecast FROM seated, backtest(s, 7, fit(s, naive()), origins => 1)', 'a stored model is fitted again in the same way');
SELECT is((p).x, '{180}', 'x is that of the latest snapshot')
FROM (SELECT points(bookings('2024-01-09', s::date, n, x)) AS p FROM (VALUES ('2024-01-02', 5, 180), ('2024-01-01', 4, 150), ('2024-01-03', 6, NULL)) AS v (s, n, x)) AS one;
SELECT is_close(forecast / (final * factor), 1, 0.12, name)
FROM (VALUES ('a holiday that tripled demand does so again', 3), ('but not if the bookings refute it', 1)) AS cases (name, factor),
     forecast(booked(format('noisy * CASE departure - today() WHEN -100 THEN 3 WHEN 30 THEN %s ELSE 1 END', factor)), 30,
              auto(ARRAY[holiday('Fair', today() - 100), holiday('Fair', today() + 30)])) JOIN finals ON departure = ts
WHERE step = 30;
SELECT is(array_agg(forecast = 0 ORDER BY step), '{f,t,f}', 'a known closure overrules the bookings')
FROM made, forecast(added, 3, adjust(naive(), ARRAY[known_event('strike', today() + 2, today() + 2, factor => 0)]));
SELECT is_close(sum(plain.forecast - adjusted.forecast) / sum(2 * step), 0.5, 0.15, 'a known event halves what is still to come')
FROM made, forecast(added, 35, seasonal_naive()) AS plain
JOIN LATERAL forecast(added, 35, adjust(seasonal_naive(), ARRAY[known_event('rival', today() + 1, factor => 0.5)])) AS adjusted USING (step);
SELECT results_eq('SELECT f.* FROM made, forecast(noisy, 35, fit(noisy)::text::forecast_model) AS f',
                  'SELECT f.* FROM made, forecast(noisy::text::date_series, 35) AS f', 'models and series can be stored');
SELECT is_close(largest_miss(added, 35, fit(booked('added', 'snapshot <= today() - 30'), naive())), 0, 0.01, 'a stored model reads newer snapshots') FROM made;
SELECT alike((forecast(added, 1, fit((SELECT series(departure, final) FROM finals), naive()))).note, '%fitted without bookings%',
             'a model that was fitted without curves says that it leaves them out') FROM made;
SELECT is(array_agg(forecast), '{7}', 'a stored model may be fitted again on a plain series')
FROM made, backtest((SELECT series(t, t) FROM generate_series(1, 8) AS t), 1, fit(added, naive()), origins => 1);
SELECT is_close(largest_miss(s, 35, auto()), 0, 0.01, 'in a pool')
FROM (SELECT pool(s) OVER () AS s, k FROM made, LATERAL (VALUES (1, added), (2, noisy)) AS v (k, s) OFFSET 0) AS pooled WHERE k = 1;
SELECT is_close(estimate, 1, 1e-6, 'coefficients') FROM made, coefficients(fit(added, naive())) WHERE term = 'usual_pickup_at_lead_8';
SELECT is_close(max(abs(trend + seasonal + holiday + regressors - final)), 0, 0.01, 'components add up to the blend')
FROM made, components(added, auto(), 35) JOIN finals ON departure = ts WHERE ts > today();
SELECT ok(NOT (difference(added)).meta ? 'curves' AND NOT (residuals(added, naive())).meta ? 'curves', 'other series have no curves') FROM made;

-- Row order and workers
SELECT is((SELECT bookings(departure, snapshot, noisy ORDER BY noisy) FROM curves WHERE snapshot <= today())::text, noisy::text, 'any row order') FROM made;
CALL force_workers();
SELECT ok(is_partial('SELECT bookings(departure, snapshot, noisy) FROM curves'), 'the plan is parallel');
CREATE TABLE in_parallel AS SELECT bookings(departure, snapshot, noisy) AS s FROM curves WHERE snapshot <= today();
SELECT is(s::text, noisy::text, 'and gives the same') FROM in_parallel, made;
RESET ALL;

-- Faults. Each row is added to the sound ones.
CREATE FUNCTION with_row(extra text) RETURNS date_series LANGUAGE plpgsql AS $$
DECLARE
    s date_series;
BEGIN
    EXECUTE format('SELECT (bookings(departure, snapshot, added)).* FROM (SELECT departure, snapshot, added FROM curves
                    WHERE snapshot <= today() AND departure > today() - 30 UNION ALL SELECT %s) AS rows', extra) INTO s;
    RETURN s;
END $$;
SELECT fails_like(format('SELECT forecast(with_row(%L), 1, naive())', extra), '22000: ' || want, want) FROM (VALUES
    ($$'2024-07-20', '2024-07-10', 5$$, '%two snapshots for one day (departure 2024-07-20, snapshot 2024-07-10)%GROUP BY%'),
    ($$'2024-07-20', '2024-07-25', 5$$, '%after its departure%(departure 2024-07-20, snapshot 2024-07-25)%mistyped%'),
    ($$'2024-07-20', '2042-07-10', 5$$, '%over a month after its departure%2042-07-10%'),
    ($$'2024-07-20', '2004-07-10', 5$$, '%over ten years before%2004-07-10%'),
    ($$'2024-07-20', NULL, 5$$, '%NULL date (departure 2024-07-20, snapshot NULL)%'),
    ($$NULL, '2024-07-10', 5$$, '%NULL date (departure NULL%'),
    ($$'infinity', '2024-07-10', 5$$, '%out of range%'),
    ($$'2024-07-20', '2024-05-01', -5$$, 'on_hand is negative%running count%'),
    ($$'2024-07-20', '2024-05-01', 'NaN'$$, '%NaN or infinite%2024-05-01%')
) AS cases (extra, want);
SELECT ok(abs(forecast - final) < 0.01 AND note LIKE '%changed after a departure are ignored%', 'a snapshot after the final count is ignored, and noted')
FROM forecast(with_row($$'2024-07-10', '2024-07-12', 0$$), 1, naive()), finals WHERE departure = ts;
SELECT results_eq('SELECT y FROM points(recorded_late(1)) WHERE ts <= today() - 3', 'SELECT final FROM finals WHERE departure <= today() - 3 ORDER BY departure',
                  'without a count on the day, the next snapshot is the final count');
SELECT fails_like('SELECT forecast(bookings(snapshot, departure, added), 1) FROM curves', '22000: %departure, snapshot and on_hand, in that order%', 'swapped arguments');
SELECT fails_like($$SELECT forecast(booked('added', 'departure > today()'), 1)$$, '22000: no departure has a final count yet%', 'nothing has flown');
SELECT alike(note, '%two snapshots%', 'on_error catches a fault') FROM forecast(with_row($$'2024-07-20', '2024-07-10', 5$$), 1, on_error => 'note');

-- Typed by hand: each damaged text gets an answer or a data error.
CREATE TABLE small AS SELECT booked('noisy', 'departure BETWEEN today() - 5 AND today() + 2 AND lead < 3') AS s;
CREATE FUNCTION error_with(packed text) RETURNS text
    RETURN (SELECT error_of(format('SELECT forecast(%L::date_series, 3, naive())', ROW((s).ts, (s).y, (s).x, (s).meta || jsonb_build_object('curves', packed)))) FROM small);
SELECT alike(error_with(packed), '22000: %curves are damaged%', 'curves of ' || quote_literal(packed))
FROM unnest(ARRAY['', '?', 'AAAA', '/////////////w==', 'gIl6gIl6']) AS packed;
SELECT is_empty($$
    SELECT error FROM small, decode((s).meta ->> 'curves', 'base64') AS bytes, generate_series(0, length(bytes) - 1) AS place,
         unnest('{0,127,255}'::int[]) AS byte, error_with(translate(encode(set_byte(bytes, place, byte), 'base64'), E'\n', '')) AS error
    WHERE error NOT LIKE '22%'$$, 'any byte of the curves may be wrong');
SELECT fails_like($$SELECT forecast(ROW('{1,2,3}', '{1,2,3}', NULL, jsonb_build_object('curves', (s).meta -> 'curves'))::bigint_series, 1) FROM small$$,
                  '22000: %curves need times of type date%', 'curves on numbers');
SELECT lives_ok($$SELECT forecast(ROW('{1900-01-01,1900-01-02}', '{1,2}', NULL, (s).meta - 'through')::date_series, 3, naive()) FROM small$$, 'curves of other dates');

-- Five days out, 75 are on hand, and the aircraft is changed for one of 50 seats.
SELECT alike(note, '%more is booked than the capacity allows, first at 2024-02-05%', 'an oversale is noted')
FROM forecast((SELECT capacity(bookings(date '2024-01-01' + t, date '2024-01-01' + t - lead, 100 - 5 * lead, CASE t WHEN 35 THEN 50 ELSE 150 END))
               FROM generate_series(1, 35) AS t, generate_series(0, 9) AS lead WHERE t - lead <= 30), 5, naive())
WHERE step = 5;

SELECT * FROM finish();
