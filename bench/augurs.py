"""auto() beside the closest peer in speed, the MSTL of augurs, which runs on Node.js."""

from __future__ import annotations

import json
import os
import subprocess
from typing import Any

import numpy as np
from harness import Bench, Panel, print_table

# It reads the job on standard input. The least of five rounds leaves out the compiler's warm-up.
PEER = """
    import { readFileSync } from 'node:fs';
    import { MSTL, initSync } from '@bsull/augurs/mstl';
    initSync({ module: readFileSync('node_modules/@bsull/augurs/mstl_bg.wasm') });
    const { series, period, horizon } = JSON.parse(readFileSync(0));
    const forecast = (y) => {
        using model = MSTL.ets([period]);
        model.fit(y);
        return [...model.predict(horizon, 0.95).point];
    };
    let seconds = Infinity, forecasts;
    for (let round = 0; round < 5; round++) {
        const start = process.cpuUsage();
        forecasts = series.map(forecast);
        const { user, system } = process.cpuUsage(start);
        seconds = Math.min(seconds, (user + system) / 1e6);
    }
    console.log(JSON.stringify({ seconds, forecasts }));"""


def run_peer(panel: Panel) -> dict[str, Any]:
    series = [one.train.tolist() for one in panel.series]
    job = json.dumps({"series": series, "period": panel.period, "horizon": panel.horizon})
    command = ["node", "--input-type=module", "--eval", PEER]
    return json.loads(
        subprocess.check_output(command, input=job, text=True, cwd=os.environ["AUGURS"])
    )


def mase(panel: Panel, forecasts: list[list[float]]) -> str:
    lag = panel.period
    errors = [
        np.abs(one.test - made).mean() / np.abs(one.train[lag:] - one.train[:-lag]).mean()
        for one, made in zip(panel.series, forecasts, strict=True)
    ]
    return f"{np.mean(errors):.3f}"


def run(bench: Bench) -> None:
    rows = []
    for name in ("routes_monthly", "china_monthly", "europe_monthly", "tourism_monthly"):
        panel = bench.panel(name)
        call, table = f"forecast(s, {panel.horizon})", bench.series_table(panel)
        theirs = run_peer(panel)
        seconds = bench.time_sql(f"SELECT {call} FROM {table}")
        bench.compare(
            f"auto() on {name}", panel.name, seconds, "augurs", theirs["seconds"], faster=3
        )
        ours = dict(
            bench.execute(
                f"SELECT series_id, array_agg(forecast ORDER BY step) FROM {table}, {call} GROUP BY 1"
            )
        )
        in_order = [ours[one.name] for one in panel.series]
        rows.append((name, mase(panel, in_order), mase(panel, theirs["forecasts"])))
    print_table(("Panel", "MASE of auto()", "MASE of augurs"), rows)
