-- since 0.2.0
CREATE FUNCTION aviafc_bookings_add(internal, date, date, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_bookings_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_bookings_add(internal, date, date, float8) IS 'Internal: adds a snapshot to the bookings';

CREATE FUNCTION aviafc_bookings_add(internal, date, date, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_bookings_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_bookings_add(internal, date, date, float8, float8) IS 'Internal: adds a snapshot to the bookings';

CREATE FUNCTION aviafc_bookings(internal) RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_bookings_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_bookings(internal) IS 'Internal: makes a series of the collected snapshots';

CREATE FUNCTION aviafc_bookings_with_x(internal) RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_bookings_finish_with_x' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_bookings_with_x(internal) IS 'Internal: makes a series with a regressor of the collected snapshots';

CREATE AGGREGATE bookings(departure date, snapshot date, on_hand float8) (
    SFUNC = aviafc_bookings_add, STYPE = internal, FINALFUNC = aviafc_bookings, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE bookings(date, date, float8) IS
    'Collects snapshots of bookings on hand into a series of final counts, whose forecast follows the curves so far';

CREATE AGGREGATE bookings(departure date, snapshot date, on_hand float8, x float8) (
    SFUNC = aviafc_bookings_add, STYPE = internal, FINALFUNC = aviafc_bookings_with_x, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE bookings(date, date, float8, float8) IS
    'The same with one regressor for each departure, such as its seats for capacity()';
