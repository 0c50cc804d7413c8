"""A body counts only when it arrived whole and was decoded."""

import gzip
import ssl
import time
import tracemalloc
import zlib

import pytest
import trustme

from crawlgraph.core import limits
from crawlgraph.core.compression import zstd
from crawlgraph.extraction.headers import Headers
from crawlgraph.fetching.decoding import decode
from crawlgraph.fetching.request_options import FetchError
from tests.rig.codings import PACKERS
from tests.rig.server import Raw, Reply
from tests.rig.sites import page, plain, prose, sitemap_xml

HTML = f"<title>Read</title><p>{prose(1, 300)}<a href=/last>last</a>".encode()
GZIP = gzip.compress(HTML)
RULES = b"User-agent: *\nAllow: /open\nDisallow: /shut\n"


def coded(body, *codings, **more):
    return Reply(body, headers=[("Content-Encoding", it) for it in codings], **more)


def unmeasured(body, header="X-Any: thing", status=200, reset=False):
    """An answer that ends with its connection."""

    def chunks():
        yield f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\n{header}\r\n\r\n".encode() + body
        time.sleep(0.02 * reset)

    return lambda _: Raw(chunks(), reset=reset)


def half(body):
    return body[: len(body) // 2]


WHOLE = {
    **{f"/{name}": coded(pack(HTML), coding) for name, (coding, pack) in PACKERS.items()},
    "/x-gzip": coded(GZIP, "X-Gzip"),
    "/gzip-gzip": coded(gzip.compress(GZIP), "gzip, gzip"),
    "/two-headers": coded(zstd.compress(GZIP), "gzip", "zstd"),
    "/members": coded(gzip.compress(HTML[:9]) + gzip.compress(HTML[9:]), "gzip"),
    "/frames": coded(zstd.compress(HTML[:9]) + zstd.compress(HTML[9:]), "zstd"),
    "/comment-after": coded(GZIP + b"<!-- cached -->", "gzip"),
    "/no-checksum": coded(GZIP[:-8], "gzip"),
    "/no-adler": coded(zlib.compress(HTML)[:-4], "deflate"),
    "/no-type": coded(zstd.compress(HTML), "zstd", type=None),
    **{f"/junk-{it}": coded(HTML, it) for it in ("none", "identity", "UTF-8", "", "gzip,utf-8")},
    "/junk-utf-16": coded(HTML.decode().encode("utf-16"), "utf-16"),
    "/closed": unmeasured(HTML),
    "/closed-gzip": unmeasured(GZIP, "Content-Encoding: gzip"),
    "/reset-after-length": unmeasured(HTML, f"Content-Length: {len(HTML)}", reset=True),
    "/reset-once": lambda request: (
        unmeasured(half(HTML), reset=True) if request.nth == 1 else unmeasured(HTML)
    ),
    "/cut-once": lambda request: coded(half(GZIP) if request.nth == 1 else GZIP, "gzip"),
}
UNREAD = {
    **{f"/cut-{name}": coded(half(pack(HTML)), coding) for name, (coding, pack) in PACKERS.items()},
    "/cut-inside": coded(gzip.compress(half(GZIP)), "gzip, gzip"),
    "/cut-member": coded(GZIP + half(GZIP), "gzip"),
    "/cut-closed": unmeasured(half(GZIP), "Content-Encoding: gzip"),
    "/cut-at-once": unmeasured(b"", "Content-Encoding: gzip"),
    "/cut-chunks": unmeasured(b"9\r\n<p>Hello.\r\n", "Transfer-Encoding: chunked"),
    "/unknown": coded(b"\x1f\x9d\x90" + GZIP, "compress"),
    "/reset": unmeasured(half(HTML), reset=True),
}


@pytest.fixture(scope="module")
def server(serve):
    errors = {
        "/404-reset": unmeasured(HTML, status=404, reset=True),
        "/404-cut": coded(half(GZIP), "gzip", status=404),
    }
    routes = {**WHOLE, **UNREAD, **errors, "/empty": coded(b"", "gzip")}
    # Sound pages between the others, or so many failures in a row would be an outage.
    links = [link for number, path in enumerate(routes) for link in (path, f"/sound/{number}")]
    return serve({"/": page(*links), **routes, "/robots.txt": plain(""), "*": page()})


@pytest.fixture(scope="module")
def site(crawl, server):
    return crawl(server)


def test_a_whole_body_is_read_to_its_end_however_it_is_coded(site):
    assert {path: site.targets(path) for path in WHOLE} == {path: ["/last"] for path in WHOLE}
    assert site.outcome("/empty") == ("fetched", 200)


def test_a_cut_or_undecodable_body_is_retried_and_then_unread(site, server):
    expected = dict.fromkeys(UNREAD, ("failed", "bad_response"))
    expected["/reset"] = ("failed", "connection")
    assert {path: site.outcome(path) for path in UNREAD} == expected
    assert min(server.counts[path] for path in UNREAD) >= 3
    assert "unknown coding, 'compress'" in site.urls["/unknown"]["detail"]


def test_an_error_status_holds_without_its_body(site):
    assert {row["target"] for row in site.report("broken_links")} == {"/404-reset", "/404-cut"}


def test_a_reset_is_noticed_under_tls_too(serve, crawl):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    routes = {"/reset": UNREAD["/reset"], "/closed": unmeasured(HTML, "X-Sloppy : yes")}
    site = crawl(serve({"/": page(*routes), **routes}, tls=context), insecure="true")
    assert (site.pages, site.outcome("/reset")) == ({"/", "/closed"}, ("failed", "connection"))


def test_a_part_of_robots_txt_or_of_a_sitemap_is_not_taken_for_all_of_it(serve, crawl):
    def in_turn(body):
        replies = [
            unmeasured(half(body), reset=True),
            coded(half(gzip.compress(body)), "gzip"),
            coded(gzip.compress(body), "x-gzip"),
        ]
        return lambda request: replies[min(request.nth, 3) - 1]

    server = serve({"/": page("/shut"), "/robots.txt": in_turn(RULES), "*": page()})
    listed = {f"/{number}" for number in range(6)}
    xml = sitemap_xml(server.origin + path for path in listed).encode()
    server.routes["/sitemap.xml"] = in_turn(xml)
    site = crawl(server)
    assert (site.pages, site.outcome("/shut")) == ({"/", *listed}, ("blocked", "robots"))
    server.routes["/robots.txt"] = unmeasured(half(RULES), reset=True)
    assert "robots.txt could not be read" in crawl(server, exits=1).log


def test_a_bomb_in_any_coding_is_too_large(crawl):
    spaces = b" " * (limits.BODY_BYTES + 1)
    bombs = {f"/{name}": coded(pack(spaces), coding) for name, (coding, pack) in PACKERS.items()}
    bombs["/nested"] = coded(gzip.compress(bombs["/gzip"].body * 500), "gzip, gzip")
    site = crawl({"/": page(*bombs), **bombs})
    assert set(map(site.outcome, bombs)) == {("skipped", "too_large")}


@pytest.mark.parametrize("name", PACKERS)
def test_a_bomb_is_not_unpacked_far_past_the_limit(name):
    coding, pack = PACKERS[name]
    bomb = pack(b" " * 2**23)
    tracemalloc.start()
    try:
        body = decode(bomb, Headers([(b"content-encoding", coding.encode())]), 2**16)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(body), peak < 2**20) == (2**16 + 1, True)


def test_endless_empty_pieces_or_codings_are_refused():
    for data, coding in [(gzip.compress(b"") * 500_000, b"gzip"), (GZIP, b"gzip," * 1000)]:
        with pytest.raises(FetchError, match=r"is compressed (in )?over"):
            decode(data, Headers([(b"content-encoding", coding)]), limits.BODY_BYTES)
