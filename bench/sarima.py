"""sarima(): its likelihood beside R's and gretl's, and the accuracy of its search."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from clocks import gretl_dataset
from harness import Bench, Panel, print_table, run_gretl, run_r

SLACK = 0.05


@dataclass(frozen=True)
class Order:
    pdq: tuple[int, int, int]
    seasonal: tuple[int, int, int]

    def __str__(self) -> str:
        return f"{self.pdq}{self.seasonal}".replace(" ", "")

    @property
    def constant(self) -> bool:
        return self.pdq[1] + self.seasonal[1] == 0

    @property
    def sql(self) -> str:
        return f"ARRAY{list(self.pdq)}, ARRAY{list(self.seasonal)}, constant => {self.constant}"

    @property
    def gretl(self) -> str:
        pdq, seasonal = (" ".join(map(str, part)) for part in (self.pdq, self.seasonal))
        return f"arima {pdq} ; {seasonal} ; y --quiet {'' if self.constant else '--nc'}"


AIRLINE = Order((0, 1, 1), (0, 1, 1))
MIXED = Order((2, 1, 1), (1, 1, 1))
ORDERS = [
    AIRLINE,
    MIXED,
    Order((1, 1, 1), (0, 1, 1)),
    Order((2, 1, 0), (1, 1, 0)),
    Order((1, 0, 1), (1, 0, 1)),
    Order((2, 1, 2), (0, 1, 1)),
    Order((2, 1, 3), (1, 1, 1)),
]


def r_likelihoods(panel: Panel, order: Order) -> list[float]:
    """R starts its differences from a large finite variance, so it is given them ready made.

    It also drops each observation whose variance is over 10,000 times the shocks', which lifts its
    figure near a unit root. So the whole likelihood is taken at its estimates.
    """
    (p, d, q), (sp, sd, sq) = order.pdq, order.seasonal
    script = f"""
        for (y in panel) {{
            for (i in seq_len({d})) y <- diff(y)
            for (i in seq_len({sd})) y <- diff(y, frequency(y))
            cat(tryCatch({{
                fit <- suppressWarnings(arima(y, c({p}, 0, {q}), c({sp}, 0, {sq}),
                                              include.mean = {str(order.constant).upper()}))
                model <- makeARIMA(fit$model$phi, fit$model$theta, numeric(),
                                   SSinit = "Rossignol2011")
                centred <- y - sum(fit$coef[names(fit$coef) == "intercept"])
                -length(y) * (KalmanLike(centred, model)$Lik + (log(2 * pi) + 1) / 2)
            }}, error = function(e) NaN), "\\n")
        }}"""
    return [float(word) for word in run_r(f"options(digits = 12)\n{script}", panel).split()]


def gretl_likelihoods(panel: Panel, order: Order) -> list[float]:
    fit = (
        f'catch {order.gretl}\nif $error\nprintf "@ nan\\n"\nelse\nprintf "@ %f\\n", $lnl\nendif\n'
    )
    script = "".join(gretl_dataset(s.train.tolist(), panel.period) + fit for s in panel.series)
    return [float(line[2:]) for line in run_gretl(script).splitlines() if line.startswith("@ ")]


def our_likelihoods(bench: Bench, panel: Panel, order: Order) -> list[float]:
    found = dict(
        bench.execute(
            f"""SELECT series_id, value FROM {bench.series_table(panel)},
                fit_statistics(fit(s, sarima({order.sql}), on_error => 'note'))
                WHERE name = 'log_likelihood'"""
        )
    )
    return [found.get(series.name, np.nan) for series in panel.series]


def likelihood_panels(bench: Bench) -> list[Panel]:
    sizes = {"routes_monthly": 60, "tourism_monthly": 30, "m3_monthly": 90, "m3_quarterly": 120}
    return [bench.panel(name, count) for name, count in sizes.items()]


def compare_likelihoods(bench: Bench) -> None:
    panels = likelihood_panels(bench)
    leads = {}
    for order in ORDERS:
        ours = np.concatenate([our_likelihoods(bench, panel, order) for panel in panels])
        r = np.concatenate([r_likelihoods(panel, order) for panel in panels])
        gretl = np.concatenate([gretl_likelihoods(panel, order) for panel in panels])
        leads[str(order)] = ours - np.nan_to_num(np.fmax(r, gretl), nan=-np.inf)
    leads["all"] = np.concatenate(list(leads.values()))
    print_table(
        ("Order", "Fits", "Failed", f"Not {SLACK} below the better peer", f"{SLACK} above both"),
        [
            (
                name,
                lead.size,
                np.isnan(lead).sum(),
                f"{np.mean(lead >= -SLACK):.1%}",
                f"{np.mean(lead > SLACK):.1%}",
            )
            for name, lead in leads.items()
        ],
    )


def score_search(bench: Bench) -> None:
    rows = []
    for name in ("china", "routes", "europe", "tourism", "m3"):
        panel = bench.panel(f"{name}_monthly")
        forecasts = dict(
            bench.execute(
                f"""SELECT series_id, array_agg(forecast ORDER BY step)
                    FROM {bench.series_table(panel)}, sarima_forecast(s, {panel.horizon})
                    GROUP BY series_id"""
            )
        )
        rows.append((panel.name, f"{panel.mase(forecasts[s.name] for s in panel.series):.3f}"))
    print_table(("Panel", "MASE of sarima()"), rows)


def run(bench: Bench) -> None:
    compare_likelihoods(bench)
    score_search(bench)
