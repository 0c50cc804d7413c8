"""Neither end takes on trust what it reads from Redis."""

import asyncio
import os
import pickle
from dataclasses import replace

import pytest

from crawlgraph.core.items import Document, Fingerprint, Link, LinksItem, PageItem, Position, State
from crawlgraph.core.options import CrawlOptions
from crawlgraph.distributed import messages
from crawlgraph.distributed.crawl_config import _seal, options_for_worker
from crawlgraph.distributed.messages import (
    VERSION,
    CrawlConfig,
    MessageError,
    Order,
    TaskResult,
    encode,
)
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.fingerprint import fingerprint
from crawlgraph.extraction.parse_pool import ParsePool
from tests.rig.cluster import eventually
from tests.rig.runner import Crawled
from tests.rig.sites import page

URL = "http://site.test/a"


def result(url=URL, ticket="1-0", target=None, **changes):
    sound = PageItem(
        url, State.FETCHED, status=200, document=Document("a b"), fingerprint=fingerprint("a b")
    )
    links = LinksItem(url, [Link(target or url, "here", "", Position.NAV, False)])
    return TaskResult(ticket, replace(sound, **changes), links)


def config(root, seal=None, **options):
    return CrawlConfig(root, False, {"start": root} | options, "", seal, [], 5)


def received(message):
    (encoded,) = messages.unbundle(messages.bundle([encode(message)]))
    decoded = messages.Reader(messages.FromWorker).read(encoded)
    messages.ResultValidator().check(decoded, URL)
    return decoded


def test_a_sound_result_arrives_as_it_was_sent():
    assert received(result()) == result()


@pytest.mark.parametrize(
    "faulty",
    [
        {"url": "http://site.test/other"},
        {"state": State.QUEUED},
        {"state": "eaten"},
        {"status": "200"},
        {"status": 404},
        {"size": 2**63},
        {"response_time": float("nan")},
        {"fingerprint": None},
        {"fingerprint": Fingerprint(2, "not", "in", "hexadecimal")},
        {"target": "file:///etc/hosts"},
        {"document": Document("a b", canonical="http://no-path")},
    ],
    ids=lambda it: next(iter(it)),
)
def test_a_faulty_result_is_refused(faulty):
    with pytest.raises(MessageError):
        received(result(**faulty))


@pytest.mark.parametrize("name", ["db", "urls", "ca_file", "auth"])
def test_a_config_cannot_name_a_workers_files_or_bring_credentials(name, tmp_path):
    with pytest.raises(CrawlgraphError, match=name):
        options_for_worker(config(URL, **{name: "a:b"}), tmp_path)


def test_one_sites_seal_does_not_unlock_credentials_for_another(monkeypatch, tmp_path):
    monkeypatch.setenv("CRAWLGRAPH_AUTH", "me:sesame")
    monkeypatch.setenv("CRAWLGRAPH_DATA", str(tmp_path))
    seal = _seal(CrawlOptions(start=URL, auth="me:sesame"), b"0123456789abcdef")
    assert options_for_worker(config(URL, seal), tmp_path).auth == "me:sesame"
    assert options_for_worker(config(URL), tmp_path).auth is None
    for other in (config("http://other.test/", seal), config(URL, seal, insecure="true")):
        with pytest.raises(CrawlgraphError, match="lacks the credentials"):
            options_for_worker(other, tmp_path)


def test_a_worker_parses_in_its_child_whatever_the_size():
    async def where():
        parse_pool = ParsePool(takes_all=True)
        try:
            return await asyncio.gather(*(parse_pool.call(2**30, os.getpid) for _ in range(50)))
        finally:
            await parse_pool.close()

    assert os.getpid() not in asyncio.run(where())


def test_the_owner_ignores_faulty_messages_and_stores_a_repeated_result_once(cluster, serve):
    server, db, redis = serve({"/": page("/a")}), cluster.folder / "site.db", cluster.client
    owner = cluster.owner(server.url, db)
    (orders,) = eventually(lambda: redis.keys("*:orders"))
    ((_, ((ticket, _),)),) = redis.xreadgroup("workers", "test", {orders: ">"}, block=4000)
    url, ticket = f"{server.origin}/a", ticket.decode()
    sound = messages.bundle([encode(result(url, ticket))] * 2)
    for version, body in (
        ("crawlgraph 99", messages.bundle([encode(result(url, ticket, content_type="new"))])),
        (VERSION, pickle.dumps(result(url, ticket))),
        (VERSION, messages.bundle([encode(result(url, ticket, fingerprint=None))])),
        (VERSION, sound),
        (VERSION, sound),
    ):
        fields = {"version": version, "sender": "test", "body": body}
        redis.xadd(orders.replace(b"orders", b"results"), fields, nomkstream=True)
    log = owner.ends()
    assert f"Worker test is refused: it runs crawlgraph 99, and this crawl {VERSION}" in log
    assert log.count("A message from worker test is ignored") == 2
    site = Crawled(db, server.origin)
    assert (site.text("/a"), site.urls["/a"]["content_type"]) == ("a b", None)
    assert site.targets("/a") == ["/a"]


def test_a_worker_refuses_another_version_and_a_url_off_the_site(cluster, serve):
    site, elsewhere, redis = serve({}), serve({}), cluster.client
    order = encode(Order(elsewhere.url, None, "1-0", False))
    for name, version, body in (
        ("newer", "crawlgraph 99", b""),
        ("pickled", VERSION, pickle.dumps({})),
        ("astray", VERSION, encode(config(site.url))),
    ):
        redis.hset(f"crawlgraph:{name}:notice", mapping={"version": version, "body": body})
        redis.xgroup_create(f"crawlgraph:{name}:orders", "workers", mkstream=True)
        redis.xgroup_create(f"crawlgraph:{name}:results", "owner", mkstream=True)
        redis.xadd(f"crawlgraph:{name}:orders", {"body": order})
        redis.sadd("crawlgraph:crawls", name, "expired")
    worker = cluster.worker()
    worker.says(f"It runs {VERSION}, and the owner crawlgraph 99").says("not on the site")
    assert worker.says("faulty message", 2).stop()
    assert site.seen == elsewhere.seen == []
    assert redis.xlen("crawlgraph:newer:results") == 1
    assert not redis.sismember("crawlgraph:crawls", "expired")
