"""examples/managed: a database that can't have aviafc, and a small server beside it."""

import psycopg
import pytest
from clusters import Site

STORED = "SELECT * FROM route_forecasts ORDER BY origin, dest, step"
# The same query as the recipe's, on a local copy of the data.
LOCAL = """SELECT origin, dest, (forecast(series(month, passengers), 12, on_error => 'note')).*
           FROM sample_routes GROUP BY origin, dest ORDER BY origin, dest, step"""


def test_forecasts_reach_a_database_without_aviafc(site: Site) -> None:
    managed = site.cluster("managed", site.stage("--bare"))
    managed.execute("CREATE ROLE owner LOGIN CREATEROLE; ALTER DATABASE postgres OWNER TO owner")
    managed.psql(
        "-Uowner",
        "-fexamples/data/load.sql",
        "-cALTER TABLE sample_routes RENAME TO traffic",
        "-vpassword=it's secret",
        "-fexamples/managed/database.sql",
    )
    own = site.cluster("own")
    own.load_examples()
    link = (f"-vhost={managed.folder}", f"-vport={managed.port}", "-vdbname=postgres")
    own.psql(*link, "-vpassword=it's secret", "-fexamples/managed/forecaster.sql")

    own.execute("CALL refresh_forecasts()")
    first = managed.execute(STORED)
    assert len(first) == 8 * 12
    assert first == own.execute(LOCAL)
    assert managed.execute("SELECT extname FROM pg_extension") == [("plpgsql",)]

    managed.execute("UPDATE traffic SET passengers = 2 * passengers")
    managed.execute("REVOKE INSERT ON route_forecasts FROM forecaster")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        own.execute("CALL refresh_forecasts()")
    assert managed.execute(STORED) == first

    managed.execute("GRANT INSERT ON route_forecasts TO forecaster")
    own.execute("UPDATE sample_routes SET passengers = 2 * passengers")
    own.execute("CALL refresh_forecasts()")
    assert managed.execute(STORED) == own.execute(LOCAL) != first
