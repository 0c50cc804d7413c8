import gzip
import io
import random
import re
import zlib

import pytest
from fastwarc.stream_io import BrotliWriter

from crawlgraph.core import limits
from crawlgraph.core.compression import zstd
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction import EXTRACTOR
from crawlgraph.store.fields import FIELDS
from crawlgraph.store.snapshot import metadata_of
from tests.rig.codings import PACKERS
from tests.rig.server import Reply
from tests.rig.sites import (
    NOINDEX,
    canonical,
    page,
    plain,
    redirect,
    sitemap,
    sitemap_index,
    status,
    tree,
)
from tests.rig.warcs import ORIGIN, record, request, response, revisit, write_warc

HTML = b"<title>Read</title><a href=/next>next</a>"
EARLIER, LATER = "2023-01-01T00:00:00Z", "2025-01-01T00:00:00.5Z"


def chunked(body):
    parts = [body[:9], body[9:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)


def brotli(body):
    class Kept(io.BytesIO):
        def close(self):
            pass

    with BrotliWriter(packed := Kept(), buffer_size=2**16) as writer:
        writer.write(body)
    return packed.getvalue()


def sent(body, **headers):
    return Reply(body, headers=[(name.replace("_", "-"), value) for name, value in headers.items()])


def test_an_archive_gives_the_reports_of_a_live_crawl(serve, crawl, imported, tmp_path):
    routes = tree(130) | {
        "/": page(
            "/p/1", "/p/2", "/old", "/gone", "/copy", "/private/a", "/logout", "/a.pdf", "/soon"
        ),
        "/old": redirect("/older"),
        "/older": redirect("/p/3", 302),
        "/gone": status(404),
        "/copy": page(head=canonical("/p/1") + NOINDEX, footer=["https://outside.test/"]),
        "/soon": page(head='<meta http-equiv="refresh" content="0;url=/p/4">'),
        "/private/a": page("/p/9"),
        "/logout": redirect("/"),
        "/a.pdf": Reply(b"%PDF", type="application/pdf"),
        "/listed": page("/"),
        "/robots.txt": plain("User-agent: *\nDisallow: /private/\nSitemap: ORIGIN/maps"),
        "/maps": sitemap_index("/map-1.xml"),
        "/map-1.xml": sitemap("/", "/listed", "/gone"),
        "/site.css": Reply("p {}", type="text/css"),
        "/favicon.ico": status(404),
        "/untyped": Reply(b"\0\1", type=None),
    }
    live = crawl(server := serve(routes))
    records = [response(server.origin + path, reply) for path, reply in routes.items()]
    random.Random(0).shuffle(records)
    archived = imported(records[:70], records[70:], origin=server.origin)
    assert {
        url: (archived.outcome(url), row["found_by"]) for url, row in archived.urls.items()
    } == {url: (live.outcome(url), row["found_by"]) for url, row in live.urls.items()}
    theirs, ours = live.reports(tmp_path / "live"), archived.reports(tmp_path / "archived")
    for report in set(theirs) - {"summary.json", "summary.md", "pages.csv"}:
        # What report.html packs includes pages.csv.
        one, other = (re.sub('id="pack">[^<]*', "", it[report]) for it in (ours, theirs))
        assert one == other, report
    for name in ("click_depth", "pagerank", "inlinks", "word_count"):
        assert archived.column("pages", name) == live.column("pages", name)


def test_what_the_archive_lacks_is_unread_and_what_nothing_links_is_a_candidate(imported):
    site = imported({"/": page("/lost"), "/alone": page(), "/moved": redirect("/alone")})
    assert site.outcome("/lost") == ("skipped", "not_imported")
    assert site.report("broken_links") == []
    assert site.column("orphans", "certainty") == {"/alone": "candidate"}
    assert site.urls["/moved"]["found_by"] == "list"


def test_the_facts_and_options(imported):
    records = [
        response("/", page("/a?utm_x=1", body="<b>bold</b>"), LATER),
        response("/a?utm_y=2", page(), EARLIER),
        response("http://blog.site.test/", page()),
        response("http://other.test/", page(), "2001-01-01T00:00:00Z"),
    ]
    options = {"label": "May", "drop_params": "utm_*", "content": "b", "extract": "b=b::text"}
    site = imported(records, subdomains=True, **options)
    assert set(site.urls) == site.pages == {"/", "/a", "http://blog.site.test/"}
    assert (site.text(), site.urls["/"]["extracted"]) == ("bold", '{"b": "bold"}')
    metadata = metadata_of(site.db)
    assert metadata.options == options | {"start": f"{ORIGIN}/", "subdomains": "True"}
    assert (metadata.source, metadata.extractor, lacking(metadata)) == (
        "warc",
        EXTRACTOR,
        ["sitemaps", "twins"],
    )
    assert (metadata.started, metadata.finished) == (
        "2023-01-01T00:00:00+00:00",
        "2025-01-01T00:00:00+00:00",
    )


def test_bodies_however_they_were_sent_or_stored(imported):
    replies = [
        sent(chunked(HTML), Transfer_Encoding="chunked"),
        sent(chunked(gzip.compress(HTML)), Transfer_Encoding="chunked", Content_Encoding="gzip"),
        sent(zlib.compress(HTML), Content_Encoding="deflate"),
        sent(zlib.compress(HTML)[2:-4], Content_Encoding="deflate"),
        sent(zstd.compress(HTML), Content_Encoding="zstd"),
        sent(brotli(HTML), Content_Encoding="br"),
        sent(gzip.compress(HTML), Transfer_Encoding="chunked", Content_Encoding="GZIP"),
        *(
            sent(HTML, Transfer_Encoding="chunked", Content_Encoding=it)
            for it in ("gzip", "br", "zstd")
        ),
        sent(gzip.compress(gzip.compress(HTML)), Content_Encoding="x-gzip, gzip"),
        sent(gzip.compress(HTML)[:-8], Content_Encoding="gzip"),
        sent(HTML, Content_Encoding="utf-8"),
        Reply(HTML, headers=[("X-Frame-Options ", "DENY\r\nNo colon"), ("“Server”", "x")]),
        Reply(HTML, type=None),
    ]
    records = [response(f"/{number}", reply) for number, reply in enumerate(replies)]
    resource = record("resource", "/saved", HTML).replace(
        b"\r\n", b"\r\nContent-Type: text/html\r\n", 1
    )
    site = imported([*records, resource])
    assert [row["title"] for row in site.urls.values() if row["status"]] == ["Read"] * (
        len(replies) + 1
    )


def test_a_body_that_is_too_large_damaged_or_partial_is_no_page(imported):
    bomb = b"<p>" + b" " * limits.BODY_BYTES
    large = {"gzip": gzip.compress(bomb, 1), "zstd": zstd.compress(bomb), "identity": bomb}
    records = [
        response("/", page()),
        *(response(f"/{name}", sent(body, Content_Encoding=name)) for name, body in large.items()),
        response(
            "/damaged", sent(gzip.compress(HTML)[:10] + b"\xff" * 30, Content_Encoding="gzip")
        ),
        response("/truncated", HTML, Truncated="length"),
        response("/short", sent(HTML, Content_Length=900)),
        response("/half", sent(chunked(HTML)[:30], Transfer_Encoding="chunked")),
    ]
    site = imported(records)
    assert {site.outcome(f"/{name}") for name in large} == {("skipped", "too_large")}
    partial = ("/damaged", "/truncated", "/short", "/half")
    assert set(map(site.outcome, partial)) == {("failed", "bad_response")}


def test_wherever_a_compressed_body_is_cut_it_is_no_page(imported):
    replies = {"/unknown": sent(gzip.compress(HTML), Content_Encoding="compress")}
    for name, (coding, pack) in PACKERS.items():
        packed = pack(HTML)
        checksum = {"gzip": 8, "zlib": 4}.get(name, 0)
        for size in range(len(packed) - checksum):
            replies[f"/{name}/{size}"] = sent(packed[:size], Content_Encoding=coding)
    site = imported({"/": page(*replies), **replies})
    assert site.pages == {"/"}
    assert set(map(site.outcome, replies)) == {("failed", "bad_response")}


def test_the_latest_capture_of_a_get_counts(imported):
    newer = [
        response("/", page("/a", "/b", "/c", "/d", "/e", title="new"), LATER),
        response("/a", status(410), LATER),
        response("/b", Reply("<p>part", 206), LATER),
        response("/c", Reply(status=304), LATER),
        response("/d", redirect("/thanks"), LATER, Record_ID="<urn:d>"),
        request("/d", "POST", Concurrent_To="<urn:d>"),
        request("/e", "HEAD", Record_ID="<urn:e>"),
        response("/e", "", LATER, Concurrent_To="<urn:e>"),
    ]
    site = imported(
        newer, {path: page(title="old") for path in ("/", "/a", "/b", "/c", "/d", "/e")}
    )
    assert {url: row["title"] or row["status"] for url, row in site.urls.items()} == {
        "/": "new",
        "/a": 410,
        **dict.fromkeys(("/b", "/c", "/d", "/e"), "old"),
    }


def test_a_revisit_takes_its_body_from_the_original(imported, caplog):
    packed = sent(gzip.compress(HTML), Content_Encoding="gzip")
    digestless = {"Payload_Digest": None, "date": LATER}
    later = [
        response("/", page("/lost", "/moved"), LATER),
        revisit("/by-digest", Reply(packed.body, headers=[("X-Robots-Tag", "noindex")]), LATER),
        revisit("/by-id", "", Refers_To="<urn:first>", **digestless),
        revisit(
            "/by-url", "", Refers_To_Target_URI=f"{ORIGIN}/a", Refers_To_Date=EARLIER, date=LATER
        ),
        revisit("/a", Reply(status=304), **digestless),
        record("revisit", "/bare", Refers_To="<urn:first>"),
        revisit("/lost", "<p>in another file", LATER),
        revisit("/moved", redirect("/a"), LATER),
    ]
    site = imported(later, [response("/a", packed, EARLIER, Record_ID="<urn:first>")])
    read = {url for url, row in site.urls.items() if row["title"] == "Read"}
    assert read == {"/a", "/by-digest", "/by-id", "/by-url", "/bare"}
    assert [url for url, row in site.urls.items() if row["noindex"]] == ["/by-digest"]
    assert (site.outcome("/lost"), site.outcome("/moved")) == (
        ("skipped", "not_imported"),
        ("fetched", 301),
    )
    assert "1 revisit records" in caplog.text


def test_a_url_is_stored_as_the_site_spells_it_not_as_the_archiver_does(imported):
    site = imported(
        {"/": page("/a|b"), "/a%7Cb": page("/c%7Cd"), "/c%7Cd": page(), "/e%7Cf": page()}
    )
    assert set(site.urls) == site.pages == {"/", "/a|b", "/c%7Cd", "/e%7Cf"}


def test_a_redirect_that_only_changes_a_dropped_parameter_is_no_loop(imported):
    routes = {
        "/": page("/a", "/b?sid=1"),
        "/a": redirect("/a?sid=2"),
        "/a?sid=2": page(),
        "/b?sid=1": redirect("/b"),
    }
    site = imported(routes, drop_params="sid")
    assert site.pages == {"/", "/a?sid=2"}
    assert site.outcome("/b") == ("skipped", "not_imported")


@pytest.mark.parametrize(
    ("routes", "start", "root"),
    [
        ({"/a/b": page(), "/": page(), "http://cdn.test/": page()}, None, "http://site.test/"),
        (
            {"http://cdn.test/": page(), "/docs/a": page(), "/docs/index.html": page()},
            None,
            "http://site.test/docs/index.html",
        ),
        (
            {
                "/": redirect("https://www.site.test/en/"),
                "https://www.site.test/a": page(),
                "https://www.site.test/en/": page(),
            },
            None,
            "https://www.site.test/en/",
        ),
        ({"/": status(403), "/a/b": page(), "/c": page()}, None, "http://site.test/c"),
        ({"/": page(), "/a": page(), "http://cdn.test/x": page()}, "cdn.test", "http://cdn.test/x"),
        ({"/": page(), "/a": redirect("/a/"), "/a/": page()}, "site.test/a", "http://site.test/a/"),
    ],
)
def test_the_choice_of_site_and_root(imported, routes, start, root):
    assert metadata_of(imported(routes, start=start).db).root == root


def test_other_sites_and_a_wrong_start_are_named(imported, caplog):
    routes = {"/": page(), "/a": page(), "http://cdn.test/": page()}
    assert imported(routes).pages == {"/", "/a"}
    assert "several sites: http://site.test/ (2), http://cdn.test/ (1)" in caplog.text
    with pytest.raises(
        CrawlgraphError, match=r"/b does not lead to a page.*http://site.test/ \(2\)"
    ):
        imported(routes, start=f"{ORIGIN}/b")


def test_the_archived_robots_txt_binds_unless_it_is_ignored(imported, caplog):
    routes = {"/": page("/a"), "/a": page(), "/robots.txt": plain("User-agent: *\nDisallow: /a")}
    assert imported(routes).outcome("/a") == ("blocked", "robots")
    assert "blocks 1 archived pages; --robots ignore" in caplog.text
    assert imported(routes | {"/robots.txt": status(503)}).pages == {"/", "/a"}
    routes["/robots.txt"] = plain("User-agent: *\nDisallow: /")
    with pytest.raises(CrawlgraphError, match="--robots ignore"):
        imported(routes)
    assert imported(routes, robots="ignore").pages == {"/", "/a"}


def test_a_sitemap_that_was_not_archived_is_no_fault_of_the_site(imported):
    site = imported({"/": page(), "/robots.txt": plain("Sitemap: ORIGIN/sitemap.xml")})
    assert lacking(metadata_of(site.db)) == ["sitemaps", "twins"]
    assert not [row for row in site.report("issues") if "broken" in row["issue"]]
    assert lacking(metadata_of(imported({"/": page(), "/sitemap.xml": sitemap("/")}).db)) == [
        "twins"
    ]


def test_the_command_never_overwrites_and_leaves_nothing_when_it_fails(cli, tmp_path):
    whole = write_warc(tmp_path / "a.warc", {"/": page("/a"), "/a": page()})
    whole.write_bytes(whole.read_bytes()[:-50])
    write_warc(tmp_path / "empty.warc", {"/a.css": Reply("p {}", type="text/css")})
    assert "no HTML page" in cli("import", "empty.warc", "--db", "new/a.db", exits=1).stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.warc", "empty.warc"]

    log = cli("import", "a.warc", "--db", "new/a.db").stderr
    assert f"ends within record 3 ({ORIGIN}/a)" in log
    assert "Imported 1 page" in log
    assert "1 not_imported" in log
    before = (tmp_path / "new/a.db").read_bytes()
    assert "never overwritten" in cli("import", "a.warc", "--db", "new/a.db", exits=2).stderr
    assert (
        "never overwritten"
        in cli("crawl", "http://127.0.0.1:9/", "--db", "new/a.db", exits=2).stderr
    )
    assert {file.name: file.read_bytes() for file in (tmp_path / "new").iterdir()} == {
        "a.db": before
    }


def lacking(metadata):
    return [name for name in FIELDS if name not in metadata.fields]


def test_203_counts_as_200(imported):
    rules = Reply("User-agent: *\nDisallow: /shut", 203, "text/plain")
    pages = dict.fromkeys(("/", "/unlinked", "/shut"), Reply("<p>Hi <a href=/shut>x</a>", 203))
    site = imported({**pages, "/robots.txt": rules})
    assert site.pages == {"/", "/unlinked"}
    assert (site.outcome("/"), site.outcome("/shut")) == (("fetched", 203), ("blocked", "robots"))
