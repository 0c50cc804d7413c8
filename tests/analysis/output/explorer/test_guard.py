"""The explorer serves the user who started it, and only its folder."""

import json
import socket
import time

import pytest

from tests.rig.explorer import exploring
from tests.rig.files import stored
from tests.rig.sites import page


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name in ("private.db", "crawls/site.db"):
        stored({"/": page(description="")}, home / name)
    (home / "crawls/link.db").symlink_to(home / "private.db")
    return home


@pytest.fixture(scope="module")
def explorer(home):
    with exploring(home) as explorer:
        yield explorer


def test_it_answers_only_at_its_secret(explorer):
    secret = explorer.address.split("/")[3]
    assert (explorer.host.partition(":")[0], len(secret)) == ("127.0.0.1", 24)
    for address in (
        "/",
        "/crawls",
        f"/{secret[:-1]}/",
        f"/{secret}x/",
        f"/x/{secret}/",
        "/%C3%A9/",
    ):
        answer = explorer.ask(address)
        assert (answer.status, secret.encode() in answer.body) == (403, False)
    assert explorer.ask("crawls").status == 200


def test_it_refuses_another_host_or_origin(explorer, serve, home):
    port, site = explorer.host.partition(":")[2], serve({"/": page()})
    assert explorer.ask("crawls", Host=f"localhost:{port}").status == 200
    assert explorer.ask("crawls", Host=f"rebound.test:{port}").status == 403
    assert explorer.ask("crawls", Origin=site.origin).status == 403
    for origin in (site.origin, "null", None):
        assert explorer.ask("crawls", {"start": site.origin}, Origin=origin).status == 403
    assert explorer.ask(f"crawls?start={site.origin}").status == 200
    assert (site.seen, list(home.glob("crawls/127*"))) == ([], [])


def test_every_answer_has_a_policy_and_keeps_the_secret_from_other_sites(explorer):
    for address in ("crawls", "/", "nothing"):
        headers = explorer.ask(address).headers
        policy = dict(it.split(" ", 1) for it in headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert policy["script-src"].startswith("'sha256-")
        assert headers["Referrer-Policy"] == "same-origin"


def test_it_opens_no_file_outside_its_folder(explorer, home):
    assert explorer.get("crawls").texts("tbody small") == ["site.db"]
    for name in (
        "../private.db",
        str(home / "private.db"),
        "link.db",
        "",
        ".",
        "a\0.db",
        "x" * 999,
    ):
        for query in ({"crawl": name}, {"crawl": "site.db", "old": name or "."}):
            answer = explorer.get("compare", **query)
            assert (answer.status, "There is no crawl" in answer.texts("main")[0]) == (400, True)
    assert not list(home.glob("private.db-*"))


def test_a_folder_cannot_have_it_write_elsewhere(tmp_path):
    stored({"/": page(description="")}, tmp_path / "crawls/site.db")
    (outside := tmp_path / "notes.txt").write_text("# Mine\n")
    (tmp_path / "crawls/site.db-results").mkdir()
    (tmp_path / "crawls/site.db-results/options.json").write_text(
        json.dumps({"ignore": str(outside)})
    )
    with exploring(tmp_path) as explorer:
        answer = explorer.get("accept", {"issue": "orphan", "pattern": "*"}, crawl="site.db")
    assert "outside the folder" in answer.texts("main")[0]
    assert outside.read_text() == "# Mine\n"


def test_the_address_that_a_browser_is_started_with_works_once(tmp_path):
    (script := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > draft && mv draft given\n')
    script.chmod(0o755)
    with exploring(tmp_path, BROWSER=str(script)) as explorer:
        for _ in range(300):
            time.sleep(0.1 * (not (tmp_path / "given").exists()))
        given = (tmp_path / "given").read_text().strip()
        assert explorer.ask(given).headers["Location"] == explorer.address != given
        assert explorer.ask(given).status == 403


def test_what_cannot_be_served_is_refused_at_the_start(cli, tmp_path):
    (tmp_path / "notes.db").write_text("No crawl.")
    assert "notes.db is not a crawl file" in cli("explore", "notes.db", exits=1).stderr
    assert "nope does not exist" in cli("explore", "nope", exits=1).stderr
    assert "Cannot read nope.csv" in cli("explore", "--traffic", "nope.csv", exits=1).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("explore", "--port", taken.getsockname()[1], exits=2)
    assert "Name another --port" in done.stderr
