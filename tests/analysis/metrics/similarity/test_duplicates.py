import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.metrics.similarity.texts import jaccard, shingles_of
from crawlgraph.core import text
from tests.rig import reference
from tests.rig.files import stored
from tests.rig.sites import NOINDEX, canonical, copy, hreflang, page, prose

ALPHABETS = {
    "latin": "abcdefghij",
    "russian": "абвгдежзик",
    "japanese": "あいうえおかきくけこ日本語文字東京大阪山川",
}


def groups(site, **options):
    found = {}
    for row in site.report("duplicates", **options):
        found.setdefault(row["group"], []).append(row)
    return {rows[0]["keep"]: rows for rows in found.values()}


def members(site, **options):
    return {keep: {row["url"] for row in rows} for keep, rows in groups(site, **options).items()}


def linked(routes, *more):
    return {"/": page(*routes, *more), **routes}


@pytest.mark.parametrize("script", ALPHABETS)
def test_near_duplicates_are_those_of_brute_force_in_any_script(crawl, script):
    chance, gap = random.Random(script), "" if script == "japanese" else " "

    def word():
        return "".join(chance.choices(ALPHABETS[script], k=5))

    texts = {}
    for family in range(12):
        words = [word() for _ in range(200)]
        for edits in (0, 1, 2, 3, 5, 9):
            places = chance.sample(range(200), edits)
            texts[f"/{family}/{edits}"] = gap.join(
                word() if n in places else it for n, it in enumerate(words)
            )
    site = crawl(linked({url: copy(text) for url, text in texts.items()}))
    rows = site.report("duplicates")
    group = {row["url"]: row["group"] for row in rows}
    pairs = reference.similar_pairs(texts, 0.9)
    assert 30 < len(pairs) < 150
    assert all(group[one] == group[other] for one, other in pairs)
    for row in rows:
        assert row["similarity"] == pytest.approx(
            reference.similarity(texts[row["url"]], texts[row["closest"]])
        )
        assert row["similarity"] >= 0.9


def test_keep_and_severity_follow_the_canonicals(crawl):
    near = prose("near", 200)
    site = crawl(
        linked(
            {
                "/bare/short": copy(prose("bare")),
                "/bare/most-linked": copy(prose("bare")),
                "/handled/a": copy(
                    prose("handled"), "/bare/most-linked", head=canonical("/handled/named")
                ),
                "/handled/named": copy(prose("handled")),
                "/near/a": copy(near, head=canonical("/near/a")),
                "/near/b": copy(f"{near} more", head=canonical("/near/a")),
                "/conflict/a": copy(prose("conflict"), head=canonical("/conflict/a")),
                "/conflict/b": copy(prose("conflict"), head=canonical("/conflict/b")),
                "/n": copy(prose("noindex"), head=NOINDEX),
                "/noindex/indexable": copy(prose("noindex")),
                "/empty/a": copy(""),
                "/empty/b": copy(""),
            }
        )
    )
    assert {
        keep: (rows[1]["kind"], rows[1]["severity"], rows[0]["issue"])
        for keep, rows in groups(site).items()
    } == {
        "/bare/most-linked": ("exact", "high", "exact_duplicate"),
        "/handled/named": ("exact", "low", None),
        "/near/a": ("near", "medium", None),
        "/conflict/a": ("exact", "high", "exact_duplicate"),
        "/noindex/indexable": ("exact", "high", None),
    }


def test_only_what_is_directly_similar_to_keep_merges_in_rank(crawl):
    words = prose("drift", 140).split()
    site = crawl(
        linked(
            {f"/{n}": copy(" ".join(words[4 * n : 4 * n + 100]), title="Same") for n in range(3)}
        )
    )
    assert site.column("duplicates", "closest") == {"/0": "/1", "/1": "/0", "/2": "/1"}
    assert site.column("pages", "rank_excluded") == {
        "/": None,
        "/0": None,
        "/1": "duplicate",
        "/2": None,
    }
    assert members(site, similarity=0.95) == {}


def test_near_bits_uses_the_simhash_rule(crawl):
    texts = {f"/{n}": prose("long", 600) + " " + prose(n, 3 * n * n) for n in range(12)}
    site = crawl(linked({url: copy(text) for url, text in texts.items()}))
    hashes = {url: int(site.urls[url]["simhash"], 16) for url in texts}
    close = {
        url
        for url in texts
        for other in texts
        if other != url and (hashes[url] ^ hashes[other]).bit_count() <= 3
    }
    rows = site.report("duplicates", near_bits=3)
    assert {row["url"] for row in rows} == close != set(texts)
    assert close
    assert all(row["simhash_distance"] <= 3 for row in rows)


def test_alternates_are_not_joined_even_by_way_of_a_third_page(crawl):
    head = hreflang(en_US="/us", en_GB="/gb")
    routes = {url: copy(prose("same"), head=head) for url in ("/us", "/gb")}
    routes["/us?ref=1"] = copy(prose("same"), head=head + canonical("/us"))
    assert members(crawl(linked(routes))) == {"/us": {"/us", "/us?ref=1"}}


def test_the_cause_of_a_group(crawl):
    pairs = {
        "parameter": ("/p", "/p?ref=1"),
        "slash": ("/s", "/s/"),
        "case": ("/C", "/c"),
        "print": ("/a", "/a?print=1"),
        "index_file": ("/i/", "/i/index.html"),
        "copy": ("/x", "/elsewhere"),
    }
    site = crawl(linked({url: copy(prose(cause)) for cause, urls in pairs.items() for url in urls}))
    assert {rows[0]["cause"]: keep for keep, rows in groups(site).items()} == {
        cause: urls[0] for cause, urls in pairs.items()
    }


def test_pages_that_share_only_a_template_are_thin_and_never_merged(crawl):
    terms = prose("shipping terms", 400)
    thin = {f"/item?id={n}": copy(f"{prose(n, 6)} {terms}") for n in range(3)}
    full = {f"/full/{n}": copy(f"{prose(f'full {n}', 200)} {terms}") for n in range(8)}
    paywalled = {f"/story/{n}": copy(prose("subscribe to read on")) for n in range(25)}
    site = crawl(linked(thin | full | paywalled | {"/full/0?ref=1": full["/full/0"]}))
    assert site.found("duplicates") == {
        "mostly_template": {*thin, *paywalled},
        "exact_duplicate": {"/full/0", "/full/0?ref=1"},
    }
    assert [url for url, rule in site.column("pages", "rank_excluded").items() if rule] == [
        "/full/0?ref=1"
    ]


def test_a_page_left_untranslated_is_a_copy_and_no_template(crawl):
    folders = [f"/{a}{b}/" for a in "abcde" for b in "abcde"]
    site = crawl(linked({f"{folder}guide": copy(prose("guide")) for folder in folders}))
    assert set(site.column("duplicates", "cause").values()) == {"language"}


def test_a_post_that_archives_show_in_full_is_no_template(crawl):
    post = prose("post", 500)
    archives = {f"/archive/{n}": page("/post", text=f"{post} {prose(n, 300)}") for n in range(6)}
    site = crawl(linked({"/post": page(text=post), "/tag": page("/post", text=post), **archives}))
    assert site.found("duplicates") == {"near_duplicate": {"/post", "/tag"}}


def test_a_real_copy_among_template_pages_is_still_a_duplicate(crawl):
    thin = {f"/p/{n}": copy(f"{prose(n, 6)} {prose('terms', 400)}", title=n) for n in range(12)}
    site = crawl(linked(thin | {"/p/1?ref=x": thin["/p/1"]}))
    assert site.found("duplicates")["exact_duplicate"] == {"/p/1", "/p/1?ref=x"}
    assert site.column("duplicates", "keep")["/p/1?ref=x"] == "/p/1"
    assert [url for url, rule in site.column("pages", "rank_excluded").items() if rule] == [
        "/p/1?ref=x"
    ]


def test_hreflang_in_a_sitemap_keeps_regions_apart_and_a_copy_in_its_own(serve, crawl):
    server = serve(linked(dict.fromkeys(["/gb/p", "/us/p", "/us/p?ref=x"], copy(prose("p")))))
    hrefs = {"en-GB": "gb/p", "en-US": "us/p", "de": "unlisted"}
    links = "".join(
        f'<x:link rel="alternate" hreflang="{code}" href="{server.url}{href}"/>'
        for code, href in hrefs.items()
    )
    entries = "".join(f"<url><loc>{server.url}{it}/p</loc>{links}</url>" for it in ("gb", "us"))
    server.routes["/sitemap.xml"] = (
        f'<urlset xmlns:x="http://www.w3.org/1999/xhtml">{entries}</urlset>'
    )
    site = crawl(server)
    assert members(site) == {"/us/p": {"/us/p", "/us/p?ref=x"}}
    assert "/unlisted" not in site.urls


def test_ignoring_the_only_copy_silences_its_group(crawl, tmp_path):
    site = crawl(linked(dict.fromkeys(["/a", "/print/a"], copy(prose("a")))))
    (tmp_path / "ignore").write_text("exact_duplicate /print/*  # on purpose")
    assert site.found("duplicates", ignore=tmp_path / "ignore") == {}


def test_thousands_of_look_alikes_are_one_group(tmp_path):
    text = prose("alike", 150)
    site = stored(
        {f"/{n}": copy(f"{text} {n}", title="Same") for n in range(2000)}, tmp_path / "db"
    )
    assert list(map(len, members(site).values())) == [2000]


@given(*[st.lists(st.sampled_from("abc"), max_size=8).map(" ".join)] * 2)
def test_similarity_by_hashes_is_that_of_the_shingles_themselves(one, other):
    first, second = (text.shingles(text.words(it)) for it in (one, other))
    expected = len(first & second) / (len(first | second) or 1)
    assert jaccard(shingles_of(one), shingles_of(other)) == expected
