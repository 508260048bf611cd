"""The learners on a series: how often their 95% intervals hold the test values, and their MASE."""

from harness import Bench, print_table
from intervals import PANELS, scores

MODELS = ("ols()", "svr()", "mlp()", "boost()", "stack(mlp(), ets())")
# Hourly series are long, and the learners slow on them.
SERIES, HOURLY_SERIES = 100, 25


def run(bench: Bench) -> None:
    rows = []
    for name in PANELS:
        panel = bench.panel(name, HOURLY_SERIES if name.endswith("hourly") else SERIES)
        cells = ("; ".join(scores(bench, panel, model)) for model in MODELS)
        rows.append((name, len(panel.series), *cells))
    print_table(("Panel", "Series", *MODELS), rows)
