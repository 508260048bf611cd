-- timeline() against the verbs whose rows it joins.
\ir support/common.sql
SELECT plan(9);

CREATE TABLE monthly AS SELECT planted('CASE WHEN t <> 40 THEN y END') AS s;

SELECT results_eq('SELECT ts, actual FROM monthly, timeline(s, 0)', 'SELECT ts, y FROM monthly, points(s)',
                  'the past has the values and the gaps of the series');
SELECT results_eq('SELECT ts, fitted FROM monthly, timeline(s, 6, ets()) LIMIT 72', 'SELECT ts, fitted FROM monthly, components(s, ets())',
                  'and the fits of components()');
SELECT results_eq('SELECT ts, forecast, lower, upper, note FROM monthly, timeline(s, 12, level => 0.8) OFFSET 72',
                  'SELECT ts, forecast, lower, upper, note FROM monthly, forecast(s, 12, level => 0.8)', 'the future is forecast()');
SELECT is_empty('SELECT FROM monthly, timeline(s, 12) WHERE num_nonnulls(actual, fitted) > 0 AND num_nonnulls(forecast, lower, upper) > 0',
                'no row is both, so nothing is summed twice');
SELECT results_eq($$SELECT max(actual) > 600, max(fitted), max(upper) FROM monthly, timeline(s, 3, bounds => '{0,600}')$$,
                  'VALUES (true, 600::float8, 600::float8)', 'bounds hold the fits and the forecast, but not the data');
SELECT results_eq($$SELECT ts, actual, forecast FROM timeline((SELECT series(t, t) FROM generate_series(1, 2) AS t), 1, naive())$$,
                  'VALUES (1::bigint, 1::float8, NULL::float8), (2, 2, NULL), (3, NULL, 2)', 'numbered steps');
SELECT is(count(*) FILTER (WHERE num_nonnulls(actual, fitted, forecast) = 0), 66::bigint, 'hours that are never observed stay empty')
FROM timeline((SELECT series(timestamp '2024-01-01' + t * interval '1 h', t % 24) FROM generate_series(0, 239) AS t WHERE t % 24 >= 6), 48);
SELECT results_eq($$SELECT ts, num_nonnulls(actual, fitted, forecast, lower, upper), note LIKE '%two rows%'
                    FROM timeline((SELECT series(t / 2, t) FROM generate_series(1, 9) AS t), 3, on_error => 'note')$$,
                  'VALUES (4::bigint, 0, true)', 'a bad series costs one noted row');
SELECT is_empty('SELECT timeline(NULL::date_series, 3)', 'a NULL series has no rows');

SELECT * FROM finish();
