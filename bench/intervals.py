"""How often the 95% intervals of each single model hold the test values."""

from harness import Bench, Panel, print_table

MODELS = ("ets()", "holt_winters()", "theta()", "sarima()", "prophet()", "neural_prophet()")
PANELS = (
    "china_monthly",
    "routes_monthly",
    "europe_daily",
    "m3_monthly",
    "m3_quarterly",
    "m3_yearly",
)


def coverage(bench: Bench, panel: Panel, model: str) -> str:
    ((share,),) = bench.execute(
        "SELECT (accuracy(y, forecast, lower, upper)).coverage"
        f" FROM (SELECT series_id, (forecast(s, {panel.horizon}, {model})).*"
        f" FROM {bench.series_table(panel)}) AS f JOIN {panel.name} USING (series_id, ts)"
    )
    return f"{share:.0f}%"


def run(bench: Bench) -> None:
    panels = [bench.panel(name) for name in PANELS]
    print_table(
        ("Panel", *MODELS),
        [(panel.name, *(coverage(bench, panel, model) for model in MODELS)) for panel in panels],
    )
