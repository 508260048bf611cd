"""boost() beside LightGBM, and logistic() and classification() beside scikit-learn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import lightgbm
import numpy as np
import pandas as pd
from flights import late_flights
from harness import Bench, print_table, time_python
from regression_problems import Floats, Problem, diabetes, friedman, hourly_delays, ripples
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

OBJECTIVES = {"squared": "l2", "absolute": "l1", "poisson": "poisson", "logistic": "binary"}
LOSSES = {
    "squared": metrics.root_mean_squared_error,
    "absolute": metrics.mean_absolute_error,
    "poisson": metrics.mean_poisson_deviance,
    "logistic": metrics.log_loss,
}
# LightGBM's defaults. As ours stops early, it may grow fewer than these.
EQUAL_SETTINGS = "trees => 100, leaves => 31, rate => 0.1, "


@dataclass(frozen=True)
class Task:
    """The last `labels` columns of the problem's x are the codes of categories."""

    problem: Problem
    loss: str = "squared"
    labels: int = 0

    @property
    def inputs(self) -> str:
        return "x, labels" if self.labels else "x"

    def load(self, bench: Bench) -> None:
        numbers = self.problem.x.shape[1] - self.labels
        parts = {
            "known": (self.problem.x, self.problem.y),
            "unseen": (self.problem.test_x, self.problem.test_y),
        }
        for table, (x, y) in parts.items():
            values = np.where(np.isnan(x), None, x)[:, :numbers].tolist()  # type: ignore[call-overload]
            labels = x[:, numbers:].astype(int).astype(str).tolist()
            rows = zip(range(len(y)), y.tolist(), values, labels, strict=True)
            bench.copy(table, "id int, y float8, x float8[], labels text[]", rows)

    def query(self, model: str) -> str:
        fitted = f"(SELECT train(y, {self.inputs}, {model}) FROM known)"
        return f"SELECT predict({fitted}, {self.inputs}) FROM unseen"

    def peer(self) -> Floats:
        columns = self.problem.x.shape[1]
        categories = list(range(columns - self.labels, columns))
        rows = lightgbm.Dataset(self.problem.x, self.problem.y, categorical_feature=categories)
        settings = {"objective": OBJECTIVES[self.loss], "num_threads": 1, "verbose": -1}
        trees = lightgbm.train(settings, rows)
        return np.asarray(trees.predict(self.problem.test_x, num_threads=1))


def flights(bench: Bench, target: str) -> Problem:
    """Trained to September; on the embedded flights, on November."""
    rows = late_flights(bench.data)
    codes = [pd.factorize(rows[label])[0] for label in ("carrier", "origin", "dest")]
    x, y = np.column_stack([rows.time, rows.weekday, rows.recent, *codes]), rows[target].to_numpy()
    known = rows.scheduled < ("2013-10-01" if bench.data else "2013-12-01")
    return Problem(
        f"flights, {target}, {known.sum():,} × 6", x[known], y[known], x[~known], y[~known]
    )


def tasks(bench: Bench) -> Iterator[Task]:
    yield Task(flights(bench, "late"), "logistic", labels=3)
    yield Task(flights(bench, "minutes"), "absolute", labels=3)
    for number, rows, columns in (
        (1, 500, 10),
        (1, 5000, 50),
        (1, 100_000, 10),
        (2, 3000, 4),
        (3, 20_000, 4),
    ):
        yield Task(friedman(number, rows, columns))
    yield Task(ripples(3000))
    yield Task(diabetes())
    counts, means = list(hourly_delays(bench.data))[-2:]
    yield Task(counts, "poisson")
    yield Task(means)


def against_lightgbm(bench: Bench) -> None:
    rows = []
    for task in tasks(bench):
        task.load(bench)
        name, actual = task.problem.name, task.problem.test_y
        their_time, their_loss = time_python(task.peer), LOSSES[task.loss](actual, task.peer())
        row = [name, task.loss, f"{their_loss:.4g}"]
        for work, settings in (("boost, defaults", ""), ("boost, its settings", EQUAL_SETTINGS)):
            query = task.query(f"boost({settings}loss => '{task.loss}')")
            ours = np.array(bench.execute(f"{query} ORDER BY id"))[:, 0]
            row.append(f"{LOSSES[task.loss](actual, ours) / their_loss:.4f}")
            bench.compare(work, name, bench.time_sql(query), "LightGBM", their_time, faster=2)
        rows.append(row)
    header = ("Problem", "Loss", "LightGBM's", "Ours over it, defaults", "At its settings")
    print_table(header, rows)


def against_scikit_learn(bench: Bench) -> None:
    task = Task(flights(bench, "late"), "logistic", labels=3)
    problem = task.problem
    task.load(bench)
    bench.execute(
        """DROP TABLE IF EXISTS chances;
        CREATE TABLE chances AS
        SELECT y, predict((SELECT train(y, x, labels, logistic()) FROM known), x, labels) AS p
        FROM unseen"""
    )
    actual, chance = np.array(bench.execute("SELECT * FROM chances WHERE p IS NOT NULL")).T
    measures = (metrics.log_loss, metrics.brier_score_loss, metrics.roc_auc_score)
    scoring = "SELECT (classification(y, p)).* FROM chances"
    ((_, *ours),) = bench.execute(scoring)
    print_table(
        ("logistic() on the flights", "classification()", "Less scikit-learn's"),
        [
            (measure.__name__, f"{value:.4f}", f"{value - measure(actual, chance):.1e}")
            for measure, value in zip(measures, ours, strict=True)
        ],
    )
    theirs = time_python(lambda: [measure(actual, chance) for measure in measures])
    bench.compare("classification", problem.name, bench.time_sql(scoring), "scikit-learn", theirs)

    complete = ~np.isnan(problem.x).any(axis=1)
    design = pd.get_dummies(pd.DataFrame(problem.x[complete]), columns=[3, 4, 5], dtype=float)
    peer = LogisticRegression(solver="newton-cholesky")
    theirs = time_python(lambda: peer.fit(design.to_numpy(), problem.y[complete]))
    fitting = bench.time_sql("SELECT train(y, x, labels, logistic()) FROM known")
    bench.compare("logistic", problem.name, fitting, "scikit-learn", theirs)


def run(bench: Bench) -> None:
    against_lightgbm(bench)
    against_scikit_learn(bench)
