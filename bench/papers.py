"""The figures of docs/papers.md: each system's example, and plain auto() on the same split."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from harness import TOP, Bench, print_table


@contextmanager
def example(bench: Bench, name: str, **variables: str) -> Iterator[None]:
    """Runs an example and puts its tables on the search path."""
    variables["keep"] = "example"
    if bench.data:
        variables["data"] = str(bench.data / "aviation")
    settings = [f"--set={key}={value}" for key, value in variables.items()]
    command = ["psql", "-Xq", "-o", os.devnull, *settings, "-f", f"examples/{name}.sql"]
    subprocess.run(command, cwd=TOP, check=True, stdout=subprocess.DEVNULL)
    bench.execute("SET search_path = example, public")
    yield
    bench.execute("RESET search_path; DROP SCHEMA example CASCADE")


def show(bench: Bench, header: tuple[str, ...], query: str) -> None:
    rows = bench.execute(query)
    print_table(header, ([f"{v:.2f}" if isinstance(v, float) else v for v in row] for row in rows))


def flight_count(bench: Bench) -> float:
    with example(bench, "flight_count"):
        show(
            bench,
            ("Day 7 at", "Model", "Mean deviation, %", "Coverage, %"),
            """
            WITH forecasts AS (
                SELECT airport, 'flight_count()' AS name, flown, forecast, lower, upper
                FROM issued_forecasts JOIN actuals USING (airport, day) WHERE days_before = 7
                UNION ALL
                SELECT origin, 'auto()', actual, forecast, lower, upper
                FROM (SELECT origin, series(day, flown, planned) AS s FROM nyc_daily GROUP BY 1) a
                CROSS JOIN LATERAL (
                    SELECT actual, forecast, lower, upper
                    FROM backtest(s, 7, auto(), origins => 345, stride => 1) WHERE step = 7) b)
            SELECT coalesce(airport, 'all'), name, (score).mape, (score).coverage
            FROM (SELECT airport, name, accuracy(flown, forecast, lower, upper) AS score
                  FROM forecasts GROUP BY name, ROLLUP (airport)) AS scored ORDER BY 2, 1""",
        )
        return bench.time_sql(
            "SELECT forecast(series(day, CASE WHEN day <= '2013-05-24' THEN flown END, planned), "
            "14, flight_count()) FROM nyc_daily "
            "WHERE origin = 'JFK' AND day BETWEEN '2013-05-11' AND '2013-06-07'"
        )


DELAY_SCORES = """
    SELECT target, name, rmse FROM scores
    UNION ALL
    SELECT target, 'auto()', (accuracy(actual, forecast)).rmse
    FROM (SELECT target, series(hour, y, x) AS s,
                 extract(epoch FROM max(hour) - max(hour) FILTER (WHERE NOT is_test)) AS seconds
          FROM samples GROUP BY target) AS targets,
         backtest(s, seconds::int / 3600, auto(), origins => 1)
    GROUP BY target"""


def delay_model(bench: Bench) -> float:
    bench.execute(
        "CREATE TABLE delay_runs (run text, live text, target text, name text, rmse float8)"
    )
    airports = ("EWR", "JFK", "LGA") if bench.data else ("JFK",)
    months = ("03", "06", "09", "12") if bench.data else ("12",)
    runs = [(airport, month, "off") for airport in airports for month in months]
    for airport, month, live in [*runs, ("JFK", "12", "on")]:
        with example(bench, "delays", airports=airport, test_month=f"2013-{month}-01", live=live):
            bench.execute(
                f"INSERT INTO delay_runs SELECT %s::text, %s::text, * FROM ({DELAY_SCORES}) AS s",
                f"{airport} {month}",
                live,
            )
            if (airport, month, live) == ("JFK", "12", "off"):
                seconds = bench.time_sql(
                    "SELECT train(y, x, delay_model()) FROM samples "
                    "WHERE NOT is_test GROUP BY target"
                )
    show(
        bench,
        ("Target", "Model", "RMSE at JFK in December", "Live", "Mean % under the previous hour"),
        """
        SELECT target, r.name, min(r.rmse) FILTER (WHERE run = 'JFK 12' AND live = 'off'),
               min(r.rmse) FILTER (WHERE live = 'on'),
               100 * avg(1 - r.rmse / previous.rmse) FILTER (WHERE live = 'off')
        FROM delay_runs AS r JOIN delay_runs AS previous USING (run, live, target)
        WHERE previous.name = 'previous hour' GROUP BY 1, 2 ORDER BY 1, 2""",
    )
    return seconds


def prophet_sarima(bench: Bench) -> float:
    with example(bench, "turnover"):
        show(
            bench,
            ("Measure", "Model", "MAPE, %"),
            """
            SELECT measure, name, mape FROM scores
            UNION ALL
            SELECT measure, 'auto()', (accuracy(actual, forecast)).mape
            FROM history, backtest(s, 18, auto(), origins => 1) GROUP BY measure ORDER BY 1, 3""",
        )
        return bench.time_sql(
            "SELECT forecast(s, 18, prophet_sarima()) FROM (TABLE history LIMIT 1) AS one"
        )


def sarima_mlp(bench: Bench) -> float:
    with example(bench, "passengers"):
        show(
            bench,
            ("Model", "MAPE in the year before the shock, %"),
            """
            SELECT name, mape FROM scores
            UNION ALL
            SELECT 'auto()', (accuracy(actual, forecast)).mape
            FROM history, backtest(before_shock, 12, auto(), origins => 1) ORDER BY 2""",
        )
        show(
            bench,
            ("Model", "Year", "Expected", "Actual", "Loss, %"),
            """
            SELECT name, coalesce(year, 'both'), sum(expected), sum(actual),
                   100 * (1 - sum(actual) / sum(expected))
            FROM history,
                 (VALUES ('sarima_mlp()', sarima_mlp()), ('auto()', auto())) m (name, model),
                 impact(whole, (SELECT min(ts) FROM shock), model), to_char(ts, 'YYYY') AS year
            GROUP BY name, ROLLUP (year) ORDER BY 1, 2""",
        )
        return bench.time_sql("SELECT forecast(before_shock, 24, sarima_mlp()) FROM history")


def grey_mlp(bench: Bench) -> float:
    with example(bench, "fleet"):
        training = "series(year, CASE WHEN year < (SELECT max(year) FROM years) THEN y END, x)"
        show(
            bench,
            ("Model", "Fit error, %", "Forecast", "Test error, %"),
            f"""
            SELECT name, fit_error, forecast, test_error FROM scores
            UNION ALL
            SELECT 'auto()', NULL, forecast, 100 * abs(forecast / y - 1)
            FROM forecast((SELECT {training} FROM years), 1) JOIN years ON year = ts ORDER BY 4""",
        )
        return bench.time_sql(f"SELECT forecast({training}, 1, grey_mlp()) FROM years")


def run(bench: Bench) -> None:
    systems = (flight_count, delay_model, prophet_sarima, sarima_mlp, grey_mlp)
    times = [(f"{system.__name__}()", f"{system(bench) * 1e3:.3g}") for system in systems]
    print_table(("System", "ms at its paper's size"), times)
