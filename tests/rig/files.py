"""Crawl files made without a network, through the real extraction, fingerprint and store.

Property tests use these, since each needs dozens of sites.
"""

from crawlgraph.core.items import FoundBy
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.headers import Headers
from crawlgraph.importers.builder import Builder, read_and_hash
from crawlgraph.store.file import CrawlFile
from tests.rig.runner import Crawled
from tests.rig.server import Reply, Seen

ORIGIN = "http://site.test"


def stored(routes, db):
    """Every route is requested, linked or not, in the order given."""
    file, site = CrawlFile(db), Site(f"{ORIGIN}/")
    builder, options = Builder(file, site), CrawlOptions(start=site.root)
    for path, reply in routes.items():
        reply = reply(Seen(path, None, 0, ORIGIN, 1)) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        headers = [("Content-Type", reply.type), *reply.headers]
        headers = Headers((name.encode(), value.encode()) for name, value in headers)
        body = reply.body.encode() if reply.body else b""
        answer = FetchResult(ORIGIN + path, reply.status, headers, body)
        builder.seed([answer.url], FoundBy.LIST)
        builder.add(*read_and_hash(answer, site, options))
    file.metadata.preflight_done, file.metadata.finished = True, "2020-01-01"
    file.save_metadata()
    file.close()
    return Crawled(db, ORIGIN)


def program(path, script=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}")
    path.chmod(0o755)
    return str(path)
