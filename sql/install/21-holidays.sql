CREATE FUNCTION holidays(calendar text) RETURNS holiday[]
    AS 'MODULE_PATHNAME', 'afc_holidays' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION holidays(text) IS
    'The public holidays of ''CN'', ''US'', ''EU'', ''GB'', ''DE'', ''FR'', ''ES'', ''IT'', ''TR'', ''IN'', ''JP'', ''BR'' or ''AU'', with the days of travel around them';

CREATE FUNCTION holiday(name text, day date, before integer DEFAULT 0, after integer DEFAULT 0) RETURNS holiday
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ROW(name, day, before, after, NULL)::holiday;
COMMENT ON FUNCTION holiday(text, date, integer, integer) IS
    'One occurrence of a holiday or event; those with the same name share their effect';

CREATE FUNCTION aviafc_holiday_list(one holiday) RETURNS holiday[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ARRAY[one];
COMMENT ON FUNCTION aviafc_holiday_list(holiday) IS 'Internal: a list of one holiday';

CREATE CAST (holiday AS holiday[]) WITH FUNCTION aviafc_holiday_list(holiday) AS IMPLICIT;
COMMENT ON CAST (holiday AS holiday[]) IS 'Lets one holiday stand where a list is wanted';

-- since 0.2.0
CREATE FUNCTION aviafc_holiday_pair(one holiday, other holiday) RETURNS holiday[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ARRAY[one, other];
COMMENT ON FUNCTION aviafc_holiday_pair(holiday, holiday) IS 'Internal: a list of two holidays';

CREATE OPERATOR || (LEFTARG = holiday, RIGHTARG = holiday, FUNCTION = aviafc_holiday_pair);
COMMENT ON OPERATOR || (holiday, holiday) IS 'Joins two holidays into a list';
