"""The cost of each pooled series and the backend's peak memory, as a pool grows; and cancelling."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from pathlib import Path

import psycopg
from clocks import process_clock
from harness import Bench, print_table

SIZES = (1_000, 100_000)
MONTHS = 120
TIMEOUTS_MS = (300, 1_500, 4_000)
QUERY = """
    SELECT count(*) FROM (SELECT forecast(pool(s, ARRAY[origin, dest]) OVER (), 12) FROM many_routes) AS made"""


def make_routes(bench: Bench, count: int) -> None:
    """Routes among 300 airports, with a season for each; a fifth of them opened lately."""
    bench.execute(f"""
        DROP TABLE IF EXISTS many_routes;
        CREATE UNLOGGED TABLE many_routes (origin text, dest text, s date_series);
        ALTER TABLE many_routes ALTER s SET STORAGE EXTERNAL;
        INSERT INTO many_routes
        SELECT route % 300, route / 300, (
            SELECT series((date '2015-01-01' + t * interval '1 month')::date,
                          round((1000 + route % 977 * 20)
                                * (1 + 0.2 * sin(t * pi() / 6 + route % 300) + 0.1 * random())))
            FROM generate_series(CASE WHEN route % 5 = 0 THEN {MONTHS} - 2 - route % 23 ELSE 1 END, {MONTHS}) AS t)
        FROM generate_series(1, {count}) AS route""")


def peak_megabytes(pid: int) -> float:
    """The most that the process has had in memory, shared buffers included."""
    status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def cancel_delay(bench: Bench, timeout: int) -> float:
    bench.execute(f"SET statement_timeout = {timeout}")
    started = time.monotonic()
    with suppress(psycopg.errors.QueryCanceled):
        bench.execute(QUERY)
    delay = 1e3 * (time.monotonic() - started) - timeout
    bench.execute("RESET statement_timeout")
    return delay


def run(bench: Bench) -> None:
    rows = []
    for count in SIZES:
        make_routes(bench, count)
        fresh = Bench(None)  # a backend of its own, whose peak is this query's
        pid = fresh.connection.info.backend_pid
        clock = process_clock(pid)
        started = clock()
        fresh.execute(QUERY)
        each = 1e3 * (clock() - started) / count
        rows.append((f"{count:,}", f"{each:.2f}", f"{peak_megabytes(pid):.0f}"))
        fresh.connection.close()
    print_table(("Series", "CPU ms each", "Peak MB"), rows)
    delays = [(timeout, f"{cancel_delay(bench, timeout):.0f}") for timeout in TIMEOUTS_MS]
    print_table(("Cancelled after, ms", "Delay, ms"), delays)
    bench.execute("DROP TABLE many_routes")
