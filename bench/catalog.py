"""Every model in the catalog by step, length, gaps, regressors and vector width; every verb beside
forecast(); every aggregate beside a sum. ONLY=pattern picks models and calls by name.
"""

from __future__ import annotations

import os
import re
from dataclasses import replace

import psycopg
from backend import load_models
from clocks import process_clock
from harness import Bench, generate, print_table, rounded
from panels import Step

LENGTHS: dict[Step, int] = {"month": 120, "day": 730, "hour": 672}
TOTALS = {"month": "year", "day": "week", "hour": "day"}
SERIES = 4
HORIZON = 12
GAPS = 0.1
LONG_PERIOD = 168
ENOUGH_SECONDS = 0.02

VERBS = (
    "forecast_quantiles(s, 12)",
    "forecast_total(s, 24, per => '{per}')",
    "forecast_paths(s, 12)",
    "timeline(s, 12)",
    "revision(align(s, through => (s).ts[cardinality((s).ts) - 3]), s, 12)",
    "forecast(capacity(s_x, most => NULL), 12)",
    "fit(s)",
    "forecast(s, 12, fitted)",
    "residuals(s)",
    "components(s)",
    "backtest(s, 12)",
    "impact(s, (s).ts[cardinality((s).ts) - 12])",
    "anomalies(s)",
    "chart(s, 12)",
    "extend_regressors(s_x, 60)",
    "coefficients(fitted)",
    "fit_statistics(fitted)",
    "align(s, fill => 0)",
    "difference(s)",
    "points(s)",
    "adf_test(s)",
    "kpss_test(s)",
    "ljung_box(s)",
    "shapiro_wilk(s)",
    "acf(s)",
    "level_ratio_test(s)",
)
AGGREGATES = (
    "series(t, y, x)",
    "ols_fit(y, x)",
    "train(y, x, ols())",
    "train(y, x, boost())",
    "train((y > 9)::int, x, ARRAY[(t % 20)::text], logistic())",
    "classification(y > 9, x[3] - 9)",
    "bookings(ts::date, ts::date - t % 24, y)",
    "vif(x)",
    "grey_relation(t, y, x)",
    "combine_weights(y, x)",
    "combine_weights(y, x, 'grid')",
    "accuracy(y, x[3])",
    "sum(weighted(x, '{0.2,0.3,0.5}'))",
    "sum(delay_minutes(ts, ts + t * interval '1 ms'))",
)


def is_wanted(name: str) -> bool:
    return bool(re.search(os.environ.get("ONLY", ""), name))


def make_table(bench: Bench, step: Step, length: int, gaps: float = 0.0) -> str:
    """A table of series: `s`, and `s_x` with three regressors, of which the first is of use."""
    panel = generate(step, SERIES, length, gaps)
    rows = bench.rows_table(replace(panel, name=f"{panel.name}_rows"))
    bench.execute(f"""
        SELECT setseed(0);
        CREATE TABLE {panel.name} AS
        SELECT series(ts, y) FILTER (WHERE split = 'train') AS s,
               series(ts, CASE split WHEN 'train' THEN y END,
                      ARRAY[coalesce(y, 1) * (1 + random()), 1 + random(), 1 + random()]) AS s_x
        FROM {rows} GROUP BY series_id ORDER BY series_id""")
    return panel.name


def time_call(bench: Bench, call: str, table: str) -> float | None:
    """CPU seconds a series; None if refused. Quick calls are repeated, slow ones get one series."""
    clock = process_clock(bench.connection.info.backend_pid)

    def seconds_each(count: int, copies: int) -> float:
        source = f"(TABLE {table} LIMIT {count}) AS t, generate_series(1, {copies})"
        start = clock()
        bench.execute(f"EXPLAIN (ANALYZE, TIMING OFF) SELECT {call} FROM {source}")
        return (clock() - start) / count / copies

    try:
        first = seconds_each(1, 1)
        if first > ENOUGH_SECONDS * SERIES:
            return first
        return seconds_each(SERIES, max(1, int(ENOUGH_SECONDS / SERIES / first)))
    except (psycopg.errors.DataException, psycopg.errors.ProgramLimitExceeded):
        return None


def milliseconds(seconds: float | None) -> str:
    return rounded(seconds * 1e3) if seconds else "refused"


def ratio(seconds: float | None, base: float | None) -> str:
    return f"{rounded(seconds / base)}×" if seconds and base else ""


def model_row(bench: Bench, name: str, takes_x: bool, tables: list[str]) -> list[str]:
    small, large, gappy = tables
    [(model, needs_x, has_period)] = bench.execute(
        "SELECT quote_literal(model), needs_x, 'period' = ANY (proargnames[:pronargs]) "
        "FROM models JOIN pg_proc ON proname = name WHERE name = %s",
        name,
    )
    call = f"forecast({'s_x' if needs_x else 's'}, {HORIZON}, {model})"
    base = time_call(bench, call, small)
    others = [time_call(bench, call, large), time_call(bench, call, gappy), None, None]
    if takes_x and not needs_x:
        others[2] = time_call(bench, f"forecast(s_x, {HORIZON}, {model})", small)
    if has_period and "hour" in small:
        long = f"jsonb_set({model}, '{{options,period}}', '{LONG_PERIOD}')"
        others[3] = time_call(bench, f"forecast(s, {HORIZON}, {long})", small)
    for width in (4, 2):
        bench.execute(f"SET aviafc.vector_width = {width}")
        others.append(time_call(bench, call, small))
    bench.execute("RESET aviafc.vector_width")
    return [name, milliseconds(base), *(ratio(other, base) for other in others)]


def time_models(bench: Bench, label: str, tables: list[str]) -> None:
    costs = ("10 times the history", f"{GAPS:.0%} missing", "3 regressors", f"Period {LONG_PERIOD}")
    print_table(
        (f"Model, {label}", "ms", *costs, "4 lanes", "2 lanes"),
        [model_row(bench, name, x, tables) for name, x, _ in load_models() if is_wanted(name)],
    )


def time_verbs(bench: Bench, label: str, tables: list[str], per: str) -> None:
    for table in tables:
        bench.execute(f"ALTER TABLE {table} ADD fitted forecast_model")
        bench.execute(f"UPDATE {table} SET fitted = fit(s)")
    base = time_call(bench, "forecast(s, 12)", tables[0])
    rows = []
    for call in (verb.format(per=per) for verb in VERBS if is_wanted(verb)):
        small, large, gappy = (time_call(bench, call, table) for table in tables)
        costs = (ratio(small, base), ratio(large, small), ratio(gappy, small))
        rows.append((call, milliseconds(small), *costs))
    header = ("ms", "Of forecast(s, 12)", "10 times the history", f"{GAPS:.0%} missing")
    print_table((f"Verb, {label}", *header), rows)


def time_aggregates(bench: Bench) -> None:
    bench.execute("""
        CREATE TABLE catalog_rows AS
        SELECT t, t % 1000 AS grp, timestamp '2010-01-01' + t * interval '1 h' AS ts,
               9 + sin(t) AS y,
               ARRAY[9 + sin(t) + random(), 8 + sin(t) + 2 * random(), 9 + random()] AS x
        FROM generate_series(1, 100000) AS t""")
    bench.execute("VACUUM ANALYZE catalog_rows")
    for case, key in (("100,000 rows", "()"), ("in 1,000 groups", "grp")):
        source = f"FROM catalog_rows GROUP BY {key}"
        sums = bench.time_sql(f"SELECT sum(y), sum(x[3]) {source}")
        for call in filter(is_wanted, AGGREGATES):
            ours = bench.time_sql(f"SELECT {call} {source}")
            bench.compare(call, case, ours, "sum(y), sum(x[3])", sums)


def run(bench: Bench) -> None:
    for step, length in LENGTHS.items():
        shapes = ((length, 0.0), (10 * length, 0.0), (length, GAPS))
        tables = [make_table(bench, step, *shape) for shape in shapes]
        time_models(bench, f"{length} {step}s", tables)
        time_verbs(bench, f"{length} {step}s", tables, TOTALS[step])
    time_aggregates(bench)
