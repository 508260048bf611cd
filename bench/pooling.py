"""pool() on whole networks, beside one LightGBM model over all the routes; and on GDP and panels."""

from __future__ import annotations

import time

import network_peer
import numpy as np
from harness import Bench, print_table
from networks import HEADER, NETWORKS, Job, score

POOLED = "pool(s, ARRAY[key1, key2]) OVER ()"
WITH_SEATS = "pool(capacity(s), ARRAY[key1, key2]) OVER ()"
HAVE_SEATS = ("europe_routes", "australia_routes")
WORLD = Job("world_annual", ("1990-01-01", "1995-01-01", "2000-01-01"), 10, "1 year")

# Name, the lag of MASE, and the window. The two origins of the second overlap, so are pooled apart.
PANELS = (("hospital", 12, ""), ("australian_tourism", 4, "PARTITION BY right(series_id, 1)"))


def read_routes(bench: Bench, table: str, *, with_seats: bool) -> network_peer.Routes:
    rows = bench.execute(f"""
        SELECT dense_rank() OVER (ORDER BY key1, key2) - 1, dense_rank() OVER (ORDER BY key1),
               dense_rank() OVER (ORDER BY key2), (12 * extract(year FROM ts) + extract(month FROM ts) - 1)::int, y, x
        FROM {table}""")
    columns = np.array(rows, dtype=float).T
    route, key1, key2, month = columns[:4].astype(np.intp)
    values = np.full((2, route.max() + 1, np.ptp(month) + 1 + network_peer.YEAR), np.nan)
    values[:, route, month - month.min()] = columns[4:]
    keys = np.zeros((2, route.max() + 1), np.intp)
    keys[:, route] = key1, key2
    seats = values[1] if with_seats else None
    return network_peer.Routes(int(month.min()), list(keys), values[0], seats)


def score_peer(bench: Bench, job: Job, *, with_seats: bool) -> tuple[float, float]:
    """Its WAPE on the rows that `score` counts, and its CPU seconds."""
    routes = read_routes(bench, job.table, with_seats=with_seats)
    missed = total = seconds = 0.0
    for date in job.origins:
        origin = 12 * int(date[:4]) + int(date[5:7]) - 1 - routes.first_month
        seconds -= time.process_time()
        made = network_peer.forecast(routes, origin)
        seconds += time.process_time()
        actual = routes.y[:, origin : origin + job.horizon]
        counted = np.isfinite(made + actual)
        if routes.seats is not None:
            flown = (routes.y * routes.seats)[:, origin - network_peer.YEAR : origin] > 0
            counted &= flown.sum(1, keepdims=True) > 0
        missed += np.abs(made - actual)[counted].sum()
        total += actual[counted].sum()
    return 100 * missed / total, seconds


def compare_networks(bench: Bench) -> None:
    jobs = [(job, False) for job in NETWORKS]
    jobs += [(job, True) for job in NETWORKS if job.table in HAVE_SEATS]
    rows = []
    for job, with_seats in jobs:
        name = job.table + (", given seats" if with_seats else "")
        alone = score(bench, job, series="capacity(s)" if with_seats else "s", with_x=with_seats)
        ours = score(bench, job, series=WITH_SEATS if with_seats else POOLED, with_x=with_seats)
        wape, seconds = score_peer(bench, job, with_seats=with_seats)
        rows.append((name, *ours.cells(), f"{alone.wape:.2f}", f"{wape:.2f}", f"{seconds:.1f}"))
        if job.table == "europe_routes":
            bench.compare("pool() and auto()", name, ours.seconds, "LightGBM", seconds, faster=5)
    print_table(("Network", *HEADER, "Alone", "LightGBM", "Its CPU seconds"), rows)


def compare_on_gdp(bench: Bench) -> None:
    ways = (
        ("pooled", "auto()", "pool(s) OVER ()"),
        ("alone", "elasticity()", "s"),
        ("growing with GDP", "elasticity(naive(), '{1}', '{0}')", "s"),
    )
    rows = [
        (name, *score(bench, WORLD, model, series, with_x=True).cells())
        for name, model, series in ways
    ]
    print_table(("Ten years, given GDP", *HEADER), rows)


def score_panel(bench: Bench, name: str, lag: int, series: str) -> tuple[str, str]:
    """MASE, and the quantile loss over the deciles as a share of mean |y|."""
    panel = bench.panel(name)
    rows, horizon = bench.rows_table(panel), panel.series[0].test.size
    mase, loss = bench.execute(f"""
        WITH given AS MATERIALIZED (SELECT series_id, {series} AS s FROM {bench.series_table(panel)}),
        scales AS (
            SELECT series_id, nullif(avg(abs(change)), 0) AS scale
            FROM (SELECT series_id, y - lag(y, {lag}) OVER (PARTITION BY series_id ORDER BY ts) AS change
                  FROM {rows} WHERE split = 'train') AS changes GROUP BY series_id),
        points AS MATERIALIZED (SELECT series_id, ts, forecast FROM given, forecast(s, {horizon})),
        deciles AS MATERIALIZED (
            SELECT series_id, q.* FROM given, forecast_quantiles(s, {horizon}, '{{.1,.2,.3,.4,.5,.6,.7,.8,.9}}') AS q)
        SELECT (SELECT avg(abs(y - forecast) / scale) FROM points JOIN {rows} USING (series_id, ts)
                JOIN scales USING (series_id)),
               (SELECT 2 * sum(abs((y - value) * ((y <= value)::int - probability))) / sum(abs(y))
                FROM deciles JOIN {rows} USING (series_id, ts))""")[0]
    return f"{mase:.3f}", f"{loss:.4f}"


def run(bench: Bench) -> None:
    compare_networks(bench)
    if bench.data is None:
        return
    compare_on_gdp(bench)
    rows = [
        (
            name,
            *score_panel(bench, name, lag, "s"),
            *score_panel(bench, name, lag, f"pool(s) OVER ({window})"),
        )
        for name, lag, window in PANELS
    ]
    print_table(("Panel", "MASE alone", "WQL alone", "MASE pooled", "WQL pooled"), rows)
