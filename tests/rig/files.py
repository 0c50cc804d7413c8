"""Crawl files made without a network, through the real extraction, fingerprint and store.

Property tests use these, since each needs dozens of sites.
"""

from crawlgraph.declarations import parse_options
from crawlgraph.extraction.answer import Answer, read_answer
from crawlgraph.extraction.headers import Headers
from crawlgraph.fingerprint import fingerprint
from crawlgraph.frontier.discovery import Discovery
from crawlgraph.frontier.traps import Traps
from crawlgraph.items import FoundBy
from crawlgraph.options import CrawlOptions
from crawlgraph.site import Site
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.urls import Claim, UrlTable
from crawlgraph.store.writer import Writer
from tests.rig.runner import Crawled
from tests.rig.server import Reply, Seen

ORIGIN = "http://site.test"


def stored(routes, db):
    """Every route is requested, linked or not, in the order given."""
    file, site = CrawlFile(db), Site(f"{ORIGIN}/")
    options = parse_options(CrawlOptions, {"start": site.root})
    table = UrlTable(file.connection, site.__contains__, check_outside=False)
    discovery, writer = Discovery(table, site, Traps(enabled=False)), Writer(file.connection, table)
    for path, reply in routes.items():
        reply = reply(Seen(path, None, 0, ORIGIN, 1)) if callable(reply) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        headers = [("Content-Type", reply.type), *reply.headers]
        headers = Headers((name.encode(), value.encode()) for name, value in headers)
        body = reply.body.encode() if reply.body else b""
        page, links = read_answer(Answer(ORIGIN + path, reply.status, headers, body), site, options)
        page.fingerprint = page.document and fingerprint(page.document.text)
        table.claim([page.url], Claim(FoundBy.LIST, None, 0))
        discovery.queue_from(table.entry(page.url), page, links)
        writer.save(page, links)
    file.facts.root, file.facts.surveyed, file.facts.finished = site.root, True, "2020-01-01"
    file.save_facts()
    file.close()
    return Crawled(db, ORIGIN)
