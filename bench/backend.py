"""A backend of the throwaway cluster, watched from outside."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

import psycopg
from clocks import process_clock
from panels import TOP


def load_models() -> list[tuple[str, bool, bool]]:
    """Makes the tests' table `models`. Gives each name, and whether it takes x and plain rows."""
    with psycopg.connect() as connection:
        exists = connection.execute("SELECT to_regclass('models')").fetchall()[0][0]
        if not exists:
            files = [f"-f{TOP}/test/sql/support/{name}.sql" for name in ("common", "models")]
            subprocess.run(["psql", "-Xq", "-vON_ERROR_STOP=1", *files], check=True)
        return connection.execute("SELECT name, takes_x, takes_rows FROM models").fetchall()


def server_log() -> Path:
    return Path(os.environ["PGHOST"]) / "log"


class Backend:
    def __init__(self) -> None:
        options = "-c max_parallel_workers_per_gather=0 -c jit=off"
        self.connection = psycopg.connect(autocommit=True, options=options)
        self.pid = self.connection.info.backend_pid
        self.cpu_seconds = process_clock(self.pid)

    def execute(self, query: str) -> None:
        self.connection.execute(query.encode())

    def megabytes(self, field: str) -> float:
        """RssAnon is its own memory now; VmHWM its peak, with the shared buffers that it read."""
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024
