-- since 0.2.0
CREATE TYPE aviafc_known_event AS (name text, since date, through date, factor float8, amount float8);
COMMENT ON TYPE aviafc_known_event IS 'A span of days in which traffic is multiplied by a factor, and an amount is added';

CREATE FUNCTION known_event(name text, since date, through date DEFAULT NULL::date, factor float8 DEFAULT 1::float8,
                            amount float8 DEFAULT 0::float8)
    RETURNS aviafc_known_event LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ROW(name, since, nullif(through, 'infinity'::date), factor, amount)::aviafc_known_event;
COMMENT ON FUNCTION known_event(text, date, date, float8, float8) IS
    'An event for adjust(), both days included; without through it lasts for good';

CREATE FUNCTION aviafc_event_list(one aviafc_known_event) RETURNS aviafc_known_event[]
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ARRAY[one];
COMMENT ON FUNCTION aviafc_event_list(aviafc_known_event) IS 'Internal: a list of one event';

CREATE CAST (aviafc_known_event AS aviafc_known_event[]) WITH FUNCTION aviafc_event_list(aviafc_known_event) AS IMPLICIT;
COMMENT ON CAST (aviafc_known_event AS aviafc_known_event[]) IS 'Lets one event stand where a list is wanted';

CREATE FUNCTION adjust(model forecast_model, events aviafc_known_event[] DEFAULT NULL::aviafc_known_event[])
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION adjust(forecast_model, aviafc_known_event[]) IS
    'A model with known events: they are taken out of the history, and applied to the forecast';
