"""What users made with a real build of the last release, after the update to this one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from clusters import RELEASED, RELEASED_COMMIT, TOP, Cluster, Rows, Site, open_site, run
from conftest import needs_git

pytestmark = needs_git

STORED = """
    SELECT stored::text FROM stored UNION ALL SELECT models::text FROM models
    UNION ALL SELECT results::text FROM results UNION ALL SELECT verbs::text FROM verbs"""
FORECASTS = "SELECT forecast FROM live ORDER BY n, step"
REFITTED = "SELECT sum(forecast) FROM kept"


@dataclass
class Release:
    site: Site
    source: Path
    cluster: Cluster
    answers: tuple[Rows, Rows, Rows]


def answers_of(cluster: Cluster) -> tuple[Rows, Rows, Rows]:
    return cluster.execute(STORED), cluster.execute(FORECASTS), cluster.execute(REFITTED)


@pytest.fixture(scope="module")
def release() -> Iterator[Release]:
    """A database that the release filled and dumped, on a server that now has today's files."""
    with open_site() as site:
        source = site.folder / "released"
        run("git", "archive", "--prefix=released/", f"-o{site.folder}/tar", RELEASED_COMMIT)
        run("tar", "-xf", "tar", cwd=site.folder)
        bindir = site.stage("--bare")
        site.build_and_install(source, "COPT=-w")
        cluster = site.cluster("server", bindir)
        cluster.psql("-ftest/integration/stored.sql")
        made = Release(site, source, cluster, answers_of(cluster))
        cluster.client("pg_dump", "-Fc", f"-f{site.folder}/dump")
        cluster.control("stop", "fast")
        run("bash", "-c", '. scripts/common.sh; install_extension "$0"', site.folder)
        cluster.start()
        yield made


def check_answers(cluster: Cluster, release: Release) -> None:
    """Stored values are whole, and stored models forecast within the promised 3%."""
    cluster.execute("REFRESH MATERIALIZED VIEW CONCURRENTLY kept")
    stored, forecasts, refitted = answers_of(cluster)
    assert stored == release.answers[0]
    assert forecasts == [pytest.approx(row, rel=0.03) for row in release.answers[1]]
    assert refitted == [pytest.approx(row, rel=0.1) for row in release.answers[2]]


def test_the_frozen_script_is_the_released_one(release: Release) -> None:
    name = f"sql/aviafc--{RELEASED}.sql"
    assert (TOP / name).read_text() == (release.source / name).read_text()


def test_the_database_works_before_and_after_its_update(release: Release) -> None:
    assert release.cluster.execute(
        "SELECT extversion FROM pg_extension WHERE extname = 'aviafc'"
    ) == [(RELEASED,)]
    check_answers(release.cluster, release)
    release.cluster.execute("ALTER EXTENSION aviafc UPDATE")
    check_answers(release.cluster, release)

    # Its views now name any function that the update renamed.
    release.cluster.client("pg_dump", "-Fc", f"-f{release.site.folder}/updated")
    check_answers(restored(release, "updated"), release)


def restored(release: Release, dump: str) -> Cluster:
    target = release.site.cluster(f"from-{dump}", release.cluster.bindir)
    target.client("pg_restore", "--exit-on-error", "-dpostgres", release.site.folder / dump)
    return target


def test_its_dump_restores(release: Release) -> None:
    check_answers(restored(release, "dump"), release)


def test_the_sql_of_its_manual_still_runs(release: Release) -> None:
    cluster = release.site.cluster("manual", release.cluster.bindir)
    cluster.psql("-cCREATE EXTENSION aviafc", f"-f{release.source}/examples/data/load.sql")
    pages = [release.source / "README.md", *release.source.glob("docs/**/*.md")]
    assert len(pages) > 30
    script = release.site.folder / "page.sql"
    for page in pages:
        script.write_text(run("awk", "-f", release.source / "scripts/sql-blocks.awk", page))
        cluster.client("createdb", "-Tpostgres", "page")
        cluster.psql("-dpage", f"-f{script}")
        cluster.client("dropdb", "page")
