"""svr() and mlp() beside scikit-learn: agreement, test errors and speed."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from harness import Bench, print_table, time_python
from regression_problems import Floats, Problem, all_problems, friedman, hourly_delays
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

COSTS = [0.25, 1, 4, 16, 64]
GAMMAS = [2**-7, 2**-5, 2**-3, 0.5, 2]


def standardised(values: Floats, like: Floats) -> Floats:
    scaled: Floats = (values - like.mean(axis=0)) / like.std(axis=0, ddof=1)
    return scaled


def peer_fit(peer: Any, problem: Problem) -> Any:
    warnings.simplefilter("ignore", ConvergenceWarning)
    return peer.fit(standardised(problem.x, problem.x), standardised(problem.y, problem.y))


def peer_predictions(peer: Any, problem: Problem) -> Floats:
    scaled = peer_fit(peer, problem).predict(standardised(problem.test_x, problem.x))
    return np.asarray(problem.y.mean() + problem.y.std(ddof=1) * scaled)


def network(hidden: int = 10, alpha: float = 1e-4) -> Any:
    return MLPRegressor(
        hidden_layer_sizes=(hidden,), activation="tanh", solver="lbfgs", alpha=alpha, random_state=0
    )


def tuned_peers() -> dict[str, Any]:
    folds = KFold(5, shuffle=True, random_state=0)
    grids = {
        "svr()": (SVR(), {"C": COSTS, "gamma": GAMMAS, "epsilon": [0.1, 0.3]}),
        "mlp()": (
            network().set_params(max_iter=400),
            {"hidden_layer_sizes": [(10,), (30,)], "alpha": [0.01, 0.1, 1, 10]},
        ),
    }
    return {
        model: GridSearchCV(peer, grid, cv=folds, scoring="neg_mean_squared_error")
        for model, (peer, grid) in grids.items()
    }


def load(bench: Bench, problem: Problem) -> None:
    bench.copy("known", "y float8, x float8[]", zip(problem.y, problem.x.tolist(), strict=True))
    bench.copy("unseen", "id int, x float8[]", enumerate(problem.test_x.tolist()))


def our_predictions(bench: Bench, model: str) -> Floats:
    fitted = f"(SELECT train(y, x, {model}) FROM known)"
    return np.array(bench.execute(f"SELECT predict({fitted}, x) FROM unseen ORDER BY id"))[:, 0]


def our_time(bench: Bench, model: str) -> float:
    return bench.time_sql(f"SELECT train(y, x, {model}) FROM known")


def compare_errors(bench: Bench) -> None:
    rows = []
    for problem in all_problems(bench.data):
        load(bench, problem)
        fixed = peer_predictions(SVR(C=4, gamma=0.1, epsilon=0.1, tol=1e-6), problem)
        apart = np.abs(our_predictions(bench, "svr(4, 0.1, 0.1)") - fixed).max() / problem.y.std()
        row = [problem.name, f"{apart:.4f}"]
        for model, peer in tuned_peers().items():
            ours = problem.error(our_predictions(bench, model))
            theirs = problem.error(peer_predictions(peer, problem))
            row += [f"{ours:.4g}", f"{ours / theirs:.3f}"]
        rows.append(row)
    errors = ("svr() RMSE", "Over tuned SVR's", "mlp() RMSE", "Over tuned MLPRegressor's")
    print_table(("Problem", "Fixed svr: most from libsvm, in SDs of y", *errors), rows)


def compare_speed(bench: Bench, problem: Problem) -> None:
    load(bench, problem)
    if len(problem.y) < 1000:
        search = GridSearchCV(SVR(), {"C": COSTS, "gamma": GAMMAS}, cv=10)
        theirs = time_python(lambda: peer_fit(search, problem))
        grid = f"svr(epsilon => 0.1, folds => 10, costs => ARRAY{COSTS}, gammas => ARRAY{GAMMAS})"
        for work, model in (("svr, 25 points, 10 folds", grid), ("svr(), its own search", "svr()")):
            bench.compare(work, problem.name, our_time(bench, model), "libsvm", theirs, faster=5)
    theirs = time_python(lambda: peer_fit(SVR(C=4, gamma=0.1), problem))
    ours = our_time(bench, "svr(4, 0.1, 0.1)")
    bench.compare("svr, fixed settings", problem.name, ours, "libsvm", theirs)

    theirs = time_python(lambda: peer_fit(network(), problem))
    their_error = problem.error(peer_predictions(network(), problem))
    for model, faster in (("mlp(10, restarts => 1)", 5), ("mlp()", 1)):
        ratio = problem.error(our_predictions(bench, model)) / their_error
        case = f"{problem.name}; {ratio:.2f} of its error"
        bench.compare(model, case, our_time(bench, model), "L-BFGS", theirs, faster=faster)


def run(bench: Bench) -> None:
    delays = next(hourly_delays(bench.data))
    for problem in (friedman(1, 500, 7), friedman(3, 300), delays, friedman(1, 4000)):
        compare_speed(bench, problem)
    bench.report()
    compare_errors(bench)
