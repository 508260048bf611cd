"""Fits src/model/pool/prior.def, the coefficients that a pool starts from, and prints it.

Each table is pooled up to a date that is not after its first scored origin, and the last checkpoints
are averaged. A pool starts from the prior that is built in, so a few rounds of running this,
saving the output and building again bring it to rest.
"""

from __future__ import annotations

import string

from harness import Bench
from networks import Job, load_table, prepare_origin

# For each prior: the table, the first period left out, the series, and its share of the mean.
SOURCES = {
    "TRAFFIC": (
        ("europe_routes", "2014-01-01", "s", 0.4),
        ("india_routes", "2018-01-01", "s", 0.2),
        ("sfo_airlines", "2012-01-01", "s", 0.2),
        ("australia_routes", "2016-01-01", "s", 0.2),
    ),
    "LOAD_FACTORS": (
        ("europe_routes", "2014-01-01", "capacity(s)", 0.7),
        ("australia_routes", "2016-01-01", "capacity(s)", 0.3),
    ),
    "WITHOUT_SEASONS": (("world_annual", "1988-01-01", "s", 1.0),),
}
MISFITS = 6  # numbers before the weights
DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase + "+/"

# The members of AfcCoefficients: name, rows and columns.
TRAITS = 13
MEMBERS = (
    ("source", 4, TRAITS),
    ("window", 6, TRAITS),
    ("distance", 1, TRAITS),
    ("group", 1, 5),
    ("profile", 1, 5),
    ("growth", 1, 47),
    ("error", 1, TRAITS + 1),
)


# Rare traits would wander further in each round, so all but the errors' coefficients are shrunk.
SHRINKAGE = 0.85


def as_c(priors: dict[str, list[float]]) -> str:
    lines = [
        "/* Written by bench/pool_prior.py. The columns are the traits and terms of mixture.c. */"
    ]
    for prior, values in priors.items():
        lines.append(f"static const AfcWeights {prior} = {{.named = {{")
        numbers = iter(values)
        for name, rows, columns in MEMBERS:
            texts = []
            for _ in range(rows):
                kept = 1 if name == "error" else SHRINKAGE
                row = [f"{kept * next(numbers):5.2f}" for _ in range(columns)]
                parts = [", ".join(row[i : i + TRAITS]) for i in range(0, columns, TRAITS)]
                texts.append("{" + ",\n         ".join(parts) + "}")
            body = ",\n        ".join(texts)
            lines.append(
                f"    .{name} ="
                + (" {" if rows > 1 else "")
                + f"\n        {body}"
                + ("}," if rows > 1 else ",")
            )
        lines.append("}};")
    return "\n".join(lines) + "\n"


def learned(bench: Bench, table: str, until: str, series: str, *, with_x: bool) -> list[float]:
    """The weights of the last checkpoint, unpacked as src/model/pool/pool.c packs them."""
    load_table(bench, table)
    step = "1 year" if table == "world_annual" else "1 month"
    prepare_origin(bench, Job(table, (until,), 1, step), until, with_x=with_x)
    packed, checkpoints = bench.execute(f"""
        SELECT pool->>'weights', (pool->>'checkpoints')::int
        FROM (SELECT (pool({series}, ARRAY[key1, key2]) OVER ()).meta->'pool'->0 AS pool FROM histories) AS every
        WHERE pool IS NOT NULL LIMIT 1""")[0]
    digits = [DIGITS.index(digit) for digit in packed[-len(packed) // checkpoints :]]
    return [
        (digits[i] * 4096 + digits[i + 1] * 64 + digits[i + 2] - 2**17) / 4096
        for i in range(3 * MISFITS, len(digits), 3)
    ]


def run(bench: Bench) -> None:
    priors = {}
    for prior, sources in SOURCES.items():
        shares = [
            [
                share * weight
                for weight in learned(bench, table, until, series, with_x=prior == "LOAD_FACTORS")
            ]
            for table, until, series, share in sources
        ]
        priors[prior] = [sum(column) for column in zip(*shares, strict=True)]
    print(as_c(priors), end="")
