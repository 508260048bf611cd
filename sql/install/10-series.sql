CREATE FUNCTION aviafc_series_add(internal, anyelement, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8) IS 'Internal: adds a row to a series';

CREATE FUNCTION aviafc_series_add(internal, anyelement, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8, float8) IS 'Internal: adds a row to a series';

CREATE FUNCTION aviafc_series_add(internal, anyelement, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add_array' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8, float8[]) IS 'Internal: adds a row to a series';

-- for each series type
CREATE FUNCTION aviafc_@ts@_series(internal) RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_series_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_@ts@_series(internal) IS 'Internal: makes a series of the collected rows';

CREATE FUNCTION align(s @ts@_series, step @step@ DEFAULT NULL, through @ts@ DEFAULT NULL,
                      fill float8 DEFAULT NULL, time_zone text DEFAULT NULL) RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_align' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION align(@ts@_series, @step@, @ts@, float8, text) IS
    'States the step, the last period of history, the value of a missing row, or the time zone';

CREATE FUNCTION difference(s @ts@_series, lag integer DEFAULT 1) RETURNS @ts@_series
    AS 'MODULE_PATHNAME', 'afc_difference' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION difference(@ts@_series, integer) IS 'The series of changes over a lag';

CREATE TYPE @ts@_point AS (ts @ts@, y float8, x float8[]);
COMMENT ON TYPE @ts@_point IS 'A row of points()';

CREATE FUNCTION points(s @ts@_series) RETURNS SETOF @ts@_point
    AS 'MODULE_PATHNAME', 'afc_points' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION points(@ts@_series) IS 'A row for each step of a series, with NULL where a value is missing';

-- end for

-- It records the session's time zone.
ALTER FUNCTION aviafc_timestamptz_series(internal) STABLE;

-- for each time type
CREATE AGGREGATE series(ts @input@, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_@ts@_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(@input@, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts @input@, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_@ts@_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(@input@, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts @input@, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_@ts@_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(@input@, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

-- end for

-- since 0.2.0
-- date_part() and many loaders give whole numbers as float8.
CREATE AGGREGATE series(ts float8, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(float8, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts float8, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(float8, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts float8, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(float8, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';
