-- for each series type
ALTER FUNCTION forecast_total(@ts@_series, integer, forecast_model, text, float8, float8[], text)
    RENAME TO aviafc_forecast_total_1;
-- end for
