-- Writes spreadsheet.csv, the tutorial's made-up airline. From the top folder: psql -f examples/data/make_spreadsheet.sql
-- It has what real exports have: a row for each cabin, thousands separators, a month with no figure,
-- a strike, the pandemic, a route that has closed and one that has just opened.
CREATE TEMPORARY VIEW made_up AS
WITH routes (origin, dest, size, growth, summer, opened, closed) AS (
    VALUES ('LIS', 'LHR', 42000, 0.03, 0.14, date '2018-01-01', date 'infinity'),
           ('LIS', 'MAD', 30000, 0.05, 0.08, '2018-01-01', 'infinity'),
           ('LIS', 'AMS', 19000, 0.04, 0.16, '2018-01-01', 'infinity'),
           ('OPO', 'LHR', 14000, 0.06, 0.20, '2018-01-01', 'infinity'),
           ('OPO', 'MAD', 9000, -0.02, 0.10, '2018-01-01', '2024-10-01'),
           ('FAO', 'LHR', 16000, 0.02, 0.55, '2018-01-01', 'infinity'),
           ('FAO', 'AMS', 8000, 0.04, 0.60, '2018-01-01', 'infinity'),
           ('FAO', 'MAD', 3000, 0.00, 0.50, '2025-06-01', 'infinity')
), months AS (
    SELECT t, (date '2018-01-01' + t * interval '1 month')::date AS month,
           ('{-1.1,-1.2,-0.6,0.1,0.4,0.7,1.1,1.2,0.7,0.3,-0.8,-0.8}'::float8[])[t % 12 + 1] AS season,
           CASE WHEN t = 26 THEN 0.45 WHEN t BETWEEN 27 AND 51 THEN 0.03 + 0.85 * ((t - 27) / 24.0) ^ 2 ELSE 1 END AS pandemic
    FROM generate_series(0, 95) AS t
), traffic AS (
    SELECT month, origin, dest, cabin,
           share * size * exp(growth * t / 12 + summer * season + 0.14 * noise + 0.08 * common_noise) * pandemic
               * CASE WHEN month = '2024-05-01' AND origin = 'LIS' THEN 0.6 ELSE 1 END AS passengers
    FROM routes JOIN months ON month BETWEEN opened AND closed,
         (VALUES ('Economy', 0.9), ('Business', 0.1)) AS cabins (cabin, share),
         LATERAL (SELECT get_byte(sha256(convert_to(origin || dest || t, 'UTF8')), 0) / 255.0 - 0.5 AS noise,
                         get_byte(sha256(convert_to(t::text, 'UTF8')), 0) / 255.0 - 0.5 AS common_noise) AS draws
)
SELECT to_char(month, 'YYYY-MM') AS "Month", origin AS "From", dest AS "To", cabin AS "Cabin",
       CASE WHEN (month, origin, dest, cabin) = ('2023-02-01', 'OPO', 'LHR', 'Economy') THEN 'n/a'
            ELSE to_char(passengers, 'FM999,999') END AS "Passengers"
FROM traffic ORDER BY month, origin DESC, dest, cabin DESC;

\copy (TABLE made_up) TO 'examples/data/spreadsheet.csv' CSV HEADER
