"""Accuracy on whole networks, whose routes open, pause and close. Other topics import the scoring.

The data folder holds tables/<name>.csv.gz, with the columns key1, key2, ts, y and x. An origin is
the first period forecast. A series is scored if it had traffic in the year before the origin.
"""

from __future__ import annotations

import gzip
from collections.abc import Sequence
from dataclasses import dataclass

from clocks import process_clock
from harness import Bench, print_table

COLUMNS = "key1 text, key2 text, ts timestamp, y float8, x float8"
NORMAL = "sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())"

# Forty routes with a summer peak: they open in different months, and every seventh closes.
STAND_IN = """
    SELECT 'hub ' || route % 4, 'town ' || route, timestamp '2005-01-01' + t * interval '1 month',
           flies * round(seats * (0.75 + 0.12 * sin(t * pi() / 6) + 0.04 * sin(route * t * t))), flies * seats
    FROM generate_series(1, 40) AS route, generate_series(0, 251) AS t,
         LATERAL (SELECT 1000 * route + 20 * t AS seats,
                         (t >= route * route / 7 AND (route % 7 > 0 OR t < 100 + 3 * route))::int AS flies) AS plan
"""


@dataclass(frozen=True)
class Job:
    table: str
    origins: Sequence[str]
    horizon: int = 12
    step: str = "1 month"


NETWORKS = (
    Job("europe_routes", ("2014-04-01", "2016-10-01")),
    Job("india_routes", ("2018-01-01", "2019-03-01", "2023-04-01", "2024-11-01")),
    Job("sfo_airlines", ("2012-07-01", "2015-07-01", "2018-07-01")),
    Job("australia_routes", ("2016-01-01", "2019-01-01", "2025-01-01")),
)


@dataclass(frozen=True)
class Score:
    wape: float  # 100 sum |y - forecast| / sum y
    young_wape: float | None  # of the series whose traffic began in the last 18 months
    coverage: float  # of the 95% interval, in percent
    wild: int  # series with a forecast over twice all that they carried, before or after the origin
    over_x: int  # rows whose forecast exceeds x, where x is given
    unanswered: int  # rows
    series: int
    seconds: float  # of the backend's CPU

    def cells(self) -> tuple[object, ...]:
        young = "" if self.young_wape is None else f"{self.young_wape:.1f}"
        figures = (f"{self.wape:.2f}", young, f"{self.coverage:.1f}%")
        return (self.series, *figures, self.wild, self.unanswered, f"{self.seconds:.1f}")


HEADER = ("Series", "WAPE", "Of young series", "Coverage", "Wild", "Unanswered", "CPU seconds")


def load_table(bench: Bench, name: str) -> None:
    """Loads the table under its own name, once. Without a data folder, generated routes stand in."""
    if bench.execute("SELECT to_regclass(%s)", name)[0][0]:
        return
    bench.execute(f"CREATE TEMP TABLE {name} ({COLUMNS})")
    if bench.data is None:
        bench.execute(f"INSERT INTO {name} {STAND_IN}")
    else:
        statement = f"COPY {name} FROM STDIN (FORMAT csv, HEADER)".encode()
        with bench.connection.cursor().copy(statement) as copy:
            copy.write(gzip.decompress((bench.data / "tables" / f"{name}.csv.gz").read_bytes()))
    bench.execute(f"ANALYZE {name}")


def prepare_origin(bench: Bench, job: Job, origin: str, *, with_x: bool) -> None:
    """Makes `scored_keys`, and `histories`: a series `s` for every key, as known at the origin."""
    start, step = f"timestamp '{origin}'", f"interval '{job.step}'"
    last = f"{start} + {job.horizon - 1} * {step}"
    traffic = "y > 0 AND x > 0" if with_x else "y > 0"
    plans = f"""
        UNION ALL SELECT key1, key2, ts, NULL, coalesce(x, 0)
        FROM scored_keys CROSS JOIN generate_series({start}, {last}, {step}) AS ts
        LEFT JOIN {job.table} USING (key1, key2, ts)"""
    bench.execute(f"""
        DROP TABLE IF EXISTS scored_keys, histories;
        CREATE TEMP TABLE scored_keys AS
        SELECT key1, key2, max(y) AS peak,
               min(ts) FILTER (WHERE y > 0) >= {start} - interval '18 months' AS is_young
        FROM {job.table} WHERE ts <= {last} GROUP BY key1, key2
        HAVING count(*) FILTER (WHERE {traffic} AND ts < {start} AND ts >= {start} - interval '1 year') > 0;
        CREATE TEMP TABLE histories AS
        SELECT key1, key2, align(series(ts, y{", x" if with_x else ""}), {step}, {start} - {step}) AS s
        FROM (SELECT * FROM {job.table} WHERE ts < {start} {plans if with_x else ""}) AS known
        GROUP BY key1, key2;
        ANALYZE scored_keys, histories""")


def score(
    bench: Bench, job: Job, model: str = "auto()", series: str = "s", *, with_x: bool = False
) -> Score:
    """`series` is an expression in s, key1 and key2, such as "pool(s, ARRAY[key1, key2]) OVER ()"."""
    load_table(bench, job.table)
    clock, seconds = process_clock(bench.connection.info.backend_pid), 0.0
    bench.execute("""
        DROP TABLE IF EXISTS outcomes;
        CREATE TEMP TABLE outcomes (id text, is_young bool, peak float8, y float8, x float8,
                                    forecast float8, lower float8, upper float8)""")
    for origin in job.origins:
        prepare_origin(bench, job, origin, with_x=with_x)
        seconds -= clock()
        bench.execute(f"""
            CREATE TEMP TABLE forecasts AS
            SELECT key1, key2, f.ts, forecast, lower, upper
            FROM (SELECT key1, key2, {series} AS s FROM histories OFFSET 0) AS given
            JOIN scored_keys USING (key1, key2),
            forecast(s, {job.horizon}, {model}, on_error => 'note') AS f""")
        seconds += clock()
        bench.execute(f"""
            ANALYZE forecasts;
            INSERT INTO outcomes
            SELECT ('{origin}', key1, key2)::text, is_young, peak,
                   y, {"x" if with_x else "NULL"}, forecast, lower, upper
            FROM {job.table} JOIN scored_keys USING (key1, key2) LEFT JOIN forecasts USING (key1, key2, ts)
            WHERE ts >= '{origin}' AND ts < timestamp '{origin}' + {job.horizon} * interval '{job.step}'
                  AND y IS NOT NULL {"AND x IS NOT NULL" if with_x else ""};
            DROP TABLE forecasts""")
    figures = bench.execute("""
        SELECT 100 * sum(miss) / sum(y),
               100 * sum(miss) FILTER (WHERE is_young) / nullif(sum(y) FILTER (WHERE is_young), 0),
               100 * avg((y BETWEEN lower AND upper)::int)::float8,
               count(DISTINCT id) FILTER (WHERE forecast > 2 * peak),
               count(*) FILTER (WHERE forecast > x), count(*) - count(forecast), count(DISTINCT id)
        FROM outcomes, LATERAL (SELECT abs(y - coalesce(forecast, 0)) AS miss) AS errors""")[0]
    wape, young_wape, coverage, wild, over_x, unanswered, count = figures
    return Score(wape, young_wape, coverage, wild, over_x, unanswered, count, seconds)


def count_unstable(bench: Bench, job: Job) -> tuple[int, int]:
    """The series whose total moves by over 2% when each value gets 0.1% of noise, and all series."""
    moved = count = 0
    for origin in job.origins:
        prepare_origin(bench, job, origin, with_x=False)
        totals = [
            f"""(SELECT sum(forecast) FROM forecast(align({s}, '{job.step}',
                        timestamp '{origin}' - interval '{job.step}'), {job.horizon}, on_error => 'note'))"""
            for s in ("plain", "noisy")
        ]
        bench.execute("SELECT setseed(0.5)")
        row = bench.execute(f"""
            SELECT count(*) FILTER (WHERE abs(after - before) > 0.02 * before), count(*)
            FROM (SELECT {totals[0]} AS before, {totals[1]} AS after
                  FROM (SELECT series(ts, y) AS plain,
                               series(ts, y * (1 + 0.001 * {NORMAL})) AS noisy
                        FROM {job.table} JOIN scored_keys USING (key1, key2) WHERE ts < '{origin}'
                        GROUP BY key1, key2) AS pairs OFFSET 0) AS sums""")[0]
        moved, count = moved + row[0], count + row[1]
    return moved, count


def run(bench: Bench) -> None:
    rows = [
        (job.table, *score(bench, job).cells(), count_unstable(bench, job)[0]) for job in NETWORKS
    ]
    print_table(("Network", *HEADER, "Moved by noise"), rows)
