"""How often the 95% intervals of each single model hold the test values, and each model's MASE."""

from harness import Bench, Panel, print_table

MODELS = ("ets()", "holt_winters()", "theta()", "sarima()", "prophet()", "neural_prophet()")
PANELS = (
    "china_monthly",
    "routes_monthly",
    "europe_monthly",
    "europe_daily",
    "tourism_monthly",
    "m3_monthly",
    "m3_quarterly",
    "m3_yearly",
    "m4_hourly",
)


def scores(bench: Bench, panel: Panel, model: str) -> tuple[str, str]:
    """The coverage and the MASE."""
    rows = bench.execute(
        "SELECT series_id, array_agg(forecast ORDER BY ts), avg((y BETWEEN lower AND upper)::int)"
        f" FROM (SELECT series_id, (forecast(s, {panel.horizon}, {model})).*"
        f" FROM {bench.series_table(panel)}) AS f JOIN {panel.name} USING (series_id, ts)"
        " GROUP BY series_id"
    )
    forecasts = {name: values for name, values, _ in rows}
    coverage = sum(share for _, _, share in rows) / len(rows)
    return f"{coverage:.1%}", f"{panel.mase(forecasts[s.name] for s in panel.series):.3f}"


def run(bench: Bench) -> None:
    results = {}
    for name in PANELS:
        panel = bench.panel(name)
        results[name] = [scores(bench, panel, model) for model in MODELS]
    for place, title in enumerate(("Coverage", "MASE")):
        print_table(
            (title, *MODELS),
            [(name, *(score[place] for score in row)) for name, row in results.items()],
        )
