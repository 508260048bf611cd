"""Runs the benchmarks and prints Markdown: scripts/with-cluster python bench/run.py [topic ...]"""

from __future__ import annotations

import argparse
import importlib
import os
from pathlib import Path


def find_topics() -> list[str]:
    """Found by their text, so that one topic runs without the peers of the others."""
    files = sorted(Path(__file__).parent.glob("*.py"))
    return [file.stem for file in files if "\ndef run(bench" in file.read_text(encoding="utf-8")]


def main() -> None:
    topics = find_topics()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic", nargs="*", help=f"any of {', '.join(topics)}; all by default")
    parser.add_argument(
        "--data",
        type=Path,
        help="a folder with panels/ and aviation/; without it, embedded and generated series serve",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.topic) - set(topics):
        parser.error(f"no topic {', '.join(sorted(unknown))}; there are {', '.join(topics)}")
    if arguments.data and not (arguments.data / "panels").is_dir():
        parser.error(f"{arguments.data} has no panels folder")

    # One core for the peers too. Their libraries read these when first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from harness import Bench

    bench = Bench(arguments.data.resolve() if arguments.data else None)
    for topic in arguments.topic or topics:
        print(f"## {topic}\n", flush=True)
        importlib.import_module(topic).run(bench)
        bench.report()


if __name__ == "__main__":
    main()
