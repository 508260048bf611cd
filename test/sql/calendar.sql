-- What auto() finds in the calendar unaided. The right values are those that made the data, and the
-- feasts' dates are from the Python packages holidays and dateutil.
\ir support/common.sql
SELECT plan(33);

CREATE FUNCTION wobble(t bigint) RETURNS float8 IMMUTABLE RETURN 1 + 0.02 * sin(1.7 * t * t);
CREATE FUNCTION days_of(place text, feast text) RETURNS date[] IMMUTABLE
    RETURN ARRAY(SELECT day FROM unnest(holidays(place)) WHERE name = feast AND day BETWEEN '2011-01-01' AND '2025-12-31');

-- Each feast halves the days from `first` to `last` around it.
CREATE TABLE feasts AS SELECT * FROM (VALUES
    ('Carnival', days_of('BR', 'Carnival'), -3, 0),
    ('Orthodox Easter', '{2011-04-24,2012-04-15,2013-05-05,2014-04-20,2015-04-12,2016-05-01,2017-04-16,2018-04-08,
                          2019-04-28,2020-04-19,2021-05-02,2022-04-24,2023-04-16,2024-05-05}', 0, 6),
    ('Ramadan', days_of('TR', 'Eid al-Fitr'), -29, -1),
    ('Eid al-Adha', days_of('TR', 'Eid al-Adha'), -1, 4),
    ('Diwali', days_of('IN', 'Diwali'), 0, 6),
    ('Thanksgiving', days_of('US', 'Thanksgiving'), -1, 4)) AS feasts (feast, dates, first, last);
CREATE TABLE feast_days AS
SELECT feast, date '2012-01-02' + t AS day,
       1000 * wobble(t) * CASE WHEN EXISTS (SELECT FROM unnest(dates) AS d WHERE date '2012-01-02' + t - d BETWEEN first AND last)
                               THEN CASE feast WHEN 'Ramadan' THEN 0.8 ELSE 0.5 END ELSE 1 END AS y
FROM feasts, generate_series(0, date '2024-12-29' - date '2012-01-02') AS t;

CREATE TABLE periods AS
SELECT feast, unit, date_trunc(unit, day)::date AS ts, avg(y) AS y FROM feast_days, unnest('{day,week,month}'::text[]) AS unit GROUP BY 1, 2, 3;
SELECT cmp_ok(max(abs(forecast - y)), '<', CASE unit WHEN 'day' THEN 110 WHEN 'week' THEN 90 ELSE 30 END::float8,
              format('%s is found by %s', feast, unit))
FROM (SELECT feast, unit, (forecast(series(ts, y) FILTER (WHERE ts < '2024-01-01'), (count(*) FILTER (WHERE ts >= '2024-01-01'))::int)).*
      FROM periods GROUP BY feast, unit) AS made JOIN periods USING (feast, unit, ts)
GROUP BY feast, unit ORDER BY feast, unit;

SELECT is(count(*) FILTER (WHERE model ~ 'Orthodox|Carnival|Ramadan|Diwali|Thanksgiving'), 0::bigint, 'noise brings in no feast')
FROM (SELECT (forecast(series(month_of(t), base(t) + 3 * sin(k * t * t)), 1)).model
      FROM generate_series(1, 96) AS t, generate_series(1, 20) AS k GROUP BY k) AS each;

CREATE TABLE weeks AS
SELECT t, week, 1000 + 500 * (make_date(extract(year FROM week)::int, 7, 14) - week BETWEEN 0 AND 6)::int AS y
FROM generate_series(0, 259) AS t, LATERAL (SELECT date '2015-01-05' + 7 * t AS week) AS mondays;
SELECT cmp_ok(max(abs(forecast - y)), '<', 60::float8, 'the week of a date of one''s own is a season')
FROM forecast((SELECT series(week, y * wobble(t)) FROM weeks WHERE t < 208), 52) JOIN weeks ON week = ts;

CREATE TABLE days AS SELECT t, date '2023-02-01' + t AS day FROM generate_series(0, 500) AS t;
CREATE FUNCTION payday(day date) RETURNS float8 IMMUTABLE
    RETURN CASE WHEN extract(day FROM day + 1) IN (1, 16) THEN 1600 ELSE 1000 END;
SELECT cmp_ok(max(abs(forecast - payday(ts))), '<', 60::float8, 'the 15th and the last day of each month are a season')
FROM forecast((SELECT series(day, payday(day) * wobble(t)) FROM days WHERE t < 250), 160);

SELECT cmp_ok(max(abs(forecast - 1000)), '<', 50::float8, format('a first Christmas, known to %s, ends with the season', known))
FROM unnest('{2023-12-27,2024-01-02}'::date[]) AS known,
     forecast((SELECT series(day, wobble(t) * CASE WHEN day >= '2023-12-22' THEN 650 ELSE 1000 END) FROM days WHERE day <= known), 30)
WHERE ts > '2024-01-06' GROUP BY known;

-- Hours: a year, a peak that moves from 08:00 to 10:00 for the summer schedule, and no evening on 24 December.
CREATE TABLE hours AS
SELECT t, ts, 100 * (1 - 0.2 * cos(2 * pi() * extract(doy FROM ts) / 365)) *
       CASE WHEN h < 5 OR (to_char(ts, 'MMDD') = '1224' AND h >= 16) THEN 0
            WHEN h = CASE WHEN ts >= '2022-03-27' AND ts < '2022-10-30' OR ts >= '2023-03-26' AND ts < '2023-10-29'
                            OR ts >= '2024-03-31' AND ts < '2024-10-27' THEN 10 ELSE 8 END THEN 2
            ELSE 1 END AS y
FROM generate_series(timestamp '2021-12-01', '2024-12-31 23:00', '1 hour') WITH ORDINALITY AS g (ts, t), extract(hour FROM ts) AS h;
CREATE TABLE known AS SELECT series(ts, y * wobble(t)) AS s FROM hours WHERE ts < '2024-10-01';
CREATE TABLE ahead AS SELECT f.*, y FROM known, forecast(s, 92 * 24) AS f JOIN hours USING (ts);

SELECT cmp_ok(sum(abs(forecast - y)) / sum(y), '<', 0.03::float8, 'hours follow the year and the winter schedule') FROM ahead;
SELECT cmp_ok(max(abs(forecast - y)), '<', 20::float8, 'Christmas Eve has its own shape') FROM ahead WHERE ts::date = '2024-12-24';
SELECT cmp_ok(max(abs(summed / forecast - 1)), '<', 0.005::float8, 'hours add up to the forecast of the daily totals')
FROM forecast((SELECT series(day, y) FROM (SELECT ts::date, sum(y * wobble(t)) FROM hours WHERE ts < '2024-10-01' GROUP BY 1) AS d (day, y)), 92)
JOIN (SELECT ts::date, sum(forecast) AS summed FROM ahead GROUP BY 1) AS sums USING (ts);
SELECT results_eq($$SELECT ts, forecast FROM known, forecast(s, 48, fit(s)::text::forecast_model) ORDER BY ts$$,
                  'SELECT ts, forecast FROM ahead WHERE step <= 48 ORDER BY ts', 'a stored model of hours forecasts the same');
SELECT fails_like($$SELECT forecast((SELECT series(ts, y) FROM hours WHERE t < 50), 1, fit(s)) FROM known$$,
                  '%shorter than a week%', 'and says so if it is given too little history');

SELECT cmp_ok(max(abs(forecast - 10 * sin(extract(epoch FROM ts::time) * pi() / 43200))), '<', 1::float8,
              'quarter hours that go below zero, and end in the middle of a day')
FROM forecast((SELECT series(timestamp '2024-01-01' + t * interval '15 minutes', 10 * sin(t * pi() / 48) + 0.5 * sin(1.7 * t * t))
               FROM generate_series(0, 96 * 70 + 30) AS t), 200);
SELECT cmp_ok(forecast, '>', 110::float8, 'a busy morning carries over into the next hour')
FROM forecast((SELECT series(timestamp '2024-01-01' + t * interval '1 hour', CASE WHEN t > 9605 THEN 120 ELSE 100 + 6 * sin(t / 5.0) + 5 * sin(t / 7.3) END)
               FROM generate_series(0, 9610) AS t), 1);

SELECT is(ARRAY(SELECT fit(series(ts, y * CASE WHEN is_rough THEN 1 + noise(t::int) / 100 ELSE 1 + 0.1 * sin(t / 50.0) END)) ->> 'kind'
                FROM hours, unnest('{false,true}'::bool[]) AS is_rough WHERE t BETWEEN 1000 AND 1700 GROUP BY is_rough ORDER BY is_rough),
          '{auto,by_day}', 'a month of hours is forecast by day unless it is smooth');
SELECT cmp_ok(max(forecast), '<', 1500::float8, 'a day that soared once is not expected to soar again')
FROM forecast((SELECT series(day, wobble(t) * CASE WHEN day = '2023-05-01' THEN 8000 ELSE 1000 END) FROM days WHERE day < '2024-04-15'), 30);

SELECT cmp_ok(max(abs(forecast / base(months + 1) - 1)), '<', 0.05::float8, 'an unfinished February is not taken for a feast')
FROM unnest('{38,50,62}'::int[]) AS months, forecast(planted(format('y * CASE t WHEN %s THEN 0.7 ELSE 1 END', months), months), 1);

SELECT * FROM finish();
