"""series(), GM(1,1) and chart(), against the least that collecting the same rows can cost."""

from itertools import product

from harness import Bench

COLLECT = "array_agg(ts), array_agg(y)"
LIMIT = 1.5

# Name, groups, rows in each, the time of row t, and which rows to keep.
CASES = (
    ("2,000 of 120 months", 2000, 120, "(date '2010-01-01' + t * interval '1 mon')::date", "true"),
    (
        "the same with gaps",
        2000,
        120,
        "(date '2010-01-01' + t * interval '1 mon')::date",
        "t % 17 <> 5",
    ),
    ("10,000 of 12 years", 10000, 12, "2000 + t", "true"),
    ("100 of 2,500 days", 100, 2500, "date '2015-01-01' + t", "true"),
    ("1 of 300,000 hours", 1, 300000, "timestamptz '1990-01-01' + t * interval '1 h'", "true"),
)


def run(bench: Bench) -> None:
    for (name, groups, length, time, kept), shuffled in product(CASES, (False, True)):
        bench.execute(
            "DROP TABLE IF EXISTS traffic; CREATE TABLE traffic AS "
            f"SELECT id, {time} AS ts, 1000 + 300.0 * t / {length} + 20 * random() AS y "
            f"FROM generate_series(1, {groups}) AS id, generate_series(1, {length}) AS t "
            f"WHERE {kept} ORDER BY {'random()' if shuffled else 'id, t'}"
        )
        bench.execute("VACUUM ANALYZE traffic")
        floor = bench.time_sql(f"SELECT {COLLECT} FROM traffic GROUP BY id")
        for work, call, within in (
            ("series()", "series(ts, y)", LIMIT),
            ("gm11_forecast()", "gm11_forecast(series(ts, y), 5)", LIMIT),
            ("chart(), history only", "chart(series(ts, y), 0)", None),
        ):
            ours = bench.time_sql(f"SELECT {call} FROM traffic GROUP BY id")
            bench.compare(work, name + ", shuffled" * shuffled, ours, COLLECT, floor, within=within)
