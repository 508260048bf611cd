"""What a benchmark topic works with: a connection, panels, clocks and the table of results.

A topic is a file in this folder with a function `run(bench: Bench) -> None`:

    def run(bench: Bench) -> None:
        panel = bench.panel("routes_monthly", 10)
        ours = bench.time_sql(f"SELECT forecast(s, 12, theta()) FROM {bench.series_table(panel)}")
        theirs = time_r("thetaf(y, 12)", panel, setup="library(forecast)")
        bench.compare("theta()", panel.name, ours, "R", theirs, faster=50)
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import psycopg
from clocks import process_clock, run_gretl, run_r, time_gretl, time_python, time_r, warm_time
from panels import TOP, Panel, Series, airpassengers, generate, read_panel, step_of

__all__ = [
    "TOP",
    "Bench",
    "Panel",
    "Series",
    "airpassengers",
    "generate",
    "print_table",
    "rounded",
    "run_gretl",
    "run_r",
    "time_gretl",
    "time_python",
    "time_r",
]

STAND_IN_SERIES = 40


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Goal:
    """Our work against a peer's: at least `faster` times its speed, or `within` times its time."""

    work: str
    peer: str
    faster: float | None
    within: float | None

    def ratio(self, speedup: float) -> str:
        if self.within:
            return f"{rounded(1 / speedup)}× its time"
        return f"{rounded(speedup)}× its speed"

    def verdict(self, speedup: float) -> str:
        if self.within:
            return f"at most {self.within:g}×: {'met' if speedup * self.within >= 1 else 'missed'}"
        if self.faster:
            return f"{self.faster:g}×: {'met' if speedup >= self.faster else 'missed'}"
        return ""


class Bench:
    def __init__(self, data: Path | None) -> None:
        self.data = data
        self.connection = psycopg.connect(autocommit=True)
        self.execute("SET max_parallel_workers_per_gather = 0; SET jit = off")
        self._tables: set[str] = set()
        self._timings: dict[Goal, list[tuple[str, float, float]]] = defaultdict(list)

    def execute(self, query: str, *arguments: object) -> list[tuple[Any, ...]]:
        """The rows, if the statement gives any. Each argument fills a %s."""
        cursor = self.connection.execute(query.encode(), arguments or None)
        return cursor.fetchall() if cursor.description else []

    def copy(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        """Makes the table anew; `columns` is as in CREATE TABLE."""
        self.execute(f"DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({columns})")
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN".encode()) as copy:
            for row in rows:
                copy.write_row(row)
        self.execute(f"VACUUM ANALYZE {table}")

    def panel(self, name: str, count: int | None = None) -> Panel:
        """The data folder's panel, or a sample of it. Without a folder, generated series stand in."""
        if self.data is None:
            return generate(step_of(name), count or STAND_IN_SERIES)
        panel = read_panel(self.data / "panels" / f"{name}.csv.gz")
        return panel.sample(count) if count else panel

    def rows_table(self, panel: Panel) -> str:
        """The name of a table (series_id, ts, y, split), where split is 'train' or 'test'."""
        if panel.name not in self._tables:
            time_type = "timestamp" if panel.step == "hour" else "date"
            rows = (
                (s.name, ts, None if math.isnan(y) else y, "train" if t < s.train.size else "test")
                for s in panel.series
                for t, (ts, y) in enumerate(zip(s.times, [*s.train, *s.test], strict=True))
            )
            self.copy(panel.name, f"series_id text, ts {time_type}, y float8, split text", rows)
            self._tables.add(panel.name)
        return panel.name

    def series_table(self, panel: Panel) -> str:
        """The name of a table (series_id, s) of the train rows as ready-made series."""
        table = f"{self.rows_table(panel)}_series"
        if table not in self._tables:
            # Uncompressed, since the peers too are given their data ready to use.
            query = (
                f"SELECT series_id, series(ts, y) AS s FROM {panel.name} "
                "WHERE split = 'train' GROUP BY series_id"
            )
            self.execute(f"CREATE TABLE {table} AS {query} WITH NO DATA")
            self.execute(f"ALTER TABLE {table} ALTER s SET STORAGE EXTERNAL")
            self.execute(f"INSERT INTO {table} {query}")
            self.execute(f"VACUUM ANALYZE {table}")
            self._tables.add(table)
        return table

    def time_sql(self, query: str) -> float:
        """The backend's CPU seconds for a SELECT: all of it is computed, but nothing is sent."""
        statement = f"EXPLAIN (ANALYZE, TIMING OFF, COSTS OFF) {query}"
        clock = process_clock(self.connection.info.backend_pid)
        return warm_time(lambda: self.execute(statement), clock)

    def compare(
        self,
        work: str,
        case: str,
        ours: float,
        peer: str,
        theirs: float,
        *,
        faster: float | None = None,
        within: float | None = None,
    ) -> None:
        """Records two times. The cases of one work and peer are judged by their geometric mean."""
        self._timings[Goal(work, peer, faster, within)].append((case, ours, theirs))

    def report(self) -> None:
        """Prints what has been compared since the last report."""
        rows = []
        for goal, cases in self._timings.items():
            for case, ours, theirs in cases:
                times = (rounded(ours * 1e3), goal.peer, rounded(theirs * 1e3))
                rows.append((goal.work, case, *times, goal.ratio(theirs / ours), ""))
            mean = geometric_mean(theirs / ours for _, ours, theirs in cases)
            summary = (f"**{goal.ratio(mean)}**", goal.verdict(mean))
            rows.append((goal.work, "**geometric mean**", "", goal.peer, "", *summary))
        if rows:
            print_table(("Work", "Case", "Ours, ms", "Peer", "Its ms", "Ratio", "Target"), rows)
        self._timings.clear()
