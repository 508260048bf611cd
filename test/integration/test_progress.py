"""aviafc.progress_interval reports the series that a statement has done."""

import re

from clusters import Site

# Each of the three series takes longer than the interval of 1 ms.
SLOW = """SELECT count(*) FROM (
              SELECT forecast(s, 1 + length(pg_sleep(0.005)::text), naive()) FROM airports) AS f"""


def test_progress(site: Site) -> None:
    cluster = site.cluster("server")
    cluster.load_examples()
    cluster.execute(
        "CREATE TABLE airports AS SELECT series(day, flown) AS s FROM nyc_daily GROUP BY origin"
    )

    def notices(*statements: str) -> list[str]:
        heard: list[str] = []
        with cluster.connect() as connection:
            connection.add_notice_handler(lambda notice: heard.append(notice.message_primary or ""))
            for statement in statements:
                connection.execute(statement.encode())
        return [re.sub(r" after \d+ s$", "", message) for message in heard]

    often = "SET aviafc.progress_interval = '1ms'"
    counts = [f"forecast: {count} series done" for count in (1, 2, 3)]
    assert notices(SLOW) == []
    assert notices("SET aviafc.progress_interval = '1h'", SLOW) == []
    assert notices(often, SLOW, SLOW) == counts + counts
    assert notices(often, f"DO $$ BEGIN PERFORM ({SLOW}); PERFORM ({SLOW}); END $$")[-1] == (
        "forecast: 6 series done"
    )

    in_workers = """ALTER TABLE airports SET (parallel_workers = 2);
                     SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
                     SET parallel_leader_participation = off"""
    # A worker takes longer than the interval to start.
    heard = notices(often, in_workers, "SELECT forecast(s, 7) FROM airports")
    assert re.fullmatch("forecast: 1 series done by worker [12]", heard[0])
