-- float8larger is greatest() without its habit of skipping a NULL, which would make a cancelled flight punctual.

CREATE FUNCTION delay_minutes(scheduled timestamp, actual timestamp, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch'::text, actual - scheduled - grace) / 60::float8, 0::float8);
COMMENT ON FUNCTION delay_minutes(timestamp, timestamp, interval) IS
    'The minutes by which a flight is late beyond the grace; NULL if it has no actual time';

CREATE FUNCTION delay_minutes(scheduled timestamptz, actual timestamptz, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch'::text, actual - scheduled - grace) / 60::float8, 0::float8);
COMMENT ON FUNCTION delay_minutes(timestamptz, timestamptz, interval) IS
    'The minutes by which a flight is late beyond the grace; NULL if it has no actual time';
