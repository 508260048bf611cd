-- for each series type
CREATE TYPE @ts@_forecast AS (
    ts @ts@, step integer, forecast float8, lower float8, upper float8, model text, note text);
COMMENT ON TYPE @ts@_forecast IS 'A row of forecast()';

-- end for
