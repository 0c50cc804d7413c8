"""Whatever dies, the crawl file ends as that of a local crawl."""

import os
import signal
import threading
import time

import pytest

from tests.rig.cluster import eventually
from tests.rig.runner import Crawled
from tests.rig.server import Raw
from tests.rig.sites import page, redirect, sitemap, status, tree

SHORT_LEASE = {"CRAWLGRAPH_LEASE": 1}


@pytest.mark.slow
def test_2000_pages_through_every_fault_give_the_reports_of_a_local_crawl(cluster, serve, tmp_path):
    server = serve(
        tree(2000)
        | {
            "/sitemap.xml": sitemap("/lost", "/moved", "/gone", "/broken", "/gate"),
            "/lost": page(),
            "/moved": redirect("/p/7"),
            "/broken": status(500),
            "/gate": redirect("/inside", 302, ("Set-Cookie", "seen=1")),
            "/inside": lambda it: page() if it.headers["Cookie"] else redirect("/gate", 302),
        }
    )
    db, local = tmp_path / "site.db", tmp_path / "local.db"

    def after(pages):
        eventually(lambda: len(server.counts) >= pages)

    def longest_stream():
        keys = cluster.client.keys("crawlgraph:*:*s")
        return max(map(cluster.client.xlen, keys))

    doomed, survivor = cluster.worker(), cluster.worker()
    doomed.says("waiting for crawls")
    owner = cluster.owner(server.url, db, SHORT_LEASE)
    owner.says("has joined", 2)
    after(300)
    eventually(lambda: is_frozen_with_a_url(cluster, doomed))
    doomed.kill()
    owner.says("has gone silent")

    after(900)
    assert longest_stream() < 150
    owner.kill()
    assert all(cluster.client.ttl(key) > 0 for key in cluster.client.scan_iter())
    stored = len(Crawled(db, server.origin).pages)
    assert stored < 2000
    asked = dict(server.counts)
    owner = cluster.owner(server.url, db, SHORT_LEASE)

    after(1400)
    # What was fetched and not yet committed was still in Redis, unacknowledged.
    assert sum(server.counts[path] > count for path, count in asked.items()) <= 8 + 2
    cluster.server.kill()
    owner.says("does not answer")
    survivor.says("Waiting for it")
    cluster.start_redis()
    owner.ends()
    assert cluster.client.keys() == []
    assert "Redis is back" in survivor.stop()

    cluster.owner(server.url, local, redis=[]).ends()
    remote = Crawled(db, server.origin)
    assert len(remote.pages) == 2002
    assert remote.reports(tmp_path / "a") == Crawled(local, server.origin).reports(tmp_path / "b")


def is_frozen_with_a_url(cluster, worker):
    worker.popen.send_signal(signal.SIGSTOP)
    time.sleep(0.1)  # For the owner to take in what was sent before.
    (orders,) = cluster.client.keys("*:orders")
    holders = cluster.client.xpending(orders, "workers")["consumers"]
    if any(f"-{worker.popen.pid}-".encode() in it["name"] for it in holders):
        return True
    worker.popen.send_signal(signal.SIGCONT)
    return False


def test_a_url_that_kills_workers_fails_and_those_beside_it_do_not(cluster, serve, tmp_path):
    workers, deaths = [cluster.worker()], []

    def poison(request):
        deaths.append(workers[-1])
        os.kill(workers[-1].popen.pid, signal.SIGKILL)
        workers.append(cluster.worker())
        return Raw()

    def bystander(request):
        """It is in hand at the first two deaths."""
        if request.nth <= 2:
            eventually(lambda: len(deaths) >= request.nth)
        return page()

    def once_bystander_is_asked(request):
        eventually(lambda: server.counts.get("/bystander", 0) >= min(request.nth, 2))
        return poison

    server = serve(
        {
            "/": page("/bystander", "/poison"),
            "/bystander": bystander,
            "/poison": once_bystander_is_asked,
        }
    )
    cluster.owner(server.url, tmp_path / "site.db", {"CRAWLGRAPH_LEASE": 0.5}).ends()
    site = Crawled(tmp_path / "site.db", server.origin)
    assert site.outcome("/poison") == ("failed", "worker_lost")
    assert site.pages == {"/", "/bystander"}
    assert len(deaths) == 3


def test_a_slow_worker_keeps_its_url_and_one_that_leaves_hands_it_back(cluster, serve, tmp_path):
    let_go = threading.Event()
    server = serve({"/": page("/slow"), "/slow": lambda it: let_go.wait(60) and page()})
    first = cluster.worker()
    owner = cluster.owner(server.url, tmp_path / "site.db", SHORT_LEASE)
    eventually(lambda: "/slow" in server.counts)
    second = cluster.worker().says("Joined")
    assert not let_go.wait(1.2)
    assert server.counts["/slow"] == 1

    first.stop()
    eventually(lambda: server.counts["/slow"] == 2)
    assert "has left" in owner.log

    owner.popen.send_signal(signal.SIGINT)
    log = owner.ends(1)
    assert "gone silent" not in log
    assert log.endswith(f"--redis {cluster.url}\n")
    assert cluster.client.keys() == []
    second.says("Left the crawl")

    let_go.set()
    cluster.server.kill()
    cluster.owner(server.url, tmp_path / "site.db", redis=[]).ends()
    assert Crawled(tmp_path / "site.db", server.origin).pages == {"/", "/slow"}


def test_without_a_worker_or_redis_the_owner_says_so_and_stops(cluster, serve, tmp_path):
    server, db = serve({"/": page("/a"), "/a": page()}), tmp_path / "site.db"
    log = cluster.owner(server.url, db, {"CRAWLGRAPH_WORKER_PATIENCE": 0}).ends(1)
    assert f"no worker for 0 s. Start one with: crawlgraph worker --redis {cluster.url}" in log
    assert "Resume it" in log
    assert cluster.client.keys() == []

    owner = cluster.owner(server.url, db, {"CRAWLGRAPH_WORKER_PATIENCE": 1})
    eventually(cluster.client.keys)
    cluster.server.kill()
    assert f"no worker for 1 s. Redis at {cluster.url} does not answer" in owner.ends(1)
    assert Crawled(db, server.origin).outcome("/a") == ("queued", None)

    owner, worker = cluster.owner(server.url, tmp_path / "new.db"), cluster.worker()
    for process in (owner, worker):
        assert process.ends(1).startswith(f"Error: Redis at {cluster.url} does not answer")
    assert not (tmp_path / "new.db").exists()
