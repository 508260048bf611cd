CREATE FUNCTION prophet(
    growth text DEFAULT NULL, cap float8 DEFAULT NULL, seasonality_mode text DEFAULT NULL,
    changepoints integer DEFAULT NULL, changepoint_range float8 DEFAULT NULL,
    changepoint_dates date[] DEFAULT NULL, changepoint_prior_scale float8 DEFAULT NULL,
    seasonality_prior_scale float8 DEFAULT NULL, holidays_prior_scale float8 DEFAULT NULL,
    yearly_order integer DEFAULT NULL, weekly_order integer DEFAULT NULL, daily_order integer DEFAULT NULL,
    period float8 DEFAULT NULL, period_order integer DEFAULT NULL, floor float8 DEFAULT NULL,
    holidays holiday[] DEFAULT NULL
) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION prophet IS 'A model of a trend with changepoints, Fourier seasons, holidays and regressors';
