"""A specialist's answer to a network of monthly routes: one LightGBM model over all of them.

Each example is a route at an origin and a number of months ahead. Its inputs are the route's own
past over its level, the seasons and growth of the routes that share each key, and with seats, its
load factors and the change in seats. The loss is absolute, weighted by the root of the level.
"""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import lightgbm
import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]

YEAR = 12
MONTHS_READ = 3 * YEAR
TRAINING_ORIGINS = 6 * YEAR
MOST_EXAMPLES = 400_000
TREES = 300
SETTINGS = {
    "objective": "l1",
    "learning_rate": 0.06,
    "num_leaves": 63,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.6,
    "num_threads": 1,
    "verbose": -1,
}
PANDEMIC = (2019 * YEAR + 3, 2022 * YEAR)  # origins whose year ahead or behind it spoils


@dataclass(frozen=True)
class Routes:
    first_month: int  # 12 * year + month, from 0
    keys: list[NDArray[np.intp]]  # for each key, each route's group
    y: Table  # by route and month; NaN is unknown
    seats: Table | None


def window(values: Table, origin: int) -> Table:
    padded = np.pad(values[:, :origin], ((0, 0), (MONTHS_READ, 0)), constant_values=np.nan)
    return padded[:, -MONTHS_READ:]


def recent_growth(past: Table) -> Table:
    growth: Table = np.nansum(past[:, -3:], 1) / np.nansum(past[:, -YEAR - 3 : -YEAR], 1)
    return growth


def group_totals(past: Table, group: NDArray[np.intp]) -> Table:
    """For each route, the traffic of its group's routes that have over a year without gaps."""
    is_whole = ~np.isnan(past[:, -YEAR - 1 :]).any(1)
    totals = np.zeros((group.max() + 1, MONTHS_READ))
    np.add.at(totals, group[is_whole], np.nan_to_num(past[is_whole]))
    return np.where(totals > 0, totals, np.nan)[group]


def seat_inputs(past: Table, flown: Table, planned: Table, level: Table, step: int) -> list[Table]:
    loads = past / flown
    usual = np.nanmean(loads[:, -YEAR:], 1)
    then = step - YEAR
    return [
        *(loads[:, month] for month in (-1, -2, -3, then, then - 1, then - YEAR)),
        usual,
        loads[:, then] - usual,
        recent_growth(loads),
        recent_growth(flown),
        *(planned / earlier for earlier in (level, flown[:, then], flown[:, -1], 1)),
    ]


def examples(routes: Routes, origin: int) -> tuple[Table, Table]:
    """The inputs by route, step and input; and by route and step, what the target is a share of."""
    past = window(routes.y, origin)
    level = np.nanmean(np.where(past[:, -YEAR:] > 0, past[:, -YEAR:], np.nan), 1)
    own = past / level[:, None]
    growth = recent_growth(own)
    groups = [group_totals(past, key) for key in (*routes.keys, np.zeros(len(past), np.intp))]
    shared = [
        *(own[:, -back] for back in (1, 2, 3, 4, 6, 12, 13)),
        *(np.nanmean(own[:, -months:], 1) for months in (3, 6, 12)),
        np.nanmean(own[:, -2 * YEAR : -YEAR], 1),
        np.nanstd(own[:, -YEAR:], 1),
        own[:, -1] / own[:, -1 - YEAR],
        growth,
        *(recent_growth(totals) for totals in groups),
        (past[:, -YEAR:] > 0).sum(1),
        np.minimum(origin - np.argmax(routes.y[:, :origin] > 0, 1), MONTHS_READ),
        level,
    ]
    steps = []
    for step in range(YEAR):
        then = step - YEAR
        inputs = [
            *shared,
            *(own[:, month] for month in (then, then - 1, min(then + 1, -1))),
            *(own[:, then - years * YEAR] for years in (1, 2)),
            own[:, then] * growth,
            np.full(len(own), step),
            np.full(len(own), (routes.first_month + origin + step) % YEAR),
        ]
        for totals in groups:
            season = totals[:, then] / np.nanmean(totals[:, -3:], 1)
            inputs += [season, season * np.nanmean(own[:, -2:], 1)]
        if routes.seats is not None:
            flown, planned = window(routes.seats, origin), routes.seats[:, origin + step]
            inputs += seat_inputs(past, flown, planned, level, step)
        steps.append(np.column_stack(inputs))
    table = np.stack(steps, 1)
    unit = np.repeat(level[:, None], YEAR, 1)
    if routes.seats is not None:
        unit = np.where(np.isnan(unit), np.nan, routes.seats[:, origin : origin + YEAR])
    return np.where(np.isinf(table), np.nan, table), unit


def forecast(routes: Routes, origin: int) -> Table:
    """By route and step, from the months before the origin. NaN for a route without traffic."""
    with warnings.catch_warnings(action="ignore"):
        seen = np.pad(routes.y[:, :origin], ((0, 0), (0, YEAR)), constant_values=np.nan)
        after_pandemic = routes.first_month + origin >= PANDEMIC[1]
        parts = []
        for start in range(max(3, origin - TRAINING_ORIGINS), origin):
            if after_pandemic and PANDEMIC[0] <= routes.first_month + start < PANDEMIC[1]:
                continue
            inputs, unit = examples(routes, start)
            shares = seen[:, start : start + YEAR] / unit
            known = np.isfinite(shares)
            parts.append((inputs[known], shares[known], np.sqrt(unit[known])))
        inputs, shares, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
        drawn = np.random.default_rng(0).permutation(len(shares))[:MOST_EXAMPLES]
        data = lightgbm.Dataset(inputs[drawn], shares[drawn], weight=weights[drawn])
        model = lightgbm.train(SETTINGS, data, TREES)
        inputs, unit = examples(routes, origin)
        predicted = np.asarray(model.predict(inputs.reshape(-1, inputs.shape[2])))
    made: Table = np.maximum(predicted.reshape(unit.shape), 0) * unit
    return made
