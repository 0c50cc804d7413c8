import gzip
import hashlib
import json

import pytest

from tests.rig.server import Reply
from tests.rig.sites import canonical, page

RUSSIAN, JAPANESE = "Привет, мир", "日本語のページ"
PAGES = {
    "/full": Reply(
        '<html lang="en-GB"><title> A\n title </title><meta name="Description" content=" About it ">'
        '<link rel="Canonical" href="/full"><link rel="alternate" hreflang="de" href="/de">'
        '<link rel="next" href="/next"><meta name="robots" content="max-snippet: 5, nosnippet">'
        '<script type="application/ld+json">{"@graph": [{"@type": "Product", "offers": {"@type": ["Offer"]}}]}</script>'
        '<h1>The <em>heading</em></h1><div itemscope itemtype="https://schema.org/Review">good</div>',
        headers=[("ETag", '"v1"'), ("Last-Modified", "Tue, 01 Jun 2021 10:00:00 GMT")],
    ),
    "/cp1251": Reply(
        f"<title>{RUSSIAN}</title>".encode("cp1251"), type="text/html; charset=CP1251"
    ),
    "/sjis": Reply(
        f'<meta charset="Shift_JIS"><title>{JAPANESE}</title>'.encode("sjis"), type="text/html"
    ),
    "/bom": Reply(f"\ufeff<title>{RUSSIAN}</title>", type="text/html; charset=iso-8859-1"),
    "/utf16": Reply(f"<title>{JAPANESE}</title>".encode("utf-16"), type="text/html"),
    "/odd-charset": Reply(
        f'<meta charset="utf-8"><title>{RUSSIAN}</title>', type='text/html; charset="none"'
    ),
    "/gzip": Reply(
        gzip.compress(f"<title>{RUSSIAN}</title>".encode()), headers=[("Content-Encoding", "gzip")]
    ),
    "/untyped": Reply("<!DOCTYPE html><title>Untyped</title>", type=None),
    "/twice": Reply(
        "<title>Twice</title>",
        type="text/html, text/html charset=utf-8",
        headers=[("Content-Type", "text/plain")],
    ),
    "/pixel": f'<head><noscript><img src="/pixel.gif"></noscript>{canonical("/full")}</head>',
    "/in-body": f"<p>A comment</p>{canonical('/full')}",
    "/svg": "<svg><title>An icon</title></svg><p>Words</p>",
    "/link-header": Reply(
        "<p>x",
        headers=[
            (
                "Link",
                '</a,b.css>; rel=preload; title="x, <y>; rel=canonical", </full>; REL="Canonical"',
            )
        ],
    ),
    "/for-all": Reply(
        "<p>x", headers=[("X-Robots-Tag", "bingbot: nofollow"), ("X-Robots-Tag", "noindex")]
    ),
    "/for-google": Reply(
        "<p>x", headers=[("X-Robots-Tag", "noarchive"), ("X-Robots-Tag", "Googlebot: noindex")]
    ),
    "/for-another": Reply(
        '<meta name="bingbot" content="noindex"><meta name="robots" content="max-image-preview: none">',
        headers=[("X-Robots-Tag", "otherbot: nofollow, noindex")],
    ),
    "/text": "<header>Top</header><div>One<p>two <b>th</b>ree</p><ol><li>four<li>five</ol>six<br>seven"
    "<table><tr><td>eight<td>nine</table><script>no()</script><style>no{}</style></div>"
    '<div class="sidebar">Side</div><footer>End</footer>',
    "/main": '<p>Outside</p><main><nav>Crumbs</nav><header>Byline</header><p class="it">Inside</p></main>',
    "/empty": "<nav>Only a menu</nav><p> ... </p>",
    "/surrogate": '<title>&#xD800;</title><script type="application/ld+json">{"@type": "\\ud800"}</script>',
}


@pytest.fixture(scope="module")
def site(crawl):
    return crawl({"/": page(*PAGES), **PAGES})


def test_all_that_a_page_says_is_stored(site):
    row = site.urls["/full"]
    expected = {
        "state": "fetched",
        "status": 200,
        "content_type": "text/html",
        "size": len(PAGES["/full"].body),
        "etag": '"v1"',
        "last_modified": "Tue, 01 Jun 2021 10:00:00 GMT",
        "title": "A title",
        "description": "About it",
        "h1": "The heading",
        "language": "en-GB",
        "canonical": "/full",
        "robots": "max-snippet: 5, nosnippet",
        "noindex": 0,
        "word_count": 3,
        "found_by": "canonical,link",
        "content_hash": hashlib.sha256(b"The heading good").hexdigest(),
    }
    assert {name: row[name] for name in expected} == expected
    assert json.loads(row["structured_data"]) == ["Offer", "Product", "Review"]
    assert json.loads(row["hreflang"]) == [["de", "/de"]]
    assert row["response_time"] > 0


def test_hreflang_and_next_are_crawled_but_are_not_links(site):
    assert (site.urls["/de"]["found_by"], site.urls["/next"]["found_by"]) == ("hreflang", "next")
    assert site.urls["/de"]["status"] == 404
    assert site.links("/full") == []


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("/cp1251", RUSSIAN),
        ("/sjis", JAPANESE),
        ("/bom", RUSSIAN),
        ("/utf16", JAPANESE),
        ("/odd-charset", RUSSIAN),
        ("/gzip", RUSSIAN),
        ("/untyped", "Untyped"),
        ("/twice", "Twice"),
        ("/svg", None),
        ("/surrogate", "\ufffd"),
    ],
)
def test_the_title_is_what_a_browser_shows(site, path, title):
    assert path in site.pages
    assert site.urls[path]["title"] == title


def test_a_canonical_is_read_from_the_head_or_the_link_header(site):
    assert site.urls["/pixel"]["canonical"] == site.urls["/link-header"]["canonical"] == "/full"
    assert site.urls["/in-body"]["canonical"] is None


def test_general_directives_apply_and_those_for_googlebot(site):
    assert [site.urls[path]["noindex"] for path in ("/for-all", "/for-google", "/for-another")] == [
        1,
        1,
        0,
    ]


def test_main_text_is_the_content_with_blocks_apart(site):
    assert site.text("/text").split() == [
        "One",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
    ]
    assert site.text("/main").split() == ["Byline", "Inside"]
    assert site.text("/svg") == "Words"


def test_a_page_without_words_has_no_hash(site):
    assert (site.urls["/empty"]["word_count"], site.urls["/empty"]["content_hash"]) == (0, None)


def test_content_and_extract_take_the_users_selectors(crawl):
    shop = {
        "/": page(
            "/main", body='<b class="price" data-sku="A1">=5 <i>€</i></b><b class="price">6</b>'
        ),
        "/main": PAGES["/main"],
    }
    selectors = ["price=.price", "sku=b::attr(data-sku)", "bold=count(//b)", "title=//title/text()"]
    site = crawl(shop, content=".it", extract=selectors)
    assert site.text("/main") == "Inside"
    home, other = site.report("pages")
    assert (home["price"], home["sku"], home["bold"]) == ("=5 € | 6", "A1", "2")
    assert home["extract_title"] == home["title"]
    assert (other["price"], other["bold"]) == (None, "0")
