"""Regression problems with test rows: Friedman's functions and the like, and hourly delays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from flights import GRACE_MINUTES, departures
from numpy.typing import NDArray
from sklearn import datasets

Floats = NDArray[np.float64]

TEST_ROWS = 2000


@dataclass(frozen=True)
class Problem:
    name: str
    x: Floats
    y: Floats
    test_x: Floats
    test_y: Floats

    def error(self, predictions: Floats) -> float:
        return float(np.sqrt(np.mean((predictions - self.test_y) ** 2)))


def _split(name: str, x: Floats, y: Floats, rows: int) -> Problem:
    return Problem(f"{name}, {rows:,} × {x.shape[1]}", x[:rows], y[:rows], x[rows:], y[rows:])


def friedman(number: int, rows: int, columns: int = 10, seed: int = 0) -> Problem:
    """The noise is that of Friedman, "Multivariate adaptive regression splines"."""
    count = rows + TEST_ROWS
    if number == 1:
        x, y = datasets.make_friedman1(count, n_features=columns, noise=1, random_state=seed)
    elif number == 2:
        x, y = datasets.make_friedman2(count, noise=125, random_state=seed)
    else:
        x, y = datasets.make_friedman3(count, noise=0.1, random_state=seed)
    return _split(f"Friedman {number}", x, y, rows)


def ripples(rows: int, seed: int = 0) -> Problem:
    random = np.random.default_rng(seed)
    x = random.uniform(-3, 3, (rows + TEST_ROWS, 2))
    y = np.sin(2 * x[:, 0]) * np.cos(1.5 * x[:, 1]) + random.normal(0, 0.1, len(x))
    return _split("ripples", x, y, rows)


def diabetes() -> Problem:
    x, y = datasets.load_diabetes(return_X_y=True)
    return _split("diabetes", x, y, 300)


def _departures(data: Path | None) -> pd.DataFrame:
    flights = departures(data)
    delay = (flights.minutes - GRACE_MINUTES).clip(lower=0)
    return pd.DataFrame({"hour": flights.hour, "delay": delay, "late": delay > 0})


def hourly_delays(data: Path | None) -> Iterator[Problem]:
    """An hour's delays from its schedule and the hour before: a month, then the next as the test.

    The embedded flights cover less time, so there the last third is the test.
    """
    by_hour = _departures(data).groupby("hour")
    hours = by_hour.agg(
        planned=("late", "size"),
        flown=("delay", "count"),
        late=("late", "sum"),
        delay=("delay", "mean"),
    )
    hours = hours.asfreq("h").fillna(0)
    x = np.column_stack([hours.index.hour, hours.planned, hours.shift(1, fill_value=0)])
    for month in (3, 6, 10) if data else (None,):
        rows = hours.index.hour >= 6
        if month:
            rows &= hours.index.month.isin([month, month + 1])
        train = (rows & (hours.index.month == month)).sum() if month else 2 * rows.sum() // 3
        for target, name in (("late", "delayed flights"), ("delay", "mean delay")):
            label = f"{name}, month {month}" if month else name
            yield _split(label, x[rows].astype(float), hours[target][rows].to_numpy(float), train)


def all_problems(data: Path | None, seed: int = 0) -> list[Problem]:
    return [
        friedman(1, 100, seed=seed),
        friedman(1, 500, 7, seed),
        friedman(1, 2000, seed=seed),
        friedman(1, 500, 50, seed),
        friedman(2, 300, seed=seed),
        friedman(3, 300, seed=seed),
        ripples(1000, seed),
        diabetes(),
        *hourly_delays(data),
    ]
