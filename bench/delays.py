"""Each hour's mean delay by examples/late_flights.sql, beside LightGBM on the same inputs."""

from __future__ import annotations

import lightgbm
import numpy as np
from harness import Bench, print_table
from papers import example
from sklearn.metrics import root_mean_squared_error

ROWS = """
    SELECT extract(month FROM hour)::float8, delay, coalesce(previous, 0),
           dense_rank() OVER (ORDER BY origin)::float8 || x
    FROM inputs WHERE side = %s"""
OURS = """
    SELECT 100 * avg(1 - rmse / previous_rmse) FROM hourly_scores
    WHERE side = %s GROUP BY name ORDER BY array_position('{ols,boost,both}', name)"""


def lightgbm_gain(bench: Bench, side: str, first_month: int) -> float:
    """The mean, over airports and months, of the percent under the previous hour's RMSE."""
    month, y, previous, x = (
        np.array(c, dtype=float) for c in zip(*bench.execute(ROWS, side), strict=True)
    )
    gains = []
    for tested in range(first_month, 13):
        known = lightgbm.Dataset(x[month < tested], y[month < tested], categorical_feature=[0])
        trees = lightgbm.train({"num_threads": 1, "verbose": -1}, known)
        for airport in np.unique(x[:, 0]):
            rows = (month == tested) & (x[:, 0] == airport)
            error = root_mean_squared_error(y[rows], trees.predict(x[rows], num_threads=1))
            gains.append(1 - error / root_mean_squared_error(y[rows], previous[rows]))
    return 100 * float(np.mean(gains))


def run(bench: Bench) -> None:
    first_month, rows = 9 if bench.data else 12, []
    for live in ("off", "on"):
        with example(bench, "late_flights", test_from=f"2013-{first_month:02}-01", live=live):
            for side in ("departure", "arrival"):
                gains = [gain for (gain,) in bench.execute(OURS, side)]
                gains.append(lightgbm_gain(bench, side, first_month))
                rows.append((side, live, *(f"{gain:.1f}%" for gain in gains)))
    print_table(("Mean delay of", "Live", "`ols()`", "`boost()`", "Both", "LightGBM"), rows)
