CREATE FUNCTION combine(members forecast_model[], method text DEFAULT NULL, weights float8[] DEFAULT NULL,
                        learn_from text DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION combine(forecast_model[], text, float8[], text) IS
    'A weighted mean or the median of several models';

CREATE FUNCTION recent(model forecast_model, n integer) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION recent(forecast_model, integer) IS 'A model that is fitted on the last n steps only';

-- since 0.2.0
CREATE FUNCTION best_of(members forecast_model[], origins integer DEFAULT NULL, horizon integer DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION best_of(forecast_model[], integer, integer) IS
    'The member with the least backtest error, chosen anew at each fit';
