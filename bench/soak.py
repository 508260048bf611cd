"""Ten minutes of pgbench with 8 clients: mixed calls, bad input and cancellations.

SOAK_SECONDS sets another length.
"""

from __future__ import annotations

import os
import re
import subprocess

from backend import load_models
from harness import TOP, Bench, print_table

CLIENTS = 8

# The timeout is long enough to strike inside the function, also on a busy machine.
SCRIPT = r"""
\set id random(1, :calls)
\set timeout random(150, 250)
\if random(1, 20) = 1
    SET statement_timeout = :timeout;
    SELECT soak_until_cancelled(:id);
\endif
SELECT soak(:id);
"""


def run(bench: Bench) -> None:
    load_models()
    bench.execute((TOP / "bench" / "soak.sql").read_text())
    [(calls,)] = bench.execute("SELECT count(*) FROM soak_calls")
    seconds = os.environ.get("SOAK_SECONDS", "600")
    command = ["pgbench", "-n", f"-c{CLIENTS}", f"-T{seconds}", f"-Dcalls={calls}", "-f-"]
    report = subprocess.run(command, input=SCRIPT, text=True, stdout=subprocess.PIPE, check=True)
    [checked] = re.findall(r"actually processed: (\d+)", report.stdout)
    # A restart would have ended this connection.
    [counts] = bench.execute(
        "SELECT last_value, (SELECT count(*) FROM soak_changes) FROM soak_cancellations"
    )
    header = ("Seconds", "Distinct calls", "Answers checked", "Cancellations", "Changed answers")
    print_table(header, [(seconds, calls, checked, *counts)])
