"""examples/pipeline.sql, as data arrives and under pg_cron."""

import pytest
from clusters import Cluster, Site, wait_until

NEXT_DAY = """
    INSERT INTO nightly.traffic
    SELECT carrier, day, sum(flown) FROM nightly.nyc_carrier_daily
    WHERE day = '2013-10-01' GROUP BY 1, 2;
    INSERT INTO nightly.traffic VALUES ('new', '2013-10-01', 3)"""
HORIZONS = "SELECT DISTINCT min(ts)::text, count(forecast) FROM nightly.forecasts GROUP BY airline"


@pytest.fixture
def server(site: Site) -> Cluster:
    cluster = site.cluster("server")
    cluster.psql("-vkeep=nightly", "-fexamples/pipeline.sql")
    return cluster


def test_every_airline_is_forecast_for_the_same_dates_and_scored(server: Cluster) -> None:
    assert server.execute("SELECT count(*) FROM nightly.models") == [(16,)]
    assert server.execute(HORIZONS) == [("2013-10-01", 14)]
    scored = server.execute("SELECT step, n FROM nightly.accuracy_by_step ORDER BY step")
    assert scored == [(1, 3 * 16), (2, 2 * 16), (3, 16)]
    shown = "SELECT count(*), count(actual), count(forecast) FROM nightly.dashboard"
    assert server.execute(f"{shown} WHERE airline = 'UA'") == [(273 + 14, 273, 14)]

    server.execute("CALL nightly.refresh_forecasts()")
    assert server.execute("SELECT count(*) FROM nightly.issued") == [(4 * 16 * 14,)]

    # Readers go on during a refresh, and a new airline needs no stored model.
    server.execute(NEXT_DAY)
    with server.connect() as writer, writer.transaction():
        writer.execute("CALL nightly.refresh_forecasts()")
        assert server.execute(HORIZONS) == [("2013-10-01", 14)]
    assert server.execute(HORIZONS) == [("2013-10-02", 14)]
    assert server.execute(f"{shown} WHERE airline = 'new'") == [(15, 1, 14)]


def test_an_event_reaches_forecasts_budgets_and_records(server: Cluster) -> None:
    server.execute(
        "INSERT INTO nightly.events VALUES ('DL', 'strike', '2013-10-01', NULL, 0);"
        "CALL nightly.refresh_models(); CALL nightly.refresh_forecasts()"
    )
    where = "WHERE airline = 'DL'"
    noted = "bool_and(note LIKE '%strike%')"
    assert server.execute(f"SELECT max(upper), {noted} FROM nightly.forecasts {where}") == [
        (0, True)
    ]
    assert server.execute(f"SELECT upper - actual_to_date FROM nightly.budgets {where}") == [
        (0,),
        (0,),
    ]
    assert server.execute(f"SELECT chance FROM nightly.records {where}") == [(0,)]
    assert server.execute("SELECT count(change) FROM nightly.revisions") == [(16 * 14,)]
    assert server.execute("SELECT count(name) FROM nightly.models") == [(16,)]


def test_pg_cron_runs_both_jobs(server: Cluster) -> None:
    if not server.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'pg_cron'"):
        pytest.skip("this PostgreSQL has no pg_cron")

    def restart() -> None:
        server.control("stop", "fast")
        server.start("shared_preload_libraries=pg_cron", f"cron.host={server.folder}")

    server.execute(NEXT_DAY)
    restart()
    server.psql("-vkeep=nightly", "-fexamples/pipeline/schedule.sql")
    # The same commands, but now rather than at night.
    server.execute("SELECT cron.alter_job(jobid, '@reboot') FROM cron.job")
    restart()

    done = "SELECT count(DISTINCT jobid) FROM cron.job_run_details WHERE status = 'succeeded'"
    wait_until(lambda: server.execute(done) == [(2,)])
    assert server.execute(HORIZONS) == [("2013-10-02", 14)]
    assert server.execute("SELECT count(*) FROM nightly.models") == [(17,)]
