"""Finding the browser, and what the user is told when something is missing."""

import pytest
from scrapy.settings import Settings

from crawlgraph.rendering.chromium import find_chromium
from tests.rig.files import program
from tests.rig.sites import page, plain

SHELL = '<div id="root"></div><script src="/app.js"></script>'
INSTALL = "-m playwright install"


@pytest.fixture
def bare(tmp_path):
    """The environment of a machine without a browser."""
    return {
        "PATH": str(tmp_path / "bin"),
        "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path),
        "CRAWLGRAPH_BROWSER": "",
    }


def test_the_setting_comes_before_the_path_and_that_before_playwrights_folder(
    tmp_path, bare, monkeypatch
):
    for name, value in bare.items():
        monkeypatch.setenv(name, value)
    program(tmp_path / "chromium-999/chrome-linux/chrome")
    newest = program(tmp_path / "chromium-1200/chrome-linux64/chrome")
    assert find_chromium(Settings()) == newest
    on_path = program(tmp_path / "bin/google-chrome")
    assert find_chromium(Settings()) == on_path
    monkeypatch.setenv("CRAWLGRAPH_BROWSER", newest)
    assert find_chromium(Settings()) == newest
    assert find_chromium(Settings({"CRAWLGRAPH_BROWSER": on_path})) == on_path


def test_without_a_browser_nothing_is_crawled_or_written(serve, crawl, bare):
    server = serve({"/": page()})
    site = crawl(server, render="true", env=bare, exits=1)
    assert "none was found" in site.log
    assert INSTALL in site.log
    assert (server.seen, site.db.exists()) == ([], False)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "is not a program"),
        ("echo libnss3.so is missing >&2; exit 127", "libnss3.so is missing"),
    ],
)
def test_a_browser_that_does_not_start_is_named(serve, crawl, tmp_path, script, message):
    server, path = serve({"/": page()}), tmp_path / "browser"
    if script:
        program(path, script)
    log = crawl(server, render="true", settings={"CRAWLGRAPH_BROWSER": path}, exits=1).log
    assert all(part in log for part in (str(path), message, INSTALL))
    assert server.seen == []


def test_an_empty_shell_draws_the_suggestion_to_render(crawl):
    assert "pass --render" in crawl({"/": SHELL}, exits=1).log


def test_a_shell_that_stays_empty_says_what_it_lacked(render):
    site = render({"/": SHELL, "/robots.txt": plain("User-agent: *\nDisallow: /app.js")}, exits=1)
    assert f"still empty after its scripts ran, without {site.origin}/app.js (robots)" in site.log
