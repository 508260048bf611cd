\echo Use "CREATE EXTENSION aviafc" to load this file. \quit

-- No CHECK: one that grew stricter would lose the table on restore. Models are validated on use.
CREATE DOMAIN forecast_model AS jsonb;
COMMENT ON DOMAIN forecast_model IS 'How to forecast: the options of a model and, once fitted, its state';

CREATE TYPE holiday AS (name text, day date, before integer, after integer, calendar text);
COMMENT ON TYPE holiday IS 'One occurrence of a holiday, with the days before and after it that it affects';

-- for each series type
-- These fields are frozen, since a new one would break dumps. What is new goes into meta.
CREATE TYPE @ts@_series AS (ts @ts@[], y float8[], x float8[], meta jsonb);
COMMENT ON TYPE @ts@_series IS 'A series whose times are of type @ts@';

-- end for

CREATE FUNCTION aviafc_cells_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_cells_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_combine(internal, internal) IS 'Internal: joins the rows that two workers collected';

CREATE FUNCTION aviafc_cells_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'afc_cells_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_serialize(internal) IS 'Internal: sends the rows that a worker collected';

CREATE FUNCTION aviafc_cells_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_cells_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_deserialize(bytea, internal) IS 'Internal: receives the rows that a worker collected';
