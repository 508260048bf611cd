"""The query of docs/scaling.md makes workers do the fits, under PostgreSQL's default settings."""

from clusters import Site, code_blocks


def test_workers_do_the_fits(site: Site) -> None:
    cluster = site.cluster("server")
    cluster.load_examples()
    create, select = code_blocks("docs/scaling.md", "sql")[0].strip(";\n").split(";")
    cluster.execute(create)

    for prepare in ("SELECT", "ANALYZE"):
        cluster.execute(prepare)
        gather = cluster.execute(f"EXPLAIN (VERBOSE, FORMAT JSON) {select}")[0][0][0]["Plan"]
        assert gather["Node Type"] == "Gather"
        assert gather["Workers Planned"] == 2
        (fits,) = gather["Plans"][0]["Plans"]
        assert fits["Node Type"] == "ProjectSet"
        assert fits["Output"][0].startswith("forecast(")

    # Workers share a table out by pages.
    assert cluster.execute("SELECT relpages FROM pg_class WHERE relname = 'routes'")[0][0] > 2
    with cluster.connect() as connection:
        connection.execute("SET parallel_leader_participation = off")
        in_workers = connection.execute(select.encode()).fetchall()
        connection.execute("SET max_parallel_workers_per_gather = 0")
        assert sorted(in_workers) == sorted(connection.execute(select.encode()))
