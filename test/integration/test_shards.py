"""examples/shards: a coordinator and two shards."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from clusters import Cluster, Site, wait_until

# Reading traffic waits for an advisory lock, so a test can hold a shard in the middle of its work.
TRAFFIC = """
    CREATE TABLE stored AS
    SELECT '{name} ' || n AS route, month, passengers * n AS passengers
    FROM airpassengers, generate_series(1, 3) AS n;
    CREATE VIEW traffic AS SELECT * FROM stored WHERE pg_advisory_xact_lock_shared(1)::text = ''"""
WAITING = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
REFRESH = "REFRESH MATERIALIZED VIEW CONCURRENTLY forecasts"
STORED = "SELECT * FROM forecasts ORDER BY route, step"


def make_shard(site: Site, name: str) -> Cluster:
    shard = site.cluster(name)
    shard.load_examples()
    shard.execute(TRAFFIC.format(name=name))
    shard.psql("-fexamples/shards/shard.sql")
    return shard


def test_shards_fit_together_and_a_lost_one_leaves_no_partial_result(site: Site) -> None:
    east, west = shards = [make_shard(site, name) for name in ("east", "west")]
    coordinator = site.cluster("coordinator")
    hosts = (f"-veast={east.folder}", f"-vwest={west.folder}")
    coordinator.psql(*hosts, "-fexamples/shards/coordinator.sql")

    plan = coordinator.psql("-cEXPLAIN (VERBOSE) SELECT * FROM live_forecasts")
    assert plan.count("Async Foreign Scan") == 2
    assert plan.count("FROM public.route_forecasts") == 2

    def local_forecasts() -> list[tuple[object, ...]]:
        return sorted(row for shard in shards for row in shard.execute("TABLE route_forecasts"))

    coordinator.execute("REFRESH MATERIALIZED VIEW forecasts")
    before = coordinator.execute(STORED)
    assert len(before) == 6 * 12
    assert before == local_forecasts()

    east.execute("UPDATE stored SET passengers = 2 * passengers")
    with ThreadPoolExecutor() as pool, ExitStack() as gates:
        for shard in shards:
            gates.enter_context(shard.connect()).execute("SELECT pg_advisory_lock(1)")
        refresh = pool.submit(coordinator.execute, REFRESH)
        wait_until(lambda: east.execute(WAITING) and west.execute(WAITING))
        west.control("stop")
        gates.close()
        with pytest.raises(psycopg.OperationalError):
            refresh.result()
    assert coordinator.execute(STORED) == before

    west.start()
    coordinator.execute(REFRESH)
    assert coordinator.execute(STORED) == local_forecasts() != before
