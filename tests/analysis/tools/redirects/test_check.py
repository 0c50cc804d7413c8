"""`redirects check` against servers that get a migration wrong in every way."""

import signal
import subprocess
import time
from itertools import pairwise

import pytest

from crawlgraph.core.site import host_of_site
from crawlgraph.crawl.tracing import Tracing
from crawlgraph.spiders.tracer import TracerSpider
from tests.analysis.tools.redirects.maps import read_rows, write_map
from tests.rig.runner import cli_command, environment, run_in_process
from tests.rig.server import Raw, Reply
from tests.rig.sites import NOINDEX, canonical, file, page, plain, redirect, status


@pytest.fixture
def check(cli, tmp_path):
    def run(server, pairs, *options, exits):
        write_map(tmp_path / "map.csv", {server.origin + old: new for old, new in pairs.items()})
        run.said = cli("redirects", "check", "map.csv", *options, exits=exits).stdout
        return read_rows(tmp_path / "redirect_check.csv", server.origin)

    return run


def results(rows):
    return {url: (it["result"], it["problem"]) for url, it in rows.items()}


def test_each_way_to_fail(serve, check):
    ends = {
        "/noindex": page(head=NOINDEX),
        "/variant": page(head=canonical("/new")),
        "/soft": page(title="Page not found", text="Sorry."),
        "/hidden.pdf": file("application/pdf", 10, ("X-Robots-Tag", "noindex")),
    }
    cases = {
        "/good": (redirect("/new"), "/new", "pass", ""),
        "/any": (redirect("/new", 308), "", "pass", ""),
        "/stays": (page(), "/stays", "pass", ""),
        "/file": (redirect("/new.pdf"), "/new.pdf", "pass", ""),
        "/index.html": (redirect("/"), "/", "pass", ""),
        "/retired": (status(410), "410", "pass", ""),
        "/404": (status(404), "/new", "fail", "error"),
        "/410": (status(410), "", "fail", "error"),
        "/500": (redirect("/down"), "", "fail", "error"),
        "/loop": (redirect("/round"), "/new", "fail", "loop"),
        "/chain": (redirect("/good"), "/new", "fail", "chain"),
        "/302": (redirect("/new", 302), "/new", "fail", "temporary redirect"),
        "/refresh": (
            page(headers=[("Refresh", "0; url=/new")]),
            "/new",
            "fail",
            "temporary redirect",
        ),
        "/home-bound": (redirect("/"), "/", "fail", "home page"),
        "/de/tee": (redirect("/de/"), "", "fail", "home page"),
        "/wrong": (redirect("/stays"), "/new", "fail", "wrong target"),
        "/unmoved": (page(), "/new", "fail", "not redirected"),
        "/all": (
            redirect("/wrong", 307),
            "/new",
            "fail",
            "wrong target; temporary redirect; chain",
        ),
        **{f"/to{it}": (redirect(it), it, "fail", "not indexable") for it in ends},
        "/blocked": (redirect("/private/page"), "", "fail", "not indexable; unread"),
        "/reset": (Raw(reset=True), "/new", "unknown", "unread"),
        "/403": (redirect("/refused"), "/refused", "unknown", "unread"),
        "/private/old": (redirect("/new"), "/new", "unknown", "unread"),
        "/logout": (redirect("/new"), "/new", "unknown", "unread"),
    }
    server = serve(
        {path: it[0] for path, it in cases.items()}
        | ends
        | {"/": page(), "/new": page(), "/de/": page(), "/new.pdf": file("application/pdf")}
        | {"/down": status(500), "/refused": status(403), "/round": redirect("/loop")}
        | {"/robots.txt": plain("User-agent: *\nDisallow: /private/")}
    )
    rows = check(server, {path: it[1] for path, it in cases.items()}, exits=3)
    assert results(rows) == {path: it[2:] for path, it in cases.items()}
    assert [rows["/chain"][it] for it in ("expected", "final_url", "final_status", "hops")] == [
        "/new",
        "/new",
        "200",
        "2",
    ]
    assert (server.counts["/new"], server.counts["/good"]) == (1, 1)
    assert server.counts.keys().isdisjoint(["/private/old", "/private/page", "/logout"])
    assert check.said.startswith(
        "Safe: 5 of 27 URLs (18.5%).\nLoop: 1 URL. For /loop, the redirects never end."
    )


def test_what_could_not_be_read_does_not_pass(serve, check):
    (server := serve({})).stop()
    assert results(check(server, {"/a": "/b"}, exits=1)) == {"/a": ("unknown", "unread")}
    assert check.said.startswith("Safe: 0 of 1 URL (0%).")


def test_a_server_that_answers_everything_with_one_page_proves_nothing(serve, check):
    server = serve({"*": Reply("<title>Shop</title><p>Welcome</p>")})
    assert results(check(server, {"/": "", "/old": ""}, exits=3)) == {
        "/": ("pass", ""),
        "/old": ("fail", "not indexable"),
    }


def test_the_share_of_clicks_and_the_page(serve, check, tmp_path):
    server = serve({"/a/": redirect("/new"), "/new": page(), "/<b>": status(404)})
    (tmp_path / "ga4.csv").write_text("Landing page,Sessions\n/a,25\n/b,70\n/c,5\n/elsewhere,900")
    rows = check(
        server,
        {"/a/": "/new", "/c": "/new", "/b": "/new", "/<script>": ""},
        "--traffic",
        "ga4.csv",
        exits=3,
    )
    assert list(rows)[:2] == ["/b", "/c"]
    headline = "Safe: 1 of 4 URLs (25%), with 25% of the clicks."
    assert check.said.startswith(
        f"{headline}\nError: 3 URLs, 75% of the clicks. For /b, it answers 404."
    )
    assert headline in (tmp_path / "redirect_check.html").read_text()


def test_staging_is_asked_in_place_of_the_live_site_and_alone_gets_the_password(serve, check):
    live, other = serve({}), serve({"/shop": page()})
    hidden = page(head=NOINDEX + canonical(f"{live.origin}/new"))
    staging = serve(
        {
            "/": page(head=NOINDEX),
            "/new": hidden,
            "/a": redirect("/new"),
            "/b": redirect(f"{live.origin}/new"),
        }
        | {
            "/c": redirect(f"{other.origin}/shop"),
            "/robots.txt": plain("User-agent: *\nDisallow: /"),
        }
    )
    pairs = {"/a": f"{live.origin}/new", "/b": "/new", "/c": f"{other.origin}/shop"}
    options = "--site", staging.origin, "--auth", "jo:secret"
    check(live, pairs, *options, exits=1)
    assert "give --robots ignore" in check.said
    check(live, pairs, *options, "--robots", "ignore", exits=0)
    assert "noindex was not checked" in check.said
    assert live.seen == []
    assert [{"Authorization" in it.headers for it in each.seen} for each in (staging, other)] == [
        {True},
        {False},
    ]


def test_the_pace_is_the_crawls(serve, check):
    server = serve({f"/{it}": page() for it in range(4)})
    check(server, dict.fromkeys(server.routes, ""), "--delay", 0.2, exits=0)
    times = sorted(it.time for it in server.seen)
    assert sum(later - earlier for earlier, later in pairwise(times)) >= 0.15 * (len(times) - 1)


def test_a_stopped_check_keeps_what_it_has(serve, tmp_path):
    server = serve({"/quick": page(), "/slow": Reply(wait=20)})
    write_map(tmp_path / "map.csv", {f"{server.origin}/{it}": "" for it in ("quick", "slow")})
    command = cli_command("redirects", "check", "map.csv", "--concurrency", 1)
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        while "/slow" not in server.counts and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        said, errors = process.communicate(timeout=15)
    assert (process.returncode, "Traceback" in errors) == (1, False)
    assert "stopped before its end" in said
    rows = read_rows(tmp_path / "redirect_check.csv", server.origin)
    assert results(rows) == {"/quick": ("pass", ""), "/slow": ("unknown", "unread")}


def test_paths_alone_need_a_site(cli, tmp_path):
    (tmp_path / "map.txt").write_text("/a /b")
    assert "--site URL" in cli("redirects", "check", "map.txt", exits=2).stderr
    assert (
        "without a path"
        in cli("redirects", "check", "map.txt", "--site", "a.test/b", exits=2).stderr
    )


def test_a_public_site_cannot_lead_the_check_to_a_private_address(serve):
    private = serve({"/admin": page()})
    public = serve({"/old": redirect(f"{private.origin}/admin")}, address="127.0.0.2")
    tracing = Tracing([f"{public.origin}/old"], {host_of_site(public.url)})
    settings = {"CRAWLGRAPH_PUBLIC_NETWORKS": ["127.0.0.2/32"]}
    run_in_process(TracerSpider, settings, start=public.url, tracing=tracing)
    assert "is a private address" in tracing.chains[f"{public.origin}/old"][-1].why_unread
    assert private.seen == []
