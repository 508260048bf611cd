-- for each series type
ALTER FUNCTION components(@ts@_series, forecast_model, integer, text) RENAME TO aviafc_components_1;
-- end for
