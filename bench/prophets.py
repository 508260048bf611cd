"""prophet() beside Prophet, in agreement and speed; and what neural_prophet() adds to it.

The file's name is plural so that it doesn't hide the peer's module.
"""

from __future__ import annotations

import logging
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from harness import Bench, Panel, Series, generate, print_table, time_python
from panels import Values
from prophet import Prophet

MODES = ("additive", "multiplicative")


def frame_of(series: Series) -> pd.DataFrame:
    return pd.DataFrame({"ds": series.times, "y": [*series.train, *series.test]})


@dataclass(frozen=True)
class PeerFit:
    forecast: Values
    log_posterior: float


def fit_peer(frame: pd.DataFrame, n: int, **settings: object) -> PeerFit:
    model = Prophet(**settings)
    for column in frame.columns.difference(["ds", "y", "cap"]):
        model.add_regressor(column)
    model.fit(frame[:n])
    forecast = model.predict(frame[n:])["yhat"].to_numpy()
    return PeerFit(forecast, float(model.stan_fit.optimized_params_dict["lp__"]))


def agreement(bench: Bench, panel: Panel, mode: str, growth: str) -> tuple[object, ...]:
    """Equal settings: 25 changepoints, and Prophet's own yearly order of 10."""
    gaps, gains = [], []
    for series in panel.series:
        frame = frame_of(series)
        cap = 1.5 * float(np.nanmax(series.train)) if growth == "logistic" else None
        theirs = fit_peer(
            frame.assign(cap=cap) if cap else frame,
            series.train.size,
            growth=growth,
            seasonality_mode=mode,
            yearly_seasonality=10,
            uncertainty_samples=0,
        )
        ((forecast, log_posterior),) = bench.execute(
            "SELECT ARRAY(SELECT forecast FROM forecast(s, %s, m, bounds => '{NULL,NULL}')),"
            " (SELECT value FROM fit_statistics(m) WHERE name = 'log_posterior')"
            f" FROM {bench.series_table(panel)},"
            " fit(s, prophet(%s, %s, %s, %s, yearly_order => 10)) AS m"
            " WHERE series_id = %s",
            *(panel.horizon, growth, cap, mode, None if growth == "flat" else 25, series.name),
        )
        gaps.append(100 * np.max(np.abs(np.array(forecast) / theirs.forecast - 1)))
        gains.append(log_posterior - theirs.log_posterior)
    far, better = np.array(gaps) > 1, np.array(gains) > 0
    counts = (len(gaps), np.sum(~far), np.sum(far & better), np.sum(far & ~better))
    return (panel.name, growth, mode, *counts, f"{np.median(gaps):.2f}%", f"{min(gains):+.3f}")


def time_peer(panel: Panel, mode: str, regressor: bool) -> float:
    """Without Prophet's simulated intervals, which only favours it."""
    frames = [(frame_of(series), series.train.size) for series in panel.series]
    if regressor:
        frames = [(frame.assign(x=frame.ds.dt.day_of_year % 11), n) for frame, n in frames]
    fit = partial(fit_peer, seasonality_mode=mode, uncertainty_samples=0)
    return time_python(lambda: [fit(frame, n) for frame, n in frames])


def speed(bench: Bench, panel: Panel, regressor: bool = False) -> None:
    table = bench.series_table(panel)
    if regressor:
        table += "_x"
        bench.execute(
            f"CREATE TABLE {table} AS SELECT series(ts, CASE split WHEN 'train' THEN y END,"
            f" mod(extract(doy FROM ts), 11)::float8) AS s FROM {panel.name} GROUP BY series_id"
        )
    for mode in MODES:
        model = f"prophet(seasonality_mode => '{mode}')"
        ours = bench.time_sql(f"SELECT forecast(s, {panel.horizon}, {model}) FROM {table}")
        case = f"{panel.name}, {mode}{', a regressor' if regressor else ''}"
        bench.compare(
            "prophet()", case, ours, "Prophet", time_peer(panel, mode, regressor), faster=50
        )


def one_step_ahead(bench: Bench, panel: Panel) -> None:
    """Fitted on the train rows, then applied at each test day to all the days before it."""
    rows = []
    for model in ("prophet()", "neural_prophet()", "neural_prophet(hidden => '{16}')"):
        ((error,),) = bench.execute(
            "WITH scaled AS MATERIALIZED ("
            f" SELECT series_id, fit(s, {model}) AS m,"
            f"  (SELECT scale FROM backtest(s, 1, naive(), 1)) FROM {bench.series_table(panel)}),"
            " whole AS MATERIALIZED ("
            "  SELECT series_id, series(ts, y) AS s, min(ts) FILTER (WHERE split = 'test') AS since"
            f" FROM {panel.name} GROUP BY series_id)"
            " SELECT avg(abs(residual) / scale)"
            " FROM scaled JOIN whole USING (series_id), components(s, m) WHERE ts >= since"
        )
        query = f"SELECT forecast(s, 1, {model}) FROM {bench.series_table(panel)}"
        milliseconds = 1e3 * bench.time_sql(query) / len(panel.series)
        rows.append((panel.name, model, f"{error:.3f}", f"{milliseconds:.2f}"))
    print_table(("Panel", "Model", "MASE one step ahead", "ms a series"), rows)


def run(bench: Bench) -> None:
    for name in ("cmdstanpy", "prophet"):
        logging.getLogger(name).disabled = True
    china, routes = bench.panel("china_monthly", 6), bench.panel("routes_monthly", 6)
    daily = bench.panel("europe_daily", 4)
    settings = [(mode, "linear") for mode in MODES] + [(MODES[1], "logistic"), (MODES[0], "flat")]
    header = ("Panel", "Growth", "Seasons", "Series", "Within 1%", "Else better", "Else worse")
    print_table(
        (*header, "Median largest gap", "Least gain in log posterior"),
        [agreement(bench, panel, *each) for panel in (china, routes, daily) for each in settings],
    )
    for panel in (china, routes, daily, generate("hour", 1, 10000)):
        speed(bench, panel)
    speed(bench, generate("day", 2, 1000, gaps=0.05), regressor=True)
    one_step_ahead(bench, bench.panel("europe_daily"))
