-- 0.1.0's bodies could bind to a user's operator that matched more closely.
CREATE OR REPLACE FUNCTION delay_minutes(scheduled timestamp, actual timestamp, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch'::text, actual - scheduled - grace) / 60::float8, 0::float8);

CREATE OR REPLACE FUNCTION delay_minutes(scheduled timestamptz, actual timestamptz, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch'::text, actual - scheduled - grace) / 60::float8, 0::float8);
