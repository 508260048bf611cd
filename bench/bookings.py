"""Final counts from bookings on hand, beside classical pickup and LightGBM."""

from __future__ import annotations

import csv
import gzip
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

import lightgbm
import numpy as np
from harness import Bench, print_table
from numpy.typing import NDArray

Floats = NDArray[np.float64]

HORIZON = 56
LONGEST_LEAD = 120
FIRST_DEPARTURE = date(2015, 7, 1)
DEPARTURES = 793
ORIGINS = [(date(2016, 10, 3) - FIRST_DEPARTURE).days + 14 * i for i in range(20)]
LEADS = np.arange(1, HORIZON + 1)

# Which snapshots a user has kept.
SCHEDULES = {
    "every day": "true",
    "every seventh day before a departure": "(departure - snapshot) % 7 = 0",
    "Mondays only, so most have no count on the day": "extract(isodow FROM snapshot) = 1",
    "a random fifth, and the day itself": "kept OR snapshot = departure",
}


@dataclass(frozen=True)
class Curves:
    name: str
    on_hand: Floats  # by departure and lead

    def actual(self) -> Floats:
        return np.array([self.on_hand[origin + LEADS, 0] for origin in ORIGINS])

    def wape(self, forecasts: Floats) -> str:
        return f"{100 * np.abs(forecasts - self.actual()).sum() / self.actual().sum():.2f}"


def read_hotel(bench: Bench) -> list[Curves]:
    if bench.data is None:
        return []
    on_hand = np.zeros((DEPARTURES, LONGEST_LEAD + 1))
    with gzip.open(bench.data / "tables" / "city_bookings.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            departure, snapshot = (date.fromisoformat(row[k]) for k in ("departure", "snapshot"))
            place = (departure - FIRST_DEPARTURE).days, (departure - snapshot).days
            on_hand[place] = float(row["on_hand"])
    return [Curves("city_bookings", on_hand)]


def generate_flight() -> Curves:
    """Poisson bookings of a seasonal demand. Summer books early, and a tenth cancel."""
    random = np.random.default_rng(1)
    day, lead = np.arange(DEPARTURES)[:, None], np.arange(LONGEST_LEAD + 1)
    summer = np.cos(2 * np.pi * day / 365.25)
    week = np.array([0.9, 1.05, 1.3, 0.7, 1.15, 1.1, 0.85])[day % 7]
    demand = (
        130 * (1 + 0.3 * summer) * week * np.exp(day / 5000 + random.normal(0, 0.12, day.shape))
    )
    booked_share = np.exp(-lead / (28 + 9 * summer))
    market = np.exp(0.15 * np.sin((day - lead) / 9) * np.sin((day - lead) / 31))
    rate = demand * market * -np.diff(booked_share, append=0)
    gains = random.poisson(rate) - random.poisson(rate / 10)
    on_hand = np.maximum(np.cumsum(gains[:, ::-1], axis=1)[:, ::-1], 0)
    return Curves("generated flight", on_hand.astype(np.float64))


def latest_alike(on_hand: Floats, origin: int) -> tuple[Floats, Floats]:
    """For each lead, the last eight flown departures on its weekday: their counts then and at last."""
    alike = (origin + LEADS - 7 * ((LEADS + 6) // 7))[:, None] - 7 * np.arange(8)
    return on_hand[alike, LEADS[:, None]], on_hand[alike, 0]


def additive_pickup(on_hand: Floats, origin: int) -> Floats:
    then, final = latest_alike(on_hand, origin)
    return np.asarray(on_hand[origin + LEADS, LEADS] + (final - then).mean(1))


def multiplicative_pickup(on_hand: Floats, origin: int) -> Floats:
    then, final = latest_alike(on_hand, origin)
    return np.asarray(on_hand[origin + LEADS, LEADS] * final.sum(1) / np.maximum(then.sum(1), 1))


def features(on_hand: Floats, origin: int) -> Floats:
    departure = origin + LEADS
    now = on_hand[departure, LEADS]
    then, final = latest_alike(on_hand, origin)
    year_ago = np.where(departure[:, None] >= 364, on_hand[departure - 364], np.nan)
    return np.column_stack(
        [
            now,
            LEADS,
            departure % 7,
            now - on_hand[departure, LEADS + 7],
            (final - then).mean(1),
            np.median(final - then, axis=1),
            final.mean(1),
            then.mean(1),
            year_ago[:, 0],
            year_ago[:, 0] - year_ago[LEADS - 1, LEADS],
            np.full(HORIZON, on_hand[origin - 27 : origin + 1, 0].mean()),
        ]
    )


def boosted_pickup(on_hand: Floats, origin: int) -> Floats:
    """Trees on the pickup, learned from every second earlier origin and the departures since flown."""
    earlier = range(60, origin, 2)
    x = np.vstack([features(on_hand, past) for past in earlier])
    departure = np.concatenate([past + LEADS for past in earlier])
    x, departure = x[departure <= origin], departure[departure <= origin]
    settings = {
        "objective": "l1",
        "learning_rate": 0.05,
        "num_leaves": 15,
        "min_data_in_leaf": 50,
        "num_threads": 1,
        "verbose": -1,
    }
    trees = lightgbm.train(settings, lightgbm.Dataset(x, on_hand[departure, 0] - x[:, 0]), 200)
    today = features(on_hand, origin)
    return np.asarray(today[:, 0] + trees.predict(today))


PEERS: dict[str, Callable[[Floats, int], Floats]] = {
    "additive pickup": additive_pickup,
    "multiplicative pickup": multiplicative_pickup,
    "LightGBM": boosted_pickup,
}


def load(bench: Bench, curves: Curves) -> None:
    kept = np.random.default_rng(2).random(curves.on_hand.shape) < 0.2
    rows = (
        (FIRST_DEPARTURE + timedelta(day), FIRST_DEPARTURE + timedelta(day - lead), count, keep)
        for day, (counts, keeps) in enumerate(
            zip(curves.on_hand.tolist(), kept.tolist(), strict=True)
        )
        for lead, (count, keep) in enumerate(zip(counts, keeps, strict=True))
    )
    bench.copy("snapshots", "departure date, snapshot date, on_hand float8, kept bool", rows)


def query(series: str, condition: str, origin: int) -> str:
    today = FIRST_DEPARTURE + timedelta(origin)
    rows = f"snapshots WHERE snapshot <= '{today}' AND ({condition})"
    return f"SELECT forecast, lower, upper FROM forecast((SELECT {series} FROM {rows}), {HORIZON})"


def score(bench: Bench, curves: Curves, series: str, condition: str) -> tuple[str, str]:
    """The WAPE, and the coverage of the 95% intervals."""
    results = np.array([bench.execute(query(series, condition, origin)) for origin in ORIGINS])
    covered = (results[..., 1] <= curves.actual()) & (curves.actual() <= results[..., 2])
    return curves.wape(results[..., 0]), f"{100 * covered.mean():.1f}"


def run(bench: Bench) -> None:
    booked = "bookings(departure, snapshot, on_hand)"
    for curves in (*read_hotel(bench), generate_flight()):
        load(bench, curves)
        history = score(bench, curves, "series(departure, on_hand)", "snapshot = departure")
        rows = [("auto() on the final counts alone", *history)]
        seconds = {}
        for name, peer in PEERS.items():
            started = time.process_time()
            forecasts = np.array([peer(curves.on_hand, origin) for origin in ORIGINS])
            seconds[name] = (time.process_time() - started) / len(ORIGINS)
            rows.append((name, curves.wape(forecasts), ""))
        for name, condition in SCHEDULES.items():
            rows.append((f"bookings(), {name}", *score(bench, curves, booked, condition)))
        print_table((curves.name, "WAPE, %", "95% intervals cover, %"), rows)

        ours = bench.time_sql(query(booked, "true", ORIGINS[len(ORIGINS) // 2]))
        bench.compare("one origin, from rows", curves.name, ours, "LightGBM", seconds["LightGBM"])
        bench.compare(
            "bookings()",
            curves.name,
            bench.time_sql(f"SELECT {booked} FROM snapshots"),
            "array_agg of each column",
            bench.time_sql(
                "SELECT array_agg(departure), array_agg(snapshot), array_agg(on_hand) FROM snapshots"
            ),
        )
