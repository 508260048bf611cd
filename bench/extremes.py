"""Every model, verb and aggregate at the largest sizes: time, memory and delay of a cancellation.

A request to log the memory contexts is served at the same checks as a cancellation, but lets the
query go on. So one run, pelted with requests, shows its longest stretch without a check.
ONLY=pattern picks calls by name; SECONDS_EACH sets the statement timeout. To cap memory, start the
cluster under `ulimit -v`.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import psycopg
from backend import Backend, load_models, server_log
from harness import Bench

PROMISED_MS = 100

VALUE = "100 + t / 1e5 + 20 * sin(t * pi() / 12) + 9 * sin(t * pi() / 84) + 5 * random()"
HOURS = "timestamptz '1800-01-01' + t * interval '1 hour'"
WIDE_X = "ARRAY(SELECT random() FROM generate_series(1, 500) WHERE t > 0)"
ROWS = {
    "long": f"SELECT {HOURS} AS ts, {VALUE} AS y FROM generate_series(1, 2000000) AS t",
    "gappy": "SELECT * FROM long_rows WHERE random() < 0.8",
    "days": f"SELECT date '1990-01-01' + t AS ts, {VALUE} AS y FROM generate_series(1, 2000000) t",
    "sparse": "SELECT * FROM long_rows WHERE random() < 0.001 OR ts < '1800-02-01'",
    "years": "SELECT * FROM long_rows ORDER BY ts LIMIT 45000",
    "short": f"SELECT {HOURS} AS ts, {VALUE} AS y FROM generate_series(1, 500) AS t",
    "wide": f"SELECT {HOURS} AS ts, CASE WHEN t <= 49000 THEN {VALUE} END AS y, {WIDE_X} AS x "
    "FROM generate_series(1, 49100) AS t",
    "tall": f"SELECT {HOURS} AS ts, CASE WHEN t < 1999900 THEN {VALUE} END AS y, "
    "ARRAY(SELECT random() FROM generate_series(1, 11) WHERE t > 0) AS x "
    "FROM generate_series(1, 2000000) AS t",
}
WITH_X = ("wide", "tall")

VERBS = (
    "align(s, fill => 0)",
    "difference(s)",
    "points(s)",
    "residuals(s, naive())",
    "components(s, seasonal_naive(100000), 100000)",
    "forecast_total(s, 100000, naive(), 'day')",
    "forecast_quantiles(s, 100000, array_fill(0.3, '{100}'), naive())",
    "backtest(s, 100, naive(), 1000, 1)",
    "impact(s, (s).ts[1590000 + cardinality((s).ts) / 2000000 * 310002], naive())",
    "anomalies(s)",
    "forecast_paths(s, 100000, 100, naive())",
    "timeline(s, 100000, naive())",
    "revision(s, s, 100000, naive())",
    "chart(s, 100000, naive(), history => 2000000, kind => 'components')",
    "chart(s, 100000, naive())",
    "adf_test(s, 500)",
    "kpss_test(s, 10000)",
    "ljung_box(s, 10000)",
    "shapiro_wilk(s)",
    "acf(s, 10000)",
    "level_ratio_test(s)",
)
AGGREGATES = (
    "series(ts, y, x)",
    "ols_fit(y, x)",
    "vif(x)",
    "grey_relation(ts, y, x)",
    "combine_weights(y, x)",
    "combine_weights(y, x, 'grid')",
    "accuracy(y, x[1])",
    "classification(y > 110, x[1])",
    "train((y > 110)::int, x, logistic())",
    "train(y, x[1:5], ARRAY[ts::text], boost())",
    "train(y, x[1:5], ARRAY[ts::text], ols())",
)
LARGE_OPTIONS = (
    "sarima('{24,2,24}', '{4,2,4}', 52)",
    "sarima('{24,1,24}', '{4,1,4}', 24)",
    "sarima(period => 100000)",
    "ets(period => 100000)",
    "holt_winters(period => 100000)",
    "theta(100000)",
    "auto(period => 100000)",
    "mlp(256)",
    "prophet(holidays => holidays('US'))",
)
WINDOWS = (
    "ARRAY(SELECT holiday((i % 7)::text, date '1800-01-01' + i / 10, 3660, 3660) "
    "FROM generate_series(1, 20000) AS i)"
)
LAGGED = "ARRAY(SELECT generate_series(1, 50))"
PCAS = "combine(array_fill(pca(variance => 1), ARRAY[{}]), 'equal')"
COMBINATIONS = (
    ("forecast(s, 100, pca(pca(pca(pca(pca(pca(pca(ols()))))))))", "tall"),
    ("forecast(s, 100, stepwise(stepwise(stepwise(stepwise(ols(), 0), 0), 0), 0))", "tall"),
    ("forecast(s, 100000, combine(array_fill(naive(), '{11}'), 'median'))", "long"),
    ("forecast(s, 90000, combine(array_fill(naive(), '{255}'), 'median'))", "short"),
    ("forecast(s, 1000, combine(array_fill(naive(), '{255}'), 'min_sse'))", "years"),
    ("forecast(s, 100000, prophet(changepoints => 200, period => 99, period_order => 3))", "long"),
    ("forecast(s, 100, prophet(cap => 999, changepoints => 200, yearly_order => 100))", "wide"),
    ("forecast(s, 100000, neural_prophet(1000, '{80,80,80,80}'))", "years"),
    ("forecast(s, 100000, neural_prophet(300, steps => 300))", "years"),
    (f"forecast(s, 100, neural_prophet(39, lagged_regressors => {LAGGED}))", "wide"),
    (f"forecast(s, 1000, prophet(holidays => {WINDOWS}))", "years"),
    (f"forecast(s, 1000, sarima(holidays => {WINDOWS}))", "years"),
    (f"forecast(s, 1000, auto({WINDOWS}))", "years"),
    ("forecast(s, 100000, own_lags(ols(), '{1,50000,100000}'))", "gappy"),
    ("forecast(s, 100000, own_lags(svr()))", "years"),
    ("forecast(s, 100000, stack(ols(), naive(), ARRAY(SELECT generate_series(1, 100))))", "years"),
    ("forecast(s, 100, mlp(256, restarts => 100))", "wide"),
    ("forecast(s, 100000, sarima('{24,1,24}', '{4,1,4}', 150))", "years"),
    ("forecast_quantiles(s, 1, array_fill(0.3::float8, '{10000000}'), naive())", "short"),
    ("backtest(s, 5000, naive(), 2000, 1)", "years"),
    (f"train(y, x, {PCAS.format(8)}) FILTER (WHERE x[1] < 0.015)", "wide_rows"),
    (f"train(y, x, {PCAS.format(16)}) FILTER (WHERE x[1] < 0.015)", "wide_rows"),
    ("coefficients(fit(s, pca()))", "wide"),
    ("predict((SELECT train(y, x, pca()) FROM wide_rows), x)", "wide_rows"),
    ("predict((SELECT train(y, x, svr(1, 1, 0)) FROM wide_rows WHERE x[1] < 0.1), x)", "wide_rows"),
    ("combine_weights(y, x[1:255])", "wide_rows"),
    ("forecast(capacity(s, most => NULL), 100)", "tall"),
    ("pool(s) OVER ()", "long"),
    ("pool(s, keys) OVER ()", "network"),
    ("forecast(bookings(departure, snapshot, y), 300)", "snapshots"),
    ("reconcile(y, y - 1, y + 1, keys) OVER ()", "hierarchy"),
    ("reconcile(y, y - 1, y + 1, keys) OVER ()", "cube"),
)
GROUPINGS = {
    "hierarchy": "ARRAY[a, b, c]::text[] AS keys FROM generate_series(1, 125) AS a, "
    "generate_series(1, 125) AS b, generate_series(1, 125) AS c GROUP BY ROLLUP (a, b, c)",
    "cube": "ARRAY[a, b, c, d]::text[] AS keys FROM generate_series(1, 35) AS a, "
    "generate_series(1, 35) AS b, generate_series(1, 35) AS c, generate_series(1, 35) AS d "
    "GROUP BY CUBE (a, b, c, d)",
}


def calls() -> Iterator[tuple[str, str]]:
    """Each call, and the table that it runs on."""
    for name, takes_x, takes_rows in load_models():
        model = f"(SELECT model FROM models WHERE name = '{name}')"
        for shape in ROWS:
            if takes_x or shape not in WITH_X:
                yield f"forecast(s, {100 if shape in WITH_X else 100000}, {model})", shape
        yield f"fit(s, {model})", "long"
        if takes_rows:
            yield from ((f"train(y, x, {model})", f"{shape}_rows") for shape in WITH_X)
    for model in LARGE_OPTIONS:
        yield from ((f"forecast(s, 100000, {model})", shape) for shape in ("long", "gappy"))
    yield from ((verb, shape) for verb in VERBS for shape in ("long", "gappy"))
    yield "extend_regressors(s, 200, naive())", "wide"
    yield from ((call, f"{shape}_rows") for call in AGGREGATES for shape in WITH_X)
    yield "series(ts, y)", "gappy_rows"
    yield "series(ts, y, x)", "parallel_rows"
    yield from COMBINATIONS


def make_tables(bench: Bench) -> None:
    """Uncompressed, since PostgreSQL's own decompression can't be cancelled."""
    bench.execute("SELECT setseed(0)")
    for shape, rows in ROWS.items():
        bench.execute(f"CREATE UNLOGGED TABLE {shape}_rows AS {rows}")
        built = f"SELECT series(ts, y{', x' if shape in WITH_X else ''}) AS s FROM {shape}_rows"
        bench.execute(f"CREATE UNLOGGED TABLE {shape} AS {built} WITH NO DATA")
        bench.execute(f"ALTER TABLE {shape} ALTER s SET STORAGE EXTERNAL")
        bench.execute(f"INSERT INTO {shape} {built}")
    bench.execute("CREATE VIEW parallel_rows AS TABLE tall_rows")
    bench.execute("""
        CREATE UNLOGGED TABLE network AS
        SELECT ARRAY[route % 300, route % 301]::text[] AS keys,
               series((date '2020-01-01' + t * interval '1 month')::date, route + t % 12 * random()) AS s
        FROM generate_series(1, 50000) AS route, generate_series(1, 60) AS t GROUP BY route;
        CREATE UNLOGGED TABLE snapshots AS
        SELECT date '2000-01-01' + t AS departure, date '2000-01-01' + t - lead AS snapshot,
               400 - lead + 9 * random() AS y
        FROM generate_series(1, 7000) AS t, generate_series(0, 360) AS lead WHERE t - lead < 6700""")
    for name, keyed in GROUPINGS.items():
        bench.execute(f"CREATE UNLOGGED TABLE {name} AS SELECT count(*) * random() AS y, {keyed}")


def outcome_of(backend: Backend, query: str) -> str:
    try:
        backend.execute(query)
    except psycopg.errors.QueryCanceled:
        return "timed out"
    except psycopg.Error as error:
        return f"{error.sqlstate}: {error.diag.message_primary}"
    return "answered"


def watch(bench: Bench, query: str) -> tuple[str, float, float, float]:
    """The outcome, CPU seconds, peak megabytes and longest deaf stretch in CPU milliseconds."""
    backend = Backend()
    backend.execute(f"SET statement_timeout = '{os.environ.get('SECONDS_EACH', 8)}s'")
    backend.execute(f"SET max_parallel_workers_per_gather = {int('parallel_rows' in query)}")
    longest = 0.0
    with ThreadPoolExecutor(1) as pool, server_log().open("rb") as log:
        running = pool.submit(outcome_of, backend, f"EXPLAIN (ANALYZE, TIMING OFF) {query}")
        while not running.done():
            log.seek(0, os.SEEK_END)
            asked = backend.cpu_seconds()
            bench.execute("SELECT pg_log_backend_memory_contexts(%s)", backend.pid)
            while not running.done() and b"Grand total" not in log.read():
                time.sleep(0.002)
            longest = max(longest, backend.cpu_seconds() - asked)
            time.sleep(0.005)
    figures = running.result(), backend.cpu_seconds(), backend.megabytes("VmHWM"), longest * 1e3
    backend.connection.close()
    return figures


def run(bench: Bench) -> None:
    make_tables(bench)
    print("| Call | Data | Outcome | CPU s | Peak MB | Deaf ms |\n" + "| --- " * 6 + "|")
    delays = []
    for call, table in calls():
        name = re.sub(r"\(SELECT model .* = '(\w+)'\)", r"\1()", call)
        if re.search(os.environ.get("ONLY", ""), f"{name} {table}"):
            outcome, seconds, peak, deaf = watch(bench, f"SELECT {call} FROM {table}")
            print(
                f"| {name} | {table} | {outcome} | {seconds:.2f} | {peak:.0f} | {deaf:.0f} |",
                flush=True,
            )
            delays.append(deaf)
    late = sum(delay > PROMISED_MS for delay in delays)
    print(
        f"\n{len(delays)} calls; longest delay {max(delays):.0f} ms; {late} over {PROMISED_MS} ms\n"
    )
