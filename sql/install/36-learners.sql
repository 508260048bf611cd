CREATE FUNCTION mlp(hidden integer DEFAULT NULL, seed integer DEFAULT NULL, activation text DEFAULT NULL,
                    restarts integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION mlp IS 'A model that averages regularised neural networks with one hidden layer';
