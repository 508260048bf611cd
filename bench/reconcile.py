"""reconcile() against a window sum over the same rows, from 1,000 leaves to 100,000."""

from harness import Bench, print_table

# Each airport has 50 routes, flown by airlines out of 200. Every forecast is up to 20% out.
ROWS = """
    CREATE TABLE grouped AS
    SELECT ARRAY[airport, airline] AS keys, y * (0.8 + 0.4 * random()) AS f, y / 4 * random() AS h
    FROM (SELECT airport, airline, sum(exp(8 * random())) AS y
          FROM generate_series(0, {leaves} - 1) AS n,
               LATERAL (SELECT (n / 50)::text, (n * 7 % 200)::text) AS k (airport, airline)
          GROUP BY {shape} (airport, airline)) AS sums"""


def run(bench: Bench) -> None:
    rows = []
    for shape in ("ROLLUP", "CUBE"):
        for leaves in (1_000, 10_000, 100_000):
            bench.execute(ROWS.format(leaves=leaves, shape=shape))
            ours = bench.time_sql("SELECT reconcile(f, f - h, f + h, keys) OVER () FROM grouped")
            bare = bench.time_sql("SELECT keys, h, sum(f) OVER () FROM grouped")
            bench.execute("DROP TABLE grouped")
            bench.compare("reconcile()", f"{shape}, {leaves:,} leaves", ours, "sum() OVER ()", bare)
            rows.append((shape, f"{leaves:,}", f"{ours / leaves * 1e6:.2f}"))
    print_table(("Shape", "Leaves", "µs a leaf"), rows)
