"""postgres_fdw sets the remote time zone to UTC, which must not move a series' local hours."""

import psycopg
import pytest
from clusters import Cluster, Site

# The history ends on the day before New York's clocks go forward.
SHARD = """
    CREATE EXTENSION aviafc;
    CREATE TABLE hours AS
    SELECT ts, 10 + 90 * (extract(hour FROM ts AT TIME ZONE 'America/New_York') = 8)::int AS y
    FROM generate_series(timestamptz '2024-02-10 00:00-05', '2024-03-09 23:00-05', '1 hour') AS ts;
    CREATE VIEW unstated AS SELECT (forecast(series(ts, y), 72, seasonal_naive())).* FROM hours;
    CREATE VIEW stated AS
    SELECT (forecast(align(series(ts, y), time_zone => 'America/New_York'), 72, seasonal_naive())).*
    FROM hours;
    CREATE VIEW utc_days AS
    SELECT (forecast(series(ts, y), 1, naive())).* FROM hours
    WHERE ts = date_trunc('day', ts, 'UTC')"""
COORDINATOR = """
    CREATE EXTENSION postgres_fdw;
    CREATE SERVER shard FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '{host}');
    CREATE USER MAPPING FOR CURRENT_USER SERVER shard;
    IMPORT FOREIGN SCHEMA public LIMIT TO (unstated, stated, utc_days) FROM SERVER shard INTO public"""


def peak_hours(cluster: Cluster, view: str) -> list[tuple[object, ...]]:
    hour = "extract(hour FROM ts AT TIME ZONE 'America/New_York')"
    return cluster.execute(f"SELECT DISTINCT {hour} FROM {view} WHERE forecast = 100")


def test_a_peak_keeps_its_hour_or_the_zone_is_asked_for(site: Site) -> None:
    shard, coordinator = site.cluster("shard"), site.cluster("coordinator")
    shard.execute(SHARD)
    coordinator.execute(COORDINATOR.format(host=shard.folder))

    shard.execute("ALTER DATABASE postgres SET timezone = 'UTC'")
    with pytest.raises(psycopg.DataError, match=r"(?s)time zone is unknown.*time_zone =>"):
        peak_hours(coordinator, "unstated")
    assert peak_hours(coordinator, "stated") == [(8,)]
    assert coordinator.execute("TABLE utc_days") == shard.execute("TABLE utc_days")

    shard.execute("ALTER DATABASE postgres SET timezone = 'America/New_York'")
    assert peak_hours(coordinator, "unstated") == [(8,)]
    coordinator.execute("ALTER SERVER shard OPTIONS (application_name 'reports')")
    assert coordinator.execute("TABLE unstated") == shard.execute("TABLE unstated")

    shard.execute("ALTER DATABASE postgres SET timezone = 'UTC'")
    with pytest.raises(psycopg.DataError, match="time zone is unknown"):
        peak_hours(coordinator, "unstated")
