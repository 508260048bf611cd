-- Charts are read back with libxml2, and points are placed by the chart's own axis labels.

-- First, charts from databases in other encodings.
\set home :DBNAME
CREATE DATABASE chart_euc_cn ENCODING 'EUC_CN' LOCALE 'C' TEMPLATE template0;
CREATE DATABASE chart_sql_ascii ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0;
\connect chart_euc_cn
CREATE EXTENSION aviafc;
SELECT chart(series(t, t), 0, title => E'\xb1\xb1\xbe\xa9') AS from_euc_cn FROM generate_series(1, 9) AS t \gset
\connect chart_sql_ascii
CREATE EXTENSION aviafc;
SELECT chart(series(t, t), 0, title => E'\xc3\xa9\xff\xe5') AS from_sql_ascii FROM generate_series(1, 9) AS t \gset
\connect :home
DROP DATABASE chart_euc_cn;
DROP DATABASE chart_sql_ascii;

\ir support/common.sql
SELECT plan(88);

CREATE FUNCTION found(svg text, path text) RETURNS text[]
    RETURN ARRAY(SELECT value FROM xmltable(XMLNAMESPACES ('http://www.w3.org/2000/svg' AS s), path
                                            PASSING (svg::xml) COLUMNS value text PATH '.'));
CREATE FUNCTION texts(svg text, class text) RETURNS text[]
    RETURN found(svg, format('//s:g[@class="%s"]/s:text', class));
CREATE FUNCTION outline(svg text, class text) RETURNS text
    RETURN array_to_string(found(svg, format('//*[@class="%s"]/descendant-or-self::s:path/@d', class)), '');
CREATE FUNCTION stretches(svg text, class text) RETURNS int RETURN regexp_count(outline(svg, class), 'M');

CREATE FUNCTION caption(svg text) RETURNS text RETURN array_to_string(texts(svg, 'caption'), ' ');

-- The values that a path passes through. A label's baseline is 4 pixels under its grid line.
CREATE FUNCTION drawn(svg text, class text) RETURNS SETOF float8 LANGUAGE sql AS $$
    SELECT intercept + slope * point[1]::float8
    FROM format('(//s:g[s:g/@class="%s"])[1]/s:g[@class="value-axis"]/s:text', class) AS labels,
         LATERAL (SELECT regr_intercept(label::float8, y::float8 - 4), regr_slope(label::float8, y::float8 - 4)
                  FROM unnest(found(svg, labels), found(svg, labels || '/@y')) AS tick (label, y)) AS axis (intercept, slope),
         regexp_matches(outline(svg, class), ' ([0-9.]+)', 'g') AS point
$$;
CREATE FUNCTION points_of(svg text, class text) RETURNS int RETURN regexp_count(outline(svg, class), '[ML]');

-- The largest distance between what is drawn and what is wanted; NULL unless they are equally many.
CREATE FUNCTION distance(svg text, class text, wanted float8[]) RETURNS float8
    RETURN (SELECT CASE WHEN count(have - want) = count(*) THEN max(abs(have - want)) END
            FROM unnest(ARRAY(SELECT drawn(svg, class)), wanted) AS pair (have, want));

CREATE TABLE monthly AS SELECT series(month_of(t), base(t) + noise(t)) AS s FROM generate_series(1, 72) AS t;
CREATE TABLE plain AS SELECT chart(s, 12, seasonal_naive(), level => 0.8) AS svg FROM monthly;

SELECT is_close(max(abs(value - base(t::int) - noise(t::int))), 0, 0.1, 'the history is where the axis says')
FROM plain, drawn(svg, 'actual') WITH ORDINALITY AS d (value, t);
SELECT is_close(max(abs(value - base(59 + t::int) - noise(59 + t::int))), 0, 0.1, 'and the forecast')
FROM plain, drawn(svg, 'forecast') WITH ORDINALITY AS d (value, t) WHERE t > 1;
SELECT is_close(max(value), (SELECT max(upper) FROM monthly, forecast(s, 12, seasonal_naive(), 0.8)), 0.1, 'and the band')
FROM plain, drawn(svg, 'interval') AS value;
SELECT alike(svg, '%>80\% interval<%', 'the legend gives the level') FROM plain;
SELECT is(stretches(svg, 'inner-interval'), 0, 'a band of 80% has none inside it') FROM plain;
SELECT is_close(max(value), (SELECT max(upper) FROM monthly, forecast(s, 12, seasonal_naive(), 0.8)), 0.1, 'a wider band has one of 80%')
FROM monthly, drawn(chart(s, 12, seasonal_naive()), 'inner-interval') AS value;
SELECT is(caption(svg), format('The forecast runs 12 months ahead. For Dec 2022 it is %s, with the 80%% interval from %s to %s. '
                               'Model: Seasonal naive[12]', round(forecast), round(lower), round(upper)), 'the caption')
FROM plain, monthly, forecast(s, 12, seasonal_naive(), 0.8) WHERE step = 12;
SELECT alike(caption(chart(s, 3, naive(), bounds => '{0,10}')), '%clipped%', 'and has the notes') FROM monthly;
SELECT is(stretches(chart(s, 0), 'forecast'), 0, 'a horizon of 0 draws the history alone') FROM monthly;

SELECT is(texts(svg, 'time-axis'), '{2016,2017,2018,2019,2020,2021,2022}', 'years') FROM plain;
SELECT is(texts(chart(series(date '2023-12-30' + t, t), 0), 'time-axis'),
          '{30 Dec,2023,31 Dec,1 Jan,2024,2 Jan}', 'days, with the year where it changes') FROM generate_series(0, 3) AS t;
SELECT is(texts(chart(align(series(timestamptz '2024-06-01 00:00Z' + t * interval '1 h', t), time_zone => 'Asia/Shanghai'), 0), 'time-axis'),
          '{08:00,1 Jun 2024,09:00,10:00}', 'hours on the clock of the series'' zone') FROM generate_series(0, 2) AS t;
SELECT is(texts(chart(series(2020 + t, 1e6 * t), 0), 'time-axis'), '{2020,2021,2022}', 'numbers in full') FROM generate_series(0, 2) AS t;
SELECT is(texts(chart(series(t, unit * t), 0), 'value-axis'), labels, 'values in units of ' || unit)
FROM (VALUES (1e6, '{0,0.5M,1.0M,1.5M,2.0M}'::text[]), (-1e3, '{"-2,000","-1,500","-1,000",-500,0}'),
             (1e-9, '{0,5e-10,1e-09,1.5e-09,2e-09}')) AS units (unit, labels), generate_series(0, 2) AS t
GROUP BY unit, labels;
SELECT ok(svg IS NOT NULL AND svg !~ 'nan|inf' AND cardinality(texts(svg, 'value-axis')) > 1, 'extreme values: ' || y::text)
FROM (VALUES ('{0,0}'::float8[]), ('{42,42}'), ('{-1.7e308,1.7e308}'), ('{1.7e308,1.7e308}'), ('{5e-324,0}'), ('{7,NULL}')) AS v (y),
     chart((SELECT series(t, y[t]) FROM generate_series(1, 2) AS t), 0) AS svg;

SELECT is(stretches(chart(series(month_of(t), base(t)), 3, naive(), history => 72), 'actual'), 3, 'gaps stay open, and a lone value is a dot')
FROM generate_series(1, 72) AS t WHERE t NOT IN (30, 32, 33);
SELECT results_eq($$SELECT stretches(svg, 'forecast'), stretches(svg, 'interval')
                    FROM chart((SELECT series(timestamp '2024-01-01' + t * interval '1 h', t % 24)
                                FROM generate_series(0, 239) AS t WHERE t % 24 >= 6), 48, seasonal_naive()) AS svg$$,
                  'VALUES (2, 2)', 'so do the nights of a forecast');

CREATE TABLE long AS
SELECT chart(series(t, CASE t WHEN 77777 THEN 90 ELSE noise(t) END), 50000, naive(), history => 200000) AS svg
FROM generate_series(1, 200000) AS t WHERE t NOT BETWEEN 100000 AND 105000;
SELECT cmp_ok(length(svg), '<', 40000, 'a long series is thinned') FROM long;
SELECT is(stretches(svg, 'actual'), 2, 'and keeps its gap') FROM long;
SELECT is_close(max(value), 90, 0.1, 'and its spike')
FROM drawn((SELECT chart(series(t, CASE t WHEN 7777 THEN 90 ELSE noise(t) END), 0) FROM generate_series(1, 20000) AS t), 'actual') AS value;

SELECT is_close(distance(chart(planted('CASE t WHEN 50 THEN y / 2 ELSE y END'), 12), 'set-aside', ARRAY[(base(50) + noise(50)) / 2]), 0, 0.5,
                'a spike that was set aside is marked');
SELECT is(stretches(chart(s, 12), 'set-aside'), 0, 'and nothing in a clean series') FROM monthly;

-- The steps in view.
CREATE TABLE daily AS SELECT series(date '2019-01-07' + t, 100 + 10 * (t % 7)) AS s FROM generate_series(0, 1819) AS t;
CREATE TABLE hourly AS
SELECT series(timestamp '2024-01-01' + t * interval '1 h', t % 24) AS s FROM generate_series(0, 24 * 365 - 1) AS t;
SELECT is(points_of(svg, 'actual'), 84, 'a fortnight ahead is shown with twelve weeks') FROM daily, chart(s, 14, seasonal_naive()) AS svg;
SELECT alike(caption(chart(s, 14, seasonal_naive())), '%last 84 of 1,820 days%', 'and says so') FROM daily;
SELECT is(points_of(chart(s, 24, seasonal_naive()), 'actual'), 168, 'a day of hours is shown with a week') FROM hourly;
SELECT alike(caption(chart(s, 24, seasonal_naive())), '%Its peak, at 23:00 on 31 Dec 2024, is 23,%', 'and its peak is quoted') FROM hourly;
SELECT is(points_of(chart(s, 12, seasonal_naive(), history => past), 'actual'), least(past, 72), 'history => ' || past)
FROM monthly, unnest('{0,1,30,1000}'::int[]) AS past;
SELECT is_close(distance(chart(s, 12, seasonal_naive(), history => 0), 'forecast', array_agg(forecast ORDER BY step)), 0, 0.1,
                'history changes no forecast')
FROM monthly, forecast(s, 12, seasonal_naive()) GROUP BY s;
SELECT is(points_of(chart(align(s, through => '2024-12-31'), 14, seasonal_naive()), 'actual'), 84, 'a series that stopped is still in view')
FROM daily;
SELECT is_close(max(abs(value - 130)), 0, 0.1, 'weeks too narrow to see get a line of their averages')
FROM daily, drawn(chart(s, 364, seasonal_naive()), 'actual-average') AS value;
SELECT results_eq($$SELECT round(min(value)), round(max(value)) FROM hourly, drawn(chart(s, 0), 'actual') AS value$$,
                  'VALUES (0::float8, 23::float8)', 'over the outline of their lows and highs');

-- The other kinds draw what their verbs return.
CREATE TABLE parts AS
SELECT chart(s, 0, prophet(), kind => 'components') AS svg, c.* FROM monthly, components(s, prophet()) AS c;
SELECT is_close(distance(svg, 'trend', array_agg(trend ORDER BY ts)), 0, 0.2, 'components: the trend') FROM parts GROUP BY svg;
SELECT is_close(distance(svg, 'seasonal', array_agg(seasonal ORDER BY ts)), 0, 0.2, 'the season') FROM parts GROUP BY svg;
SELECT is_close(distance(svg, 'residual', array_agg(residual ORDER BY ts)), 0, 0.05, 'the remainder') FROM parts GROUP BY svg;
SELECT is(texts(svg, 'heading'), '{Trend,Season,Remainder}', 'a part that is all zero is left out') FROM parts LIMIT 1;
SELECT ok('Regressors' = ANY (texts(chart(series(month_of(t), base(t) + 9 * noise(t), noise(t)), 0, prophet(), kind => 'components'), 'heading')),
          'regressors get a panel') FROM generate_series(1, 72) AS t;

CREATE TABLE tested AS
SELECT chart(s, 6, seasonal_naive(), kind => 'backtest') AS svg, b.* FROM monthly, backtest(s, 6, seasonal_naive()) AS b;
SELECT is(stretches(svg, 'forecast'), 5, 'backtest: a forecast from each origin') FROM tested LIMIT 1;
SELECT is_close(max(abs(value - forecast)), 0, 0.1, 'each as backtest() has it')
FROM (SELECT row_number() OVER (ORDER BY ts) AS n, forecast FROM tested) AS wanted
JOIN (SELECT row_number() OVER (ORDER BY point) AS n, value
      FROM drawn((SELECT svg FROM tested LIMIT 1), 'forecast') WITH ORDINALITY AS d (value, point) WHERE point % 7 <> 1) AS have USING (n);
SELECT alike(caption(svg), format('%%errors add up to %s\%% of the actual total. The 95\%% interval held %s of the 30 %%',
                                  round((100 * sum(abs(actual - forecast)) / sum(actual))::numeric, 2),
                                  count(*) FILTER (WHERE actual BETWEEN lower AND upper)), 'with its score')
FROM tested GROUP BY svg;
SELECT is(stretches(chart(s, 18, seasonal_naive(), kind => 'backtest'), 'forecast'), 2, 'half of the history is left to learn from') FROM monthly;

CREATE TABLE errors AS SELECT chart(s, 12, naive(), kind => 'residuals') AS svg, residuals(s, naive()) AS e FROM monthly;
SELECT is_close(distance(svg, 'residual', array_remove((e).y, NULL)), 0, 0.1, 'residuals: the errors') FROM errors;
SELECT is_close(max(abs(value - acf)), 0, 0.002, 'their autocorrelations')
FROM errors, acf(e, 24) AS a, drawn(svg, 'bars') WITH ORDINALITY AS d (value, lag) WHERE a.lag = d.lag;
SELECT alike(caption(chart(series(t, 5), 0, naive(), kind => 'residuals')), 'The errors are too few, or too alike%', 'no errors to speak of')
FROM generate_series(1, 30) AS t;

SELECT ok(svg::xml IS DOCUMENT AND svg !~ 'nan|inf', format('%s of %s', kind, formula))
FROM unnest('{forecast,components,backtest,residuals}'::text[]) AS kind,
     unnest(ARRAY['0', 'y * 1e150', 'y * 1e-150', 'CASE WHEN t % 3 > 0 THEN y END', 'CASE WHEN t > 66 THEN y END']) AS formula,
     chart(planted(formula), 2, naive(), kind => kind) AS svg;
SELECT fails_like($$SELECT chart(s, 3, kind => 'pie') FROM monthly$$, '22023: %pie%residuals%', 'an unknown kind');
SELECT fails_like('SELECT chart(s, 0, history => 0) FROM monthly', '22023: history is out of range%', 'no step in view');
SELECT fails_like($$SELECT chart(s, 72, kind => 'backtest') FROM monthly$$, '%needs more than the 72%', 'no room for a backtest');
SELECT is(aviafc_chart_1(s, 12), chart(s, 12), 'the function of 0.1.0 draws the same') FROM monthly;

SELECT is(texts(chart(s, 0, title => title), 'title'), ARRAY[title], 'stays text: ' || title)
FROM monthly, unnest(ARRAY['</text><script>alert("x")</script>', 'R&D ]]> &amp; ''%s%n', U&'\5317\4EAC \0645\0637\0627\0631 \+01F6EB']) AS title;
SELECT is(texts(chart(s, 0, title => U&'a\0001b\000Ac\FFFF'), 'title'), ARRAY[U&'a b c\FFFD'], 'what XML forbids is replaced') FROM monthly;
SELECT is(array_to_string(texts(chart(s, 0, title => title), 'title'), '|'), overlay(title PLACING '|' FROM 70), 'a long title wraps at a space')
FROM monthly, rtrim(repeat('word ', 20)) AS title;
SELECT is(right((texts(chart(s, 0, title => repeat(U&'\4EAC', 100000)), 'title'))[5], 2), U&'\4EAC\2026', 'an endless one is cut') FROM monthly;
SELECT is(texts(:'from_euc_cn', 'title'), ARRAY[U&'\5317\4EAC'], 'a database in EUC_CN');
SELECT is(texts(:'from_sql_ascii', 'title'), ARRAY[U&'\00E9\FFFD\FFFD'], 'bytes of no encoding');

SELECT fails_like('SELECT chart(series(t / 2, t), 1) FROM generate_series(1, 9) AS t', '%two rows%', 'a bad series raises');
SELECT is(chart(series(t / 2, t), 1, on_error => 'note'), NULL, 'or gives NULL') FROM generate_series(1, 9) AS t;
SELECT fails_like('SELECT chart(series(t, NULL::float8), 0) FROM generate_series(1, 9) AS t', '22%', 'nothing to draw');

SELECT * FROM finish();
