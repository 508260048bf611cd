"""auto() on many monthly series of 120 points: in one statement, on two workers and on two shards.

SERIES sets the large run's size; the stated figures are for SERIES=100000. Workers and shards are
timed by the wall clock, so they need two idle cores.
"""

from __future__ import annotations

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

from backend import Backend
from harness import TOP, Bench, print_table

sys.path.append(str(TOP / "test/integration"))
from clusters import open_site

LARGE = int(os.environ.get("SERIES", 5000))
SMALL = min(1000, LARGE // 10 * 2)
SPREAD = 2 * SMALL


def traffic(table: str, routes: int) -> str:
    return f"""
        SELECT setseed(0);
        CREATE TABLE {table} AS
        SELECT route, (date '2010-01-01' + t * interval '1 month')::date AS month,
               round((1000 + route % 97 * 50) * (1 + route % 7 * t / 1000.0 + 0.06 * random())
                     * (1 + route % 5 / 20.0 * sin(route + t * pi() / 6))) AS passengers
        FROM generate_series(1, {routes}) AS route, generate_series(0, 119) AS t;
        ANALYZE {table}"""


def one_statement(bench: Bench, routes: int) -> tuple[float, float]:
    """CPU seconds a series, and the backend's peak megabytes. One series has a repeated month."""
    bench.execute(traffic("network", routes))
    bench.execute("INSERT INTO network VALUES (1, '2015-01-01', 1)")
    backend = Backend()
    backend.execute("SET jit = on")
    statement = """
        CREATE TABLE network_forecasts AS
        SELECT route, (forecast(series(month, passengers), 12, on_error => 'note')).*
        FROM network GROUP BY route"""
    peak, start = 0.0, backend.cpu_seconds()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(backend.execute, statement)
        while wait([running], timeout=0.01).not_done:
            peak = max(peak, backend.megabytes("RssAnon"))
        running.result()
    seconds = backend.cpu_seconds() - start
    backend.connection.close()
    counts = "SELECT count(forecast), count(note) FILTER (WHERE step = 0) FROM network_forecasts"
    if (found := bench.execute(counts)) != [(12 * (routes - 1), 1)]:
        raise RuntimeError(f"the bad series should cost one row; forecasts and such rows: {found}")
    bench.execute("DROP TABLE network, network_forecasts")
    return seconds / routes, peak


def workers_speedup(bench: Bench) -> float:
    bench.execute(traffic("network", SPREAD))
    bench.execute("""
        CREATE TABLE routes WITH (parallel_workers = 2, fillfactor = 10) AS
        SELECT route, series(month, passengers) AS s FROM network GROUP BY route""")
    backend, seconds = Backend(), []
    backend.execute("SET jit = on; SET parallel_leader_participation = off")
    for workers in (1, 2):
        backend.execute(f"SET max_parallel_workers_per_gather = {workers}")
        start = time.perf_counter()
        backend.execute("EXPLAIN (ANALYZE, TIMING OFF) SELECT (forecast(s, 12)).* FROM routes")
        seconds.append(time.perf_counter() - start)
    backend.connection.close()
    bench.execute("DROP TABLE network, routes")
    return seconds[0] / seconds[1]


def shards_speedup() -> float:
    with open_site() as site:
        coordinator, east, west = (site.cluster(name) for name in ("coordinator", "east", "west"))
        for shard in (east, west):
            shard.execute(traffic("traffic", SPREAD))
            shard.execute("ALTER DATABASE postgres SET max_parallel_workers_per_gather = 0")
            shard.psql("-fexamples/shards/shard.sql")
        hosts = (f"-veast={east.folder}", f"-vwest={west.folder}")
        coordinator.psql(*hosts, "-fexamples/shards/coordinator.sql")

        def seconds(view: str) -> float:
            start = time.perf_counter()
            coordinator.execute(f"SELECT count(forecast) FROM {view}")
            return time.perf_counter() - start

        alone = seconds("east.route_forecasts")
        east.execute("DELETE FROM traffic WHERE route % 2 = 0")
        west.execute("DELETE FROM traffic WHERE route % 2 = 1")
        for shard in (east, west):
            shard.execute("VACUUM (FULL, ANALYZE) traffic")
        return alone / seconds("live_forecasts")


def run(bench: Bench) -> None:
    small, _ = one_statement(bench, SMALL)
    large, peak = one_statement(bench, LARGE)
    rows = (
        (f"CPU a series, of {SMALL:,}", f"{small * 1e3:.2f} ms", ""),
        (f"CPU a series, of {LARGE:,}", f"{large * 1e3:.2f} ms", ""),
        ("Their ratio", f"{large / small:.2f}", "at most 1.2"),
        ("The backend's own memory at its peak", f"{peak:.0f} MB", "under 200 MB"),
        (f"Two workers against one, {SPREAD:,} series", f"{workers_speedup(bench):.2f}×", "1.8×"),
        (f"Two shards against one, {SPREAD:,} series", f"{shards_speedup():.2f}×", "1.8×"),
    )
    print_table(("Measure", "Result", "Target"), rows)
