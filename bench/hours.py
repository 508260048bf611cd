"""auto() on airports' hours and days: accuracy, coverage, the day's peak, and speed.

The data folder holds tables/hubs_hourly.csv.gz and tables/airports_daily.csv.gz, as networks.py
describes them. Without a folder, generated airports stand in.
"""

from __future__ import annotations

from harness import Bench, print_table
from networks import COLUMNS, HEADER, Job, load_table, prepare_origin, score

FORTNIGHTS = Job(
    "hubs_hourly", ("2024-03-25", "2024-06-03", "2024-10-21", "2024-12-16"), 336, "1 hour"
)
QUARTERS = Job("hubs_hourly", ("2024-02-05", "2024-09-02"), 2016, "1 hour")
DAILY_ORIGINS = (
    *("2024-02-05", "2024-04-01", "2024-06-10", "2024-10-21", "2024-12-16"),
    *("2025-03-24", "2025-06-02", "2025-10-20"),
)
DAYS = Job("airports_daily", DAILY_ORIGINS, 28, "1 day")

# Three airports with a summer peak, quiet Saturdays and two waves a day.
STAND_IN = """
    SELECT 'airport ' || k, 'all', ts, round(
               20 * k * (1 - 0.2 * cos(2 * pi() * extract(doy FROM ts) / 365))
               * (1 - 0.2 * (extract(dow FROM ts) = 6)::int)
               * (1 + 0.8 * sin(extract(hour FROM ts) * pi() / 6)) * (1 + 0.1 * sin(1.7 * k * t * t))), NULL
    FROM generate_series(1, 3) AS k,
         generate_series(timestamp '2022-01-01', '2025-12-31', '{step}') WITH ORDINALITY AS times (ts, t)
"""


def load_airports(bench: Bench, job: Job) -> None:
    if bench.data is None:
        bench.execute(f"CREATE TEMP TABLE {job.table} ({COLUMNS})")
        bench.execute(f"INSERT INTO {job.table} {STAND_IN.format(step=job.step)}")
    load_table(bench, job.table)


def peak_coverage(bench: Bench, job: Job) -> float:
    """The share of days, in percent, whose busiest hour lies in the 90% range of 200 paths'."""
    inside = days = 0
    for origin in job.origins:
        prepare_origin(bench, job, origin, with_x=False)
        counts = bench.execute(f"""
            SELECT count(*) FILTER (WHERE actual BETWEEN ends[1] AND ends[2]), count(*)
            FROM (SELECT key1, day, percentile_cont(ARRAY[0.05, 0.95]) WITHIN GROUP (ORDER BY peak) AS ends
                  FROM (SELECT key1, ts::date AS day, max(value) AS peak
                        FROM histories, forecast_paths(s, {job.horizon}, 200) GROUP BY 1, 2, path) AS peaks
                  GROUP BY 1, 2) AS ranges
            JOIN (SELECT key1, ts::date AS day, max(y) AS actual FROM {job.table}
                  WHERE ts >= '{origin}' GROUP BY 1, 2) AS outcomes USING (key1, day)""")[0]
        inside, days = inside + counts[0], days + counts[1]
    return 100 * inside / days


def run(bench: Bench) -> None:
    load_airports(bench, FORTNIGHTS)
    load_airports(bench, DAYS)
    jobs = (FORTNIGHTS, QUARTERS, DAYS)
    rows = [(job.table, job.horizon, *score(bench, job).cells()) for job in jobs]
    print_table(("Table", "Horizon", *HEADER), rows)
    covered = peak_coverage(bench, FORTNIGHTS)
    print(f"The 90% range of the day's busiest hour covers {covered:.1f}%.\n")
