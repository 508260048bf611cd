"""ETS, Theta, combinations and the scoring aggregates: speed, likelihood and accuracy."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import Bench, Panel, generate, print_table, run_r, time_python, time_r
from statsforecast.models import AutoETS, DynamicOptimizedTheta, Theta

TIMED = {"china_monthly": 6, "routes_monthly": 6, "m3_quarterly": 8, "europe_daily": 2}
COMPARED = {
    "china_monthly": 6,
    "routes_monthly": 12,
    "tourism_monthly": 8,
    "m3_monthly": 20,
    "m3_quarterly": 20,
    "m3_yearly": 20,
}
COPIES = 20  # of each series, so that the statement's own cost doesn't count
TOLERANCE = 0.05

# Prints each form's log-likelihood with the constant that R leaves out, and the best form's MASE.
R_FORMS = """
    suppressMessages(library(forecast))
    forms <- expand.grid(error = c("A", "M"), trend = c("N", "A", "Ad"), season = c("N", "A", "M"))
    for (i in seq_along(panel)) for (k in seq_len(nrow(forms))) with(forms[k, ], {
        y <- panel[[i]]
        n <- length(y)
        fit <- tryCatch(ets(y, paste0(error, substr(trend, 1, 1), season), damped = trend == "Ad"),
                        error = function(e) NULL)
        if (!is.null(fit))
            cat(i, paste(error, trend, season), fit$loglik + n / 2 * (log(n) - 1 - log(2 * pi)),
                fit$aicc, forecast(fit, HORIZON, PI = FALSE)$mean, "\\n")
    })"""


def time_ours(bench: Bench, panel: Panel, model: str, copies: int = COPIES) -> float:
    table = bench.series_table(panel)
    query = (
        f"SELECT forecast(s, {panel.horizon}, {model}) FROM {table}, generate_series(1, {copies})"
    )
    return bench.time_sql(query) / copies


def time_statsforecast(make: Callable[..., Any], panel: Panel) -> float:
    model = make(season_length=panel.period)
    return time_python(
        lambda: [model.forecast(s.train, panel.horizon, level=[95]) for s in panel.series]
    )


def compare_speed(bench: Bench) -> None:
    for name, count in TIMED.items():
        panel = bench.panel(name, count)
        in_r = time_r(f"forecast(ets(y), {panel.horizon}, PI = FALSE)", panel, "library(forecast)")
        peer = min(time_statsforecast(AutoETS, panel), in_r)
        ours = time_ours(bench, panel, "ets()")
        bench.compare("ets()", name, ours, "faster of statsforecast and R", peer, faster=50)
        peer = min(time_statsforecast(make, panel) for make in (Theta, DynamicOptimizedTheta))
        ours = time_ours(bench, panel, "theta()")
        bench.compare("theta()", name, ours, "statsforecast", peer, faster=50)


def show_scaling(bench: Bench) -> None:
    models = ["ets()", "ets(period => 168)", "theta()", "combine(ARRAY[ets(), theta()])"]
    rows = []
    for length, gaps in ((1_000, 0.0), (10_000, 0.0), (10_000, 0.1), (100_000, 0.0)):
        panel = generate("hour", 1, length, gaps)
        times = (f"{time_ours(bench, panel, model, 1) * 1e3:.2f}" for model in models)
        rows.append((length, f"{gaps:.0%}", *times))
    print_table(("Hours", "Missing", *(f"{model}, ms" for model in models)), rows)


def compare_aggregates(bench: Bench) -> None:
    bench.execute(
        "DROP TABLE IF EXISTS scored; CREATE TABLE scored AS "
        "SELECT 100 + sin(i) AS y, 100 + cos(i) AS f, ARRAY[100 + cos(i), 100, 101 - sin(i)] AS fs "
        "FROM generate_series(1, 300000) i"
    )
    for work, plain in (
        ("accuracy(y, f)", "avg(f - y), avg((f - y) ^ 2), avg(abs(f - y)), avg(abs(f - y) / y)"),
        ("combine_weights(y, fs)", "sum(y), sum(fs[3])"),
    ):
        ours, theirs = (bench.time_sql(f"SELECT {what} FROM scored") for what in (work, plain))
        bench.compare(work, "300,000 rows", ours, "plain SQL sums", theirs)


def compare_with_r(bench: Bench, panel: Panel) -> tuple[object, ...]:
    one = f"FROM {bench.series_table(panel)} WHERE series_id = %s"
    gains: list[float] = []
    chosen: dict[int, tuple[float, list[float]]] = {}
    for line in run_r(R_FORMS.replace("HORIZON", str(panel.horizon)), panel).splitlines():
        number, error, trend, season, *figures = line.split()
        index, (likelihood, aicc, *values) = int(number) - 1, map(float, figures)
        chosen[index] = min(chosen.get(index, (math.inf, [])), (aicc, values))
        statistics = bench.execute(
            f"SELECT (fit_statistics(fit(s, ets(%s, %s, %s)))).* {one}",
            *(error, trend, season, panel.series[index].name),
        )
        gains += [value - likelihood for name, value, _ in statistics if name == "log_likelihood"]
    query = f"SELECT (forecast(s, {panel.horizon}, ets())).forecast {one}"
    ours = [[row[0] for row in bench.execute(query, s.name)] for s in panel.series]
    return (
        panel.name,
        len(gains),
        f"{np.mean(np.array(gains) >= -TOLERANCE):.1%}",
        f"{np.median(gains):+.2f}",
        f"{panel.mase(ours):.3f}",
        f"{panel.mase(values for _, values in chosen.values()):.3f}",
    )


def run(bench: Bench) -> None:
    print_table(
        ("Panel", "Fits", "Likelihood as good as R's", "Median gain", "MASE", "R's MASE"),
        [compare_with_r(bench, bench.panel(name, count)) for name, count in COMPARED.items()],
    )
    compare_speed(bench)
    compare_aggregates(bench)
    show_scaling(bench)
