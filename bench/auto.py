"""auto(): its speed beside statsforecast's four-model ensemble, and how its time grows."""

from __future__ import annotations

import time
import warnings

from harness import Bench, Panel, generate, print_table
from statsforecast.models import AutoARIMA, AutoCES, AutoETS, DynamicOptimizedTheta

LENGTHS = (2_000, 20_000, 200_000, 1_999_000)


def time_ensemble(panel: Panel) -> float:
    """It takes seconds, so it runs once, after a short series has warmed it up."""
    warnings.simplefilter("ignore")
    models = [
        kind(season_length=panel.period)
        for kind in (AutoARIMA, AutoETS, AutoCES, DynamicOptimizedTheta)
    ]
    for model in models:
        model.forecast(panel.series[0].train[: 5 * panel.period], 1, level=[95])
    start = time.process_time()
    for series in panel.series:
        for model in models:
            model.forecast(series.train, panel.horizon, level=[95])
    return time.process_time() - start


def time_call(bench: Bench, panel: Panel, call: str) -> float:
    return bench.time_sql(f"SELECT {call} FROM {bench.series_table(panel)}")


def run(bench: Bench) -> None:
    for name, count in (("china_monthly", 2), ("routes_monthly", 2), ("europe_daily", 1)):
        panel = bench.panel(name, count)
        ours = time_call(bench, panel, f"forecast(s, {panel.horizon})")
        bench.compare("auto()", panel.name, ours, "the ensemble", time_ensemble(panel), faster=100)
    bench.report()

    rows = []
    calls = ("forecast(s, 48)", "residuals(s)", "anomalies(s)")
    for length in LENGTHS:
        panel = generate("hour", 1, length, gaps=0.01)
        rows.append((length, *(f"{1e3 * time_call(bench, panel, call):,.0f}" for call in calls)))
    print_table(("Hours, with gaps", *(f"{call}, ms" for call in calls)), rows)
