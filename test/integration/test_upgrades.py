"""Stored series, models and views through a restore, pg_upgrade and an extension's update."""

import os

import pytest
from clusters import PG_CONFIG, RELEASED, Cluster, Rows, Site, code_blocks

EVERYTHING = 'SELECT line FROM public.everything ORDER BY line COLLATE "C"'


def fill(cluster: Cluster) -> Rows:
    cluster.psql("-ftest/integration/stored.sql")
    rows = cluster.execute(EVERYTHING)
    assert len(rows) > 60
    return rows


def restore(site: Site, source: Cluster) -> Cluster:
    target, dump = site.cluster("restored", source.bindir), site.folder / "dump"
    source.client("pg_dump", "-Fc", f"-f{dump}")
    target.client("pg_restore", "--exit-on-error", "-dpostgres", dump)
    return target


def test_dump_and_restore(site: Site) -> None:
    source = site.cluster("source")
    before = fill(source)
    target = restore(site, source)
    assert target.execute(EVERYTHING) == before

    target.execute('ALTER EXTENSION aviafc SET SCHEMA public; DROP SCHEMA "Fore casting"')
    target.execute("ALTER DATABASE postgres SET search_path = ''")
    target.execute("REFRESH MATERIALIZED VIEW CONCURRENTLY public.kept")
    assert target.execute(EVERYTHING) == before


def test_pg_upgrade(site: Site) -> None:
    """UPGRADE_FROM names an older PostgreSQL's pg_config; without it the versions are the same."""
    old = site.cluster("old", site.stage(pg_config=os.environ.get("UPGRADE_FROM", PG_CONFIG)))
    fill(old)
    stored = "SELECT stored::text, models::text FROM stored, models ORDER BY n"
    forecasts = "SELECT forecast::numeric(10, 4) FROM live ORDER BY n, step"
    before = old.execute(stored), old.execute(forecasts), old.execute("TABLE kept")
    old.control("stop", "fast")

    new = site.cluster("new", start=False)
    sides = (f"-b{old.bindir}", f"-d{old.folder}/data", f"-B{new.bindir}", f"-D{new.folder}/data")
    new.control("run", "pg_upgrade", *sides, "--no-sync", "-Upostgres")
    new.start()
    assert (new.execute(stored), new.execute(forecasts), new.execute("TABLE kept")) == before
    new.execute("REFRESH MATERIALIZED VIEW CONCURRENTLY kept")


def test_an_updated_catalog_is_a_fresh_one(site: Site) -> None:
    cluster = site.cluster("server")
    cluster.execute("CREATE EXTENSION aviafc")
    fresh = cluster.psql("-ftest/integration/catalog.sql")
    cluster.execute(f"DROP EXTENSION aviafc; CREATE EXTENSION aviafc VERSION '{RELEASED}'")
    assert cluster.psql("-ftest/integration/catalog.sql") != fresh
    cluster.execute("ALTER EXTENSION aviafc UPDATE")
    assert cluster.psql("-ftest/integration/catalog.sql").splitlines() == fresh.splitlines()


def test_the_recipe_for_a_new_argument_keeps_views_working(site: Site) -> None:
    cluster = site.cluster("server")
    cluster.load_examples()
    cluster.execute(
        """CREATE MATERIALIZED VIEW kept AS
           SELECT (gm11_forecast(series(year, passenger_miles), 2)).* FROM us_annual UNION ALL
           SELECT (forecast(series(year, passenger_miles), 2, seasonal_naive(2))).* FROM us_annual"""
    )
    before = cluster.execute("TABLE kept")
    (recipe,) = code_blocks("docs/maintaining/releases.md", "pgsql")
    cluster.execute(recipe)
    cluster.execute("REFRESH MATERIALIZED VIEW kept")
    assert cluster.execute("TABLE kept") == before


# Closer matches than PostgreSQL's own for the calls that a script might make with mixed types.
DECOYS = """
    CREATE FUNCTION zero(float8, int) RETURNS float8 RETURN 0;
    CREATE OPERATOR / (LEFTARG = float8, RIGHTARG = int, FUNCTION = zero);
    CREATE FUNCTION float8larger(float8, int) RETURNS float8 RETURN 0;
    CREATE FUNCTION jsonb_build_object(text, text, text, jsonb) RETURNS jsonb RETURN NULL::jsonb;"""
FOREIGN_DEPENDENCIES = """
    WITH members AS (SELECT classid, objid FROM pg_depend WHERE deptype = 'e')
    SELECT pg_describe_object(classid, objid, 0) FROM pg_depend JOIN members USING (classid, objid)
    WHERE refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
      AND (refclassid, refobjid) NOT IN (TABLE members)"""


@pytest.mark.parametrize("version", ["", f"VERSION '{RELEASED}'"], ids=["fresh", "updated"])
def test_an_owner_installs_it_beside_functions_of_the_same_names(site: Site, version: str) -> None:
    cluster = site.cluster("server")
    cluster.execute("CREATE EXTENSION aviafc")
    names = cluster.execute(
        "SELECT DISTINCT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace"
    )
    cluster.execute("DROP EXTENSION aviafc; CREATE ROLE analyst LOGIN")
    cluster.execute("ALTER DATABASE postgres OWNER TO analyst")
    cluster.execute(DECOYS, "analyst")
    namesakes = "".join(
        f'CREATE FUNCTION "{name}"(point) RETURNS int RETURN 0;' for (name,) in names
    )
    if version:
        cluster.execute(f"CREATE EXTENSION aviafc {version}; {namesakes}", "analyst")
        cluster.execute("ALTER EXTENSION aviafc UPDATE", "analyst")
    else:
        cluster.execute(f"{namesakes} CREATE EXTENSION aviafc", "analyst")
    assert cluster.execute(FOREIGN_DEPENDENCIES) == []
    late = "SELECT delay_minutes(timestamp '2020-01-01 10:00', timestamp '2020-01-01 10:45')"
    assert cluster.execute(late, "analyst") == [(30,)]
