-- How each system's example begins. It takes two psql variables:
--   -v data=FOLDER   read the full files from this folder (see README.md here), not the embedded data
--   -v keep=SCHEMA   keep the tables and views in this new schema; otherwise they end with the session
\set ON_ERROR_STOP on
\pset pager off
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS aviafc;
SELECT extnamespace::regnamespace AS aviafc FROM pg_extension WHERE extname = 'aviafc' \gset

\if :{?keep}
    CREATE SCHEMA :"keep";
    SET search_path = :"keep", :aviafc;
\else
    SET search_path = pg_temp, :aviafc;
\endif

\if :{?data}
    \ir load_full.sql
\else
    \ir load.sql
\endif
