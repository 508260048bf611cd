-- Inputs that have broken other forecasters, on every model that they can reach. Each series is made
-- by a formula, which also gives the right answer.
\ir support/common.sql
\ir support/models.sql
SELECT plan(49);
SET timezone = 'America/New_York';

-- What a model is meant to follow. A new model is held to all of it unless it is listed here.
CREATE VIEW plain AS
SELECT name, model, name NOT IN ('naive', 'gm11', 'grey_mlp') AS seasons,
       name NOT IN ('naive', 'gm11', 'grey_mlp', 'seasonal_naive') AS seasons_and_trend
FROM models WHERE NOT needs_x;

-- Rows from `future` on are the right answer, and only their x is shown to the model.
CREATE TABLE inputs (kind text, ts timestamptz, y float8, x float8[], future boolean);
CREATE PROCEDURE add(kind text, time_of text, n int, horizon int, y text, want text DEFAULT NULL, x text DEFAULT 'NULL::float8[]')
LANGUAGE plpgsql AS $$ BEGIN
    EXECUTE format('INSERT INTO inputs SELECT %L, ts, CASE WHEN t <= %s THEN %s ELSE %s END, %s, t > %2$s
                    FROM generate_series(1, %6$s) AS t, LATERAL (SELECT %7$s AS ts) AS times',
                   kind, n, y, coalesce(want, y), x, n + horizon, time_of);
END $$;
CREATE FUNCTION series_of(wanted text) RETURNS timestamptz_series LANGUAGE sql AS $$
    SELECT CASE WHEN count(x) > 0 THEN series(ts, CASE WHEN NOT future THEN y END, x) ELSE series(ts, y) FILTER (WHERE NOT future) END
    FROM inputs WHERE kind = wanted
$$;
CREATE FUNCTION outcome(wanted text, m forecast_model)
RETURNS TABLE (ts timestamptz, want float8, forecast float8, lower float8, upper float8, step int, model text, note text)
LANGUAGE sql AS $$
    SELECT f.ts, y, forecast, lower, upper, step, model, note
    FROM forecast(series_of(wanted), (SELECT count(*)::int FROM inputs WHERE kind = wanted AND future), m, on_error => 'note') AS f
    LEFT JOIN inputs ON (kind, inputs.ts) = (wanted, f.ts) AND future
$$;

-- The promise must hold in every row, for each model of the set. Lists those that break it.
CREATE FUNCTION holds(kind text, model_set text, promise text) RETURNS text
    RETURN is_empty(format($$SELECT DISTINCT ON (name) name, step, want, forecast, lower, upper, note
                             FROM (SELECT name, model AS m FROM %s) AS chosen, outcome(%L, m)
                             WHERE (%s) IS NOT TRUE ORDER BY name, abs(forecast - want) DESC$$, model_set, kind, promise),
                    kind || ': ' || promise);
\set auto '''plain WHERE name = ''''auto'''''''
\set sane '0 <= lower AND lower <= forecast AND forecast <= upper AND upper < ''Infinity'''
\set refused 'step = 0 AND note ~ ''needs|too short|must be positive'''
\set month '''month_of(t)'''
\set day '''date ''''2023-01-01'''' + t'''

CALL add('constant', :month, 15, 6, '42');
CALL add('long constant', :month, 72, 6, '42');
CALL add('zeros', :month, 72, 6, '0');
CALL add('no noise', :month, 72, 12, 'base(t)');
SELECT holds('constant', 'plain', format('abs(forecast - 42) < 1e-6 AND %s OR name <> ''auto'' AND %s', :'sane', :'refused'));
SELECT holds('long constant', 'plain', 'abs(forecast - 42) < 1e-6 AND ' || :'sane');
SELECT holds('zeros', 'plain', 'abs(forecast) < 1e-9 AND ' || :'sane');
SELECT holds('no noise', 'plain WHERE seasons_and_trend', 'abs(forecast / want - 1) < 0.02 AND ' || :'sane');
SELECT holds('no noise', $$plain WHERE name IN ('auto', 'sarima', 'ets', 'holt_winters')$$, 'abs(forecast / want - 1) < 1e-3');

CALL add('2 months', :month, 2, 6, 'base(t) + noise(t)');
CALL add('5 months', :month, 5, 6, 'base(t) + noise(t)');
CALL add('13 months', :month, 13, 6, 'base(t) + noise(t)');
SELECT holds(n || ' months', 'plain', format('abs(forecast / want - 1) < 0.3 AND %s OR %s', :'sane', :'refused'))
FROM unnest('{2,5,13}'::int[]) AS n;
SELECT holds(n || ' months', :auto, 'step > 0 AND note IS NOT NULL') FROM unnest('{2,5,13}'::int[]) AS n;
SELECT ok(forecast = 480 AND upper > 480 AND note IS NOT NULL, 'auto() answers for one value')
FROM forecast((SELECT align(series(month_of(1), 480), '1 month')), 1);
SELECT holds('5 months', $$(VALUES ('sarima', sarima('{2,1,3}', '{1,1,1}')), ('ets', ets('A', 'A', 'A'))) AS large (name, model)$$, :'refused');

CALL add('NULL gap', :month, 72, 12, 'CASE WHEN t NOT BETWEEN 30 AND 33 THEN base(t) + noise(t) END', 'base(t)');
INSERT INTO inputs SELECT 'absent gap', ts, y, x, future FROM inputs WHERE kind = 'NULL gap' AND y IS NOT NULL;
SELECT holds('NULL gap', 'plain WHERE seasons_and_trend', 'abs(forecast / want - 1) < 0.02');
SELECT results_eq($$SELECT o.* FROM plain, outcome('NULL gap', model) AS o$$, $$SELECT o.* FROM plain, outcome('absent gap', model) AS o$$,
                  'absent rows and NULLs are the same');

CALL add('mostly zeros', :day, 45, 14, $$('{0,0,4,0,0,0,9,0,2,0,0,0,0,7,0}'::int[])[(t - 1) % 15 + 1]$$);
SELECT holds('mostly zeros', 'plain', 'forecast <= 9.01 AND ' || :'sane');
SELECT holds('mostly zeros', :auto, 'forecast > 0 AND forecast <= 9');

CALL add('opens', 'month_of(t + 96)', 96, 12, 'CASE WHEN t > 24 THEN base(t - 24) + noise(t - 24) ELSE 0 END');
INSERT INTO inputs SELECT 'opened', ts, y, x, future FROM inputs WHERE kind = 'opens' AND y > 0;
SELECT results_eq($$SELECT forecast, upper, note LIKE '%zero%' FROM outcome('opens', auto())$$,
                  $$SELECT forecast, upper, true FROM outcome('opened', auto())$$, 'zeros before an opening are set aside');
CALL add('closes', :month, 90, 12, 'CASE WHEN t <= 72 THEN base(t) + noise(t) ELSE 0 END');
SELECT holds('closes', :auto, 'forecast < 5');
CALL add('summers', :month, 72, 12, 'CASE WHEN extract(month FROM ts) BETWEEN 4 AND 10 THEN base(t) + noise(t) ELSE 0 END');
SELECT holds('summers', :auto, 'abs(forecast - want) <= 5 + 0.03 * want');
CALL add('unfinished', :month, 72, 12, '(base(t) + noise(t)) / CASE t WHEN 72 THEN 3 ELSE 1 END', 'base(t)');
SELECT holds('unfinished', :auto, $$abs(forecast / want - 1) < 0.03 AND note LIKE '%2021-12-01%'$$);
CALL add('unfinished April', 'month_of(t + 40)', 60, 12, '(base(t) + noise(t)) * CASE t WHEN 60 THEN 0.55 ELSE 1 END', 'base(t)');
SELECT holds('unfinished April', :auto, $$abs(forecast / want - 1) < 0.03 AND model NOT LIKE '%Easter%'$$);
CALL add('pandemic', :month, 72, 18, '(base(t) + noise(t)) * CASE WHEN t BETWEEN 40 AND 52 THEN 0.1 + (t - 40) / 15.0 ELSE 1 END', 'base(t)');
SELECT holds('pandemic', :auto, $$abs(forecast / want - 1) < 0.03 AND upper < 1.1 * forecast AND lower > 0.9 * forecast AND note LIKE '%2019-04-01%'$$);
CALL add('shift', :month, 72, 12, '(base(t) + noise(t)) / CASE WHEN t >= 55 THEN 2 ELSE 1 END');
SELECT holds('shift', :auto, 'abs(forecast / want - 1) < 0.05');
CALL add('decline', :month, 7, 12, $$('{60,52,41,33,24,15,8}'::int[])[t]$$);
CALL add('long decline', :month, 50, 1, '10 * (52 - t) + noise(t) / 10');
CALL add('rise from nothing', :month, 50, 1, '10 * t');
SELECT holds(kind, :auto, 'abs(forecast - want) < 3 AND note IS NULL') FROM unnest('{long decline,rise from nothing}'::text[]) AS kind;
SELECT holds(kind, 'plain', format('%s OR name <> ''auto'' AND %s', :'sane', :'refused'))
FROM unnest('{opens,closes,summers,unfinished,pandemic,shift,decline}'::text[]) AS kind;

CALL add('daytime', $$timestamptz '2024-01-01' + (t - 1) * interval '1 hour'$$, 504, 24,
         'CASE WHEN extract(hour FROM ts) >= 6 THEN 10 + extract(hour FROM ts) END');
SELECT holds('daytime', 'plain', 'step > 0 AND (forecast IS NULL) = (want IS NULL)');
SELECT holds('daytime', 'plain WHERE seasons', 'want IS NULL OR abs(forecast - want) < 1');
CALL add('spring', $$timestamptz '2024-02-17' + t * interval '1 hour'$$, 520, 48, '100 + 30 * cos((extract(hour FROM ts) - 17) * pi() / 12) + noise(t) / 9');
CALL add('autumn', $$timestamptz '2024-10-15' + t * interval '1 hour'$$, 520, 48, '100 + 30 * cos((extract(hour FROM ts) - 17) * pi() / 12) + noise(t) / 9');
SELECT holds(kind, 'plain WHERE seasons', 'abs(forecast - want) < 3') FROM unnest('{spring,autumn}'::text[]) AS kind;

-- Models by an argument that their constructors have.
CREATE FUNCTION given(argument text, value text) RETURNS TABLE (name text, model forecast_model) LANGUAGE plpgsql AS $$
BEGIN
    FOR name IN SELECT proname FROM pg_proc JOIN plain ON plain.name = proname
                WHERE argument = ANY (proargnames) AND pronargs = pronargdefaults LOOP
        EXECUTE format('SELECT %I(%I => %s)', name, argument, value) INTO model;
        RETURN NEXT;
    END LOOP;
END $$;

-- Easter Sundays and Spring Festivals, from the almanac.
CREATE TABLE easter AS SELECT unnest('{2019-04-21,2020-04-12,2021-04-04,2022-04-17,2023-04-09,2024-03-31}'::date[]) AS day;
CREATE TABLE festival AS SELECT unnest('{2016-02-08,2017-01-28,2018-02-16,2019-02-05,2020-01-25,2021-02-12,2022-02-01,2023-01-22,2024-02-10,2025-01-29,2026-02-17}'::date[]) AS day;
CALL add('Easter', $$date '2018-12-31' + 7 * t$$, 260, 20, '100 + 50 * (SELECT count(*) FROM easter WHERE day - ts::date BETWEEN 0 AND 6)');
SELECT holds('Easter', $$given('holidays', '(SELECT array_agg(holiday(''Easter'', day)) FROM easter)')$$, 'abs(forecast - want) < 3');
CALL add('Spring Festival', :month, 108, 16, $$500 + noise(t) + 8 * (SELECT count(*) FROM festival, generate_series(-7, 7) AS d WHERE date_trunc('month', day + d) = ts)$$);
SELECT holds('Spring Festival', :auto, 'abs(forecast - want) < 35');
SELECT holds('Spring Festival', $$given('holidays', 'holidays(''CN'')')$$, 'abs(forecast - want) < 35');

CALL add('period 168', :day, 700, 168, '100 + 30 * sin(2 * pi() * t / 168) + noise(t) / 5');
CALL add('period 288', :day, 1200, 288, '100 + 30 * sin(2 * pi() * t / 288) + noise(t) / 5');
CALL add('period 365', :day, 1500, 365, '100 + 30 * sin(2 * pi() * t / 365) + noise(t) / 5');
SELECT holds('period ' || period, format($$given('period', '%s')$$, period), 'abs(forecast - want) < 6') FROM unnest('{168,288,365}'::int[]) AS period;

-- x is doubled in the future. Kernels and networks don't reach beyond the x that they have seen.
CREATE VIEW linear AS SELECT * FROM models WHERE name IN ('auto', 'sarima', 'prophet', 'neural_prophet', 'prophet_sarima');
CALL add('doubled x', :month, 72, 12, 'base(t) + noise(t) + 3 * (t * 5 % 17)', 'base(t) + 6 * (t * 5 % 17)', 'ARRAY[t * 5 % 17 * (1 + (t > 72)::int)]');
SELECT holds('doubled x', 'linear', 'abs(forecast / want - 1) < 0.015');
CALL add('redundant x', :month, 72, 12, '200 + 3 * (t * 5 % 17) + t + noise(t) / 10', NULL,
         'ARRAY[t * 5 % 17, 2 * (t * 5 % 17), 7, extract(epoch FROM ts)]');
SELECT holds('redundant x', 'models WHERE takes_x', 'abs(forecast / want - 1) < 0.1');
SELECT holds('redundant x', 'linear', 'abs(forecast / want - 1) < 0.01');
SELECT is(array_agg(term ORDER BY term), '{x2,x3}', name || ' reports redundant terms as NULL')
FROM models, coefficients(fit(series_of('redundant x'), model)) WHERE name IN ('ols', 'sarima') AND estimate IS NULL GROUP BY name;
UPDATE inputs SET x = NULL WHERE kind = 'doubled x' AND ts = month_of(75);
SELECT holds('doubled x', 'models WHERE takes_x', $$step = 0 AND note LIKE '%x[1] is missing at 2022-03-01%'$$);

SELECT * FROM finish();
