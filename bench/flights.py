"""New York's departures, for the benchmarks on delays."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
from panels import TOP

GRACE_MINUTES = 15


def departures(data: Path | None) -> pd.DataFrame:
    """origin, dest, carrier, scheduled, hour and minutes (late, or NaN if cancelled)."""
    if data:
        flights = pd.read_csv(data / "aviation" / "nyc_flights.csv.gz", usecols=range(5))
        scheduled = pd.to_datetime(flights.scheduled_departure)
        minutes = (pd.to_datetime(flights.actual_departure) - scheduled).dt.total_seconds() / 60
    else:
        flights = pd.read_csv(TOP / "examples" / "data" / "nyc_flights.csv")
        scheduled = pd.to_datetime(flights.day + " " + flights.departure)
        minutes = flights.departure_delay
    return flights[["origin", "dest", "carrier"]].assign(
        scheduled=scheduled, hour=scheduled.dt.floor("h"), minutes=minutes
    )


def late_flights(data: Path | None) -> pd.DataFrame:
    """Each flight that left, with the share of its airport's that were late an hour before."""
    flights = departures(data).dropna()
    flights["late"] = (flights.minutes > GRACE_MINUTES).astype(float)
    shares = flights.groupby(["origin", "hour"]).late.mean().rename("recent").reset_index()
    shares["hour"] += np.timedelta64(1, "h")
    clock = flights.scheduled.dt
    flights = flights.assign(time=clock.hour + clock.minute / 60, weekday=clock.weekday)
    return flights.merge(shares, how="left")
