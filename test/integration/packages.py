"""Each way to ship the extension, installed outside the checkout, runs the README's query."""

import json
import re
from pathlib import Path

import pytest
from clusters import PG_CONFIG, TOP, Site, code_blocks, run
from conftest import needs_git


def version() -> str:
    return re.findall("default_version = '(.*)'", (TOP / "aviafc.control").read_text())[0]


def check_readme_query(site: Site, bindir: Path) -> None:
    cluster = site.cluster("server", bindir)
    cluster.load_examples()
    query = next(block for block in code_blocks("README.md", "sql") if "forecast(" in block)
    rows = cluster.psql("-c", query.replace("CREATE EXTENSION aviafc;", "")).splitlines()
    shown = code_blocks("README.md", "result")[0].splitlines()[2:]
    assert rows == [row.replace(" ", "") for row in shown]


def test_meta_has_what_pgxn_requires() -> None:
    meta = json.loads((TOP / "META.json").read_text())
    assert {"name", "abstract", "maintainer", "license", "meta-spec"} <= set(meta)
    provided = meta["provides"]["aviafc"]
    assert meta["version"] == provided["version"] == version()
    assert (TOP / provided["file"]).exists() and (TOP / provided["docfile"]).exists()


@needs_git
def test_archive(site: Site) -> None:
    bindir = site.stage("--bare")
    run("make", "-s", "dist")
    run("unzip", "-q", f"build/aviafc-{version()}.zip", "-d", site.folder)
    site.build_and_install(site.folder / f"aviafc-{version()}")
    check_readme_query(site, bindir)


@needs_git
def test_git_url_built_out_of_tree(site: Site) -> None:
    bindir = site.stage("--bare")
    run("git", "clone", "-q", TOP.as_uri(), site.folder / "clone")
    (site.folder / "elsewhere").mkdir()
    site.build_and_install(site.folder / "elsewhere", f"-f{site.folder}/clone/Makefile")
    assert run("git", "status", "--short", "--ignored", cwd=site.folder / "clone") == ""
    check_readme_query(site, bindir)


@pytest.mark.skipif(
    not run(PG_CONFIG, "--bindir").startswith("/usr/lib/postgresql/"),
    reason="this PostgreSQL is not from a Debian package",
)
def test_debian_package(site: Site) -> None:
    bindir = site.stage("--bare")
    package = run("scripts/build-deb")
    assert "liblapacke" in run("dpkg-deb", "--field", package, "Depends")
    run("apt-get", "--simulate", "install", package)
    run("dpkg-deb", "--extract", package, site.folder)
    run("dpkg-deb", "--control", package, site.folder / "control")
    run("md5sum", "--check", "--quiet", "control/md5sums", cwd=site.folder)
    (docs,) = site.folder.glob("usr/share/doc/*aviafc")
    run("dpkg-parsechangelog", "--file", docs / "changelog.Debian.gz")
    assert (docs / "changelog.gz").exists() and (docs / "examples/data/load.sql").exists()
    check_readme_query(site, bindir)
