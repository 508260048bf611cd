SELECT plan(8);

SELECT is(delay_minutes(timestamp '2024-03-09 23:50', actual), minutes, name)
FROM (VALUES ('early', timestamp '2024-03-09 23:00', 0::float8), ('at the end of the grace', '2024-03-10 00:05', 0),
             ('just past it', '2024-03-10 00:05:30', 0.5), ('a day late', '2024-03-10 23:50', 1425),
             ('cancelled', NULL, NULL)) AS cases (name, actual, minutes);
SELECT is(delay_minutes(timestamp '2024-03-09 10:00', timestamp '2024-03-09 10:07', grace => '0'), 7::float8, 'no grace');

SET TimeZone = 'America/New_York';
SELECT is(delay_minutes(timestamptz '2024-03-10 01:50', timestamptz '2024-03-10 03:10'), 5::float8, 'over a clock change');
SELECT is(delay_minutes(now(), NULL), NULL, 'cancelled, with a zone');

SELECT * FROM finish();
