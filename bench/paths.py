"""Paths: their speed, their agreement with totals, and the interval of each day's busiest hour."""

from __future__ import annotations

import csv
import gzip

from harness import Bench, print_table

PATHS, STEPS = 1000, 24
HOURS = 336
ORIGINS = ("2024-03-25", "2024-06-03", "2024-10-21", "2024-12-16")


def time_paths(bench: Bench) -> None:
    """Both sides are set-returning functions in FROM, with the same columns."""
    for name, count in (("routes_monthly", 10), ("car_parts", 10)):
        table = bench.series_table(bench.panel(name, count))
        rows = bench.time_sql(
            "SELECT i, date '2020-01-01', i, 1.5::float8, NULL::text"
            f" FROM {table}, generate_series(1, {PATHS * STEPS} + 0 * length(series_id)) AS i"
        )
        for model in ("auto()", "sarima()", "ets()"):
            bench.execute(
                "DROP TABLE IF EXISTS fitted;"
                f"CREATE TEMPORARY TABLE fitted AS SELECT s, fit(s, {model}) AS m FROM {table}"
            )
            ours = bench.time_sql(
                f"SELECT p.* FROM fitted, forecast_paths(s, {STEPS}, {PATHS}, m) AS p"
            )
            work = f"{PATHS:,} paths of {STEPS}"
            bench.compare(work, f"{model}, {name}", ours, "generate_series", rows, within=2)


def total_row(bench: Bench, name: str) -> tuple[str, ...]:
    """The shares of paths and of real outcomes inside the 90% interval of the horizon's total."""
    panel = bench.panel(name, 100)
    ((of_paths, of_actuals),) = bench.execute(
        f"""SELECT 100 * avg(inside), 100 * avg((actual BETWEEN lower AND upper)::int)
            FROM {bench.series_table(panel)}
            JOIN (SELECT series_id, sum(y) AS actual FROM {panel.name} WHERE split = 'test'
                  GROUP BY series_id HAVING count(y) = {panel.horizon}) AS real USING (series_id),
            fit(s) AS m, forecast_total(s, {panel.horizon}, m, 'horizon', 0.9),
            LATERAL (SELECT avg((total BETWEEN lower AND upper)::int) AS inside
                     FROM (SELECT sum(value) AS total
                           FROM forecast_paths(s, {panel.horizon}, 500, m, 1)
                           GROUP BY path) AS sums) AS paths"""
    )
    return panel.name, f"{of_paths:.1f}%", f"{of_actuals:.0f}%"


def load_hours(bench: Bench) -> list[str]:
    """Makes the table hours (key, ts, y), and returns the origins to score."""
    columns = "key text, ts timestamp, y float8"
    if bench.data is None:
        panel = bench.panel("m4_hourly", 12)
        rows = f"SELECT series_id, ts, y FROM {bench.rows_table(panel)}"
        bench.copy("hours", columns, bench.execute(rows))
        ((origin,),) = bench.execute("SELECT (max(ts)::date - 3)::text FROM hours")
        return [origin]
    with gzip.open(bench.data / "tables" / "hubs_hourly.csv.gz", "rt", encoding="utf-8") as file:
        known = ((row["key1"], row["ts"], row["y"] or None) for row in csv.DictReader(file))
        bench.copy("hours", columns, known)
    return list(ORIGINS)


def peak_rows(bench: Bench) -> list[tuple[object, ...]]:
    return bench.execute(
        f"""WITH histories AS (
                SELECT key, origin, series(ts, y) AS s FROM hours, unnest(%s::date[]) AS origin
                WHERE ts < origin GROUP BY key, origin
            ), futures AS (
                SELECT key, origin, ts::date AS day, max(value) AS peak
                FROM histories, forecast_paths(s, {HOURS}, 400) GROUP BY key, origin, day, path
            ), expected AS (
                SELECT key, origin, day,
                       percentile_cont(ARRAY[0.05, 0.5, 0.95]) WITHIN GROUP (ORDER BY peak) AS q
                FROM futures GROUP BY key, origin, day
            )
            SELECT coalesce(origin::text, 'all'), count(*),
                   round(100 * avg((actual BETWEEN q[1] AND q[3])::int), 1),
                   round(100 * avg((actual < q[1])::int), 1),
                   round(100 * avg((actual > q[3])::int), 1),
                   round((100 * sum(q[2] - actual) / sum(actual))::numeric, 1)
            FROM expected
            JOIN (SELECT key, ts::date AS day, max(y) AS actual FROM hours GROUP BY key, day) AS real
            USING (key, day)
            GROUP BY ROLLUP (origin) ORDER BY origin""",
        load_hours(bench),
    )


def run(bench: Bench) -> None:
    time_paths(bench)
    print_table(
        ("Panel", "Paths inside the total's 90% interval", "Real totals inside it"),
        [total_row(bench, name) for name in ("routes_monthly", "europe_daily", "car_parts")],
    )
    print_table(
        ("Origin", "Days", "Peak inside 90%", "Below, %", "Above, %", "Median's bias, %"),
        peak_rows(bench),
    )
