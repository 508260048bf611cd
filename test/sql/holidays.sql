-- Dates are those of the published calendars; effects are those that made the data.
\ir support/common.sql
SELECT plan(45);

SELECT is((SELECT h.day FROM unnest(holidays(place)) AS h WHERE h.name = feast AND extract(year FROM h.day) = extract(year FROM known)),
          known, format('%s in %s', feast, extract(year FROM known)))
FROM (VALUES ('CN', 'Spring Festival', date '2027-02-06'), ('CN', 'Spring Festival', '2030-02-03'), ('CN', 'Mid-Autumn Festival', '2024-09-17'),
             ('US', 'Thanksgiving', '2024-11-28'), ('US', 'Memorial Day', '2021-05-31'),
             ('EU', 'Easter', '2038-04-25'), ('EU', 'Whit Monday', '2025-06-09'),
             ('GB', 'Spring Bank Holiday', '2022-06-02'), ('DE', 'Ascension Day', '2025-05-29'), ('FR', 'Whit Monday', '2024-05-20'),
             ('ES', 'Good Friday', '2026-04-03'), ('IT', 'Republic Day', '2000-06-04'), ('TR', 'Eid al-Adha', '2025-06-06'),
             ('IN', 'Diwali', '2025-10-20'), ('JP', 'Autumnal Equinox Day', '2024-09-22'), ('BR', 'Carnival', '2025-03-04'),
             ('AU', 'King''s Birthday', '2024-06-10')) AS feasts (place, feast, known);
SELECT is(ARRAY[min(day), max(day)], '{1990-01-01,2060-12-25}', 'the years covered') FROM unnest(holidays('US'));
SELECT is(holiday('Air show', '2024-07-22', after => 4), ROW('Air show', '2024-07-22', 0, 4, NULL)::holiday, 'a holiday of one''s own');
SELECT is(cardinality(holidays('EU') || holiday('Air show', '2024-07-22')), cardinality(holidays('EU')) + 1, 'joins a calendar');
SELECT is(holiday('A', '2024-07-22') || holiday('B', '2024-08-01') || holiday('C', '2024-09-01'),
          ARRAY[holiday('A', '2024-07-22'), holiday('B', '2024-08-01'), holiday('C', '2024-09-01')], 'holidays join one another');
SELECT is(ARRAY(SELECT day FROM unnest(holidays(place)) WHERE name = kind AND day BETWEEN since AND since + 364 ORDER BY day),
          known, format('%s: %s', place, kind))
FROM (VALUES ('US', 'Observed holiday', date '2021-01-01', '{2021-06-18,2021-07-05,2021-12-24,2021-12-31}'::date[]),
             ('GB', 'Observed holiday', '2021-06-01', '{2021-12-27,2021-12-28,2022-01-03}'),
             ('JP', 'Observed holiday', '2026-01-01', '{2026-05-06,2026-09-22}'),
             ('CN', 'Announced day off', '2023-01-01', '{2023-04-29,2023-06-24,2023-12-30}'),
             ('CN', 'Working weekend', '2025-01-01', '{2025-01-26,2025-02-08,2025-04-27,2025-09-28,2025-10-11}'))
     AS days (place, kind, since, known);

SELECT is((SELECT note ~ 'for Expo, which the history never met' FROM forecast(s, 5, m) LIMIT 1), true,
          format('%s notes a holiday that it never met, and no other', m ->> 'kind'))
FROM (SELECT series(date '2024-01-01' + t, 100 + noise(t)) AS s FROM generate_series(0, 59) AS t) AS history,
     (SELECT holiday('Fair', '2024-02-01') || holiday('Fair', '2024-03-02') || holiday('Expo', '2024-03-03')
             || holiday('Later', '2024-06-01') AS days) AS given,
     unnest(ARRAY[auto(days), prophet(holidays => days), neural_prophet(holidays => days), sarima(holidays => days)]) AS m;

CREATE FUNCTION days_of(place text, feast text) RETURNS date[]
    RETURN ARRAY(SELECT day FROM unnest(holidays(place)) WHERE name = feast);

CREATE TABLE weeks AS
SELECT t, week, CASE WHEN week + 6 = ANY (days_of('EU', 'Easter')) THEN 150 ELSE 100 END AS y
FROM generate_series(1, 312) AS t, LATERAL (SELECT date '2018-01-01' + 7 * (t - 1) AS week) AS mondays;
CREATE TABLE easters AS
SELECT * FROM (VALUES ('the EU calendar', holidays('EU')),
                      ('one''s own list', ARRAY(SELECT holiday('Easter', day) FROM unnest(days_of('EU', 'Easter')) AS day))) AS lists (source, days);
SELECT is_close(max(abs(forecast - y)), 0, 0.01, format('%s moves Easter''s week, by %s', m ->> 'kind', source))
FROM easters, unnest(ARRAY[prophet(holidays => days), neural_prophet(holidays => days)]) AS m,
     forecast((SELECT series(week, y) FROM weeks WHERE t <= 260), 52, m) JOIN weeks ON week = ts GROUP BY m, source;

-- Spring Festival fell in February in 2021 and 2022, January in 2023, then February again.
CREATE TABLE months AS
SELECT t, month_of(t) AS month,
       base(t) + CASE WHEN month_of(t) IN (SELECT date_trunc('month', day)::date FROM unnest(days_of('CN', 'Spring Festival')) AS day) THEN 80 ELSE 0 END AS y
FROM generate_series(1, 108) AS t;
SELECT is_close(max(abs(forecast - y)), 0, within, format('%s puts Spring Festival in its month, by %s', m ->> 'kind', source))
FROM (VALUES ('one''s own list', 10, ARRAY(SELECT holiday('Festival', day) FROM unnest(days_of('CN', 'Spring Festival')) AS day)),
             ('the CN calendar', 25, holidays('CN'))) AS lists (source, within, days),
     unnest(ARRAY[prophet(holidays => days), neural_prophet(holidays => days)]) AS m,
     forecast((SELECT series(month, y + noise(t) / 5) FROM months WHERE t <= 84), 24, m) JOIN months ON month = ts GROUP BY m, source, within;

SELECT is(ARRAY(SELECT (term, round(estimate))::text FROM coefficients(m) WHERE term ~ 'Fair'),
          '{"(\"Fair -1\",10)","(Fair,30)","(\"Fair +1\",0)"}', 'each day of a window has its own effect')
FROM fit((SELECT series(date '2024-01-01' + t, CASE t % 50 WHEN 19 THEN 110 WHEN 20 THEN 130 ELSE 100 END) FROM generate_series(0, 199) AS t),
         prophet(holidays => ARRAY(SELECT holiday('Fair', date '2024-01-21' + 50 * i, 1, 1) FROM generate_series(0, 4) AS i))) AS m;

SELECT fails_like($$SELECT holidays('UK')$$, '22023: %CN, US, EU%', 'an unknown calendar');
SELECT fails_like($$SELECT prophet(holidays => ARRAY[holiday('Fair', NULL)])$$, '22023: %day%', 'a holiday without a day');
SELECT fails_like($$SELECT prophet(holidays => ARRAY[holiday('Fair', '2024-01-01', -1)])$$, '22023: %before%', 'a negative window');
SELECT fails_like($$SELECT forecast(series(month, y), 500, prophet(holidays => holidays('CN'))) FROM months$$,
                  '%CN holidays cover 1990 to 2060%', 'a horizon past the calendar');
SELECT fails_like($$SELECT forecast(series(t, y), 1, prophet(holidays => holidays('CN'))) FROM months$$,
                  '%need a series of dates%', 'a series without dates');
SELECT is(prophet(holidays => holiday('Fair', '2024-01-01')), prophet(holidays => ARRAY[holiday('Fair', '2024-01-01')]),
          'one holiday needs no array');

SELECT * FROM finish();
