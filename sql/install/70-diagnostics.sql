CREATE TYPE test_result AS (statistic float8, p_value float8, lags integer, note text);
COMMENT ON TYPE test_result IS 'The row of a statistical test on a series';

CREATE TYPE autocorrelation AS (lag integer, acf float8, pacf float8, bound float8, note text);
COMMENT ON TYPE autocorrelation IS 'A row of acf()';

-- for each series type
CREATE FUNCTION adf_test(s @ts@_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_adf_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION adf_test(@ts@_series, integer, text) IS
    'The augmented Dickey-Fuller test: a small p-value says that the series is stationary about a line';

CREATE FUNCTION kpss_test(s @ts@_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_kpss_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION kpss_test(@ts@_series, integer, text) IS
    'The KPSS test: a small p-value says that the series is not stationary about a level';

CREATE FUNCTION ljung_box(s @ts@_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT NULL,
                          on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION ljung_box(@ts@_series, integer, integer, text) IS
    'The Ljung-Box test: a small p-value says that the series is autocorrelated';

CREATE FUNCTION shapiro_wilk(s @ts@_series, on_error text DEFAULT 'raise') RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_shapiro_wilk_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION shapiro_wilk(@ts@_series, text) IS
    'The Shapiro-Wilk test: a small p-value says that the values are not normal';

CREATE FUNCTION acf(s @ts@_series, lags integer DEFAULT NULL, level float8 DEFAULT 0.95, on_error text DEFAULT 'raise')
    RETURNS SETOF autocorrelation
    AS 'MODULE_PATHNAME', 'afc_acf_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 24;
COMMENT ON FUNCTION acf(@ts@_series, integer, float8, text) IS
    'Autocorrelations and partial autocorrelations, with the bound that white noise stays within';

-- end for
