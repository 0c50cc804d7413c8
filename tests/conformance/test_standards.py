"""Other projects' test data, read from the folder that CRAWLGRAPH_CONFORMANCE names.

url/: web-platform-tests (BSD-3-Clause). robots/: google/robotstxt-spec-test (Apache-2.0), as JSON.
sitemaps/: crawler-commons (Apache-2.0). The files name real hosts, which are never fetched.
"""

import base64
import gzip
import json
import os
import re
from pathlib import Path

import pytest

from crawlgraph.core.urls import resolve
from crawlgraph.extraction.robots import RobotsTxt
from crawlgraph.extraction.sitemap import read_sitemap

DATA = Path(os.environ["CRAWLGRAPH_CONFORMANCE"])


def test_urls():
    cases = json.loads((DATA / "url/urltestdata.json").read_text())
    cases = [
        it for it in cases if isinstance(it, dict) and it.get("protocol") in ("http:", "https:")
    ]
    assert len(cases) == 244
    for case in cases:
        href = re.sub(r"^(https?://)[^/]*@", r"\1", case["href"].partition("#")[0])
        expected = re.sub("%[0-9a-fA-F]{2}", lambda escape: escape[0].upper(), href)
        assert resolve(case["input"], case["base"]) == expected


def test_robots():
    cases = [
        it for it in json.loads((DATA / "robots/cases.json").read_text()) if not it["google_only"]
    ]
    assert len(cases) == 124
    missed = [
        case
        for case in cases
        if RobotsTxt(base64.b64decode(case["robots_base64"]), case["agent"]).allows(case["url"])
        != case["allowed"]
    ]
    # These expect a raw or needlessly escaped path to miss its rule, which RFC 9309 does not ask.
    assert [case["file"] for case in missed] == ["non-ascii-paths"] * 3


FEEDS = {"atom.xml": "<entry", "feed.rss": "<item"}
SITEMAPS = sorted(set((DATA / "sitemaps").iterdir()) - {DATA / "sitemaps/LICENSE"})


@pytest.mark.parametrize("path", SITEMAPS, ids=lambda path: path.name)
def test_sitemaps(path):
    body = path.read_bytes()
    sitemap = read_sitemap(body)
    text = (gzip.decompress(body) if path.suffix == ".gz" else body).decode("utf-8-sig")
    text = re.sub(r"<!\[CDATA\[|\]\]>", "", text).replace("&amp;", "&")
    if path.name in FEEDS:
        entries = text.split(FEEDS[path.name])[1:]
        for url, entry in zip(sitemap.pages, entries, strict=True):
            assert re.search(f'(<link href="|<link>|<guid[^>]*>){re.escape(url)}["<]', entry)
    elif "<sitemapindex" in text:
        assert (sitemap.pages, len(sitemap.sitemaps)) == ([], text.count("<sitemap>"))
    else:
        assert sitemap.pages == (re.findall(r"<(?:sit:)?loc>\s*([^<]*?)\s*<", text) or text.split())
