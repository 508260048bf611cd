"""Throwaway clusters, each on a socket in its own folder."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

TOP = Path(__file__).resolve().parents[2]
PG_CONFIG = os.environ.get("PG_CONFIG", "pg_config")
RELEASED = "0.1.0"
RELEASED_COMMIT = "0b4c872"


Rows = list[tuple[Any, ...]]


def run(*command: object, cwd: Path = TOP, **environment: str) -> str:
    """What the command prints. Its errors go to our own output."""
    words = [str(word) for word in command]
    env = os.environ | environment
    return subprocess.check_output(words, cwd=cwd, env=env, text=True).strip()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


def code_blocks(page: str, language: str) -> list[str]:
    text = (TOP / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@dataclass
class Cluster:
    bindir: Path
    folder: Path
    port: int = 5432

    def control(self, action: str, *arguments: object) -> str:
        return run("scripts/cluster", self.bindir, self.folder, action, *arguments)

    def start(self, *settings: str) -> None:
        self.control("start", f"port={self.port}", *settings)

    def client(self, program: str, *arguments: object) -> str:
        return run(
            self.bindir / program, *arguments, PGHOST=str(self.folder), PGPORT=str(self.port)
        )

    def psql(self, *arguments: object) -> str:
        return self.client("psql", "-XAtq", "-vON_ERROR_STOP=1", *arguments)

    def connect(self, user: str = "postgres") -> psycopg.Connection[tuple[Any, ...]]:
        return psycopg.connect(host=str(self.folder), port=self.port, user=user, autocommit=True)

    def execute(self, query: str, user: str = "postgres") -> Rows:
        with self.connect(user) as connection:
            cursor = connection.execute(query.encode())
            return cursor.fetchall() if cursor.description else []

    def load_examples(self) -> None:
        self.psql("-cCREATE EXTENSION aviafc", "-fexamples/data/load.sql")


class Site:
    """A folder that the server's user can reach. Its clusters stop when it closes."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder = folder
        self._cleanup = cleanup

    def cluster(self, name: str, bindir: Path | None = None, *, start: bool = True) -> Cluster:
        cluster = Cluster(bindir or Path(os.environ["AVIAFC_BINDIR"]), self.folder / name)
        self._cleanup.callback(cluster.control, "stop")
        # pg_upgrade needs both sides to agree on checksums, whose default has changed.
        cluster.control("create", "--data-checksums")
        if start:
            cluster.start()
        return cluster

    def stage(self, *arguments: str, pg_config: str = PG_CONFIG) -> Path:
        """A private copy of PostgreSQL under this folder. Gives its bin folder."""
        return Path(run("scripts/stage", self.folder, *arguments, PG_CONFIG=pg_config))

    def build_and_install(self, folder: Path, *arguments: str) -> None:
        """Into the staged copy. Unoptimised, to save time: other suites test the optimised code."""
        make = ("make", "-s", f"-j{os.cpu_count()}", f"PG_CONFIG={PG_CONFIG}", "OPTIMIZE=-O0 -g0")
        run(*make, *arguments, cwd=folder)
        run(*make, *arguments, "install", f"DESTDIR={self.folder}", cwd=folder)


@contextmanager
def open_site() -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="aviafc.", dir="/tmp") as folder, ExitStack() as stack:
        os.chmod(folder, 0o755)
        yield Site(Path(folder), stack)
