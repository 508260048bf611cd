CREATE TYPE level_ratio AS (
    passed boolean, min_ratio float8, max_ratio float8, lower float8, upper float8, shift float8, note text);
COMMENT ON TYPE level_ratio IS 'The row of level_ratio_test()';

-- for each series type
CREATE FUNCTION level_ratio_test(s @ts@_series, on_error text DEFAULT 'raise') RETURNS SETOF level_ratio
    AS 'MODULE_PATHNAME', 'afc_level_ratio_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 1;
COMMENT ON FUNCTION level_ratio_test(@ts@_series, text) IS 'Whether a series changes slowly enough to suit GM(1,1)';

-- end for
