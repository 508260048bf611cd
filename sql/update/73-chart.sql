-- for each series type
ALTER FUNCTION chart(@ts@_series, integer, forecast_model, text, float8, float8[], text) RENAME TO aviafc_chart_1;
-- end for
