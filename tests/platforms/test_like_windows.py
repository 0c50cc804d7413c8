"""The commands on Linux, in the conditions of Windows that `tests/rig/like_windows` sets up."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.browser import chromium
from tests.rig.cluster import eventually
from tests.rig.explorer import exploring
from tests.rig.runner import LIKE_WINDOWS, cli_command, environment, query, run, scrapy_command
from tests.rig.scrapyd import running
from tests.rig.sites import cacheable, page, tree

TITLE = "Чай Û \x9b31m 茶"


@pytest.fixture(scope="module")
def site(crawl):
    return crawl({"/": page("/a", title=TITLE, text=TITLE), "/a": page(title=TITLE)})


def children_of(process):
    found = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [number for it in found for number in it.read_text().split()]


def is_alive(number):
    status = Path(f"/proc/{number}/stat")
    return status.exists() and ") Z " not in status.read_text()


@pytest.mark.parametrize(
    "program",
    [
        "import asyncio; asyncio.run(asyncio.create_subprocess_exec('true'))",
        "import os; os.geteuid()",
        "import os; held = open('a', 'wb'); os.unlink('a')",
        "print('Чай')",
    ],
)
def test_the_conditions_hold(program, tmp_path):
    command = [sys.executable, "-c", program]
    assert run(command, tmp_path, {"PYTHONIOENCODING": "utf-8"}).stderr.count("Error") == 0
    assert run(command, tmp_path, LIKE_WINDOWS).returncode == 1


def test_the_demo_says_and_writes_the_same(cli, tmp_path):
    usual, other = cli("demo", "--out", "a"), cli("demo", "--out", "b", "--xlsx", env=LIKE_WINDOWS)
    assert len(other.stderr.splitlines()) == len(usual.stderr.splitlines())
    assert (tmp_path / "a/issues.csv").stat().st_size == (tmp_path / "b/issues.csv").stat().st_size
    assert len(list(tmp_path.glob("crawls/demo/*-results/*.sqlite"))) == 2


def test_a_recrawl_carries_its_pages_over(serve, crawl):
    server = serve({path: cacheable(route) for path, route in tree(300).items()})
    first = crawl(server)
    again = crawl(server, since=first.db, env=LIKE_WINDOWS)
    assert "had not changed: 299." in again.log
    everything = "SELECT url, title, simhash FROM pages ORDER BY 1"
    assert query(again.db, everything) == query(first.db, everything)


@pytest.mark.parametrize("conditions", [{}, LIKE_WINDOWS], ids=["linux", "windows"])
def test_a_crawl_parses_on_another_core_and_a_kill_leaves_no_process(serve, tmp_path, conditions):
    command = scrapy_command(serve(tree(3000)).url, db="site.db", delay=0.005)
    how = {"cwd": tmp_path, "env": environment(**conditions), "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **how) as process:
        try:
            children = eventually(lambda: children_of(process))
        finally:
            process.kill()
    assert eventually(lambda: not any(map(is_alive, children)))


def test_pages_are_rendered(crawl):
    chromium()
    script = "<script>document.body.innerHTML += '<a href=/late>Late</a>'</script>"
    site = crawl({"/": page(body=script), "/late": page()}, render="true", env=LIKE_WINDOWS)
    assert site.pages == {"/", "/late"}


def test_scrapyd_runs_a_job(serve, cli, tmp_path):
    server = serve({"/": page("/a"), "/a": page()})
    with running(cli_command("scrapyd"), tmp_path, environment(**LIKE_WINDOWS)) as scrapyd:
        env = LIKE_WINDOWS | {"CRAWLGRAPH_DATA": str(scrapyd.data)}
        done = cli("schedule", server.url, "--scrapyd", scrapyd.url, "--wait", env=env)
    assert "2 pages" in done.stderr


def test_the_explorer_crawls_and_shows_the_results(serve, tmp_path):
    server = serve({"/": page("/a"), "/a": page(title=TITLE)})
    run(cli_command("crawl", server.url, "--db", "site.db"), tmp_path)
    with exploring(tmp_path, "site.db", **LIKE_WINDOWS) as explorer:
        answer = explorer.get("")
        assert answer.status == 200
        assert "Health score" in answer.body.decode()


def test_stored_results_gain_tables_although_an_open_file_cannot_be_replaced(site, cli, tmp_path):
    shutil.copy(site.db, tmp_path / "site.db")
    cli("top", "site.db", env=LIKE_WINDOWS)
    (results,) = (tmp_path / "site.db-results").glob("*.sqlite")
    before = len(query(results, "SELECT name FROM sqlite_master"))
    cli("explain", "site.db", "/", env=LIKE_WINDOWS)
    assert len(query(results, "SELECT name FROM sqlite_master")) > before


def test_a_report_that_excel_has_open_is_named_and_nothing_changes(site, cli, tmp_path):
    cli("analyze", site.db, "--out", "out")
    before = {it.name: it.stat().st_ino for it in (tmp_path / "out").iterdir()}
    with (tmp_path / "out/pages.csv").open("rb"):
        said = cli("analyze", site.db, "--out", "out", env=LIKE_WINDOWS, exits=1).stderr
    assert "pages.csv" in said
    assert "Close it if it is open" in said
    assert {it.name: it.stat().st_ino for it in (tmp_path / "out").iterdir()} == before


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "cp437", "utf-8"])
def test_any_text_is_printed_in_any_encoding_and_stays_text(site, tmp_path, encoding):
    def printed(*arguments):
        how = {"cwd": tmp_path, "env": environment(PYTHONIOENCODING=encoding)}
        text = subprocess.check_output(cli_command(*arguments), **how).decode(encoding)
        assert "\x9b" not in text
        return text

    assert "Û".encode(encoding, "backslashreplace").decode(encoding) in printed(
        "explain", site.db, "/"
    )
    assert "Чай".encode(encoding, "backslashreplace").decode(encoding) in printed(
        "analyze", site.db, "--out", "Чай"
    )
    assert {json.loads(it)["title"] for it in printed("top", site.db).splitlines()} == {TITLE}


def test_the_command_that_resumes_is_quoted_for_powershell(serve, cli, tmp_path):
    server = serve(tree(30))
    arguments = "crawl", f"{server.url}?a=1&b=2", "--db", "Ann's crawls/site.db"
    server.routes["/?a=1&b=2"] = server.routes["/"]
    command = cli_command(*arguments, "--delay", "0.2")
    how = {"cwd": tmp_path, "env": environment(**LIKE_WINDOWS), "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **how) as process:
        eventually(lambda: any(it.startswith("/p/") for it in list(server.counts)))
        process.terminate()
        said = process.communicate()[1]
    assert f'crawlgraph crawl "{arguments[1]}" --db "{tmp_path}/Ann\'s crawls/site.db"' in said
