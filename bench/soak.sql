-- Calls with the answers that they gave on a quiet server. An error's text is an answer too.
CREATE TABLE soak_rows AS
SELECT g, t, month_of(t) AS month, CASE WHEN t <= 72 THEN g * base(t) + noise(g * t) END AS y, ARRAY[t % 5, noise(t)] AS x
FROM generate_series(1, 4) AS g, generate_series(1, 78) AS t WHERE t <> 30 OR g % 2 = 0;

CREATE FUNCTION answer_to(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    digest text;
BEGIN
    EXECUTE format('SELECT md5(string_agg(result::text, '''')) FROM (%s) AS result', query) INTO digest;
    RETURN digest;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    RETURN SQLERRM;
END $$;

CREATE TABLE soak_calls AS
SELECT row_number() OVER () AS id, query, answer_to(query) AS answer
FROM models, generate_series(1, 4) AS g, unnest(ARRAY[
    'forecast(series(month, y), 6, %L)',
    'forecast(series(month, y, x), 6, %L)',
    'forecast(series(month, y), 6, fit(series(month, y), %L))',
    'backtest(series(month, y), 3, %L, 2)',
    'components(series(month, y), %L, 3)',
    'forecast_total(series(month, y), 12, %L)',
    'anomalies(series(month, y), %L)',
    'chart(series(month, y), 6, %L)',
    'train(y, x, %L)',
    'train(y, x, ARRAY[(t %% 3)::text], %L)',
    'forecast_paths(series(month, y), 6, 5, %L)',
    'timeline(series(month, y), 6, %L)',
    'revision(series(month, y) FILTER (WHERE t < 70), series(month, y), 3, %L)',
    'forecast(capacity(series(month, y, g * 700 + t %% 5)), 6, %L)',
    'forecast(pool(series(month, y)) OVER (), 6, %L)',
    'forecast(bookings(date ''2024-01-01'' + t / 3, date ''2024-01-01'' + t / 3 - t %% 3, y), 2, %L)',
    'forecast(series(t / 2, y), 6, %L)',
    'forecast(series(month, y), 6, %L, level => 95)',
    $$forecast(series(month, CASE t WHEN 9 THEN 'NaN' ELSE y END), 6, %L, on_error => 'note')$$]) AS call,
    format('SELECT ' || call || ' FROM soak_rows WHERE g = %s', model, g) AS query;
ALTER TABLE soak_calls ADD PRIMARY KEY (id);

CREATE TABLE soak_changes (id bigint);
CREATE SEQUENCE soak_cancellations;

CREATE FUNCTION soak(wanted bigint) RETURNS void LANGUAGE sql AS $$
    INSERT INTO soak_changes SELECT id FROM soak_calls WHERE id = wanted AND answer_to(query) IS DISTINCT FROM answer
$$;

-- For a statement_timeout, which strikes somewhere in these endless calls. pgbench would stop at an error.
CREATE FUNCTION soak_until_cancelled(wanted bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    LOOP
        PERFORM answer_to(query) FROM soak_calls WHERE id = wanted;
    END LOOP;
EXCEPTION WHEN query_canceled THEN
    PERFORM nextval('soak_cancellations'), set_config('statement_timeout', '0', false);
END $$;
