"""CPU time of one warm call, in seconds. Unlike wall time, it holds on a busy machine."""

from __future__ import annotations

import csv
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from panels import Panel

ENOUGH_SECONDS = 0.3
ROUNDS = 3


def warm_time(work: Callable[[], object], clock: Callable[[], float]) -> float:
    """The best mean of a few rounds, after a call that warms up. Slow work runs only twice."""
    work()
    best, spent = float("inf"), 0.0
    for _ in range(ROUNDS):
        start, calls, elapsed = clock(), 0, 0.0
        while elapsed < ENOUGH_SECONDS / ROUNDS:
            work()
            calls, elapsed = calls + 1, clock() - start
        best, spent = min(best, elapsed / calls), spent + elapsed
        if spent > ENOUGH_SECONDS * ROUNDS:
            break
    return best


def process_clock(pid: int) -> Callable[[], float]:
    """Another process's CPU clock, as clock_getcpuclockid(3) numbers it on Linux."""
    return lambda: time.clock_gettime((~pid << 3) | 2)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_python(work: Callable[[], object]) -> float:
    """Counts child processes too: Prophet runs Stan in one."""
    return warm_time(work, lambda: time.process_time() + _children_seconds())


def _output_of(command: list[str], script: str, panel: Panel | None = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "script").write_text(script, encoding="utf-8")
        if panel:
            with (Path(folder) / "panel.csv").open("w", encoding="utf-8") as file:
                csv.writer(file).writerows(series.train.tolist() for series in panel.series)
        done = subprocess.run(
            [*command, "script"], cwd=folder, capture_output=True, text=True, check=False
        )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def run_r(script: str, panel: Panel | None = None) -> str:
    """What the script prints. A panel's train rows are given to it as `panel`, a list of ts."""
    if panel:
        script = f"""
            panel <- lapply(strsplit(readLines("panel.csv"), ","),
                            function(y) ts(as.numeric(y), frequency = {panel.period}))
            {script}"""
    return _output_of(["Rscript"], script, panel)


def time_r(work: str, panel: Panel | None = None, setup: str = "") -> float:
    """With a panel, the work is done on each series `y`, and the time is that of them all."""
    body = f"for (y in series) {{ {work} }}" if panel else work
    script = f"""
        suppressMessages({{ {setup} }})
        work <- function(series) {{ {body} }}
        cpu <- function() sum(proc.time()[1:2])
        for (warming in 1:2) work(panel[1])
        start <- cpu()
        calls <- 0
        while (cpu() - start < {ENOUGH_SECONDS}) {{ work(panel); calls <- calls + 1 }}
        cat("\\n", (cpu() - start) / calls)"""
    return float(run_r(script, panel).split()[-1])


def run_gretl(script: str) -> str:
    """What the script prints."""
    return _output_of(["gretlcli", "--batch", "--quiet"], f"set verbose off\n{script}\n")


def gretl_dataset(y: list[float], period: int) -> str:
    """Commands that make the series `y` gretl's data set."""
    values = ";".join(map(repr, y)).replace("nan", "NA")
    start = "1:1" if period > 1 else "1"
    return (
        f"nulldata {len(y)} --preserve\nsetobs {period} {start} --special-time-series\n"
        f"matrix values = {{{values}}}\nseries y = values\n"
    )


def time_gretl(work: str, panel: Panel) -> float:
    """Of the work on each series `y` of the panel, less a run that only loads and warms up."""

    def run(calls: int) -> float:
        loop = f"loop {1 + calls} --quiet\n{work}\nendloop\n"
        script = "".join(gretl_dataset(s.train.tolist(), panel.period) + loop for s in panel.series)
        start = _children_seconds()
        run_gretl(script)
        return _children_seconds() - start

    idle, calls = run(0), 1
    while (elapsed := run(calls) - idle) < max(ENOUGH_SECONDS, idle):
        calls *= 4
    return elapsed / calls
