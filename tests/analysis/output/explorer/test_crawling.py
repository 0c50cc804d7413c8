"""A crawl that the explorer starts is the ordinary one."""

import base64
import signal
import socket
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from crawlgraph.store.snapshot import metadata_of
from tests.rig.browser import processes_with
from tests.rig.explorer import exploring
from tests.rig.sites import status, tree

PAGES = 40


def pages_shown(answer):
    return int(answer.html.xpath("//dt[.='Pages']/following-sibling::dd/text()").get("0"))


def under_way(explorer, site, **form):
    form = {"start": site.origin, "delay": "0.2", **form}
    answer = explorer.get("crawls", form, until=lambda it: pages_shown(it) >= 2)
    return parse_qs(urlsplit(answer.address).query)["crawl"][0]


def test_it_is_stopped_and_resumed_without_its_password_being_kept(serve, tmp_path):
    key = f"Basic {base64.b64encode(b'ann:sesame-7').decode()}"

    def locked(route):
        return lambda it: route if it.headers["Authorization"] == key else status(401)

    site = serve({path: locked(it) for path, it in tree(PAGES).items()})
    with exploring(tmp_path, MARK=str(tmp_path)) as explorer:
        name = under_way(explorer, site, auth="ann:sesame-7", label="--render")
        assert "sesame" not in " ".join(processes_with(f"MARK={tmp_path}").values())
        assert explorer.get("tickets", crawl=name, until=bool).texts("h1") == ["Crawling"]
        stopped = explorer.get("stop", {}, crawl=name)
        assert (stopped.texts("h1"), 2 <= pages_shown(stopped) < PAGES) == (["Stopped"], True)
        assert "Incomplete" in explorer.get("overview", crawl=name).texts(".heading")[0]
        assert "Give them again" in explorer.get("resume", {}, crawl=name).texts("[role=alert]")[0]
        assert pages_shown(explorer.get("resume", {"auth": "ann:sesame-7"}, crawl=name)) == PAGES
    options = metadata_of(tmp_path / "crawls" / name).options
    assert (options["label"], "render" in options) == ("--render", False)
    assert not any(b"sesame" in it.read_bytes() for it in tmp_path.rglob("*") if it.is_file())


def test_a_budget_can_be_lifted_afterwards(serve, tmp_path):
    with exploring(tmp_path) as explorer:
        overview = explorer.get("crawls", {"start": serve(tree(PAGES)).origin, "max_pages": "5"})
        assert pages_shown(overview) == 5
        offer = explorer.get(overview.html.css(".actions a::attr(href)").get())
        assert offer.texts("main button") == ["Crawl the rest"]
        assert (
            pages_shown(explorer.get(offer.html.css("main form::attr(action)").get(), {})) == PAGES
        )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP])
def test_ending_the_explorer_saves_its_crawl_and_leaves_no_process(serve, tmp_path, how):
    with exploring(tmp_path, MARK=str(tmp_path)) as explorer:
        name = under_way(explorer, serve(tree(500)))
        explorer.stop(how)
    assert f"Stopped {name}" in explorer.log
    with exploring(tmp_path, MARK=str(tmp_path)) as explorer:
        assert explorer.get("progress", crawl=name).texts("main button") == ["Resume"]
        assert explorer.ask(f"overview?crawl={name}").status == 202
    for _ in range(100):
        time.sleep(0.1 * bool(left := processes_with(f"MARK={tmp_path}")))
        if not left:
            break
    assert left == {}


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"start": " "}, "Say which site to crawl"),
        ({"start": "ftp://127.0.0.1/"}, "must be an http or https URL"),
        ({"max_pages": "ten"}, "Most URLs to request must be a whole number"),
        ({"exclude": "("}, "must be a regular expression"),
        ({"db": "../elsewhere.db", "report": "../elsewhere"}, "refused"),
    ],
)
def test_a_crawl_that_cannot_begin_says_why(tmp_path, form, said):
    with socket.socket() as closed, exploring(tmp_path, tmp_path) as explorer:
        closed.bind(("127.0.0.1", 0))
        start = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        assert said in explorer.get("crawls", {"start": start} | form).texts("[role=alert]")[0]
    assert not list(tmp_path.parent.glob("elsewhere*"))
