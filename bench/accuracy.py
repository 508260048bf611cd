"""auto(): its MASE and coverage on each panel, beside the peers' figures."""

from __future__ import annotations

from dataclasses import dataclass, replace

from harness import Bench, Panel, Series, print_table


@dataclass(frozen=True)
class Peers:
    """MASE on the same split, from statsforecast 2.0.3 and Prophet 1.3.0 or as published."""

    arima: str
    prophet: str
    best: str


PEERS = {
    "china_monthly": Peers("0.596", "0.655", "0.519 CES"),
    "routes_monthly": Peers("0.769", "0.846", "0.767 ensemble"),
    "europe_monthly": Peers("0.345", "0.495", "0.286 seasonal naive"),
    "europe_daily": Peers("1.293", "1.673", "1.261 MSTL"),
    "tourism_monthly": Peers("1.480", "", "1.416 ensemble"),
    "m3_monthly": Peers("0.875", "", "0.823 ensemble"),
    "m3_quarterly": Peers("", "", "1.087 published"),
    "m3_yearly": Peers("", "", "2.610 published"),
    "m4_hourly": Peers("", "", "0.801 Card, 0.722 TiRex, both published"),
}

SCORES = """
    WITH scales AS (
        SELECT series_id, avg(abs(change)) AS scale
        FROM (SELECT series_id, y - lag(y, {period}) OVER (PARTITION BY series_id ORDER BY ts) AS change
              FROM {rows} WHERE split = 'train') AS changes
        GROUP BY series_id),
    scores AS (
        SELECT avg(abs(y - forecast)) / nullif(scale, 0) AS mase,
               avg((y BETWEEN lower AND upper)::int) AS covered
        FROM ({series} CROSS JOIN forecast(s, {horizon}, {model}))
        JOIN {rows} USING (series_id, ts) JOIN scales USING (series_id)
        GROUP BY series_id, scale)
    SELECT avg(mase), 100 * avg(covered) FROM scores"""

TOTALS = """
    SELECT 100 * avg((actual BETWEEN lower AND upper)::int)
    FROM ({series} CROSS JOIN forecast_total(s, {horizon}, per => 'horizon'))
    JOIN (SELECT series_id, sum(y) AS actual FROM {rows} WHERE split = 'test' GROUP BY series_id)
        AS sums USING (series_id)"""


def one_horizon_earlier(panel: Panel) -> Panel:
    """The same series, tested on the end of their train rows."""
    horizon = panel.horizon
    series = [
        Series(s.name, s.times[: s.train.size], s.train[:-horizon], s.train[-horizon:])
        for s in panel.series
        if s.train.size - horizon >= max(3 * panel.period, 8)
    ]
    return replace(panel, name=f"{panel.name}_earlier", series=series)


def ask(bench: Bench, panel: Panel, query: str, model: str = "auto()") -> tuple[float, ...]:
    statement = query.format(
        rows=bench.rows_table(panel),
        series=bench.series_table(panel),
        period=panel.period,
        horizon=panel.horizon,
        model=model,
    )
    return tuple(map(float, bench.execute(statement)[0]))


def run(bench: Bench) -> None:
    rows, earlier_rows = [], []
    for name, peers in PEERS.items():
        panel = bench.panel(name)
        mase, coverage = ask(bench, panel, SCORES)
        (totals,) = ask(bench, panel, TOTALS)
        ours = (f"**{mase:.3f}**", f"{coverage:.1f}%", f"{totals:.1f}%")
        # Generated stand-ins have no peers' figures.
        theirs = (peers.arima, peers.prophet, peers.best) if bench.data else ("", "", "")
        rows.append((panel.name, len(panel.series), *ours, *theirs))

        earlier = one_horizon_earlier(panel)
        mase, coverage = ask(bench, earlier, SCORES)
        others = (ask(bench, earlier, SCORES, model)[0] for model in ("ets()", "theta()"))
        cells = (f"**{mase:.3f}**", f"{coverage:.1f}%", *(f"{other:.3f}" for other in others))
        earlier_rows.append((panel.name, len(earlier.series), *cells))
    header = ("Panel", "Series", "`auto()`", "Coverage")
    print_table((*header, "Of totals", "AutoARIMA", "Prophet", "Best peer"), rows)
    print("One horizon earlier:\n")
    print_table((*header, "`ets()`", "`theta()`"), earlier_rows)
