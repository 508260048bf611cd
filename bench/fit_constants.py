"""Fits src/kinds/auto/constants.def, on origins before any that the benchmarks score.

    scripts/with-peers python bench/fit_constants.py FOLDER [--rounds N] [--write]

The loss is the absolute error plus the quantile loss, over a table's traffic or a series' own scale.
Each round moves every constant a little at random for each of a sample of series, and steps down
the slope that this shows: Spall, "Multivariate stochastic approximation using a simultaneous
perturbation gradient approximation", with the step sizes of Kingma and Ba, "Adam".
"""

from __future__ import annotations

import argparse
import ctypes
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from panels import TOP, Values

TABLE = TOP / "src/kinds/auto/constants.def"
ENTRY = re.compile(r"^(AFC_\w+\()(\w+), ([^)]*)\)", re.MULTILINE)
PROBABILITIES = np.array([0.025, *np.arange(1, 10) / 10, 0.975])
TAIL_WEIGHT = 2.0  # of the loss at each end of the 95% interval, beside the mean of the deciles'
# The loss follows the large series, and coverage counts every row, so each end is aimed further out.
AIMS = np.array([0.015, *PROBABILITIES[1:-1], 0.985])
MICROSECONDS, MONTHS = 2, 3  # AfcStepUnit
EPOCH = pd.Timestamp("2000-01-01")
SERIES_IN_ROUND = 160
NUDGE, LEARNING_RATE = 0.06, 0.008  # shares of a constant's range

# Each network's weight in the loss, and origins whose year ends before the first scored origin.
NETWORKS = {
    "europe_routes": (4.0, ("2008-01", "2010-10", "2011-07", "2012-04", "2013-04")),
    "india_routes": (1.5, ("2016-04", "2016-07", "2016-10", "2017-01")),
    "sfo_airlines": (
        1.0,
        ("2007-07", "2008-01", "2009-07", "2010-01", "2010-07", "2011-01", "2011-07"),
    ),
    "australia_routes": (
        1.5,
        ("2008-01", "2009-07", "2011-01", "2012-01", "2013-01", "2014-01", "2015-01"),
    ),
}
# Each panel's weight, and the lag of its scale. Only train rows are read, and of the first cut.
PANELS = {
    "m3_monthly": (2.0, 12),
    "m3_quarterly": (1.0, 4),
    "m3_yearly": (1.0, 1),
    "tourism_monthly": (1.5, 12),
    "routes_monthly": (1.5, 12),
    "china_monthly": (0.4, 12),
    "europe_monthly": (0.7, 12),
    "europe_daily": (0.3, 7),
    "m4_hourly": (0.1, 24),
    "m4_weekly": (0.1, 1),
    "car_parts": (2.0, 12),
    "hospital": (0.5, 12),
}
COUNTS = ("car_parts",)  # whose errors are added up unscaled


@dataclass(frozen=True)
class Case:
    history: Values
    future: Values
    step: tuple[int, int, int, int]  # the unit, size and phase of an AfcStep, and the start
    scale: float  # of its errors


class Auto:
    """The library, and its constants as places between 0 and 1 in their ranges."""

    def __init__(self) -> None:
        subprocess.run(["make", "-s", "-f", "bench/fit_constants.mk"], cwd=TOP, check=True)
        self.library = ctypes.CDLL(str(TOP / "build/fitting/auto.so"))
        self.library.forecast_array.restype = ctypes.c_bool
        self.cells: list[ctypes.c_double] = []
        self.names: list[str] = []
        rows, columns = [], []
        for _, name, numbers in ENTRY.findall(TABLE.read_text(encoding="utf-8")):
            least, most, *values = map(float, numbers.split(","))
            address = ctypes.addressof(ctypes.c_double.in_dll(self.library, name))
            for i, value in enumerate(values):
                self.cells.append(ctypes.c_double.from_address(address + 8 * i))
                self.names.append(name)
                columns.append(i if len(values) > 1 else -1)
                rows.append((least, most - least, (value - least) / (most - least)))
        self.least, self.width, self.places = np.array(rows).T
        self.columns = np.array(columns)
        section = TABLE.read_text(encoding="utf-8").split("/* Whether a series")[1].split("\n\n")[0]
        self.is_for_zeros = np.isin(self.names, [name for _, name, _ in ENTRY.findall(section)])

    def concerned(self, case: Case) -> Values:
        """1 for each constant that can move this forecast. The others' slopes would be noise."""
        unit, size, *_ = case.step
        frequency = {12: 0, 3: 1, 1: 2}[size] if unit == MONTHS else 3
        has_zeros = (np.trim_zeros(case.history[~np.isnan(case.history)], "f") == 0).any()
        mask = np.isin(self.columns, (-1, frequency)) & (has_zeros | ~self.is_for_zeros)
        return np.array(mask, dtype=np.float64)

    def use(self, places: Values) -> None:
        for cell, value in zip(
            self.cells, (self.least + self.width * places).tolist(), strict=True
        ):
            cell.value = value

    def write(self) -> None:
        values = iter(self.least + self.width * self.places)

        def entry(match: re.Match[str]) -> str:
            numbers = match[3].split(", ")
            fitted = [f"{round(next(values), 4):.3g}" for _ in numbers[2:]]
            return f"{match[1]}{match[2]}, {', '.join(numbers[:2] + fitted)})"

        TABLE.write_text(ENTRY.sub(entry, TABLE.read_text(encoding="utf-8")), encoding="utf-8")

    def forecast(self, case: Case) -> Values:
        """A row for the forecast, and one for each of PROBABILITIES."""
        rows = np.zeros((1 + PROBABILITIES.size, case.future.size))
        unit, *wide = case.step
        if not self.library.forecast_array(
            ctypes.c_void_p(case.history.ctypes.data),
            case.history.size,
            case.future.size,
            unit,
            *map(ctypes.c_int64, wide),
            ctypes.c_void_p(PROBABILITIES.ctypes.data),
            PROBABILITIES.size,
            ctypes.c_void_p(rows.ctypes.data),
        ):
            raise ArithmeticError(f"auto() failed on {case.history}")
        return rows

    def loss(self, case: Case) -> float:
        errors = case.future - self.forecast(case)
        pinball = np.nansum(2 * errors[1:] * (AIMS[:, None] - (errors[1:] < 0)), axis=1)
        # Of sparse counts the forecast is the mean, so the deciles alone are judged.
        if np.nanmedian(case.history) == 0 and np.nanmax(case.history) < 100:
            return float(pinball[1:-1].mean() / case.future.size / case.scale)
        absolute = np.nansum(np.abs(errors[0]))
        total = absolute + pinball[1:-1].mean() + TAIL_WEIGHT * (pinball[0] + pinball[-1])
        return float(total / case.future.size / case.scale)


def step_of(times: Sequence[pd.Timestamp]) -> tuple[int, int, int, int]:
    first, second = times[0], times[1]
    if (second - first).days >= 28:
        unit, size = MONTHS, round((second - first).days / 30.4)
        position = 12 * (first.year - EPOCH.year) + first.month - 1
    else:
        tick = np.timedelta64(1, "us")
        unit, size, position = MICROSECONDS, (second - first) // tick, (first - EPOCH) // tick
    return unit, size, position % size, position // size


def network_cases(folder: Path, name: str, origins: Sequence[str]) -> Iterator[Case]:
    table = pd.read_csv(
        folder / "tables" / f"{name}.csv.gz",
        parse_dates=["ts"],
        keep_default_na=False,
        na_values=[""],
    )
    times = pd.date_range(table.ts.min(), table.ts.max(), freq="MS")
    wide = table.pivot(index=["key1", "key2"], columns="ts", values="y").reindex(columns=times)
    for n in (times.get_loc(pd.Timestamp(origin)) for origin in origins):
        for y in np.ascontiguousarray(wide.to_numpy(float)):
            if (y[max(n - 12, 0) : n] > 0).any() and not np.isnan(y[n : n + 12]).all():
                yield Case(y[:n].copy(), y[n : n + 12].copy(), step_of(times), 1.0)


def panel_cases(folder: Path, name: str, lag: int, cuts: Sequence[float]) -> Iterator[Case]:
    """Each cut moves the origin back by so many horizons; only a cut of 0 reads the test rows."""
    panel = pd.read_csv(folder / "panels" / f"{name}.csv.gz", dtype={"series_id": str})
    if min(cuts) > 0 and "@" in panel.series_id[0]:
        ids = pd.Series(sorted(panel.series_id.unique()))
        panel = panel[panel.series_id.isin(ids.groupby(ids.str.split("@").str[0]).first())]
    for _, rows in panel.groupby("series_id"):
        y, horizon = rows.y.to_numpy(float), int((rows.split == "test").sum())
        step = step_of([pd.Timestamp(time).as_unit("us") for time in rows.ts[:2]])
        for cut in cuts:
            n = y.size - horizon - round(cut * horizon)
            end = min(n + horizon, y.size - horizon) if cut > 0 else y.size
            changes = np.abs(y[lag:n] - y[: max(n - lag, 0)]) if n > lag else np.zeros(0)
            if np.nansum(changes) > 0 and (cut == 0 or n >= max(11, 2.5 * lag)):
                scale = 1.0 if name in COUNTS else float(np.nanmean(changes))
                yield Case(y[:n].copy(), y[n:end].copy(), step, scale)


def training_sets(folder: Path) -> dict[str, tuple[float, list[Case]]]:
    sets = {
        name: (weight, list(network_cases(folder, name, origins)))
        for name, (weight, origins) in NETWORKS.items()
    }
    for name, (weight, lag) in PANELS.items():
        cuts = (0.5, 1, 1.5) if name != "europe_daily" else (1, 3, 6, 9, 12)
        sets[name] = (weight, list(panel_cases(folder, name, lag, cuts)))
    return sets


def fit(auto: Auto, sets: dict[str, tuple[float, list[Case]]], rounds: int) -> None:
    """A series is drawn as often as it is expected to weigh, and its loss is divided by that."""
    random = np.random.default_rng(0)
    cases, sizes, chances = [], [], []
    for name, (weight, members) in sets.items():
        size = np.array(
            [
                np.nanmean(c.history[-12:]) + np.nanmean(c.future) if name in NETWORKS else 1
                for c in members
            ]
        )
        size = np.nan_to_num(size) + 1e-9
        # Young series carry little of the traffic, but have a target of their own.
        stress = np.array([3 if np.nansum(c.history[:-18]) == 0 else 1 for c in members]) ** (
            name in NETWORKS
        )
        sample = random.choice(len(members), 150, p=size / size.sum())
        usual = np.mean([auto.loss(members[i]) / size[i] for i in sample])
        cases += members
        sizes += list(size * usual)
        chances += list(weight * stress * size / (stress * size).sum())
    probabilities = np.array(chances) / sum(chances)
    places, count = auto.places.copy(), auto.places.size
    momentum, squares, visited = np.zeros(count), np.zeros(count), []
    for done in range(1, rounds + 1):
        slope = np.zeros(count)
        for i in random.choice(len(cases), SERIES_IN_ROUND, p=probabilities):
            signs, change = random.choice([-1.0, 1.0], count), 0.0
            for side in (-1, 1):
                auto.use(np.clip(places + side * NUDGE * signs, 0, 1))
                change += side * auto.loss(cases[i]) / sizes[i]
            slope += signs * np.clip(change, -0.6, 0.6) * auto.concerned(cases[i])
        momentum += 0.2 * (slope - momentum)
        squares += (slope**2 - squares) / min(done, 50)
        # A constant that the data says nothing of stays near where it began.
        places -= LEARNING_RATE * (
            momentum / np.sqrt(squares + 1e-12) + 0.3 * (places - auto.places)
        )
        places = np.clip(places, 0, 1)
        visited.append(places)
    auto.places = np.mean(visited[rounds // 2 :], axis=0)
    auto.use(auto.places)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with tables/ and panels/")
    parser.add_argument("--rounds", type=int, default=400)
    parser.add_argument("--write", action="store_true", help="rewrite constants.def")
    arguments = parser.parse_args()
    auto = Auto()
    before = auto.least + auto.width * auto.places
    fit(auto, training_sets(arguments.folder), arguments.rounds)
    for name, old, new in zip(
        auto.names, before, auto.least + auto.width * auto.places, strict=True
    ):
        print(f"{name}: {old:.3g} to {new:.3g}")
    if arguments.write:
        auto.write()


if __name__ == "__main__":
    main()
