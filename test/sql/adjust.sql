-- adjust and known_event. Expected values are counts of days, or the nested model's own answer on the
-- series without the event.
\ir support/common.sql
SELECT plan(37);

-- 100 a month through December 2021.
CREATE TABLE flat AS SELECT planted('100') AS s;
CREATE FUNCTION adjusted(events aviafc_known_event[]) RETURNS numeric[]
    RETURN (SELECT array_agg(round(forecast::numeric, 6) ORDER BY step) FROM flat, forecast(s, 4, adjust(naive(), events)));

SELECT is(adjusted(events), want, description) FROM (VALUES
    (ARRAY[known_event('a', '2022-02-01', '2022-02-28', 0.5)], '{100,50,100,100}'::numeric[], 'both days are included'),
    (ARRAY[known_event('a', '2022-03-01', factor => 1.2)], '{100,100,120,120}', 'no end means for good'),
    (ARRAY[known_event('a', '2022-03-01', 'infinity', 1.2)], '{100,100,120,120}', 'as does infinity'),
    (ARRAY[known_event('a', '2022-02-22', '2022-04-03', 0)], '{100,75,0,90}', 'a month that is covered in part gets its share'),
    (ARRAY[known_event('a', '2022-04-16', amount => -30)], '{100,100,100,85}', 'an amount is for a whole step'),
    (ARRAY[known_event('a', '2022-01-01', NULL, 2, 5), known_event('b', '2022-03-01', NULL, 0.25, 1)], '{205,205,56,56}',
     'factors multiply and amounts add'),
    (ARRAY[known_event('a', '2022-02-01', '2022-02-14', 0), known_event('b', '2022-02-15', '2022-02-28', 0)], '{100,0,100,100}',
     'two closures of half a month close all of it'),
    (ARRAY[known_event('a', '2022-02-01', '2022-02-28', amount => -500)], '{100,0,100,100}', 'bounds still hold'),
    (NULL, '{100,100,100,100}', 'no events, as from an empty table, change nothing')) AS cases (events, want, description);

CREATE TABLE plain AS SELECT * FROM forecast(planted('y'), 12, ets());
SELECT is_close(max(abs(f.forecast - 0.8 * p.forecast - 7) + abs(f.upper - 0.8 * p.upper - 7)), 0, 1e-9, 'the interval moves too')
FROM plain AS p JOIN forecast(planted('y'), 12, adjust(ets(), known_event('rival', '2022-01-01', NULL, 0.8, 7))) AS f USING (step);
SELECT is_close(max(abs(f.forecast / p.forecast - 2) + abs(f.lower / p.lower - 2)), 0, 1e-9, 'a past merger is taken out and put back')
FROM plain AS p JOIN forecast(planted('y * (1 + (t > 66)::int)'), 12, adjust(ets(), known_event('merger', '2021-07-01', factor => 2))) AS f USING (step);
SELECT is_close(max(abs(f.forecast / p.forecast - 1)), 0, 1e-6, 'past works leave no trace')
FROM plain AS p JOIN forecast(planted('y - 200 * (t BETWEEN 69 AND 72)::int'), 12,
                              adjust(ets(), known_event('works', '2021-09-01', '2021-12-31', amount => -200))) AS f USING (step);
SELECT results_eq($$SELECT forecast, upper FROM forecast(planted('y * (t NOT IN (40, 41))::int'), 3, adjust(ets(), known_event('shut', '2019-04-01', '2019-05-31', 0)))$$,
                  $$SELECT forecast, upper FROM forecast(planted('CASE WHEN t NOT IN (40, 41) THEN y END'), 3, ets())$$,
                  'a past closure is a gap');
SELECT is_close(forecast, base(73), 0.02 * base(73), 'a route that is shut now reopens')
FROM forecast(planted('y * (t < 67)::int'), 1, adjust(auto(), known_event('shut', '2021-07-01', '2021-12-31', 0)));
SELECT is(note, 'adjusted for: works; taken out of the history: works, strike', 'the note gives the reasons')
FROM flat, forecast(s, 1, adjust(naive(), ARRAY[known_event('works', '2021-12-01', '2022-01-01'), known_event('strike', '2020-01-01', '2020-01-01'),
                                                known_event('strike', '2020-03-01', '2020-03-01'), known_event('later', '2022-02-01')]));

SELECT is_close(max(abs(a.seasonal - c.seasonal * factor) + abs(a.trend - c.trend * factor - 7 * (factor < 1)::int)), 0, 1e-9,
                'the factor scales the components, and the amount joins the trend')
FROM components(planted('y'), ets(), 12) AS c
JOIN components(planted('y'), adjust(ets(), known_event('rival', '2022-06-01', NULL, 0.8, 7)), 12) AS a USING (ts),
     LATERAL (SELECT CASE WHEN ts >= '2022-06-01' THEN 0.8 ELSE 1 END::float8 AS factor) AS known;
\set closed 'adjust(auto(), known_event(''works'', ''2022-02-01'', ''2022-02-28'', 0))'
SELECT is(max(value), 0::float8, 'every path is closed') FROM forecast_paths(planted('y'), 2, 50, :closed) WHERE step = 2;
SELECT is(upper, 0::float8, 'as is the total') FROM forecast_total(planted('y'), 2, :closed, 'month') WHERE ts = '2022-02-01';
SELECT results_eq(format($$SELECT forecast, upper FROM forecast(planted('y', 73), 2, fit(planted('y'), %1$L)::text::forecast_model) WHERE step = 1$$, :closed),
                  'VALUES (0::float8, 0::float8)', 'a stored model keeps its events');
SELECT is(array_agg(forecast - actual ORDER BY ts), '{0,0,0,0}', 'a backtest knows them at every origin')
FROM backtest(planted('100 * (1 + (t > 70)::int)'), 2, adjust(naive(), known_event('merger', '2021-11-01', factor => 2)), 2);

SET timezone = 'America/New_York';
SELECT is(array_agg(forecast ORDER BY ts), '{24,50,24}', 'hours follow the local day')
FROM forecast_total((SELECT series(ts, 1) FROM generate_series(timestamptz '2024-10-30', '2024-11-01 23:00', '1 hour') AS ts), 73,
                    adjust(naive(), known_event('fair', '2024-11-03', '2024-11-03', 2)), 'day');
RESET timezone;
SELECT is(array_agg(forecast ORDER BY ts), '{1,2,1}', 'a day is a day, whatever hour labels it')
FROM forecast((SELECT series(timestamp '2024-01-01 18:00' + t * interval '1 day', 1) FROM generate_series(0, 9) AS t), 3,
              adjust(naive(), known_event('fair', '2024-01-12', '2024-01-12', 2)));
SELECT is(array_agg(round(forecast) ORDER BY step), '{130,200}', 'with a capacity, an amount is in passengers and the ceiling holds')
FROM forecast((SELECT capacity(series(month_of(t), CASE WHEN t <= 72 THEN 100 END, 200)) FROM generate_series(1, 74) AS t), 2,
              adjust(naive(), ARRAY[known_event('a', '2022-01-01', amount => 30), known_event('b', '2022-02-01', factor => 3)]));

SELECT fails_like('SELECT ' || call, want, call) FROM (VALUES
    ($$adjust(naive(), known_event('works', '2022-01-01', factor => -0.2))$$, '22023: %"works" has a negative factor%0.8%'),
    ($$adjust(naive(), known_event('works', '2022-02-01', '2022-01-31'))$$, '22023: %"works" has reversed dates%2022-01-31%2022-02-01%'),
    ($$adjust(naive(), known_event('works', NULL))$$, '22023: %since%'),
    ($$adjust(naive(), known_event(NULL, '2022-01-01'))$$, '22023: %name%'),
    ($$adjust(naive(), known_event('works', '2022-01-01', factor => 'NaN'))$$, '22023: %factor%'),
    ($$adjust(naive(), ARRAY[NULL]::aviafc_known_event[])$$, '22023: %name must not be NULL%'),
    ($$adjust(naive(), ARRAY(SELECT known_event('a', date '2022-01-01' + t) FROM generate_series(1, 1001) AS t))$$, '54000: %events%1000%'),
    ($$forecast(series(t, t), 1, adjust(naive(), known_event('a', '2022-01-01'))) FROM generate_series(1, 9) AS t$$, '22023: %dates%make_date%'),
    ($$forecast(s, 1, adjust(naive(), known_event('a', '2002-01-01', factor => 0))) FROM flat$$, '22000: %cover the whole history%'),
    ($$forecast(s, 1, adjust(naive(), known_event('a', '2020-01-01', factor => 1e-308))) FROM flat$$, '22003: %not finite at 2020-01-01%')
) AS cases (call, want);

SELECT alike(note, '%put adjust() around%', 'an event that only one member knows is noted: ' || (m ->> 'kind'))
FROM flat, CAST(ARRAY[naive(), adjust(naive(), known_event('a', '2022-01-01', factor => 2))] AS forecast_model[]) AS members,
     unnest(ARRAY[best_of(members), combine(members, 'equal')]) AS m, forecast(s, 1, m);

-- 85 in 100 seats, ever since an event cut the traffic by a fifth.
SELECT is_close(forecast, 85, 1e-9, 'without its event the history may pass the seats')
FROM forecast((SELECT capacity(series(month_of(t), CASE WHEN t <= 36 THEN 85 END, 100)) FROM generate_series(1, 37) AS t), 1,
              adjust(naive(), known_event('a', '2016-03-01', factor => 0.8)));
-- Ten months of 80, and two without seats.
SELECT is_close(forecast, 800, 1e-9, 'a total estimates nothing for a month without seats')
FROM forecast_total((SELECT capacity(series(month_of(t), CASE WHEN t <= 30 AND t NOT IN (27, 28) THEN 80 END,
                                            CASE WHEN t IN (27, 28) THEN 0 ELSE 100 END))
                     FROM generate_series(1, 36) AS t), 6, naive());

SELECT * FROM finish();
