"""A real scrapyd: ours, serving the folder, and a stock one that is sent an egg."""

import io
import json
import os
import re
import socket
import subprocess
import sys
import threading
import zipfile

import pytest
import requests

from crawlgraph.errors import CrawlgraphError
from crawlgraph.scheduling.client import Scrapyd
from crawlgraph.scheduling.egg import build_egg
from crawlgraph.scheduling.job import enter_job
from crawlgraph.scheduling.login import login_from_environment, own_login, require_login
from tests.rig.cluster import eventually
from tests.rig.runner import cli_command, environment, query
from tests.rig.scrapyd import running
from tests.rig.server import Reply
from tests.rig.sites import page, status

LOGIN = {"SCRAPYD_USERNAME": "team", "SCRAPYD_PASSWORD": "s3cret"}


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """The commands of a test find its data folder, as those of the same user would."""
    env = environment(CRAWLGRAPH_AUTH="for:no-site")
    with (
        running(cli_command("scrapyd"), tmp_path_factory.mktemp("ours"), env) as scrapyd,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("CRAWLGRAPH_DATA", str(scrapyd.data))
        yield scrapyd


def curl(scrapyd, service, *fields):
    command = ["curl", "-s", "--noproxy", "*", f"{scrapyd.url}/{service}.json"]
    command += ["--netrc-file", scrapyd.data / "scrapyd/login"]
    return json.loads(
        subprocess.check_output(command + [part for it in fields for part in ("-d", it)])
    )


def folder_of(scrapyd, server):
    return scrapyd.data / f"crawls/127.0.0.1_{server.port}"


def test_a_weekly_audit_from_cron_to_what_changed(ours, serve, cli, tmp_path):
    server = serve({"/": page("/a", "/100%25"), "/a": page(), "/100%25": page()})
    line = cli(
        "schedule",
        server.url,
        "--scrapyd",
        ours.url,
        "--wait",
        "--exclude",
        r"%25|\\'",
        "--since",
        "last",
        "--cron",
        "0 3 * * mon",
    ).stdout
    assert line.startswith(f"0 3 * * mon env CRAWLGRAPH_DATA={ours.data} /")
    assert not re.search(r"(?<!\\)%|\\\\", line)
    command = line.split(maxsplit=5)[5].replace(r"\%", "%")
    for _ in range(2):
        done = subprocess.run(
            ["sh", "-c", command],
            env=environment(CRAWLGRAPH_DATA=""),
            cwd="/",
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        server.routes["/a"] = status(404)

    site = folder_of(ours, server)
    first, second = sorted(site.glob("*.db"))
    assert "/a now answers 404" in done.stderr
    assert (site / "latest").resolve() == second.with_suffix("")
    assert "removed" in (site / "latest/changes.csv").read_text()
    assert (first.with_suffix("") / "issues.csv").exists()
    (stored,) = query(second, "SELECT value FROM metadata WHERE name = 'options'")
    assert json.loads(stored["value"])["exclude"] == r"%25|\\'"
    assert not any(it.headers["Authorization"] for it in server.seen)
    assert list((ours.folder / "started-in").iterdir()) == list(tmp_path.iterdir()) == []


def test_one_job_for_each_site_and_a_cancelled_one_resumes(ours, serve, cli):
    let_go = threading.Event()
    slow = serve(
        {"/": page("/slow", "/a", "/b"), "/slow": lambda it: let_go.wait(60) and page()(it)}
    )
    job = curl(
        ours,
        "schedule",
        "spider=site",
        f"start={slow.url}",
        "exclude=/a",
        "exclude=/b",
        "cookie=key=sesame",
    )["jobid"]
    assert "is already" in cli("schedule", slow.url, "--scrapyd", ours.url, exits=1).stderr
    down = serve({"/": status(404)})
    assert (
        "answers 404" in cli("schedule", down.url, "--scrapyd", ours.url, "--wait", exits=1).stderr
    )

    eventually(lambda: "/slow" in slow.counts)
    curl(ours, "cancel", "project=crawlgraph", f"job={job}")
    log = []
    assert Scrapyd(ours.url, "crawlgraph").follow(job, log.append) == 1
    let_go.set()
    (db,) = folder_of(ours, slow).glob("*.db")
    assert log[-1].endswith(f"--db {db}")
    assert slow.seen[-1].headers["Cookie"] == "key=sesame"
    assert not any(b"sesame" in it.read_bytes() for it in ours.folder.rglob("*") if it.is_file())
    cli("crawl", slow.url, "--db", db, "--cookie", "key=sesame")
    assert [it["state"] for it in query(db, "SELECT state FROM pages ORDER BY url")] == [
        "fetched",
        "skipped",
        "skipped",
        "fetched",
    ]


def test_bad_options_and_web_pages_are_turned_away(ours, cli):
    assert (
        "Did you mean 'max_pages'"
        in curl(ours, "schedule", "spider=site", "start=a.test", "maxpages=1")["message"]
    )
    with requests.Session() as session:
        session.trust_env, session.auth = False, own_login(int(ours.url.split(":")[2]))
        for header in ({"Origin": "https://elsewhere.test"}, {"Host": "rebound.test"}):
            assert session.post(f"{ours.url}/addversion.json", headers=header).status_code == 403
    for arguments, said in (
        (["a.test", "--max-pages", "0"], "max_pages must be"),
        (["a.test", "--urls", "none.txt"], "none.txt"),
        (["a.test", "--auth", "me:pw"], "credentials.ini"),
        (["me:pw@a.test"], "credentials.ini"),
        (["a.test", "--cron", "0 24 * * *"], "'24' is no hour"),
    ):
        assert said in cli("schedule", *arguments, "--scrapyd", ours.url, exits=2).stderr


def test_other_users_of_the_machine_cannot_use_it(ours, serve, cli, tmp_path):
    login = ours.data / "scrapyd/login"
    assert login.stat().st_mode & 0o077 == 0
    stranger = {"CRAWLGRAPH_DATA": str(tmp_path)}
    for command in (["deploy"], ["schedule", "localhost:1"]):
        assert "wants a login" in cli(*command, "--scrapyd", ours.url, env=stranger, exits=1).stderr
    password = login.read_text().split()[-1]
    assert len(password) >= 32
    assert password not in (ours.folder / "log").read_text()

    elsewhere = serve({})
    cli("deploy", "--scrapyd", elsewhere.url, exits=1)
    assert [it.headers["Authorization"] for it in elsewhere.seen] == [None]


def test_the_login_lasts_and_gives_way_to_the_users_own(tmp_path, monkeypatch):
    (tmp_path / "scrapyd").mkdir()
    logins = []
    for given in ({}, {"SCRAPYD_USERNAME": "half"}, LOGIN):
        monkeypatch.setattr(os, "environ", {"CRAWLGRAPH_DATA": str(tmp_path)} | given)
        require_login(6800)
        logins.append((login_from_environment(), own_login(6800)))
    made = logins[0][0]
    assert logins == [(made, made), (made, made), (("team", "s3cret"), None)]


def egg_with(words, mark):
    """The mark shows that what runs is the egg's, and not the checkout's."""
    marked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(build_egg())) as egg, zipfile.ZipFile(marked, "w") as copy:
        for name in egg.namelist():
            copy.writestr(name, egg.read(name).replace(words, mark))
    return marked.getvalue()


def test_our_scrapyd_runs_an_egg_in_place_of_its_own_code(ours, serve):
    scrapyd, log = Scrapyd(ours.url, "crawlgraph"), []
    version = scrapyd.deploy(egg_with(b"The data folder is", b"The egg works in"))
    try:
        assert (
            scrapyd.follow(scrapyd.schedule({"start": serve({"/": page()}).url}), log.append) == 0
        )
    finally:
        curl(ours, "delversion", "project=crawlgraph", f"version={version}")
    assert f"The egg works in {ours.data}" in log


def test_a_job_refuses_to_run_other_code_than_its_egg(tmp_path, monkeypatch):
    (tmp_path / "same.egg").write_bytes(build_egg())
    (tmp_path / "other.egg").write_bytes(egg_with(b"Made by crawlgraph", b"Made by the egg"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CRAWLGRAPH_DATA", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "same.egg")])
    assert enter_job({"_job": "1"}) == {"_job": "1"}
    sys.path[-1] = str(tmp_path / "other.egg")
    with pytest.raises(CrawlgraphError, match="not the deployed egg"):
        enter_job({"_job": "2"})


def test_a_busy_port_gets_one_line(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = cli("scrapyd", "--port", port, exits=1, env={"CRAWLGRAPH_DATA": str(tmp_path)})
    assert done.stderr == (
        f"Error: Cannot listen on port {port}: Address already in use. Name another with --port.\n"
    )


def test_a_stock_scrapyd_with_a_login_runs_the_egg(serve, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    (folder / "started-in").mkdir()
    (folder / "started-in/scrapyd.conf").write_text("[scrapyd]\npoll_interval = 0.2\n")
    env = environment(**LOGIN)  # The checkout is on its path, as an installed copy would be.
    server = serve(
        {"/": lambda it: page()(it) if it.headers["X-Key"] == "open%sesame" else Reply(status=403)}
    )
    with running([sys.executable, "-m", "scrapyd"], folder, env) as stock:
        where = ("--scrapyd", stock.url)
        assert "wants a login" in cli("deploy", *where, exits=1).stderr
        assert "crawlgraph deploy" in cli("schedule", server.url, *where, env=LOGIN, exits=1).stderr
        cli("deploy", "--scrapyd", stock.url.replace("//", "//team:s3cret@"), "--project", "plain")

        marked = egg_with(b"Made by crawlgraph", b"Made by the egg")
        Scrapyd(stock.url.replace("//", "//team:s3cret@"), "crawlgraph").deploy(marked)

        stock.data.mkdir()
        (stock.data / "credentials.ini").write_text(
            f"[127.0.0.1:{server.port}]\nheader = X-Key: open%sesame\n"
        )
        cli("schedule", server.url, *where, "--wait", env=LOGIN)
    assert "Made by the egg" in (folder_of(stock, server) / "latest/report.html").read_text()
    for written in [folder / "log", *folder.glob("started-in/logs/**/*.log")]:
        assert "sesame" not in written.read_text()
    assert "No scrapyd answers" in cli("schedule", server.url, *where, exits=1).stderr
