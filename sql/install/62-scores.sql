-- Forecasts beside actuals. The sums are exact, so no row order or plan changes a result.

CREATE FUNCTION aviafc_tally_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_tally_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_combine(internal, internal) IS 'Internal: joins two workers'' sums';

CREATE FUNCTION aviafc_tally_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'afc_tally_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_serialize(internal) IS 'Internal: sends a worker''s sums';

CREATE FUNCTION aviafc_tally_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_tally_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_deserialize(bytea, internal) IS 'Internal: receives a worker''s sums';

CREATE TYPE forecast_accuracy AS (
    n bigint, bias float8, mse float8, rmse float8, mae float8, mape float8, smape float8, coverage float8, mase float8);
COMMENT ON TYPE forecast_accuracy IS 'The result of accuracy(); mape, smape and coverage are percentages';

CREATE FUNCTION aviafc_accuracy_finish(internal) RETURNS forecast_accuracy
    AS 'MODULE_PATHNAME', 'afc_accuracy_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_finish(internal) IS 'Internal: averages the errors';

CREATE FUNCTION aviafc_weights_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_weights_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_finish(internal) IS 'Internal: solves for the weights';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8) IS 'Error measures of forecasts';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8, lower float8, upper float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8, float8, float8) IS 'Error measures, and the intervals'' coverage';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8, lower float8, upper float8, scale float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8, float8, float8, float8) IS 'Error measures, coverage and MASE';

CREATE FUNCTION aviafc_weights_add(internal, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_weights_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_add(internal, float8, float8[]) IS 'Internal: adds a row';

CREATE AGGREGATE combine_weights(actual float8, forecasts float8[]) (
    SFUNC = aviafc_weights_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_weights_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE combine_weights(float8, float8[]) IS 'The weights of forecasts with the least squared error';

CREATE FUNCTION aviafc_weights_add(internal, float8, float8[], text) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_weights_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_add(internal, float8, float8[], text) IS 'Internal: adds a row';

CREATE AGGREGATE combine_weights(actual float8, forecasts float8[], method text) (
    SFUNC = aviafc_weights_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_weights_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE combine_weights(float8, float8[], text) IS 'Weights of forecasts, non-negative and summing to 1';

CREATE FUNCTION weighted(forecasts float8[], weights float8[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_weighted' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION weighted(forecasts float8[], weights float8[]) IS 'The sum of each forecast times its weight';

-- since 0.2.0

CREATE TYPE forecast_classification AS (n bigint, log_loss float8, brier float8, auc float8);
COMMENT ON TYPE forecast_classification IS 'The result of classification()';

CREATE FUNCTION aviafc_classification_finish(internal) RETURNS forecast_classification
    AS 'MODULE_PATHNAME', 'afc_classification_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_classification_finish(internal) IS 'Internal: scores the probabilities';

CREATE FUNCTION aviafc_classification_add(internal, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_classification_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_classification_add(internal, float8, float8) IS 'Internal: keeps a row';

CREATE AGGREGATE classification(actual float8, probability float8) (
    SFUNC = aviafc_classification_add, STYPE = internal, FINALFUNC = aviafc_classification_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE classification(float8, float8) IS
    'Log loss, Brier score and AUC of probabilities, against outcomes that are 0 or 1';

CREATE FUNCTION aviafc_classification_add(internal, boolean, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_classification_add_boolean' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_classification_add(internal, boolean, float8) IS 'Internal: keeps a row';

CREATE AGGREGATE classification(actual boolean, probability float8) (
    SFUNC = aviafc_classification_add, STYPE = internal, FINALFUNC = aviafc_classification_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE classification(boolean, float8) IS
    'Log loss, Brier score and AUC of probabilities, against outcomes that are false or true';
