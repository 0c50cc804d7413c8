"""What differs between systems, as far as Linux can show it."""

import asyncio
import os
import platform
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
import trustme
import truststore  # noqa: F401 - before the system's name is changed, by which it picks its store
from scrapy.settings import Settings

from analysis.output.exports.mermaid import MOST_NODES
from crawlgraph.core import platforms
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.parse_pool import ParsePool
from crawlgraph.rendering.chromium import find_chromium
from crawlgraph.scheduling.client import Scrapyd
from tests.rig.files import program
from tests.rig.runner import Crawled, crawl_in_process
from tests.rig.server import Reply
from tests.rig.sites import page, tree
from tests.rig.tls import sending


@pytest.fixture
def system(monkeypatch):
    return lambda name: monkeypatch.setattr(platform, "system", lambda: name)


def test_a_file_on_a_network_share_opens(tmp_path):
    """Linux reads //tmp/x as /tmp/x, so SQLite's own reading of the URI is put to the test."""
    with closing(sqlite3.connect(tmp_path / "a b#ü%20?.db")) as sql:
        sql.execute("CREATE TABLE shared (a)")
    share = PureWindowsPath(f"/{tmp_path}/a b#ü%20?.db")
    assert share.drive.startswith(r"\\")
    with closing(sqlite3.connect(f"{platforms.sqlite_uri(share)}?mode=ro", uri=True)) as sql:
        assert sql.execute("SELECT count(*) FROM shared").fetchone() == (0,)
    assert platforms.sqlite_uri(PureWindowsPath(r"C:\a\b.db")) == "file:///C%3A/a/b.db"


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["crawlgraph", "--db", r"C:\a\b.db", "-a"], r"crawlgraph --db C:\a\b.db -a"),
        ([r"C:\Program Files\python.exe", "-m"], r'& "C:\Program Files\python.exe" -m'),
        (
            ["a", "http://a/?b=1&c", "@b", "c,d", "-e.f", ""],
            'a "http://a/?b=1&c" "@b" "c,d" "-e.f" ""',
        ),
        (["a", "$(calc)", "`n", "%PATH%", "a b\\"], "a '$(calc)' '`n' '%PATH%' 'a b\\'"),
        (["a", "$'; calc; ’", "“; calc"], "a '$''; calc; ’’' '“; calc'"),
    ],
)
def test_commands_are_quoted_for_powershell(system, words, line):
    system("Windows")
    assert platforms.shell_command(words) == line


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("Windows", "x86/Microsoft/Edge/Application/msedge.exe"),
        ("Windows", "local/Google/Chrome/Application/chrome.exe"),
        (
            "Windows",
            "local/ms-playwright/chromium_headless_shell-1/chrome-headless-shell-win64/chrome-headless-shell.exe",
        ),
        ("Darwin", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("Darwin", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        (
            "Darwin",
            "Library/Caches/ms-playwright/chromium_headless_shell-1/chrome-mac/headless_shell",
        ),
    ],
)
def test_a_browser_is_found_in_its_usual_place(system, monkeypatch, tmp_path, name, place):
    system(name)
    folders = {"HOME": "", "PATH": "bin", "PROGRAMFILES(X86)": "x86", "LOCALAPPDATA": "local"}
    for variable, folder in folders.items():
        monkeypatch.setenv(variable, str(tmp_path / folder))
    for variable in ("PLAYWRIGHT_BROWSERS_PATH", "CRAWLGRAPH_BROWSER"):
        monkeypatch.delenv(variable, raising=False)
    installed = program(tmp_path / place)
    assert find_chromium(Settings()) == installed


@pytest.mark.parametrize("name", ["Linux", "Darwin"])
def test_an_authority_in_the_systems_store_is_trusted(system, serve, monkeypatch, tmp_path, name):
    """On Linux, truststore reads OpenSSL's store where on macOS it asks the keychain."""
    system(name)
    company = trustme.CA()
    routes = {"/": page(), "*": Reply('{"status": "ok"}')}
    server = serve(routes, tls=sending(tmp_path, company.issue_cert("127.0.0.1"), 1))
    with pytest.raises(CrawlgraphError, match="bad certificate"):
        crawl_in_process(server.url, db=tmp_path / "before.db")
    with pytest.raises(CrawlgraphError, match="no certificate that this machine trusts"):
        Scrapyd(server.url, "crawlgraph").deploy(b"")
    company.cert_pem.write_to_path(tmp_path / "store.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "store.pem"))
    assert "/" in Crawled(crawl_in_process(server.url, db=tmp_path / "a.db"), server.origin).pages
    assert Scrapyd(server.url, "crawlgraph").deploy(b"").isdecimal()


@pytest.mark.parametrize(("at_once", "children"), [(1, 1), (24, 3)])
def test_the_parse_pool_takes_as_many_cores_as_it_can_keep_busy(monkeypatch, at_once, children):
    monkeypatch.setattr(platforms, "cores", lambda: 4)
    others, calls = set(), []

    async def keep_calling(pool):
        while len(others) < children or len(calls) < 300:
            process = await pool.call(
                0, eval, "__import__('time').sleep(0.002) or __import__('os').getpid()", {}
            )
            others.update({process} - {os.getpid()})
            calls.extend([process] * (len(others) >= children))
            await asyncio.sleep(0)

    async def main():
        pool = ParsePool()
        try:
            await asyncio.wait_for(
                asyncio.gather(*(keep_calling(pool) for _ in range(at_once))), 60
            )
        finally:
            await pool.close()

    asyncio.run(main())
    assert len(others) == children


def test_diagrams_with_windows_line_ends_are_known_as_ours(crawl, cli, tmp_path):
    cli("export", crawl(tree(3)).db, "--format", "mermaid", "--out", "map")
    (diagram := tmp_path / "map").write_bytes(diagram.read_bytes().replace(b"\n", b"\r\n"))
    cli("export", crawl(tree(MOST_NODES + 1)).db, "--format", "mermaid", "--out", "map")
    assert diagram.is_dir()
