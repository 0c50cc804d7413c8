"""What has become of Redis and of the site since a crawl stopped does not keep it from its end."""

import threading

from tests.rig.cluster import eventually
from tests.rig.runner import Crawled
from tests.rig.sites import page, redirect, status

FIVE_MINUTES = 300


def test_a_killed_owners_keys_expire_and_hold_up_no_worker_or_resume(cluster, serve, tmp_path):
    let_go = threading.Event()
    server = serve({"/": page("/slow"), "/slow": lambda it: let_go.wait(60) and page()})
    db, worker = tmp_path / "site.db", cluster.worker()
    owner = cluster.owner(server.url, db, {"CRAWLGRAPH_LEASE": 1})
    eventually(lambda: "/slow" in server.counts)
    owner.kill()
    left = cluster.client.keys("crawlgraph:*:*")
    assert left
    assert all(0 < cluster.client.ttl(key) <= FIVE_MINUTES for key in cluster.client.scan_iter())

    # Workers tell the owner's silence by the age of its keys, so this stands for ten seconds.
    for key in left:
        cluster.client.expire(key, FIVE_MINUTES - 10)
    eventually(lambda: "Left the crawl" in worker.log, seconds=5)

    let_go.set()
    cluster.owner(server.url, db).ends()
    assert Crawled(db, server.origin).pages == {"/", "/slow"}
    assert cluster.client.keys() == []


def test_a_crawl_whose_last_pages_have_since_moved_is_finished(cluster, serve, tmp_path):
    server = serve({"/": page("/a", "/b", "/c"), "/a": page(), "/b": page(), "/c": page()})
    db, worker = tmp_path / "site.db", cluster.worker()
    cluster.owner(server.url, db, max_pages=3).ends()
    assert Crawled(db, server.origin).pages == {"/", "/a", "/b"}

    server.routes |= {"/a": redirect("/c"), "/b": status(404)}
    cluster.owner(server.url, db, {"CRAWLGRAPH_WORKER_PATIENCE": 5}, max_pages=10).ends()
    assert Crawled(db, server.origin).pages == {"/", "/a", "/b", "/c"}
    assert "after 1 URLs" in worker.says("Left the crawl", 2).log
    assert "cannot take part" not in worker.log
