"""A backend's own memory after a tenth of a long run, and at its end. GROUPS_COUNT shortens it."""

from __future__ import annotations

import os
import time
from concurrent.futures import ThreadPoolExecutor

from backend import Backend, load_models
from harness import Bench, print_table

GROUPS = int(os.environ.get("GROUPS_COUNT", 1_000_000))
RAISES = 100_000

# Both set-returning calls stream, and the lateral aggregate starts afresh for each group.
OVER_GROUPS = """
    SELECT count(*) FROM (SELECT {call} FROM (SELECT generate_series(1, {groups}) AS g) AS groups,
        LATERAL (SELECT series(date '2024-01-01' + t / (1 + (g % 50 = 0)::int), 9 + (g + t * t) % 7) AS s,
                        ols_fit(g + t * t, ARRAY[t]) AS line
                 FROM generate_series(1, 24) AS t) AS built OFFSET 0) AS results"""
CALLS = {
    "forecast(s, 2, on_error => 'note')": GROUPS,
    "predict(line, ARRAY[1]), fit(s, naive(), 'note'), backtest(s, 1, naive(), 2, on_error => 'note')": GROUPS,
    "forecast_paths(s, 2, 2, naive(), on_error => 'note'), timeline(s, 1, naive(), on_error => 'note'), "
    "revision(s, s, 1, naive(), 'note')": GROUPS // 10,
    "(SELECT forecast(pool(s) OVER (), 1, on_error => 'note') FROM generate_series(1, 3) LIMIT 1)": GROUPS
    // 50,
    "(SELECT forecast(capacity(bookings(date '2024-01-01' + t / 4, date '2024-01-01' + t / 4 - t % 4, "
    "g % 9 + t, 99)), 1, on_error => 'note') FROM generate_series(0, 79) AS t LIMIT 1)": GROUPS
    // 50,
    "(SELECT predict(train(g + t, t, ARRAY[(g + t % 3)::text], boost(2)), 1, '{a}') "
    "FROM generate_series(1, 40) AS t)": GROUPS // 50,
    "forecast(s, 2, (SELECT model FROM plain OFFSET g % (SELECT count(*) FROM plain) LIMIT 1), "
    "on_error => 'note')": GROUPS // 50,
}
RAISING = f"""
    DO $$ BEGIN FOR i IN 1..{RAISES} LOOP BEGIN
        CASE i % 5
        WHEN 0 THEN PERFORM forecast(series(t / 2, t), 1) FROM generate_series(1, 9) AS t;
        WHEN 1 THEN PERFORM forecast(series(t, t), 1, sarima('{{9,1,9}}')) FROM generate_series(1, 9) AS t;
        WHEN 2 THEN PERFORM forecast(series(t, t, t * t), 1) FROM generate_series(1, 9) AS t;
        WHEN 3 THEN PERFORM predict(ols_fit(t, ARRAY[t]), ARRAY[1, 2]) FROM generate_series(1, 9) AS t;
        ELSE PERFORM combine(ARRAY[naive(), jsonb_build_object('kind', i::text)::forecast_model]);
        END CASE;
        RAISE assert_failure;
    EXCEPTION WHEN data_exception THEN END; END LOOP; END $$"""


def follow(query: str) -> tuple[str, str]:
    backend = Backend()
    samples = []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(backend.execute, query)
        while not running.done():
            samples.append(backend.megabytes("RssAnon"))
            time.sleep(0.02)
        running.result()
    backend.connection.close()
    tenth = len(samples) // 10 + 1
    return f"{max(samples[:tenth]):.1f}", f"{max(samples):.1f}"


def run(bench: Bench) -> None:
    load_models()
    bench.execute("CREATE TABLE plain AS SELECT model FROM models WHERE NOT needs_x")
    rows = [
        (call, f"{groups:,} groups", *follow(OVER_GROUPS.format(call=call, groups=groups)))
        for call, groups in CALLS.items()
    ]
    rows.append(("five kinds of error", f"{RAISES:,} calls", *follow(RAISING)))
    print_table(("Call", "Run", "Peak MB in the first tenth", "Peak MB"), rows)
