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
COMMENT ON FUNCTION prophet(text, float8, text, integer, float8, date[], float8, float8, float8, integer, integer,
                            integer, float8, integer, float8, holiday[]) IS
    'A model of a trend with changepoints, Fourier seasons, holidays and regressors';

CREATE FUNCTION neural_prophet(
    lags integer DEFAULT NULL, hidden integer[] DEFAULT NULL, lagged_regressors integer[] DEFAULT NULL,
    loss text DEFAULT NULL, steps integer DEFAULT NULL, regressor_lags integer DEFAULT NULL, seed integer DEFAULT NULL,
    growth text DEFAULT NULL, cap float8 DEFAULT NULL, seasonality_mode text DEFAULT NULL,
    changepoints integer DEFAULT NULL, changepoint_range float8 DEFAULT NULL,
    changepoint_dates date[] DEFAULT NULL, changepoint_prior_scale float8 DEFAULT NULL,
    seasonality_prior_scale float8 DEFAULT NULL, holidays_prior_scale float8 DEFAULT NULL,
    yearly_order integer DEFAULT NULL, weekly_order integer DEFAULT NULL, daily_order integer DEFAULT NULL,
    period float8 DEFAULT NULL, period_order integer DEFAULT NULL, floor float8 DEFAULT NULL,
    holidays holiday[] DEFAULT NULL
) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION neural_prophet(integer, integer[], integer[], text, integer, integer, integer, text, float8, text,
                                   integer, float8, date[], float8, float8, float8, integer, integer, integer, float8,
                                   integer, float8, holiday[]) IS
    'A model of Prophet''s parts plus a network over recent values and lagged regressors';
