"""What search engines reject in a sitemap, what robots.txt lets them reach, and our own sitemap."""

import pytest
from lxml import etree

from analysis import analyze
from analysis.output.exports.files import export
from crawlgraph.core import limits
from crawlgraph.errors import OptionError
from crawlgraph.extraction.sitemap import NAMESPACE, read_sitemap
from tests.rig.sites import (
    NOINDEX,
    canonical,
    linked,
    page,
    plain,
    redirect,
    sitemap,
    sitemap_index,
    sitemap_xml,
)


def test_a_sitemap_that_breaks_the_protocol_is_read_and_reported(crawl):
    sound = sitemap_xml(["ORIGIN/a?b&c"])
    files = {
        "/sound.xml": plain(f"<?xml-stylesheet href='?a&b'?><!-- a & b -->{sound}"),
        "/ampersand.xml": plain(sound.replace("a?b&amp;c", "amp?b&c")),
        "/relative.xml": plain(sitemap_xml(["/relative"])),
        "/bare.xml": plain("<urlset><url><loc>ORIGIN/bare</loc></url></urlset>"),
        "/nested.xml": sitemap_index("/inner.xml"),
    }
    routes = {"/sitemap.xml": sitemap_index(*files), "/inner.xml": sitemap("/inner"), **files}
    site = crawl(
        routes | {"/robots.txt": plain(""), "*": lambda it: "no-such" not in it.path and page()}
    )
    assert site.pages == {"/", "/a?b&c", "/amp?b&c", "/relative", "/bare", "/inner"}
    rows = [row for row in site.report("sitemaps") if row["issue"] == "sitemap_invalid"]
    assert {row["url"]: row["detail"] for row in rows} == {
        "/ampersand.xml": "it has an & that is not written as &amp;",
        "/relative.xml": "it lists URLs without scheme and host, such as /relative",
        "/bare.xml": f'its urlset lacks xmlns="{NAMESPACE}"',
        "/nested.xml": "it is an index, and another index lists it",
    }


@pytest.mark.parametrize(("count", "faults"), [(50_000, 0), (50_001, 1)])
def test_a_sitemap_may_list_fifty_thousand(count, faults):
    read = read_sitemap(sitemap_xml(f"http://a.test/{n}" for n in range(count)).encode())
    assert (len(read.pages), len(read.faults)) == (count, faults)


def test_what_each_crawler_may_reach_is_shown_and_is_no_issue(crawl):
    rules = "User-agent: GPTBot\nDisallow: /\nUser-agent: Googlebot\nAllow: /\nUser-agent: bingbot\nDisallow: /b"
    site = crawl(
        linked(dict.fromkeys(["/a", "/b", "/c"], page(nav=["/"]))) | {"/robots.txt": plain(rules)}
    )
    rows = {it["crawler"]: tuple(it.values())[3:] for it in site.report("robots_access")}
    assert rows["GPTBot"] == ("GPTBot", False, 0, "/")
    assert rows["Bingbot"] == ("Bingbot", True, 0.75, "/b")
    assert rows["Applebot"] == rows["Googlebot"] == ("Googlebot", True, 1, None)
    assert rows["ClaudeBot"] == rows["Google-Extended"] == ("*", True, 1, None)
    assert site.summary()["health_score"] == 100


@pytest.fixture(scope="module")
def site(crawl):
    routes = dict.fromkeys(["/a", "/b?c=1&d=2", "/gr%C3%B6%C3%9Fe?[x]"], page())
    routes |= {"/hidden": page(head=NOINDEX), "/moved": redirect("/a"), "/gone": None}
    return crawl(linked(routes | {"/other": page(head=canonical("/a"))}))


def locations(path, site):
    found = etree.parse(path).findall(f"*/{{{NAMESPACE}}}loc")
    return [site.short(it.text) for it in found]


def test_the_exported_sitemap_lists_the_indexable_pages(site, cli, tmp_path):
    cli("export", site.db, "--format", "sitemap", "--out", "sitemap.xml")
    assert locations(tmp_path / "sitemap.xml", site) == [
        "/",
        "/a",
        "/b?c=1&d=2",
        "/gr%C3%B6%C3%9Fe?%5Bx%5D",
    ]
    assert read_sitemap((tmp_path / "sitemap.xml").read_bytes()).faults == []


@pytest.mark.parametrize(("limit", "value"), [("SITEMAP_ENTRIES", 3), ("SITEMAP_BYTES", 1_170)])
def test_it_is_split_at_either_limit_and_replaces_no_other_file(
    site, tmp_path, monkeypatch, limit, value
):
    monkeypatch.setattr(limits, limit, value)
    with analyze(site.db) as audit:
        for _ in range(2):
            export(audit, "sitemap", tmp_path / "map.xml")
        assert locations(tmp_path / "map.xml", site) == ["/map-1.xml", "/map-2.xml"]
        assert [len(locations(tmp_path / f"map-{n}.xml", site)) for n in (1, 2)] == [3, 1]
        (tmp_path / "map-2.xml").write_text("mine")
        with pytest.raises(OptionError, match=r"map-2\.xml"):
            export(audit, "sitemap", tmp_path / "map.xml")
    assert (tmp_path / "map-2.xml").read_text() == "mine"
