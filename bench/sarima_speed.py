"""sarima()'s speed: fixed orders beside gretl, gaps beside R, the search beside the fastest."""

from __future__ import annotations

import numpy as np
from harness import Bench, Panel, generate, time_gretl, time_python, time_r
from sarima import AIRLINE, MIXED


def time_forecasts(bench: Bench, panel: Panel, arguments: str = "") -> float:
    """Each series is forecast several times, so that the statement's own cost doesn't count."""
    times = max(1, 20_000 // sum(series.train.size for series in panel.series))
    call = f"sarima_forecast(s, {panel.horizon}{arguments and ', '}{arguments})"
    table = bench.series_table(panel)
    return bench.time_sql(f"SELECT {call} FROM {table}, generate_series(1, {times})") / times


def time_fixed_orders(bench: Bench) -> None:
    for panel in (bench.panel("china_monthly"), bench.panel("routes_monthly", 12)):
        for order in (AIRLINE, MIXED):
            case, theirs = f"{panel.name} {order}", time_gretl(order.gretl, panel)
            for width in (2, 4, 8):
                bench.execute(f"SET aviafc.vector_width = {width}")
                ours = time_forecasts(bench, panel, order.sql)
                work = f"fixed order, up to {width} lanes"
                bench.compare(work, case, ours, "gretl", theirs, faster=5)
    for panel in (
        generate("month", 5, 120),
        generate("month", 6, 120, gaps=0.01),
        generate("month", 5, 120, gaps=0.1),
        generate("day", 2, 730),
        generate("day", 2, 730, gaps=0.1),
        generate("day", 2, 2_000),
        generate("day", 1, 20_000),
        generate("hour", 2, 1_000),
        generate("hour", 2, 1_000, gaps=0.1),
    ):
        ours = time_forecasts(bench, panel, AIRLINE.sql)
        theirs = time_r("predict(arima(y, c(0, 1, 1), c(0, 1, 1)), 12)", panel)
        gaps = sum(np.isnan(series.train).sum() for series in panel.series)
        bench.compare("gaps and long series", f"{panel.name}, {gaps} missing", ours, "R", theirs)


def time_search(bench: Bench) -> None:
    from statsforecast.models import AutoARIMA

    for panel in (bench.panel("china_monthly", 3), bench.panel("routes_monthly", 3)):

        def statsforecast(panel: Panel = panel) -> None:
            for series in panel.series:
                AutoARIMA(season_length=panel.period).forecast(series.train, panel.horizon)

        r = time_r("forecast(auto.arima(y), 12)", panel, setup="library(forecast)")
        ours, theirs = time_forecasts(bench, panel), min(r, time_python(statsforecast))
        bench.compare("order search", panel.name, ours, "R or statsforecast", theirs, faster=100)


def run(bench: Bench) -> None:
    time_fixed_orders(bench)
    time_search(bench)
