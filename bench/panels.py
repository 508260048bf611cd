"""Sets of series to measure on: from a data folder, embedded in the repository, or generated."""

from __future__ import annotations

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

TOP = Path(__file__).resolve().parent.parent

Values = NDArray[np.float64]
Step = Literal["hour", "day", "month", "quarter", "year"]

PERIODS: dict[Step, int] = {"hour": 24, "day": 7, "month": 12, "quarter": 4, "year": 1}
HORIZONS: dict[Step, int] = {"hour": 48, "day": 14, "month": 12, "quarter": 8, "year": 6}
TYPICAL_LENGTHS: dict[Step, int] = {
    "hour": 960,
    "day": 1800,
    "month": 120,
    "quarter": 48,
    "year": 25,
}
SEASONS: dict[Step, list[float]] = {
    "hour": [24, 168],
    "day": [7, 365.25],
    "month": [12],
    "quarter": [4],
    "year": [],
}
STEPS_BY_SUFFIX: dict[str, Step] = {
    "hourly": "hour",
    "daily": "day",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "parts": "month",  # car_parts
    "hospital": "month",
    "tourism": "quarter",  # australian_tourism
}


@dataclass(frozen=True)
class Series:
    """`times` covers the train values, then the test values. NaN is a missing value."""

    name: str
    times: list[datetime]
    train: Values
    test: Values


@dataclass(frozen=True)
class Panel:
    """Series of one step. The name is also that of its table."""

    name: str
    step: Step
    series: list[Series]

    @property
    def period(self) -> int:
        return PERIODS[self.step]

    @property
    def horizon(self) -> int:
        return len(self.series[0].test)

    def mase(self, forecasts: Iterable[Sequence[float]]) -> float:
        """The mean over the series, each scaled by its mean absolute seasonal difference."""
        lag = self.period
        scores = [
            np.mean(np.abs(s.test - values)) / np.mean(np.abs(s.train[lag:] - s.train[:-lag]))
            for s, values in zip(self.series, forecasts, strict=True)
        ]
        return float(np.mean(scores))

    def sample(self, count: int) -> Panel:
        """At most this many series, evenly spaced."""
        total = len(self.series)
        if count >= total:
            return self
        chosen = [self.series[i * total // count] for i in range(count)]
        return replace(self, name=f"{self.name}_{count}", series=chosen)


def step_of(panel_name: str) -> Step:
    return STEPS_BY_SUFFIX[panel_name.rsplit("_", 1)[-1]]


def read_panel(path: Path) -> Panel:
    """Reads <name>.csv.gz, with the columns series_id, ts, y, split, each series in time order."""
    name = path.name.removesuffix(".csv.gz")
    grouped: dict[str, list[dict[str, str]]] = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            grouped[row["series_id"]].append(row)

    def values(rows: list[dict[str, str]], split: str) -> Values:
        return np.array([float(row["y"] or "nan") for row in rows if row["split"] == split])

    series = [
        Series(
            key,
            [datetime.fromisoformat(row["ts"]) for row in rows],
            values(rows, "train"),
            values(rows, "test"),
        )
        for key, rows in grouped.items()
    ]
    return Panel(name, step_of(name), series)


def airpassengers() -> Panel:
    """Box and Jenkins's series, with its last year as the test rows."""
    with (TOP / "examples/data/airpassengers.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    y = np.array([float(row["passengers"]) for row in rows])
    times = [datetime.fromisoformat(row["month"]) for row in rows]
    return Panel("embedded_monthly", "month", [Series("airpassengers", times, y[:-12], y[-12:])])


def regular_times(step: Step, count: int) -> list[datetime]:
    start = datetime.fromisoformat("2010-01-01")
    if step in ("hour", "day"):
        size = timedelta(hours=1) if step == "hour" else timedelta(days=1)
        return [start + i * size for i in range(count)]
    months = range(0, count * 12 // PERIODS[step], 12 // PERIODS[step])
    return [start.replace(year=start.year + i // 12, month=1 + i % 12) for i in months]


def generate(step: Step, count: int, length: int | None = None, gaps: float = 0.0) -> Panel:
    """Traffic-like series: growth, seasons, a wandering level and noise; `gaps` is a share."""
    length = length or TYPICAL_LENGTHS[step]
    random = np.random.default_rng(length)
    times = regular_times(step, length + HORIZONS[step])
    t = np.arange(len(times))
    series = []
    for index in range(count):
        log = random.uniform(5, 10) + random.uniform(0, 0.8) * t / length
        log += np.cumsum(random.normal(0, 0.15 / np.sqrt(length), t.size))
        log += random.normal(0, 0.03, t.size)
        for period in SEASONS[step]:
            for harmonic in (1, 2, 3):
                angle = 2 * np.pi * (harmonic * t / period + random.uniform())
                log += random.uniform(0.03, 0.15) / harmonic * np.sin(angle)
        y: Values = np.round(np.exp(log)).astype(np.float64)
        y[1 : length - 1][random.uniform(size=length - 2) < gaps] = np.nan
        series.append(Series(f"s{index}", times, y[:length], y[length:]))
    return Panel(f"generated_{step}_{count}x{length}{'_gaps' if gaps else ''}", step, series)
