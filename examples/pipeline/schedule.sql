-- Schedules the pipeline that is in the schema of the psql variable `keep`. Times are in GMT.
CREATE EXTENSION IF NOT EXISTS pg_cron;
SELECT cron.schedule('models', '0 1 * * 0', format('CALL %I.refresh_models()', :'keep'));
SELECT cron.schedule('forecasts', '0 4 * * *', format('CALL %I.refresh_forecasts()', :'keep'));
