"""Every date of holidays() against the Python package holidays, in both directions."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from datetime import date, timedelta

import holidays
from harness import Bench, print_table


@dataclass(frozen=True)
class Country:
    code: str
    years: range = range(1990, 2061)
    # The package's lists that hold our days beside its national one, as (subdivision, category).
    also: tuple[tuple[str | None, str], ...] = ()
    subdivision: str | None = None


COUNTRIES = (
    Country("CN", range(2001, 2027)),
    Country("US"),
    Country("GB", subdivision="ENG"),
    Country("DE", range(1991, 2061)),
    Country("FR"),
    Country("ES", range(2008, 2061)),
    Country("IT"),
    Country("TR"),
    Country("IN", range(2001, 2036), also=((None, "optional"),)),
    Country("JP"),
    Country("BR", also=((None, "optional"),)),
    Country("AU", also=(("NSW", "public"), ("VIC", "public"), ("ACT", "public"))),
)

# Days of travel that are not days off.
CUSTOMS = {
    "Easter",
    "Obon",
    "Ramadan",
    "Spring Festival outward rush",
    "Spring Festival return rush",
}


def days_off(country: Country, subdivision: str | None, category: str) -> holidays.HolidayBase:
    with warnings.catch_warnings(action="ignore"):
        return holidays.country_holidays(
            country.code, subdiv=subdivision, years=country.years, categories=(category,)
        )


def compare(bench: Bench, country: Country) -> tuple[int, list[date], list[date]]:
    """The count of our days; their days off that no window holds; our days that they lack."""
    rows = bench.execute("SELECT name, day, before, after FROM unnest(holidays(%s))", country.code)
    covered = {
        day + timedelta(offset)
        for _, day, before, after in rows
        for offset in range(-before, after + 1)
    }
    theirs = days_off(country, country.subdivision, "public")
    worked = {day for day in theirs.weekend_workdays if day.year in country.years}
    missed = {day for day in theirs if day.year in country.years} - covered
    missed |= worked ^ {day for name, day, *_ in rows if name == "Working weekend"}

    known = set(theirs).union(worked, *(days_off(country, *other) for other in country.also))
    ours = [(name, day) for name, day, *_ in rows if day.year in country.years]
    extra = [
        day
        for name, day in ours
        if day not in known
        and name not in CUSTOMS
        and (country.code, name) != ("US", "Good Friday")
        # The package leaves out the weekends of China's breaks, and Spain's holidays on Sundays.
        and not (name == "Announced day off" and day.weekday() >= 5)
        and not (country.code == "ES" and day.weekday() == 6)
    ]
    return len(ours), sorted(missed), extra


def run(bench: Bench) -> None:
    rows = []
    for country in COUNTRIES:
        count, missed, extra = compare(bench, country)
        span = f"{country.years[0]} to {country.years[-1]}"
        differences = (" ".join(map(str, days)) or "none" for days in (missed, extra))
        rows.append((country.code, span, count, *differences))
    print_table(("Calendar", "Years", "Our days", "Missed", "Not in the package"), rows)
