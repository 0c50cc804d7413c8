import csv
import json
import os
import pty
import re
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing, suppress

import pytest

from analysis.results.catalogue import ISSUES
from tests.rig.runner import ROOT, cli_command, environment, run
from tests.rig.sites import a, page, sitemap, tree

COLUMNS = {
    "pages": "url state status title indexable indexability_reason canonical click_depth path_depth inlinks outlinks pagerank pagerank_score link_score authority rank_excluded",
    "orphans": "url kind certainty severity found_by",
    "duplicates": "group kind url keep closest similarity simhash_distance severity",
    "clusters": "cluster url size risk",
    "broken_links": "source target final_url status anchor position",
    "redirects": "url final_url final_status hops loop chain",
    "issues": "issue severity urls share why how_to_fix file",
}


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_audit_writes_the_reports_beside_the_crawl_in_a_few_plain_lines(serve, cli, tmp_path):
    server = serve({"/": page("/a"), "/a": page("/"), "/sitemap.xml": sitemap("/", "/a")})
    done = cli("audit", server.url)
    (db,) = tmp_path.glob(f"crawls/127.0.0.1_{server.port}/*.db")
    for name, columns in COLUMNS.items():
        content = (db.with_suffix("") / f"{name}.csv").read_text()
        assert content.startswith("\ufeff")
        assert set(columns.split()) <= set(content[1:].splitlines()[0].split(","))
    assert json.loads((db.with_suffix("") / "summary.json").read_text())["pages"] == 2
    assert len((done.stdout + done.stderr).splitlines()) <= 6
    assert "\x1b" not in done.stdout + done.stderr


def test_analyze_takes_the_newest_crawl_and_never_writes_to_it(serve, cli, tmp_path):
    assert "No crawl under crawls/" in cli("analyze", exits=1).stderr
    cli("crawl", serve({"/": page()}).url)
    newer = serve(tree(3))
    cli("crawl", newer.url)
    before = {file: file.read_bytes() for file in tmp_path.glob("crawls/*/*.db")}
    assert "3 pages" in cli("analyze", "--out", "out").stdout
    assert before == {file: file.read_bytes() for file in tmp_path.glob("crawls/*/*.db")}


def test_on_a_terminal_there_is_a_live_line_and_a_one_screen_summary(serve, tmp_path):
    server = serve(tree(40) | {"/p/1": page("/gone")})
    ours, theirs = pty.openpty()
    command = cli_command("audit", server.url, "--delay", "0.03")
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment(TERM="xterm"), stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    for words in (
        b"fetched,",
        b"queued,",
        b"a second,",
        b"met 1 error.",
        b"Top pages",
        b"broken_link",
        b"Reports are in crawls/",
    ):
        assert words in shown
    assert re.search(rb"a second, (0 errors|1 error\b)", shown)
    assert shown.count(b"\n") <= 24


def test_a_sites_text_stays_text(crawl, cli, tmp_path):
    routes = {
        f"/{n}": page(a("/gone", f"{start}SUM(A1)"), title=f"{start}SUM(A1)")
        for n, start in enumerate("=+-@")
    }
    site = crawl({"/": page(*routes, "/[x](y)_*z*_|/a"), "/[x](y)_*z*_|/a": page(), **routes})
    cli("analyze", site.db, "--out", "out")
    expected = [f"'{start}SUM(A1)" for start in "=+-@"]
    assert [row["title"] for row in read(tmp_path / "out/pages.csv")][1:5] == expected
    assert [row["anchor"] for row in read(tmp_path / "out/broken_links.csv")] == expected
    assert r"/\[x\](y)\_\*z\*\_\|/a" in (tmp_path / "out/summary.md").read_text()


def test_a_missing_foreign_damaged_or_newer_file_gets_one_line(crawl, cli, tmp_path):
    ours = crawl(tree(50)).db.read_bytes()
    (tmp_path / "text.db").write_text("notes")
    (tmp_path / "cut.db").write_bytes(ours[: len(ours) // 2])
    (tmp_path / "newer.db").write_bytes(ours)
    for name, statement in (
        ("newer.db", "PRAGMA user_version = 99"),
        ("foreign.db", "CREATE TABLE pages (url)"),
    ):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.execute(statement)
    messages = {
        "none": "does not exist",
        "text": "not a crawl file",
        "foreign": "not a crawl file",
        "cut": "malformed",
        "newer": "Upgrade",
    }
    for name, message in messages.items():
        (line,) = cli("analyze", f"{name}.db", exits=1).stderr.splitlines()
        assert f"{name}.db" in line
        assert message in line
    assert not (tmp_path / "none.db").exists()


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (["--max-page", "5"], "--max-pages"),
        (["--damping", "2"], "damping must be"),
        (["--ignore", "none.txt"], "none.txt"),
    ],
)
def test_audit_refuses_a_slip_before_any_request(serve, cli, slip, message):
    server = serve({"/": page()})
    assert message in cli("audit", server.url, *slip, exits=2).stderr
    assert server.seen == []


def test_the_demo_shows_each_kind_of_fault_that_plain_http_allows(cli, tmp_path):
    cli("demo", "--out", "out")
    found = {row["issue"] for row in read(tmp_path / "out/issues.csv")}
    assert len(found) >= 35
    assert {ISSUES[issue].report.name for issue in found} == {
        issue.report.name for issue in ISSUES.values()
    } - {"traps", "parameters", "javascript", "traffic_issues", "listed_urls", "changes"}
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["complete"]
    assert sum(summary["navigation_links"].values()) <= summary["internal_link_occurrences"]
    (db,) = tmp_path.glob("crawls/demo/*.db")
    assert re.match(r"Tickets: \d\d tried", cli("simulate", db, "out/fixes.csv").stdout)


def test_help_cuts_no_summary(cli):
    assert "..." not in cli("--help", env={"COLUMNS": "80"}).stdout.partition("Commands:")[2]


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("scrapyd", ["scrapyd"]),
        ("mcp", ["mcp"]),
        ("redis", ["worker", "--redis", "redis://127.0.0.1:1"]),
    ],
)
def test_a_missing_extra_is_named(extra, arguments, tmp_path):
    script = f"import sys, analysis.cli as cli; sys.modules['{extra}'] = None; cli.main()"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert extra in project["optional-dependencies"]
    said = run([sys.executable, "-c", script, *arguments], tmp_path).stderr
    assert (f'pip install ".[{extra}]"' in said, said.count("\n")) == (True, 1)


def test_help_loads_no_heavy_library(tmp_path):
    script = (
        "import sys, analysis.cli; print({'scrapy', 'pandas', 'numpy', 'rich'} & set(sys.modules))"
    )
    assert run([sys.executable, "-c", script], tmp_path).stdout == "set()\n"
