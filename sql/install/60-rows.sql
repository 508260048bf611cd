-- Learning from rows without time.

CREATE FUNCTION aviafc_qr_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_qr_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_qr_combine(internal, internal) IS 'Internal: joins two workers'' factorisations';

CREATE FUNCTION aviafc_qr_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'afc_qr_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_qr_serialize(internal) IS 'Internal: sends a worker''s factorisation';

CREATE FUNCTION aviafc_qr_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_qr_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_qr_deserialize(bytea, internal) IS 'Internal: receives a worker''s factorisation';

CREATE FUNCTION aviafc_ols_finish(internal) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_ols_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_ols_finish(internal) IS 'Internal: solves a regression';

CREATE FUNCTION aviafc_train_finish(internal) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_train_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION aviafc_train_finish(internal) IS 'Internal: fits a model to the collected rows';

CREATE FUNCTION aviafc_ols_add(internal, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_ols_add_array' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_ols_add(internal, float8, float8[]) IS 'Internal: adds a row to a regression';

CREATE AGGREGATE ols_fit(y float8, x float8[]) (
    SFUNC = aviafc_ols_add, STYPE = internal, SSPACE = 12000, FINALFUNC = aviafc_ols_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_qr_combine, SERIALFUNC = aviafc_qr_serialize, DESERIALFUNC = aviafc_qr_deserialize);
COMMENT ON AGGREGATE ols_fit(float8, float8[]) IS 'The linear regression of y on x, with an intercept';

CREATE FUNCTION aviafc_train_add(internal, float8, float8[], forecast_model) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_train_add_array' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_train_add(internal, float8, float8[], forecast_model) IS 'Internal: keeps a row';

CREATE AGGREGATE train(y float8, x float8[], model forecast_model) (
    SFUNC = aviafc_train_add, STYPE = internal, FINALFUNC = aviafc_train_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE train(float8, float8[], forecast_model) IS 'A model fitted to predict y from x';

CREATE FUNCTION predict(model forecast_model, x float8[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_predict_array' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION predict(forecast_model, float8[]) IS 'A fitted model''s value of y for x';

CREATE FUNCTION aviafc_ols_add(internal, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_ols_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_ols_add(internal, float8, float8) IS 'Internal: adds a row to a regression';

CREATE AGGREGATE ols_fit(y float8, x float8) (
    SFUNC = aviafc_ols_add, STYPE = internal, SSPACE = 4096, FINALFUNC = aviafc_ols_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_qr_combine, SERIALFUNC = aviafc_qr_serialize, DESERIALFUNC = aviafc_qr_deserialize);
COMMENT ON AGGREGATE ols_fit(float8, float8) IS 'The linear regression of y on one regressor, with an intercept';

CREATE FUNCTION aviafc_train_add(internal, float8, float8, forecast_model) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_train_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_train_add(internal, float8, float8, forecast_model) IS 'Internal: keeps a row';

CREATE AGGREGATE train(y float8, x float8, model forecast_model) (
    SFUNC = aviafc_train_add, STYPE = internal, FINALFUNC = aviafc_train_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE train(float8, float8, forecast_model) IS 'A model fitted to predict y from one regressor';

CREATE FUNCTION predict(model forecast_model, x float8) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_predict' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 5;
COMMENT ON FUNCTION predict(forecast_model, float8) IS 'A fitted model''s value of y for one regressor';

CREATE FUNCTION aviafc_vif_add(internal, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_vif_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_vif_add(internal, float8[]) IS 'Internal: adds a row to a factorisation';

CREATE FUNCTION aviafc_vif_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_vif_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_vif_finish(internal) IS 'Internal: regresses each column on the others';

CREATE AGGREGATE vif(x float8[]) (
    SFUNC = aviafc_vif_add, STYPE = internal, SSPACE = 12000, FINALFUNC = aviafc_vif_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_qr_combine, SERIALFUNC = aviafc_qr_serialize, DESERIALFUNC = aviafc_qr_deserialize);
COMMENT ON AGGREGATE vif(float8[]) IS 'The variance inflation factor of each regressor';

CREATE FUNCTION aviafc_grey_relation_add(internal, anyelement, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_grey_relation_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_grey_relation_add(internal, anyelement, float8, float8[]) IS
    'Internal: keeps a row and its time';

CREATE FUNCTION aviafc_grey_relation_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_grey_relation_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_grey_relation_finish(internal) IS 'Internal: grades the collected rows';

-- for each time type
CREATE AGGREGATE grey_relation(ts @input@, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(@input@, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

-- end for

-- since 0.2.0

CREATE FUNCTION aviafc_train_add(internal, float8, float8[], text[], forecast_model) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_train_add_array' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_train_add(internal, float8, float8[], text[], forecast_model) IS
    'Internal: keeps a row and its labels';

CREATE AGGREGATE train(y float8, x float8[], labels text[], model forecast_model) (
    SFUNC = aviafc_train_add, STYPE = internal, FINALFUNC = aviafc_train_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE train(float8, float8[], text[], forecast_model) IS
    'A model fitted to predict y from x and from labels, such as carrier and airport';

CREATE FUNCTION predict(model forecast_model, x float8[], labels text[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_predict_array' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION predict(forecast_model, float8[], text[]) IS 'A fitted model''s value of y for x and labels';

CREATE FUNCTION aviafc_train_add(internal, float8, float8, text[], forecast_model) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_train_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_train_add(internal, float8, float8, text[], forecast_model) IS
    'Internal: keeps a row and its labels';

CREATE AGGREGATE train(y float8, x float8, labels text[], model forecast_model) (
    SFUNC = aviafc_train_add, STYPE = internal, FINALFUNC = aviafc_train_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE train(float8, float8, text[], forecast_model) IS
    'A model fitted to predict y from one regressor and from labels, such as carrier and airport';

CREATE FUNCTION predict(model forecast_model, x float8, labels text[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_predict' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION predict(forecast_model, float8, text[]) IS 'A fitted model''s value of y for one regressor and labels';
