"""What a BI tool does: bound arguments, as a role with only SELECT, on a primary and a standby."""

import secrets
import shutil
import socket
from collections.abc import Iterator
from datetime import date

import psycopg
import pytest
from clusters import Cluster, Rows, open_site, run

QUERY = """
    SELECT (forecast(series(month, passengers), {}, sarima(pdq => {}, seasonal => '{{0,1,1}}',
                                                         transform => {}), level => {})).*
    FROM airpassengers WHERE month >= {}"""
PASSWORD = secrets.token_hex()
ANALYST = f"""
    CREATE ROLE analyst LOGIN PASSWORD '{PASSWORD}';
    REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC;
    GRANT SELECT ON airpassengers TO analyst"""
# JDBC can't use a Unix socket, so the loopback address is open, to this role and password alone.
ACCESS = """
local all all trust
local replication all trust
host postgres analyst 127.0.0.1/32 scram-sha-256
"""


def start_on_loopback(cluster: Cluster) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        cluster.port = probe.getsockname()[1]
    cluster.start("listen_addresses=127.0.0.1")


@pytest.fixture(scope="module")
def servers() -> Iterator[dict[str, Cluster]]:
    with open_site() as site:
        primary, standby = (site.cluster(name, start=False) for name in ("primary", "standby"))
        (primary.folder / "data/pg_hba.conf").write_text(ACCESS)
        start_on_loopback(primary)
        primary.load_examples()
        primary.execute(ANALYST)
        shutil.rmtree(standby.folder / "data")
        source = (f"-h{primary.folder}", f"-p{primary.port}")
        standby.control("run", "pg_basebackup", *source, "-Ddata", "-RN", "-cfast")
        start_on_loopback(standby)
        assert standby.execute("SELECT pg_is_in_recovery()") == [(True,)]
        yield {"primary": primary, "standby": standby}


@pytest.fixture(scope="module")
def expected(servers: dict[str, Cluster]) -> Rows:
    """With the arguments spelt out, as the superuser."""
    rows = servers["primary"].execute(QUERY.format(12, "'{0,1,1}'", "'log'", 0.8, "'1955-01-01'"))
    assert len(rows) == 12
    return rows


@pytest.mark.parametrize("name", ["primary", "standby"])
@pytest.mark.parametrize("binary", [False, True])
def test_psycopg(servers: dict[str, Cluster], expected: Rows, name: str, binary: bool) -> None:
    query = QUERY.format(*["%s"] * 5).encode()
    with servers[name].connect("analyst") as connection:
        connection.read_only = True
        connection.execute("SET plan_cache_mode = force_generic_plan")
        with connection.transaction():
            for horizon in range(1, 13):
                arguments = (horizon, [0, 1, 1], "log", 0.8, date(1955, 1, 1))
                cursor = connection.execute(query, arguments, prepare=True, binary=binary)
                assert cursor.fetchall() == expected[:horizon]
        with pytest.raises(psycopg.errors.InvalidParameterValue):
            connection.execute(query, (12, [0, 1, 1], "log", 95.0, date(1955, 1, 1)))


@pytest.mark.parametrize("name", ["primary", "standby"])
def test_jdbc(servers: dict[str, Cluster], expected: Rows, name: str) -> None:
    url = f"jdbc:postgresql://127.0.0.1:{servers[name].port}/postgres"
    *lines, remarks = run(
        *("java", "-cp", "/usr/share/java/postgresql.jar", "test/integration/Dashboard.java"),
        f"{url}?user=analyst&password={PASSWORD}",
        QUERY.format(*"?????"),
    ).splitlines()
    read = [(date.fromisoformat(ts), float(upper)) for ts, upper in map(str.split, lines)]
    assert read == [(row[0], row[4]) for horizon in range(1, 13) for row in expected[:horizon]]
    assert "series" in remarks


def test_a_model_survives_a_trip_through_the_client(servers: dict[str, Cluster]) -> None:
    series = "series(month, passengers)"
    with servers["standby"].connect("analyst") as connection:
        fitted = connection.execute(f"SELECT fit({series})::text FROM airpassengers").fetchall()[0]
        applied = f"SELECT (forecast({series}, 3, %s)).forecast FROM airpassengers"
        direct = f"SELECT (forecast({series}, 3)).forecast FROM airpassengers"
        assert connection.execute(applied, fitted).fetchall() == servers["primary"].execute(direct)
