"""ols_fit and predict against a bare scan; train, pca and vif against NumPy's family."""

from __future__ import annotations

from functools import partial

import numpy as np
from harness import Bench, time_python
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.outliers_influence import variance_inflation_factor

GROUPS = 500


def make_rows(bench: Bench, rows: int, regressors: int, gaps: float, own: float = 1) -> str:
    """Fills the table `observed`, in which neighbouring rows belong to different groups."""
    x = ", ".join([f"{own} * random() + common"] * regressors)
    bench.execute(
        f"""DROP TABLE IF EXISTS observed, one_model, group_models;
        SELECT setseed(0.5);
        CREATE TABLE observed AS
        SELECT i % {GROUPS} AS grp,
               CASE WHEN random() >= {gaps} THEN x[1] - 2 * x[2] + random() END AS y, x
        FROM (SELECT i, ARRAY[{x}] AS x
              FROM (SELECT i, random() AS common FROM generate_series(1, {rows}) AS i) AS a) AS b;
        CREATE TABLE one_model AS SELECT ols_fit(y, x) AS model FROM observed;
        CREATE TABLE group_models AS SELECT grp, ols_fit(y, x) AS model FROM observed GROUP BY grp"""
    )
    bench.execute("VACUUM ANALYZE observed, one_model, group_models")
    return f"{rows:,} rows of {regressors}" + (", gaps" if gaps else "")


def against_scan(bench: Bench, rows: int, regressors: int, gaps: float) -> None:
    case = make_rows(bench, rows, regressors, gaps)
    sums = f"SELECT sum(y), sum(x[{regressors}]) FROM observed"
    scan = bench.time_sql(sums)
    fit = bench.time_sql("SELECT ols_fit(y, x) FROM observed")
    limit = 1.5 if regressors <= 8 else None
    bench.compare(f"ols_fit, {regressors} regressors", case, fit, "sums", scan, within=limit)

    total = "SELECT sum(y), sum(predict({}, x)) FROM observed"
    fresh = bench.time_sql(total.format("(SELECT ols_fit(y, x) FROM observed WHERE grp = 1)"))
    fresh -= bench.time_sql("SELECT ols_fit(y, x) FROM observed WHERE grp = 1")
    stored = bench.time_sql(total.format("(SELECT model FROM one_model)"))
    joined = bench.time_sql(total.format("model") + ", one_model")
    for source, ours in (("fitted in a subquery", fresh), ("stored", stored), ("joined", joined)):
        bench.compare(f"predict, {source}", case, ours, "sums", scan, within=2)
    if rows >= 1000 * GROUPS // 2:
        join = " JOIN group_models USING (grp)"
        ours = bench.time_sql(total.format("model") + join)
        theirs = bench.time_sql(sums + join)
        bench.compare(f"predict, {GROUPS} models", case, ours, "joined sums", theirs, within=2)


def nearly_collinear(bench: Bench) -> None:
    case = make_rows(bench, 200_000, 8, 0, own=1e-4)
    scan = bench.time_sql("SELECT sum(y), sum(x[8]) FROM observed")
    fit = bench.time_sql("SELECT ols_fit(y, x) FROM observed")
    bench.compare("ols_fit, nearly collinear", case, fit, "sums", scan, within=1.5)


def inflation_factors(design: NDArray[np.float64]) -> list[float]:
    return [variance_inflation_factor(design, j) for j in range(1, design.shape[1])]


def against_peers(bench: Bench, rows: int, regressors: int) -> None:
    case = make_rows(bench, rows, regressors, 0)
    table = np.array([[y, *x] for y, x in bench.execute("SELECT y, x FROM observed")])
    y, x = table[:, 0], table[:, 1:]
    rotated = make_pipeline(StandardScaler(), PCA(0.95), LinearRegression())
    design = np.column_stack([np.ones(rows), x])
    for call, peer, work in (
        ("train(y, x, ols())", "scikit-learn", partial(LinearRegression().fit, x, y)),
        ("train(y, x, pca())", "scikit-learn", partial(rotated.fit, x, y)),
        ("vif(x)", "statsmodels", partial(inflation_factors, design)),
    ):
        ours = bench.time_sql(f"SELECT {call} FROM observed")
        bench.compare(call, case, ours, peer, time_python(work))


def run(bench: Bench) -> None:
    for rows, regressors, gaps in ((10_000, 8, 0), (500_000, 8, 0), (100_000, 32, 0.1)):
        against_scan(bench, rows, regressors, gaps)
    nearly_collinear(bench)
    for rows, regressors in ((500, 7), (50_000, 20)):
        against_peers(bench, rows, regressors)
