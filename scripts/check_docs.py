#!/usr/bin/python3 -IB
"""Runs the SQL of the docs, and checks that each page shows what its queries print.

A page's ```sql blocks run in order, in one psql session, on a fresh copy of the example data.
What comes straight after a block is checked against what the block prints:
  ```result        psql's tables and messages. The block may fail only if the result shows ERROR:
  ![...](x.svg)    the picture, which is the one value that the block returns

It needs a server with aviafc installed: scripts/with-cluster scripts/check_docs.py
"""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
PSQL = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-P", "footer=off", "-P", "pager=off"]
SESSION = {"PGTZ": "UTC", "PGDATESTYLE": "ISO, MDY", "PGCLIENTENCODING": "UTF8"}
SEPARATOR = "--next-block--"

BLOCK = re.compile(
    r"""^(?P<indent>\ *)```sql\ *\n (?P<sql>.*?) ^\ *```\ *$
        (?: \s* ^\ *```result\ *\n (?P<result>.*?) ^\ *```\ *$
          | \s* ^\ *!\[[^]]*\]\((?P<picture>[^)]+\.svg)\) )?""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
NUMBER = re.compile(r"(\d+(?:\.\d+)?)")
# The last digits of a fit differ between processors and libraries.
UNROUNDED = re.compile(r"\d\.\d{7}")
# A coordinate has one decimal, which those last digits can tip either way.
PIXEL_TOLERANCE = 0.11


class PageError(Exception):
    """Why a page fails."""


@dataclass
class Block:
    """A block of SQL on a page, and what the page shows after it."""

    found: re.Match[str]

    @property
    def line(self) -> int:
        return self.found.string.count("\n", 0, self.found.start()) + 1

    @property
    def psql_commands(self) -> str:
        may_fail = "ERROR:" in (self.found["result"] or "")
        is_picture = self.found["picture"] is not None
        return (
            rf"\echo {SEPARATOR} \set ON_ERROR_STOP {'off' if may_fail else 'on'} "
            rf"\pset format {'unaligned' if is_picture else 'aligned'} "
            rf"\pset tuples_only {'on' if is_picture else 'off'}"
        )


@contextmanager
def database(name: str, template: str) -> Iterator[str]:
    name = f"{name}_{os.getpid()}"
    subprocess.run(["createdb", "-T", template, name], check=True)
    try:
        yield name
    finally:
        subprocess.run(["dropdb", "-f", name], check=True)


def script_of(blocks: list[Block]) -> str:
    """Each block stays on its own lines, so that psql's line numbers are the page's."""
    script = ""
    for block in blocks:
        script += "\n" * (block.line - 1 - script.count("\n"))
        script += f"{block.psql_commands}\n{block.found['sql']}"
    return re.sub(
        r"(?m)^ *CREATE EXTENSION aviafc", "CREATE EXTENSION IF NOT EXISTS aviafc", script
    )


def run(blocks: list[Block], template: str) -> list[str]:
    """What each block prints. Files that a page writes go to a folder that is thrown away."""
    with database("page", template) as name, tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(TOP / "examples")
        done = subprocess.run(
            [*PSQL, "-d", name, "-f", "-"],
            input=script_of(blocks),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            cwd=folder,
            env=os.environ | SESSION,
            check=False,
        )
    printed = done.stdout.split(f"{SEPARATOR}\n")
    if done.returncode != 0:
        raise PageError(printed[-1][-2000:].replace("psql:<stdin>:", "line "))
    return [re.sub(r"(?m)^psql:<stdin>:\d+: ", "", text).strip("\n") + "\n" for text in printed[1:]]


def result_of(block: Block, printed: str) -> str:
    if UNROUNDED.search(printed):
        raise PageError(f"line {block.line}: round the numbers in the query\n{printed}")
    if "ERROR:" in block.found["result"] and "ERROR:" not in printed:
        raise PageError(f"line {block.line}: the page shows an error, but there is none\n{printed}")
    return "".join((block.found["indent"] + line).rstrip() + "\n" for line in printed.splitlines())


def is_same_picture(one: str, other: str) -> bool:
    first, second = NUMBER.split(one), NUMBER.split(other)
    return first[::2] == second[::2] and all(
        abs(float(a) - float(b)) <= PIXEL_TOLERANCE
        for a, b in zip(first[1::2], second[1::2], strict=True)
    )


def update_picture(path: Path, printed: str, write: bool) -> bool:
    """Whether the file is now the picture that was printed."""
    if not printed.startswith("<svg"):
        raise PageError(f"{path} follows a block that prints no picture\n{printed[:500]}")
    if path.exists() and is_same_picture(path.read_text("utf-8"), printed):
        return True
    if write:
        path.write_text(printed, "utf-8")
    return write


def check(page: Path, template: str, write: bool) -> None:
    text = page.read_text("utf-8")
    blocks = [Block(found) for found in BLOCK.finditer(text)]
    results = sum(block.found["result"] is not None for block in blocks)
    if results != len(re.findall(r"(?m)^ *```result *$", text)):
        raise PageError("a result block does not come straight after an sql block")
    if not blocks:
        return

    updated, stale = text, []
    # From the last block to the first, so that a change moves nothing that is still to come.
    for block, printed in reversed(list(zip(blocks, run(blocks, template), strict=True))):
        if block.found["result"] is not None:
            start, end = block.found.span("result")
            updated = updated[:start] + result_of(block, printed) + updated[end:]
        picture = block.found["picture"]
        if picture and not update_picture(page.parent / picture, printed, write):
            stale.append(f"{picture} is not what line {block.line} draws")

    if not write:
        stale += difflib.unified_diff(
            text.splitlines(), updated.splitlines(), "shown", "printed", n=1, lineterm=""
        )
    elif updated != text:
        page.write_text(updated, "utf-8")
    if stale:
        raise PageError("\n".join([*stale, "If the change is right, run: make docs"]))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--write", action="store_true", help="rewrite the results and pictures")
    parser.add_argument("pages", nargs="*", type=Path, help="every page, by default")
    arguments = parser.parse_args()
    pages = arguments.pages or [*sorted(TOP.glob("*.md")), *sorted(TOP.glob("docs/**/*.md"))]

    failures = 0
    with database("examples", "template0") as template:
        load = ["-c", "CREATE EXTENSION aviafc", "-f", "examples/data/load.sql"]
        subprocess.run([*PSQL, "-d", template, *load], cwd=TOP, check=True)
        for number, page in enumerate(pages, 1):
            try:
                check(page, template, arguments.write)
                print(f"ok {number} - {os.path.relpath(page)}", flush=True)
            except PageError as error:
                failures += 1
                print(f"not ok {number} - {os.path.relpath(page)}\n{error}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
