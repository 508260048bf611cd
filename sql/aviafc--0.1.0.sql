\echo Use "CREATE EXTENSION aviafc" to load this file. \quit

-- No CHECK: one that grew stricter would lose the table on restore. Models are validated on use.
CREATE DOMAIN forecast_model AS jsonb;
COMMENT ON DOMAIN forecast_model IS 'How to forecast: the options of a model and, once fitted, its state';

CREATE TYPE holiday AS (name text, day date, before integer, after integer, calendar text);
COMMENT ON TYPE holiday IS 'One occurrence of a holiday, with the days before and after it that it affects';

-- These fields are frozen, since a new one would break dumps. What is new goes into meta.
CREATE TYPE date_series AS (ts date[], y float8[], x float8[], meta jsonb);
COMMENT ON TYPE date_series IS 'A series whose times are of type date';

-- These fields are frozen, since a new one would break dumps. What is new goes into meta.
CREATE TYPE timestamp_series AS (ts timestamp[], y float8[], x float8[], meta jsonb);
COMMENT ON TYPE timestamp_series IS 'A series whose times are of type timestamp';

-- These fields are frozen, since a new one would break dumps. What is new goes into meta.
CREATE TYPE timestamptz_series AS (ts timestamptz[], y float8[], x float8[], meta jsonb);
COMMENT ON TYPE timestamptz_series IS 'A series whose times are of type timestamptz';

-- These fields are frozen, since a new one would break dumps. What is new goes into meta.
CREATE TYPE bigint_series AS (ts bigint[], y float8[], x float8[], meta jsonb);
COMMENT ON TYPE bigint_series IS 'A series whose times are of type bigint';


CREATE FUNCTION aviafc_cells_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_cells_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_combine IS 'Internal: joins the rows that two workers collected';

CREATE FUNCTION aviafc_cells_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'afc_cells_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_serialize IS 'Internal: sends the rows that a worker collected';

CREATE FUNCTION aviafc_cells_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_cells_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_cells_deserialize IS 'Internal: receives the rows that a worker collected';
CREATE TYPE date_forecast AS (
    ts date, step integer, forecast float8, lower float8, upper float8, model text, note text);
COMMENT ON TYPE date_forecast IS 'A row of forecast()';

CREATE TYPE timestamp_forecast AS (
    ts timestamp, step integer, forecast float8, lower float8, upper float8, model text, note text);
COMMENT ON TYPE timestamp_forecast IS 'A row of forecast()';

CREATE TYPE timestamptz_forecast AS (
    ts timestamptz, step integer, forecast float8, lower float8, upper float8, model text, note text);
COMMENT ON TYPE timestamptz_forecast IS 'A row of forecast()';

CREATE TYPE bigint_forecast AS (
    ts bigint, step integer, forecast float8, lower float8, upper float8, model text, note text);
COMMENT ON TYPE bigint_forecast IS 'A row of forecast()';

CREATE FUNCTION aviafc_series_add(internal, anyelement, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8) IS 'Internal: adds a row to a series';

CREATE FUNCTION aviafc_series_add(internal, anyelement, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8, float8) IS 'Internal: adds a row to a series';

CREATE FUNCTION aviafc_series_add(internal, anyelement, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_series_add_array' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_series_add(internal, anyelement, float8, float8[]) IS 'Internal: adds a row to a series';

CREATE FUNCTION aviafc_date_series(internal) RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_series_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_date_series IS 'Internal: makes a series of the collected rows';

CREATE FUNCTION align(s date_series, step interval DEFAULT NULL, through date DEFAULT NULL,
                      fill float8 DEFAULT NULL, time_zone text DEFAULT NULL) RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_align' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION align(date_series, interval, date, float8, text) IS
    'States the step, the last period of history, the value of a missing row, or the time zone';

CREATE FUNCTION difference(s date_series, lag integer DEFAULT 1) RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_difference' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION difference(date_series, integer) IS 'The series of changes over a lag';

CREATE TYPE date_point AS (ts date, y float8, x float8[]);
COMMENT ON TYPE date_point IS 'A row of points()';

CREATE FUNCTION points(s date_series) RETURNS SETOF date_point
    AS 'MODULE_PATHNAME', 'afc_points' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION points(date_series) IS 'A row for each step of a series, with NULL where a value is missing';

CREATE FUNCTION aviafc_timestamp_series(internal) RETURNS timestamp_series
    AS 'MODULE_PATHNAME', 'afc_series_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_timestamp_series IS 'Internal: makes a series of the collected rows';

CREATE FUNCTION align(s timestamp_series, step interval DEFAULT NULL, through timestamp DEFAULT NULL,
                      fill float8 DEFAULT NULL, time_zone text DEFAULT NULL) RETURNS timestamp_series
    AS 'MODULE_PATHNAME', 'afc_align' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION align(timestamp_series, interval, timestamp, float8, text) IS
    'States the step, the last period of history, the value of a missing row, or the time zone';

CREATE FUNCTION difference(s timestamp_series, lag integer DEFAULT 1) RETURNS timestamp_series
    AS 'MODULE_PATHNAME', 'afc_difference' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION difference(timestamp_series, integer) IS 'The series of changes over a lag';

CREATE TYPE timestamp_point AS (ts timestamp, y float8, x float8[]);
COMMENT ON TYPE timestamp_point IS 'A row of points()';

CREATE FUNCTION points(s timestamp_series) RETURNS SETOF timestamp_point
    AS 'MODULE_PATHNAME', 'afc_points' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION points(timestamp_series) IS 'A row for each step of a series, with NULL where a value is missing';

CREATE FUNCTION aviafc_timestamptz_series(internal) RETURNS timestamptz_series
    AS 'MODULE_PATHNAME', 'afc_series_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_timestamptz_series IS 'Internal: makes a series of the collected rows';

CREATE FUNCTION align(s timestamptz_series, step interval DEFAULT NULL, through timestamptz DEFAULT NULL,
                      fill float8 DEFAULT NULL, time_zone text DEFAULT NULL) RETURNS timestamptz_series
    AS 'MODULE_PATHNAME', 'afc_align' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION align(timestamptz_series, interval, timestamptz, float8, text) IS
    'States the step, the last period of history, the value of a missing row, or the time zone';

CREATE FUNCTION difference(s timestamptz_series, lag integer DEFAULT 1) RETURNS timestamptz_series
    AS 'MODULE_PATHNAME', 'afc_difference' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION difference(timestamptz_series, integer) IS 'The series of changes over a lag';

CREATE TYPE timestamptz_point AS (ts timestamptz, y float8, x float8[]);
COMMENT ON TYPE timestamptz_point IS 'A row of points()';

CREATE FUNCTION points(s timestamptz_series) RETURNS SETOF timestamptz_point
    AS 'MODULE_PATHNAME', 'afc_points' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION points(timestamptz_series) IS 'A row for each step of a series, with NULL where a value is missing';

CREATE FUNCTION aviafc_bigint_series(internal) RETURNS bigint_series
    AS 'MODULE_PATHNAME', 'afc_series_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_bigint_series IS 'Internal: makes a series of the collected rows';

CREATE FUNCTION align(s bigint_series, step bigint DEFAULT NULL, through bigint DEFAULT NULL,
                      fill float8 DEFAULT NULL, time_zone text DEFAULT NULL) RETURNS bigint_series
    AS 'MODULE_PATHNAME', 'afc_align' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION align(bigint_series, bigint, bigint, float8, text) IS
    'States the step, the last period of history, the value of a missing row, or the time zone';

CREATE FUNCTION difference(s bigint_series, lag integer DEFAULT 1) RETURNS bigint_series
    AS 'MODULE_PATHNAME', 'afc_difference' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION difference(bigint_series, integer) IS 'The series of changes over a lag';

CREATE TYPE bigint_point AS (ts bigint, y float8, x float8[]);
COMMENT ON TYPE bigint_point IS 'A row of points()';

CREATE FUNCTION points(s bigint_series) RETURNS SETOF bigint_point
    AS 'MODULE_PATHNAME', 'afc_points' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION points(bigint_series) IS 'A row for each step of a series, with NULL where a value is missing';


-- It records the session's time zone.
ALTER FUNCTION aviafc_timestamptz_series STABLE;

CREATE AGGREGATE series(ts date, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_date_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(date, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts date, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_date_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(date, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts date, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_date_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(date, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts timestamp, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamp_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamp, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts timestamp, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamp_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamp, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts timestamp, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamp_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamp, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts timestamptz, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamptz_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamptz, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts timestamptz, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamptz_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamptz, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts timestamptz, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_timestamptz_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(timestamptz, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts bigint, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(bigint, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts bigint, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(bigint, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts bigint, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(bigint, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts smallint, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(smallint, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts smallint, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(smallint, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts smallint, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(smallint, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts integer, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(integer, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts integer, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(integer, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts integer, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(integer, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

CREATE AGGREGATE series(ts numeric, y float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(numeric, float8) IS 'Collects rows, in any order, into a series';

CREATE AGGREGATE series(ts numeric, y float8, x float8) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(numeric, float8, float8) IS 'Collects rows, in any order, into a series with one regressor';

CREATE AGGREGATE series(ts numeric, y float8, x float8[]) (
    SFUNC = aviafc_series_add, STYPE = internal, FINALFUNC = aviafc_bigint_series, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE series(numeric, float8, float8[]) IS 'Collects rows, in any order, into a series with regressors';

-- Constructors are parts 20 to 49. Each points at afc_construct, which takes the kind from the
-- function's name and the options from its arguments. NULL leaves an option to its default.

CREATE FUNCTION naive() RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION naive IS 'A model that repeats the last value';

CREATE FUNCTION seasonal_naive(period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION seasonal_naive IS 'A model that repeats the last value of the same season';

CREATE TYPE coefficient AS (term text, estimate float8, std_error float8, statistic float8, p_value float8, part text);
COMMENT ON TYPE coefficient IS 'A row of coefficients()';

CREATE FUNCTION coefficients(model forecast_model, names text[] DEFAULT NULL) RETURNS SETOF coefficient
    AS 'MODULE_PATHNAME', 'afc_coefficients' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION coefficients IS 'The estimates of a fitted model, part by part';

CREATE TYPE fit_statistic AS (name text, value float8, part text);
COMMENT ON TYPE fit_statistic IS 'A row of fit_statistics()';

CREATE FUNCTION fit_statistics(model forecast_model) RETURNS SETOF fit_statistic
    AS 'MODULE_PATHNAME', 'afc_fit_statistics' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION fit_statistics IS 'How well a fitted model fits, and the settings that it chose, part by part';
CREATE FUNCTION holidays(calendar text) RETURNS holiday[]
    AS 'MODULE_PATHNAME', 'afc_holidays' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION holidays IS 'The public holidays of ''CN'', ''US'' or ''EU'' from 1990 to 2060, with the days of travel around them';

CREATE FUNCTION holiday(name text, day date, before integer DEFAULT 0, after integer DEFAULT 0) RETURNS holiday
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN ROW(name, day, before, after, NULL)::holiday;
COMMENT ON FUNCTION holiday IS 'One occurrence of a holiday or event; those with the same name share their effect';

CREATE FUNCTION aviafc_holiday_list(one holiday) RETURNS holiday[] LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN ARRAY[one];
COMMENT ON FUNCTION aviafc_holiday_list IS 'Internal: a list of one holiday';

CREATE CAST (holiday AS holiday[]) WITH FUNCTION aviafc_holiday_list AS IMPLICIT;
COMMENT ON CAST (holiday AS holiday[]) IS 'Lets one holiday stand where a list is wanted';
CREATE FUNCTION auto(holidays holiday[] DEFAULT NULL, period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION auto IS
    'The default model: finds seasons, calendar effects and disruptions itself, and averages several forecasts';
CREATE FUNCTION ets(error text DEFAULT NULL, trend text DEFAULT NULL, season text DEFAULT NULL, period integer DEFAULT NULL,
                    starts integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ets IS 'An exponential smoothing model; whatever is left NULL is chosen by AICc';

CREATE FUNCTION holt_winters(season text DEFAULT NULL, period integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION holt_winters IS 'The Holt-Winters model: a linear trend, and additive or multiplicative seasons';

CREATE FUNCTION theta(period integer DEFAULT NULL, dynamic boolean DEFAULT NULL, optimized boolean DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION theta IS 'The Theta model: simple smoothing plus a share of the long-run trend, after seasonal adjustment';
CREATE FUNCTION gm11(shift float8 DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION gm11 IS 'The grey model GM(1,1): steady exponential growth or decay, from as few as four values';

CREATE FUNCTION gm11_forecast(s date_series, horizon integer, shift float8 DEFAULT NULL, level float8 DEFAULT 0.95,
                              bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 12;
COMMENT ON FUNCTION gm11_forecast(date_series, integer, float8, float8, float8[], text) IS
    'The next steps of a series by GM(1,1), each with an interval';

CREATE FUNCTION gm11_forecast(s timestamp_series, horizon integer, shift float8 DEFAULT NULL, level float8 DEFAULT 0.95,
                              bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 12;
COMMENT ON FUNCTION gm11_forecast(timestamp_series, integer, float8, float8, float8[], text) IS
    'The next steps of a series by GM(1,1), each with an interval';

CREATE FUNCTION gm11_forecast(s timestamptz_series, horizon integer, shift float8 DEFAULT NULL, level float8 DEFAULT 0.95,
                              bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 12;
COMMENT ON FUNCTION gm11_forecast(timestamptz_series, integer, float8, float8, float8[], text) IS
    'The next steps of a series by GM(1,1), each with an interval';

CREATE FUNCTION gm11_forecast(s bigint_series, horizon integer, shift float8 DEFAULT NULL, level float8 DEFAULT 0.95,
                              bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 12;
COMMENT ON FUNCTION gm11_forecast(bigint_series, integer, float8, float8, float8[], text) IS
    'The next steps of a series by GM(1,1), each with an interval';

CREATE FUNCTION ols(intercept boolean DEFAULT true) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION ols IS 'Linear regression of y on x by least squares';

CREATE FUNCTION stepwise(model forecast_model DEFAULT ols(), f_enter float8 DEFAULT 3.84,
                         f_remove float8 DEFAULT NULL, max_vif float8 DEFAULT 10) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION stepwise IS 'A model fitted on the regressors that stepwise regression selects';

CREATE FUNCTION pca(model forecast_model DEFAULT ols(), variance float8 DEFAULT 0.95,
                    scaling text DEFAULT 'standard', components integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION pca IS 'A model fitted on the leading principal components of the regressors';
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
COMMENT ON FUNCTION neural_prophet IS 'A model of Prophet''s parts plus a network over recent values and lagged regressors';
CREATE FUNCTION sarima(pdq integer[] DEFAULT NULL, seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                       constant boolean DEFAULT NULL, transform text DEFAULT 'none', criterion text DEFAULT 'aicc',
                       holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION sarima IS 'A seasonal ARIMA model, with regressors and holidays; orders left NULL are chosen';
CREATE FUNCTION mlp(hidden integer DEFAULT NULL, seed integer DEFAULT NULL, activation text DEFAULT NULL,
                    restarts integer DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION mlp IS 'A model that averages regularised neural networks with one hidden layer';

CREATE FUNCTION svr(cost float8 DEFAULT NULL, gamma float8 DEFAULT NULL, epsilon float8 DEFAULT NULL,
                    folds integer DEFAULT NULL, scaling text DEFAULT NULL, costs float8[] DEFAULT NULL,
                    gammas float8[] DEFAULT NULL, epsilons float8[] DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION svr IS 'A model of support vector regression with the RBF kernel, tuned by cross-validation';

CREATE FUNCTION own_lags(learner forecast_model, lags integer[] DEFAULT NULL, period integer DEFAULT NULL)
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION own_lags IS 'A model in which a learner forecasts a series from its own past';

CREATE FUNCTION stack(learner forecast_model, base forecast_model, lags integer[] DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION stack IS 'A model in which a learner gets the fitted values of a base model beside x';
CREATE FUNCTION combine(members forecast_model[], method text DEFAULT NULL, weights float8[] DEFAULT NULL,
                        learn_from text DEFAULT NULL) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION combine IS 'A weighted mean or the median of several models';

CREATE FUNCTION recent(model forecast_model, n integer) RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION recent IS 'A model that is fitted on the last n steps only';
-- Five published systems (docs/papers.md), made of the other models. The defaults are the papers' settings.

-- Only the switch between the two models is a kind of its own. recent() validates it.
CREATE FUNCTION flight_count(n integer DEFAULT 14, method text DEFAULT 'euclidean', learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN recent(jsonb_build_object('kind', 'flight_count', 'options', jsonb_build_object(
                      'first_step', ols(),
                      'later_steps', combine(ARRAY[ols(), gm11()], method, learn_from => learn_from))),
                  coalesce(n, 14));
COMMENT ON FUNCTION flight_count IS
    'A model of daily flights from the flights planned and other regressors: regression combined with GM(1,1)';

CREATE FUNCTION delay_model(variance float8 DEFAULT 0.94, method text DEFAULT 'mape_min_sse', folds integer DEFAULT 10,
                            cost float8 DEFAULT NULL, gamma float8 DEFAULT NULL, epsilon float8 DEFAULT NULL,
                            learn_from text DEFAULT 'fitted')
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stepwise(pca(combine(ARRAY[ols(), svr(cost, gamma, epsilon, folds)], method, learn_from => learn_from),
                        variance, 'range'));
COMMENT ON FUNCTION delay_model IS
    'A model of hourly delays: stepwise selection, principal components, then regression combined with SVR';

CREATE FUNCTION prophet_sarima(growth text DEFAULT 'linear', cap float8 DEFAULT NULL,
                               seasonality_mode text DEFAULT 'multiplicative', pdq integer[] DEFAULT NULL,
                               seasonal integer[] DEFAULT NULL, method text DEFAULT 'grid', weights float8[] DEFAULT NULL,
                               holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN combine(ARRAY[prophet(growth, cap, seasonality_mode, holidays => holidays),
                         sarima(pdq, seasonal, holidays => holidays)],
                   CASE WHEN weights IS NULL THEN method END, weights);
COMMENT ON FUNCTION prophet_sarima IS 'A model of monthly turnover: Prophet combined with SARIMA';

CREATE FUNCTION sarima_mlp(pdq integer[] DEFAULT '{2,1,3}', seasonal integer[] DEFAULT '{1,1,1}',
                           lags integer[] DEFAULT '{1,2,3,4,5,6}', hidden integer DEFAULT 10,
                           method text DEFAULT 'min_sse', seed integer DEFAULT NULL, learn_from text DEFAULT NULL,
                           holidays holiday[] DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN combine(ARRAY[sarima(pdq, seasonal, holidays => holidays),
                         stack(mlp(hidden, seed, 'logistic'), sarima(pdq, seasonal, holidays => holidays), lags)],
                   method, learn_from => learn_from);
COMMENT ON FUNCTION sarima_mlp IS 'A model of monthly passengers: SARIMA combined with a network on its fitted values';

CREATE FUNCTION grey_mlp(hidden integer DEFAULT 7, seed integer DEFAULT NULL, restarts integer DEFAULT NULL)
    RETURNS forecast_model LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN stack(mlp(hidden, seed, 'logistic', restarts), gm11());
COMMENT ON FUNCTION grey_mlp IS 'A model of annual fleet size: a network on the drivers and the GM(1,1) curve';
-- Verbs are parts 50 and up. The planner charges COST for each column of each row of (verb()).*, so
-- 500 brings in workers at about 25 series, while more would soon set off costly JIT compilation.

CREATE FUNCTION forecast(s date_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(date_series, integer, forecast_model, float8, float8[], text) IS
    'The next steps of a series, each with an interval';

CREATE TYPE date_quantile AS (ts date, step integer, probability float8, value float8, note text);
COMMENT ON TYPE date_quantile IS 'A row of forecast_quantiles()';

CREATE FUNCTION forecast_quantiles(s date_series, horizon integer, probabilities float8[] DEFAULT '{0.1,0.5,0.9}',
                                   model forecast_model DEFAULT auto(), bounds float8[] DEFAULT NULL,
                                   on_error text DEFAULT 'raise')
    RETURNS SETOF date_quantile
    AS 'MODULE_PATHNAME', 'afc_forecast_quantiles' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 36;
COMMENT ON FUNCTION forecast_quantiles(date_series, integer, float8[], forecast_model, float8[], text) IS
    'Quantiles of the next steps of a series, from one fit';

CREATE FUNCTION fit(s date_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(date_series, forecast_model, text) IS
    'A model fitted to a series, to store, describe or apply later';

CREATE FUNCTION residuals(s date_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_residuals' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION residuals(date_series, forecast_model, text) IS 'The series of a model''s one-step errors';

CREATE TYPE date_components AS (
    ts date, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text);
COMMENT ON TYPE date_components IS 'A row of components()';

CREATE FUNCTION components(s date_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                           on_error text DEFAULT 'raise')
    RETURNS SETOF date_components
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION components(date_series, forecast_model, integer, text) IS
    'Each step''s fit or forecast as the sum of trend, season, holidays and regressors';

CREATE FUNCTION extend_regressors(s date_series, horizon integer, model forecast_model DEFAULT auto())
    RETURNS date_series
    AS 'MODULE_PATHNAME', 'afc_extend_regressors' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION extend_regressors(date_series, integer, forecast_model) IS
    'The series with each regressor forecast from its own last known value';

CREATE FUNCTION forecast(s timestamp_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(timestamp_series, integer, forecast_model, float8, float8[], text) IS
    'The next steps of a series, each with an interval';

CREATE TYPE timestamp_quantile AS (ts timestamp, step integer, probability float8, value float8, note text);
COMMENT ON TYPE timestamp_quantile IS 'A row of forecast_quantiles()';

CREATE FUNCTION forecast_quantiles(s timestamp_series, horizon integer, probabilities float8[] DEFAULT '{0.1,0.5,0.9}',
                                   model forecast_model DEFAULT auto(), bounds float8[] DEFAULT NULL,
                                   on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_quantile
    AS 'MODULE_PATHNAME', 'afc_forecast_quantiles' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 36;
COMMENT ON FUNCTION forecast_quantiles(timestamp_series, integer, float8[], forecast_model, float8[], text) IS
    'Quantiles of the next steps of a series, from one fit';

CREATE FUNCTION fit(s timestamp_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(timestamp_series, forecast_model, text) IS
    'A model fitted to a series, to store, describe or apply later';

CREATE FUNCTION residuals(s timestamp_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS timestamp_series
    AS 'MODULE_PATHNAME', 'afc_residuals' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION residuals(timestamp_series, forecast_model, text) IS 'The series of a model''s one-step errors';

CREATE TYPE timestamp_components AS (
    ts timestamp, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text);
COMMENT ON TYPE timestamp_components IS 'A row of components()';

CREATE FUNCTION components(s timestamp_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                           on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_components
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION components(timestamp_series, forecast_model, integer, text) IS
    'Each step''s fit or forecast as the sum of trend, season, holidays and regressors';

CREATE FUNCTION extend_regressors(s timestamp_series, horizon integer, model forecast_model DEFAULT auto())
    RETURNS timestamp_series
    AS 'MODULE_PATHNAME', 'afc_extend_regressors' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION extend_regressors(timestamp_series, integer, forecast_model) IS
    'The series with each regressor forecast from its own last known value';

CREATE FUNCTION forecast(s timestamptz_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(timestamptz_series, integer, forecast_model, float8, float8[], text) IS
    'The next steps of a series, each with an interval';

CREATE TYPE timestamptz_quantile AS (ts timestamptz, step integer, probability float8, value float8, note text);
COMMENT ON TYPE timestamptz_quantile IS 'A row of forecast_quantiles()';

CREATE FUNCTION forecast_quantiles(s timestamptz_series, horizon integer, probabilities float8[] DEFAULT '{0.1,0.5,0.9}',
                                   model forecast_model DEFAULT auto(), bounds float8[] DEFAULT NULL,
                                   on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_quantile
    AS 'MODULE_PATHNAME', 'afc_forecast_quantiles' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 36;
COMMENT ON FUNCTION forecast_quantiles(timestamptz_series, integer, float8[], forecast_model, float8[], text) IS
    'Quantiles of the next steps of a series, from one fit';

CREATE FUNCTION fit(s timestamptz_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(timestamptz_series, forecast_model, text) IS
    'A model fitted to a series, to store, describe or apply later';

CREATE FUNCTION residuals(s timestamptz_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS timestamptz_series
    AS 'MODULE_PATHNAME', 'afc_residuals' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION residuals(timestamptz_series, forecast_model, text) IS 'The series of a model''s one-step errors';

CREATE TYPE timestamptz_components AS (
    ts timestamptz, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text);
COMMENT ON TYPE timestamptz_components IS 'A row of components()';

CREATE FUNCTION components(s timestamptz_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                           on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_components
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION components(timestamptz_series, forecast_model, integer, text) IS
    'Each step''s fit or forecast as the sum of trend, season, holidays and regressors';

CREATE FUNCTION extend_regressors(s timestamptz_series, horizon integer, model forecast_model DEFAULT auto())
    RETURNS timestamptz_series
    AS 'MODULE_PATHNAME', 'afc_extend_regressors' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION extend_regressors(timestamptz_series, integer, forecast_model) IS
    'The series with each regressor forecast from its own last known value';

CREATE FUNCTION forecast(s bigint_series, horizon integer, model forecast_model DEFAULT auto(),
                         level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION forecast(bigint_series, integer, forecast_model, float8, float8[], text) IS
    'The next steps of a series, each with an interval';

CREATE TYPE bigint_quantile AS (ts bigint, step integer, probability float8, value float8, note text);
COMMENT ON TYPE bigint_quantile IS 'A row of forecast_quantiles()';

CREATE FUNCTION forecast_quantiles(s bigint_series, horizon integer, probabilities float8[] DEFAULT '{0.1,0.5,0.9}',
                                   model forecast_model DEFAULT auto(), bounds float8[] DEFAULT NULL,
                                   on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_quantile
    AS 'MODULE_PATHNAME', 'afc_forecast_quantiles' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 36;
COMMENT ON FUNCTION forecast_quantiles(bigint_series, integer, float8[], forecast_model, float8[], text) IS
    'Quantiles of the next steps of a series, from one fit';

CREATE FUNCTION fit(s bigint_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS forecast_model
    AS 'MODULE_PATHNAME', 'afc_fit_series' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION fit(bigint_series, forecast_model, text) IS
    'A model fitted to a series, to store, describe or apply later';

CREATE FUNCTION residuals(s bigint_series, model forecast_model DEFAULT auto(), on_error text DEFAULT 'raise')
    RETURNS bigint_series
    AS 'MODULE_PATHNAME', 'afc_residuals' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION residuals(bigint_series, forecast_model, text) IS 'The series of a model''s one-step errors';

CREATE TYPE bigint_components AS (
    ts bigint, actual float8, fitted float8, trend float8, seasonal float8, holiday float8, regressors float8,
    residual float8, note text);
COMMENT ON TYPE bigint_components IS 'A row of components()';

CREATE FUNCTION components(s bigint_series, model forecast_model DEFAULT auto(), horizon integer DEFAULT 0,
                           on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_components
    AS 'MODULE_PATHNAME', 'afc_components' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 100;
COMMENT ON FUNCTION components(bigint_series, forecast_model, integer, text) IS
    'Each step''s fit or forecast as the sum of trend, season, holidays and regressors';

CREATE FUNCTION extend_regressors(s bigint_series, horizon integer, model forecast_model DEFAULT auto())
    RETURNS bigint_series
    AS 'MODULE_PATHNAME', 'afc_extend_regressors' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION extend_regressors(bigint_series, integer, forecast_model) IS
    'The series with each regressor forecast from its own last known value';

CREATE TYPE date_total AS (ts date, actual_to_date float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE date_total IS 'A row of forecast_total()';

CREATE FUNCTION forecast_total(s date_series, horizon integer, model forecast_model DEFAULT auto(),
                               per text DEFAULT 'year', level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL,
                               on_error text DEFAULT 'raise')
    RETURNS SETOF date_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;
COMMENT ON FUNCTION forecast_total(date_series, integer, forecast_model, text, float8, float8[], text) IS
    'The total of each calendar period that the horizon completes, with an interval';

CREATE TYPE date_backtest AS (
    origin date, ts date, step integer, actual float8, forecast float8, lower float8, upper float8, scale float8,
    model text, note text);
COMMENT ON TYPE date_backtest IS 'A row of backtest()';

CREATE FUNCTION backtest(s date_series, horizon integer, model forecast_model DEFAULT auto(),
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(date_series, integer, forecast_model, integer, integer, float8, float8[], text) IS
    'Forecasts from earlier origins, beside what then happened';

CREATE TYPE date_impact AS (
    ts date, actual float8, expected float8, lower float8, upper float8, difference float8, ratio float8,
    cumulative_difference float8, cumulative_lower float8, cumulative_upper float8, note text);
COMMENT ON TYPE date_impact IS 'A row of impact()';

CREATE FUNCTION impact(s date_series, since date, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.95,
                       bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_impact
    AS 'MODULE_PATHNAME', 'afc_impact' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 24;
COMMENT ON FUNCTION impact(date_series, date, forecast_model, float8, float8[], text) IS
    'What happened since a time, against what would have been had nothing changed';

CREATE TYPE timestamp_total AS (ts timestamp, actual_to_date float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE timestamp_total IS 'A row of forecast_total()';

CREATE FUNCTION forecast_total(s timestamp_series, horizon integer, model forecast_model DEFAULT auto(),
                               per text DEFAULT 'year', level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL,
                               on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;
COMMENT ON FUNCTION forecast_total(timestamp_series, integer, forecast_model, text, float8, float8[], text) IS
    'The total of each calendar period that the horizon completes, with an interval';

CREATE TYPE timestamp_backtest AS (
    origin timestamp, ts timestamp, step integer, actual float8, forecast float8, lower float8, upper float8, scale float8,
    model text, note text);
COMMENT ON TYPE timestamp_backtest IS 'A row of backtest()';

CREATE FUNCTION backtest(s timestamp_series, horizon integer, model forecast_model DEFAULT auto(),
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(timestamp_series, integer, forecast_model, integer, integer, float8, float8[], text) IS
    'Forecasts from earlier origins, beside what then happened';

CREATE TYPE timestamp_impact AS (
    ts timestamp, actual float8, expected float8, lower float8, upper float8, difference float8, ratio float8,
    cumulative_difference float8, cumulative_lower float8, cumulative_upper float8, note text);
COMMENT ON TYPE timestamp_impact IS 'A row of impact()';

CREATE FUNCTION impact(s timestamp_series, since timestamp, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.95,
                       bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_impact
    AS 'MODULE_PATHNAME', 'afc_impact' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 24;
COMMENT ON FUNCTION impact(timestamp_series, timestamp, forecast_model, float8, float8[], text) IS
    'What happened since a time, against what would have been had nothing changed';

CREATE TYPE timestamptz_total AS (ts timestamptz, actual_to_date float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE timestamptz_total IS 'A row of forecast_total()';

CREATE FUNCTION forecast_total(s timestamptz_series, horizon integer, model forecast_model DEFAULT auto(),
                               per text DEFAULT 'year', level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL,
                               on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;
COMMENT ON FUNCTION forecast_total(timestamptz_series, integer, forecast_model, text, float8, float8[], text) IS
    'The total of each calendar period that the horizon completes, with an interval';

CREATE TYPE timestamptz_backtest AS (
    origin timestamptz, ts timestamptz, step integer, actual float8, forecast float8, lower float8, upper float8, scale float8,
    model text, note text);
COMMENT ON TYPE timestamptz_backtest IS 'A row of backtest()';

CREATE FUNCTION backtest(s timestamptz_series, horizon integer, model forecast_model DEFAULT auto(),
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(timestamptz_series, integer, forecast_model, integer, integer, float8, float8[], text) IS
    'Forecasts from earlier origins, beside what then happened';

CREATE TYPE timestamptz_impact AS (
    ts timestamptz, actual float8, expected float8, lower float8, upper float8, difference float8, ratio float8,
    cumulative_difference float8, cumulative_lower float8, cumulative_upper float8, note text);
COMMENT ON TYPE timestamptz_impact IS 'A row of impact()';

CREATE FUNCTION impact(s timestamptz_series, since timestamptz, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.95,
                       bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_impact
    AS 'MODULE_PATHNAME', 'afc_impact' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 24;
COMMENT ON FUNCTION impact(timestamptz_series, timestamptz, forecast_model, float8, float8[], text) IS
    'What happened since a time, against what would have been had nothing changed';

CREATE TYPE bigint_total AS (ts bigint, actual_to_date float8, forecast float8, lower float8, upper float8, note text);
COMMENT ON TYPE bigint_total IS 'A row of forecast_total()';

CREATE FUNCTION forecast_total(s bigint_series, horizon integer, model forecast_model DEFAULT auto(),
                               per text DEFAULT 'year', level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL,
                               on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_total
    AS 'MODULE_PATHNAME', 'afc_forecast_total' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 2;
COMMENT ON FUNCTION forecast_total(bigint_series, integer, forecast_model, text, float8, float8[], text) IS
    'The total of each calendar period that the horizon completes, with an interval';

CREATE TYPE bigint_backtest AS (
    origin bigint, ts bigint, step integer, actual float8, forecast float8, lower float8, upper float8, scale float8,
    model text, note text);
COMMENT ON TYPE bigint_backtest IS 'A row of backtest()';

CREATE FUNCTION backtest(s bigint_series, horizon integer, model forecast_model DEFAULT auto(),
                         origins integer DEFAULT 5, stride integer DEFAULT NULL, level float8 DEFAULT 0.95,
                         bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_backtest
    AS 'MODULE_PATHNAME', 'afc_backtest' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 60;
COMMENT ON FUNCTION backtest(bigint_series, integer, forecast_model, integer, integer, float8, float8[], text) IS
    'Forecasts from earlier origins, beside what then happened';

CREATE TYPE bigint_impact AS (
    ts bigint, actual float8, expected float8, lower float8, upper float8, difference float8, ratio float8,
    cumulative_difference float8, cumulative_lower float8, cumulative_upper float8, note text);
COMMENT ON TYPE bigint_impact IS 'A row of impact()';

CREATE FUNCTION impact(s bigint_series, since bigint, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.95,
                       bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_impact
    AS 'MODULE_PATHNAME', 'afc_impact' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 24;
COMMENT ON FUNCTION impact(bigint_series, bigint, forecast_model, float8, float8[], text) IS
    'What happened since a time, against what would have been had nothing changed';

CREATE TYPE date_anomaly AS (ts date, actual float8, expected float8, lower float8, upper float8, kind text, note text);
COMMENT ON TYPE date_anomaly IS 'A row of anomalies()';

CREATE FUNCTION anomalies(s date_series, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.99,
                          bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_anomaly
    AS 'MODULE_PATHNAME', 'afc_anomalies' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 5;
COMMENT ON FUNCTION anomalies(date_series, forecast_model, float8, float8[], text) IS
    'The values outside the interval around what was expected, each named a spike, a shift or a shock';

CREATE TYPE timestamp_anomaly AS (ts timestamp, actual float8, expected float8, lower float8, upper float8, kind text, note text);
COMMENT ON TYPE timestamp_anomaly IS 'A row of anomalies()';

CREATE FUNCTION anomalies(s timestamp_series, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.99,
                          bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_anomaly
    AS 'MODULE_PATHNAME', 'afc_anomalies' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 5;
COMMENT ON FUNCTION anomalies(timestamp_series, forecast_model, float8, float8[], text) IS
    'The values outside the interval around what was expected, each named a spike, a shift or a shock';

CREATE TYPE timestamptz_anomaly AS (ts timestamptz, actual float8, expected float8, lower float8, upper float8, kind text, note text);
COMMENT ON TYPE timestamptz_anomaly IS 'A row of anomalies()';

CREATE FUNCTION anomalies(s timestamptz_series, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.99,
                          bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_anomaly
    AS 'MODULE_PATHNAME', 'afc_anomalies' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 5;
COMMENT ON FUNCTION anomalies(timestamptz_series, forecast_model, float8, float8[], text) IS
    'The values outside the interval around what was expected, each named a spike, a shift or a shock';

CREATE TYPE bigint_anomaly AS (ts bigint, actual float8, expected float8, lower float8, upper float8, kind text, note text);
COMMENT ON TYPE bigint_anomaly IS 'A row of anomalies()';

CREATE FUNCTION anomalies(s bigint_series, model forecast_model DEFAULT auto(), level float8 DEFAULT 0.99,
                          bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_anomaly
    AS 'MODULE_PATHNAME', 'afc_anomalies' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 5;
COMMENT ON FUNCTION anomalies(bigint_series, forecast_model, float8, float8[], text) IS
    'The values outside the interval around what was expected, each named a spike, a shift or a shock';

CREATE FUNCTION sarima_forecast(s date_series, horizon integer, pdq integer[] DEFAULT NULL,
                                seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                                constant boolean DEFAULT NULL, transform text DEFAULT 'none',
                                criterion text DEFAULT 'aicc', holidays holiday[] DEFAULT NULL,
                                level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF date_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION sarima_forecast(date_series, integer, integer[], integer[], integer, boolean, text, text, holiday[],
                                    float8, float8[], text) IS
    'The next steps of a series by a seasonal ARIMA model';

CREATE FUNCTION sarima_forecast(s timestamp_series, horizon integer, pdq integer[] DEFAULT NULL,
                                seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                                constant boolean DEFAULT NULL, transform text DEFAULT 'none',
                                criterion text DEFAULT 'aicc', holidays holiday[] DEFAULT NULL,
                                level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamp_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION sarima_forecast(timestamp_series, integer, integer[], integer[], integer, boolean, text, text, holiday[],
                                    float8, float8[], text) IS
    'The next steps of a series by a seasonal ARIMA model';

CREATE FUNCTION sarima_forecast(s timestamptz_series, horizon integer, pdq integer[] DEFAULT NULL,
                                seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                                constant boolean DEFAULT NULL, transform text DEFAULT 'none',
                                criterion text DEFAULT 'aicc', holidays holiday[] DEFAULT NULL,
                                level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF timestamptz_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION sarima_forecast(timestamptz_series, integer, integer[], integer[], integer, boolean, text, text, holiday[],
                                    float8, float8[], text) IS
    'The next steps of a series by a seasonal ARIMA model';

CREATE FUNCTION sarima_forecast(s bigint_series, horizon integer, pdq integer[] DEFAULT NULL,
                                seasonal integer[] DEFAULT NULL, period integer DEFAULT NULL,
                                constant boolean DEFAULT NULL, transform text DEFAULT 'none',
                                criterion text DEFAULT 'aicc', holidays holiday[] DEFAULT NULL,
                                level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF bigint_forecast
    AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500 ROWS 12;
COMMENT ON FUNCTION sarima_forecast(bigint_series, integer, integer[], integer[], integer, boolean, text, text, holiday[],
                                    float8, float8[], text) IS
    'The next steps of a series by a seasonal ARIMA model';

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
COMMENT ON FUNCTION aviafc_vif_add IS 'Internal: adds a row to a factorisation';

CREATE FUNCTION aviafc_vif_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_vif_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_vif_finish IS 'Internal: regresses each column on the others';

CREATE AGGREGATE vif(x float8[]) (
    SFUNC = aviafc_vif_add, STYPE = internal, SSPACE = 12000, FINALFUNC = aviafc_vif_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_qr_combine, SERIALFUNC = aviafc_qr_serialize, DESERIALFUNC = aviafc_qr_deserialize);
COMMENT ON AGGREGATE vif(float8[]) IS 'The variance inflation factor of each regressor';

CREATE FUNCTION aviafc_grey_relation_add(internal, anyelement, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_grey_relation_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_grey_relation_add IS 'Internal: keeps a row and its time';

CREATE FUNCTION aviafc_grey_relation_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_grey_relation_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_grey_relation_finish IS 'Internal: grades the collected rows';

CREATE AGGREGATE grey_relation(ts date, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(date, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts timestamp, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(timestamp, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts timestamptz, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(timestamptz, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts bigint, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(bigint, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts smallint, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(smallint, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts integer, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(integer, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

CREATE AGGREGATE grey_relation(ts numeric, y float8, x float8[]) (
    SFUNC = aviafc_grey_relation_add, STYPE = internal, FINALFUNC = aviafc_grey_relation_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_cells_combine, SERIALFUNC = aviafc_cells_serialize, DESERIALFUNC = aviafc_cells_deserialize);
COMMENT ON AGGREGATE grey_relation(numeric, float8, float8[]) IS
    'Deng''s grey relational grade of each regressor against y';

-- Forecasts beside actuals. The sums are exact, so no row order or plan changes a result.

CREATE FUNCTION aviafc_tally_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_tally_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_combine(internal, internal) IS 'Internal: joins two workers'' sums';

CREATE FUNCTION aviafc_tally_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'afc_tally_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_serialize(internal) IS 'Internal: sends a worker''s sums';

CREATE FUNCTION aviafc_tally_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_tally_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_tally_deserialize(bytea, internal) IS 'Internal: receives a worker''s sums';

CREATE TYPE forecast_accuracy AS (
    n bigint, bias float8, mse float8, rmse float8, mae float8, mape float8, smape float8, coverage float8, mase float8);
COMMENT ON TYPE forecast_accuracy IS 'The result of accuracy(); mape, smape and coverage are percentages';

CREATE FUNCTION aviafc_accuracy_finish(internal) RETURNS forecast_accuracy
    AS 'MODULE_PATHNAME', 'afc_accuracy_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_finish(internal) IS 'Internal: averages the errors';

CREATE FUNCTION aviafc_weights_finish(internal) RETURNS float8[]
    AS 'MODULE_PATHNAME', 'afc_weights_finish' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_finish(internal) IS 'Internal: solves for the weights';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8) IS 'Error measures of forecasts';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8, lower float8, upper float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8, float8, float8) IS 'Error measures, and the intervals'' coverage';

CREATE FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8, float8) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_accuracy_add(internal, float8, float8, float8, float8, float8) IS 'Internal: adds a row';

CREATE AGGREGATE accuracy(actual float8, forecast float8, lower float8, upper float8, scale float8) (
    SFUNC = aviafc_accuracy_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_accuracy_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE accuracy(float8, float8, float8, float8, float8) IS 'Error measures, coverage and MASE';

CREATE FUNCTION aviafc_weights_add(internal, float8, float8[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_weights_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_add(internal, float8, float8[]) IS 'Internal: adds a row';

CREATE AGGREGATE combine_weights(actual float8, forecasts float8[]) (
    SFUNC = aviafc_weights_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_weights_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE combine_weights(float8, float8[]) IS 'The weights of forecasts with the least squared error';

CREATE FUNCTION aviafc_weights_add(internal, float8, float8[], text) RETURNS internal
    AS 'MODULE_PATHNAME', 'afc_weights_add' LANGUAGE C IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION aviafc_weights_add(internal, float8, float8[], text) IS 'Internal: adds a row';

CREATE AGGREGATE combine_weights(actual float8, forecasts float8[], method text) (
    SFUNC = aviafc_weights_add, STYPE = internal, SSPACE = 1024, FINALFUNC = aviafc_weights_finish, PARALLEL = SAFE,
    COMBINEFUNC = aviafc_tally_combine, SERIALFUNC = aviafc_tally_serialize, DESERIALFUNC = aviafc_tally_deserialize);
COMMENT ON AGGREGATE combine_weights(float8, float8[], text) IS 'Weights of forecasts, non-negative and summing to 1';

CREATE FUNCTION weighted(forecasts float8[], weights float8[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'afc_weighted' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION weighted(forecasts float8[], weights float8[]) IS 'The sum of each forecast times its weight';
CREATE TYPE test_result AS (statistic float8, p_value float8, lags integer, note text);
COMMENT ON TYPE test_result IS 'The row of a statistical test on a series';

CREATE TYPE autocorrelation AS (lag integer, acf float8, pacf float8, bound float8, note text);
COMMENT ON TYPE autocorrelation IS 'A row of acf()';

CREATE FUNCTION adf_test(s date_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_adf_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION adf_test(date_series, integer, text) IS
    'The augmented Dickey-Fuller test: a small p-value says that the series is stationary about a line';

CREATE FUNCTION kpss_test(s date_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_kpss_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION kpss_test(date_series, integer, text) IS
    'The KPSS test: a small p-value says that the series is not stationary about a level';

CREATE FUNCTION ljung_box(s date_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT 0,
                          on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION ljung_box(date_series, integer, integer, text) IS
    'The Ljung-Box test: a small p-value says that the series is autocorrelated';

CREATE FUNCTION shapiro_wilk(s date_series, on_error text DEFAULT 'raise') RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_shapiro_wilk_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION shapiro_wilk(date_series, text) IS
    'The Shapiro-Wilk test: a small p-value says that the values are not normal';

CREATE FUNCTION acf(s date_series, lags integer DEFAULT NULL, level float8 DEFAULT 0.95, on_error text DEFAULT 'raise')
    RETURNS SETOF autocorrelation
    AS 'MODULE_PATHNAME', 'afc_acf_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 24;
COMMENT ON FUNCTION acf(date_series, integer, float8, text) IS
    'Autocorrelations and partial autocorrelations, with the bound that white noise stays within';

CREATE FUNCTION adf_test(s timestamp_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_adf_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION adf_test(timestamp_series, integer, text) IS
    'The augmented Dickey-Fuller test: a small p-value says that the series is stationary about a line';

CREATE FUNCTION kpss_test(s timestamp_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_kpss_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION kpss_test(timestamp_series, integer, text) IS
    'The KPSS test: a small p-value says that the series is not stationary about a level';

CREATE FUNCTION ljung_box(s timestamp_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT 0,
                          on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION ljung_box(timestamp_series, integer, integer, text) IS
    'The Ljung-Box test: a small p-value says that the series is autocorrelated';

CREATE FUNCTION shapiro_wilk(s timestamp_series, on_error text DEFAULT 'raise') RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_shapiro_wilk_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION shapiro_wilk(timestamp_series, text) IS
    'The Shapiro-Wilk test: a small p-value says that the values are not normal';

CREATE FUNCTION acf(s timestamp_series, lags integer DEFAULT NULL, level float8 DEFAULT 0.95, on_error text DEFAULT 'raise')
    RETURNS SETOF autocorrelation
    AS 'MODULE_PATHNAME', 'afc_acf_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 24;
COMMENT ON FUNCTION acf(timestamp_series, integer, float8, text) IS
    'Autocorrelations and partial autocorrelations, with the bound that white noise stays within';

CREATE FUNCTION adf_test(s timestamptz_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_adf_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION adf_test(timestamptz_series, integer, text) IS
    'The augmented Dickey-Fuller test: a small p-value says that the series is stationary about a line';

CREATE FUNCTION kpss_test(s timestamptz_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_kpss_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION kpss_test(timestamptz_series, integer, text) IS
    'The KPSS test: a small p-value says that the series is not stationary about a level';

CREATE FUNCTION ljung_box(s timestamptz_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT 0,
                          on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION ljung_box(timestamptz_series, integer, integer, text) IS
    'The Ljung-Box test: a small p-value says that the series is autocorrelated';

CREATE FUNCTION shapiro_wilk(s timestamptz_series, on_error text DEFAULT 'raise') RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_shapiro_wilk_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION shapiro_wilk(timestamptz_series, text) IS
    'The Shapiro-Wilk test: a small p-value says that the values are not normal';

CREATE FUNCTION acf(s timestamptz_series, lags integer DEFAULT NULL, level float8 DEFAULT 0.95, on_error text DEFAULT 'raise')
    RETURNS SETOF autocorrelation
    AS 'MODULE_PATHNAME', 'afc_acf_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 24;
COMMENT ON FUNCTION acf(timestamptz_series, integer, float8, text) IS
    'Autocorrelations and partial autocorrelations, with the bound that white noise stays within';

CREATE FUNCTION adf_test(s bigint_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_adf_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION adf_test(bigint_series, integer, text) IS
    'The augmented Dickey-Fuller test: a small p-value says that the series is stationary about a line';

CREATE FUNCTION kpss_test(s bigint_series, lags integer DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_kpss_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION kpss_test(bigint_series, integer, text) IS
    'The KPSS test: a small p-value says that the series is not stationary about a level';

CREATE FUNCTION ljung_box(s bigint_series, lags integer DEFAULT NULL, fitted_parameters integer DEFAULT 0,
                          on_error text DEFAULT 'raise')
    RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_ljung_box_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION ljung_box(bigint_series, integer, integer, text) IS
    'The Ljung-Box test: a small p-value says that the series is autocorrelated';

CREATE FUNCTION shapiro_wilk(s bigint_series, on_error text DEFAULT 'raise') RETURNS SETOF test_result
    AS 'MODULE_PATHNAME', 'afc_shapiro_wilk_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 1;
COMMENT ON FUNCTION shapiro_wilk(bigint_series, text) IS
    'The Shapiro-Wilk test: a small p-value says that the values are not normal';

CREATE FUNCTION acf(s bigint_series, lags integer DEFAULT NULL, level float8 DEFAULT 0.95, on_error text DEFAULT 'raise')
    RETURNS SETOF autocorrelation
    AS 'MODULE_PATHNAME', 'afc_acf_rows' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000 ROWS 24;
COMMENT ON FUNCTION acf(bigint_series, integer, float8, text) IS
    'Autocorrelations and partial autocorrelations, with the bound that white noise stays within';

CREATE TYPE level_ratio AS (
    passed boolean, min_ratio float8, max_ratio float8, lower float8, upper float8, shift float8, note text);
COMMENT ON TYPE level_ratio IS 'The row of level_ratio_test()';

CREATE FUNCTION level_ratio_test(s date_series, on_error text DEFAULT 'raise') RETURNS SETOF level_ratio
    AS 'MODULE_PATHNAME', 'afc_level_ratio_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 1;
COMMENT ON FUNCTION level_ratio_test(date_series, text) IS 'Whether a series changes slowly enough to suit GM(1,1)';

CREATE FUNCTION level_ratio_test(s timestamp_series, on_error text DEFAULT 'raise') RETURNS SETOF level_ratio
    AS 'MODULE_PATHNAME', 'afc_level_ratio_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 1;
COMMENT ON FUNCTION level_ratio_test(timestamp_series, text) IS 'Whether a series changes slowly enough to suit GM(1,1)';

CREATE FUNCTION level_ratio_test(s timestamptz_series, on_error text DEFAULT 'raise') RETURNS SETOF level_ratio
    AS 'MODULE_PATHNAME', 'afc_level_ratio_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 1;
COMMENT ON FUNCTION level_ratio_test(timestamptz_series, text) IS 'Whether a series changes slowly enough to suit GM(1,1)';

CREATE FUNCTION level_ratio_test(s bigint_series, on_error text DEFAULT 'raise') RETURNS SETOF level_ratio
    AS 'MODULE_PATHNAME', 'afc_level_ratio_row' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 1;
COMMENT ON FUNCTION level_ratio_test(bigint_series, text) IS 'Whether a series changes slowly enough to suit GM(1,1)';

-- float8larger is greatest() without its habit of skipping a NULL, which would make a cancelled flight punctual.

CREATE FUNCTION delay_minutes(scheduled timestamp, actual timestamp, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch', actual - scheduled - grace) / 60, 0);
COMMENT ON FUNCTION delay_minutes(timestamp, timestamp, interval) IS
    'The minutes by which a flight is late beyond the grace; NULL if it has no actual time';

CREATE FUNCTION delay_minutes(scheduled timestamptz, actual timestamptz, grace interval DEFAULT '15 min')
    RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN float8larger(date_part('epoch', actual - scheduled - grace) / 60, 0);
COMMENT ON FUNCTION delay_minutes(timestamptz, timestamptz, interval) IS
    'The minutes by which a flight is late beyond the grace; NULL if it has no actual time';
CREATE FUNCTION chart(s date_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(date_series, integer, forecast_model, text, float8, float8[], text) IS
    'An SVG picture of a series and its forecast';

CREATE FUNCTION chart(s timestamp_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(timestamp_series, integer, forecast_model, text, float8, float8[], text) IS
    'An SVG picture of a series and its forecast';

CREATE FUNCTION chart(s timestamptz_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(timestamptz_series, integer, forecast_model, text, float8, float8[], text) IS
    'An SVG picture of a series and its forecast';

CREATE FUNCTION chart(s bigint_series, horizon integer, model forecast_model DEFAULT auto(), title text DEFAULT NULL,
                      level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL, on_error text DEFAULT 'raise')
    RETURNS text
    AS 'MODULE_PATHNAME', 'afc_chart' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 500;
COMMENT ON FUNCTION chart(bigint_series, integer, forecast_model, text, float8, float8[], text) IS
    'An SVG picture of a series and its forecast';

CREATE TYPE reconciled AS (forecast float8, lower float8, upper float8);
COMMENT ON TYPE reconciled IS 'The result of reconcile()';

CREATE FUNCTION reconcile(forecast float8, lower float8, upper float8, keys text[]) RETURNS reconciled
    AS 'MODULE_PATHNAME', 'afc_reconcile_window' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE COST 100;
COMMENT ON FUNCTION reconcile IS 'Makes the forecasts of a ROLLUP or CUBE non-negative and add up, moving the least certain most';
