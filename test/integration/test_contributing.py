"""Adds a model by following CONTRIBUTING.md, in a copy of the tree."""

import re
import shutil
from pathlib import Path

from clusters import TOP, run


def test_a_new_model_works_with_the_verbs(tmp_path: Path) -> None:
    tree = tmp_path / "tree"
    # The objects come along, with their dates, so only what the steps change is built again.
    skipped = shutil.ignore_patterns(".git", "fuzz", "mypy", "*-sanitized", "core*-*")
    shutil.copytree(TOP, tree, symlinks=True, ignore=skipped)
    page = (TOP / "CONTRIBUTING.md").read_text()
    steps = re.findall(r"^\d\. [^`]*`([^`]+)`.*?```\w+\n(.*?)```", page, re.S | re.M)
    assert len(steps) == 3
    for name, code in steps:
        (tree / name).parent.mkdir(exist_ok=True)
        with (tree / name).open("a") as file:
            file.write(code)

    query = """
        SELECT forecast, lower < forecast AND forecast < upper
        FROM (SELECT series(t, t) AS s FROM generate_series(1, 20) AS t) AS built,
             forecast(s, 1, fit(s, combine(ARRAY[average(3), naive()], 'equal')))"""
    printed = run(tree / "scripts/with-cluster", "psql", "-XAtc", query)
    # Half of the mean of 18, 19 and 20, and half of 20.
    assert printed == "19.5|t"
