"""Stored series, models and views through a restore, pg_upgrade and an extension's update."""

import os
from pathlib import Path

from clusters import PG_CONFIG, Cluster, Rows, Site, code_blocks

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


# A made-up earlier release, with no on_error, no note and no period.
EARLIER = """
    CREATE DOMAIN forecast_model AS jsonb;
    CREATE TYPE date_series AS (ts date[], y float8[], x float8[], meta jsonb);
    CREATE TYPE date_forecast AS (
        ts date, step integer, forecast float8, lower float8, upper float8, model text);
    CREATE FUNCTION forecast(s date_series, horizon integer, model forecast_model DEFAULT NULL,
                             level float8 DEFAULT 0.95, bounds float8[] DEFAULT NULL)
        RETURNS SETOF date_forecast AS 'MODULE_PATHNAME', 'afc_forecast_rows' LANGUAGE C IMMUTABLE;
    CREATE FUNCTION seasonal_naive() RETURNS forecast_model
        AS 'MODULE_PATHNAME', 'afc_construct' LANGUAGE C IMMUTABLE;"""
DEPENDENT = """
    CREATE MATERIALIZED VIEW kept AS
    SELECT (forecast(s, 3, seasonal_naive())).* FROM stored
    UNION ALL SELECT * FROM forecast((TABLE stored), 2, seasonal_naive(), level => 0.8)"""


def test_an_update_adds_arguments_and_a_column_under_a_materialized_view(site: Site) -> None:
    cluster = site.cluster("server", site.stage())
    folder = Path(cluster.execute("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")[0][0])
    (update,) = code_blocks("docs/upgrading.md", "pgsql")
    scripts = {"aviafc--earlier.sql": EARLIER, "aviafc--earlier--later.sql": update}
    cluster.load_examples()
    ((series,),) = cluster.execute("SELECT series(month, passengers)::text FROM airpassengers")
    cluster.execute("DROP EXTENSION aviafc")
    try:
        for name, text in scripts.items():
            (folder / "extension" / name).write_text(text)
            (folder / "extension" / name).chmod(0o644)
        cluster.execute("CREATE EXTENSION aviafc VERSION earlier")
        cluster.execute(f"CREATE TABLE stored AS SELECT '{series}'::date_series AS s; {DEPENDENT}")
        before = cluster.execute("TABLE kept")
        cluster.execute("ALTER EXTENSION aviafc UPDATE TO later")
    finally:
        for name in scripts:
            (folder / "extension" / name).unlink()

    cluster.execute("REFRESH MATERIALIZED VIEW kept")
    assert cluster.execute("TABLE kept") == before
    grown = "forecast(s, 1, seasonal_naive(period => 2), on_error => 'note')"
    # November 1960's passengers.
    assert cluster.execute(f"SELECT forecast, note FROM stored, {grown}") == [(390, None)]
    # What a dump holds of the view still works.
    ((definition,),) = cluster.execute("SELECT pg_get_viewdef('kept')")
    assert cluster.execute(definition) == before
