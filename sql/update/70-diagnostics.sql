-- for each series type
CREATE OR REPLACE FUNCTION ljung_box(s @ts@_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT NULL,
                                     on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;

-- end for
