-- ETS, Holt-Winters and Theta.
\ir support/common.sql
\i examples/data/load.sql
SELECT plan(91);

CREATE TABLE air AS SELECT series(month, passengers) AS s FROM airpassengers;
CREATE TABLE smoothers (name, m) AS VALUES ('ets', ets()), ('holt_winters', holt_winters()), ('theta', theta());

-- R's forecast package: ets(AirPassengers, ..., restrict = FALSE)$loglik + 72 * (log(144) - 1 - log(2 * pi))
SELECT ok(value BETWEEN in_r - 0.01 AND in_r + room, format('%s,%s,%s is as likely as in R: %s', e, t, c, value))
FROM air, (VALUES ('A', 'N', 'N', -710.394, 0.01), ('A', 'Ad', 'N', -710.297, 1), ('M', 'A', 'N', -678.398, 1),
                  ('A', 'A', 'A', -612.436, 60), ('M', 'N', 'A', -621.897, 80), ('M', 'Ad', 'M', -526.084, 5),
                  ('M', 'M', 'M', -528.414, 10), ('M', 'Md', 'M', -525.119, 5), ('A', 'A', 'M', -544.732, 20))
              AS forms (e, t, c, in_r, room),
     fit_statistics(fit(s, ets(e, t, c)))
WHERE name = 'log_likelihood';

SELECT is_close(-count(*) / 2.0 * (ln(2 * pi() * avg((residual / fitted) ^ 2)) + 1) - sum(ln(fitted)), max(value), 1e-6,
                'the likelihood is that of the fitted values')
FROM air, components(s, ets('M', 'Ad', 'M')), fit_statistics(fit(s, ets('M', 'Ad', 'M'))) WHERE name = 'log_likelihood';

-- R's states, forecasts and standard errors at steps 1, 13 and 26, from
--   ets(window(AirPassengers, end = c(1952, 12)), ..., alpha = 0.4, beta = 0.05, gamma = 0.2, phi = ...)
CREATE TABLE from_r (e text, c text, phi float8, level float8, slope float8, season float8[], means float8[], errors float8[], tolerance float8);
INSERT INTO from_r VALUES
    ('A', 'A', 0.9, 124.773783899, 0.738090532, '{-14.8381206, -6.9796030, 8.8021228, -1.6402805, -4.3441277, 13.6234746,
      27.4507999, 26.7427835, 8.9234450, -12.8791451, -31.9296881, -12.9316608}',
     '{194.439148, 200.213104, 208.104863}', '{7.811958, 18.899641, 29.464050}', 1e-5),
    ('M', 'A', 0.9, 122.959988086, 1.572255972, '{-14.0225516, -6.6908916, 9.4187061, -0.9890736, -4.9158074, 13.5302510,
      26.2270914, 24.8780449, 8.6294059, -12.7155415, -30.5959539, -12.7536796}',
     '{195.049269, 200.698926, 208.415788}', '{9.239754, 24.049836, 38.166370}', 1e-3),
    ('M', 'M', 1, 122.81995, 0.80850491, '{0.90941455, 0.95017076, 1.05726479, 0.99913207, 0.9683687, 1.0794906,
      1.17700978, 1.17248471, 1.05913922, 0.91710262, 0.79951754, 0.91090466}',
     '{197.583504, 228.034703, 272.080482}', '{8.111501, 24.669566, 54.146563}', 0.01);
WITH early AS (SELECT series(month, passengers) AS s FROM airpassengers WHERE month < '1953-01-01')
SELECT is_close(greatest(abs(forecast / means[i] - 1),
                         abs((upper - forecast) / first_value(upper - forecast) OVER (PARTITION BY e, c ORDER BY i)
                             / (errors[i] / errors[1]) - 1)), 0, tolerance,
                format('%s,%s has R''s forecast and growth of spread at step %s', e, c, step))
FROM early, from_r, fit(s, ets(e, 'Ad', c)) AS fitted,
     forecast(s, 26, jsonb_set(fitted, '{state}', fitted -> 'state' || jsonb_build_object(
         'alpha', 0.4, 'beta', 0.05, 'gamma', 0.2, 'phi', phi, 'sigma', errors[1] / CASE e WHEN 'M' THEN means[1] ELSE 1 END,
         'doubt', '{}'::jsonb, 'first', jsonb_build_object('level', level, 'slope', slope, 'season', season)))),
     array_position('{1,13,26}', step) AS i
WHERE i IS NOT NULL;

-- The delta method by hand: with J the fits' derivatives by the first level and alpha, taken by finite
-- differences, and t those of the next forecast, its variance is sigma^2 (1 + t'(J'J)^-1 t).
WITH simple AS (SELECT s, fit(s, ets('A', 'N', 'N')) AS m FROM planted('100 + 3 * sin(t / 3.0) + noise(t) / 2', 20) AS s),
derivatives AS (
    SELECT own.actual IS NULL AS is_next, 1e6 * (by_level.fitted - own.fitted) AS a, 1e6 * (by_alpha.fitted - own.fitted) AS b
    FROM simple, components(s, m, 1) AS own
    JOIN components(s, jsonb_set(m, '{state,first,level}', to_jsonb((m #> '{state,first,level}')::numeric + 1e-6)), 1) AS by_level USING (ts)
    JOIN components(s, jsonb_set(m, '{state,alpha}', to_jsonb((m #> '{state,alpha}')::numeric + 1e-6)), 1) AS by_alpha USING (ts))
SELECT is_close((known.upper - known.forecast) / (blind.upper - blind.forecast),
                sqrt(1 + (bb * a * a - 2 * ab * a * b + aa * b * b) / (aa * bb - ab * ab)), 1e-5,
                'the interval allows for the errors of the estimates')
FROM (SELECT sum(a * a) AS aa, sum(a * b) AS ab, sum(b * b) AS bb FROM derivatives WHERE NOT is_next) AS gram,
     derivatives, simple, forecast(s, 1, m) AS known, forecast(s, 1, m #- '{state,doubt}') AS blind
WHERE is_next;

-- N1403 of the M3 competition, over 120. Its likeliest level comes close to 0 in the last year.
SELECT cmp_ok(max(forecast), '<', 62::float8, 'a multiplicative season does not explode: the greatest value is 62')
FROM (SELECT series(month_of(t::int), y) AS s
      FROM unnest('{14,16,1,9,7,12,4,6,34,13,4,6,51,17,33,18,1,10,9,9,9,18,2,12,10,13,21,5,13,27,62,4,22,8,26,10,8,4,5,1,22,6,5,7,11,18,
                    10,15,11,5}'::int[]) WITH ORDINALITY AS given (y, t)) AS erratic,
     unnest(ARRAY[holt_winters(), holt_winters('multiplicative')]) AS m, forecast(s, 18, m) GROUP BY m;

-- N2752 of the M3 competition: every usual start predicts a value below 0. The likelihoods are R's, as above.
SELECT cmp_ok(statistic(fit(s, ets('M', trend, 'A')), 'log_likelihood'), '>', in_r::float8 - 0.05, format('M,%s,A is as likely as in R', trend))
FROM (SELECT series(month_of(t::int), y) AS s
      FROM unnest('{304,524,1679,3696,7772,3660,2822,2410,24237,24228,147,227,406,757,1979,4402,7498,3696,2720,2556,19192,26976,290,304,
                    290,518,1122,3646,5984,3024,2432,2736,37211,7929,344,284,196,466,1256,2472,4474,2271,1772,2860,36225,9220,192,392,
                    296,676,1146,2417,4418}'::int[]) WITH ORDINALITY AS given (y, t)) AS peaked,
     (VALUES ('N', -415.176), ('A', -418.513), ('Ad', -419.252)) AS forms (trend, in_r);

-- A surge to about 900, seen as it rises, at its top and as it falls.
CREATE TABLE surges AS
SELECT weeks, series(date '2020-01-06' + 7 * i, (40 + 25 * sin(i / 3.0) + 800 * exp(-least((i - 83) ^ 2 / 16.0, 50))) * (1 + noise(i) / 40)) AS s
FROM generate_series(80, 92, 4) AS weeks, generate_series(0, weeks - 1) AS i GROUP BY weeks;
SELECT cmp_ok(max(upper), '<', 1e5::float8, format('after %s weeks of a surge the interval stays in sight', weeks))
FROM surges, unnest(ARRAY[ets(), ets('M', 'A', 'N')]) AS m, forecast(s, 40, m) GROUP BY weeks;
SELECT cmp_ok(min(forecast), '>', 0::float8, 'and its fall is not followed through 0') FROM surges, forecast(s, 40, ets()) WHERE weeks = 88;

-- statsforecast 2.0.3: Theta, OptimizedTheta, DynamicTheta and DynamicOptimizedTheta
SELECT is_close(forecast / want, 1, 0.005, format('theta(dynamic => %s, optimized => %s) a year ahead', d, o))
FROM air, (VALUES (false, false, 448.525), (false, true, 462.402), (true, false, 448.392), (true, true, 463.477)) AS known (d, o, want),
     forecast(s, 12, theta(dynamic => d, optimized => o))
WHERE step = 12;

SELECT is(fit(s, ets('M', 'Ad', 'A')) -> 'state', fit(s, ets('multiplicative', 'damped', 'additive')) -> 'state',
          'letters mean the same as words') FROM air;
SELECT is(model, 'Holt-Winters ETS(A,A,M)[12]', 'Holt-Winters finds that the seasons grow') FROM air, forecast(s, 1, holt_winters());

SELECT alike(model, '%[12]', 'Holt-Winters keeps a season that AICc would drop')
FROM forecast((SELECT series(month_of(t), 100 + noise(t)) FROM generate_series(1, 48) AS t), 1, holt_winters());

SELECT is_close(max(abs(forecast - base(72 + step))), 0, CASE name WHEN 'theta' THEN 0.5 ELSE 1e-6 END, name || ' continues a noiseless series')
FROM smoothers, forecast((SELECT series(month_of(t), base(t)) FROM generate_series(1, 72) AS t), 24, m) GROUP BY name;
SELECT is_close(max(abs(forecast - y) + upper - lower), 0, 1e-9, format('%s continues %s', name, y))
FROM smoothers, unnest('{42,0,-7}'::int[]) AS y, forecast((SELECT series(month_of(t), y) FROM generate_series(1, 15) AS t), 3, m)
GROUP BY name, y;
SELECT is_close(max(abs(forecast / base(72 + step) - 1)), 0, 0.02, format('%s keeps its seasons over a gap of %s', name, width))
FROM smoothers, unnest('{4,17}'::int[]) AS width,
     forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(1, 72) AS t WHERE t NOT BETWEEN 30 AND 29 + width), 12, m)
GROUP BY name, width;
SELECT is_close(max(abs(forecast / (100 + (ts % p) * 50.0 / p) - 1)), 0, 0.06, format('theta and ets keep a period of %s', p))
FROM unnest('{168,288,365}'::int[]) AS p, unnest(ARRAY[ets(period => p), theta(p)]) AS m,
     forecast((SELECT series(t, 100 + (t % p) * 50.0 / p + noise(t) / 2) FROM generate_series(1, 5 * p) AS t), p, m)
GROUP BY p;
SELECT is_close(max(abs(forecast / base(72 + step) - 1)), 0, 0.02, format('a stored %s runs on months %s to 72', name, first))
FROM smoothers, unnest('{-6,20,61,70}'::int[]) AS first,
     fit((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(1, 60) AS t), m) AS fitted,
     forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(first, 72) AS t), 6, fitted)
GROUP BY name, first;
SELECT is(note, 'too short for a season of 12 steps', name || ' says when it drops the season')
FROM smoothers, forecast((SELECT series(month_of(t), base(t) + noise(t)) FROM generate_series(1, 13) AS t), 1, m);
SELECT ok(bool_and(upper < 'Infinity'), name || ' has finite intervals at the longest horizon')
FROM smoothers, forecast((SELECT series(t, 50 + 9 * noise(t)) FROM generate_series(1, 40) AS t), 100000, m) GROUP BY name;

CREATE FUNCTION fit_at_width(s date_series, m forecast_model, width int) RETURNS forecast_model LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('aviafc.vector_width', width::text, true);
    RETURN fit(s, m);
END $$;
SELECT is(count(DISTINCT fit_at_width(s, m, width)), 1::bigint, name || ' has the same bits at every vector width')
FROM (SELECT series(date '2020-01-01' + t, 100 + t % p + noise(t)) AS s, p
      FROM generate_series(1, 400) AS t, unnest('{7,24,30}'::int[]) AS p WHERE t % 50 > 2 GROUP BY p) AS gappy,
     LATERAL (VALUES ('ets ' || p, ets(period => p)), ('ratio trend ' || p, ets(trend => 'Md', period => p)),
                     ('theta ' || p, theta(p))) AS models (name, m),
     unnest('{2,4,8}'::int[]) AS width
GROUP BY name;

SELECT fails_like($$SELECT forecast(s, 1, jsonb_set(fit(s, theta()), '{state,season}', '[0]')) FROM air$$,
                  '%season must be positive%', 'a typed season of 0');
SELECT fails_like($$SELECT ets(trend => 'dampened')$$, '%damped%', 'a mistyped choice');
SELECT fails_like($$SELECT fit(series(t, t - 3), ets('M')) FROM generate_series(1, 30) AS t$$,
                  '%needs positive values, but y is -2 at 1%', 'ratios of negative values');
SELECT fails_like($$SELECT fit(series(t, t), holt_winters('additive')) FROM generate_series(1, 30) AS t$$,
                  '%needs a period over 1%', 'a season without a period');
SELECT fails_like($$SELECT fit(series(month_of(t), t), ets(season => 'A')) FROM generate_series(1, 13) AS t$$,
                  '%needs at least 15 observations, but has 13%', 'more parameters than points');
SELECT fails_like($$SELECT forecast(series(t, 2 ^ t), 5000, ets(trend => 'M')) FROM generate_series(1, 20) AS t$$,
                  '%has no finite value%', 'growth that overflows');

SELECT * FROM finish();
