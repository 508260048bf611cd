CREATE TYPE reconciled AS (forecast float8, lower float8, upper float8);
COMMENT ON TYPE reconciled IS 'The result of reconcile()';

CREATE FUNCTION reconcile(forecast float8, lower float8, upper float8, keys text[]) RETURNS reconciled
    AS 'MODULE_PATHNAME', 'afc_reconcile_window' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION reconcile(float8, float8, float8, text[]) IS
    'Makes the forecasts of a ROLLUP or CUBE non-negative and add up, moving the least certain most';
