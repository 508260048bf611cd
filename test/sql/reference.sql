-- docs/reference.md is what the catalog says.
\i scripts/reference.sql
\set written `cat docs/reference.md`
SELECT plan(1);
SELECT results_eq($$SELECT string_to_table(page COLLATE "default", E'\n') FROM reference$$, format($$SELECT string_to_table(%L, E'\n')$$, :'written'),
                  'the reference is up to date; `make reference` writes it');
SELECT * FROM finish();
