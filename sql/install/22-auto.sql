CREATE FUNCTION auto(holidays holiday[] DEFAULT NULL, period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION auto(holiday[], integer) IS
    'The default model: finds seasons, calendar effects and disruptions itself, and averages several forecasts';
