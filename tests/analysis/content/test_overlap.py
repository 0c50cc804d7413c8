"""Pages that compete, and the topics that pages form."""

import random

import pytest

from tests.rig.sites import a, hreflang, page, prose


def about(subject, seed, *own):
    """Text that draws on a subject's words in an order of its own, and dwells on some more."""
    words = random.Random(seed).choices(prose(subject, 25).split(), k=90)
    words += [*own * 5, *prose(seed, 15).split()]
    random.Random(seed).shuffle(words)
    return " ".join(words)


def article(heading, subject, *own, links=(), **more):
    return page(*links, title=heading, h1=heading, text=about(subject, heading, *own), **more)


@pytest.fixture(scope="module")
def site(crawl):
    both = hreflang(en="/kayak", de="/kajak")
    routes = {
        "/brew": article("How to brew green tea", "tea", "brew", "green", "tea", links=["/oolong"]),
        "/brewing": article("Brewing green tea: a guide", "tea", "brewing", "green", "tea"),
        "/oolong": article("Oolong from Taiwan", "tea", "oolong", "taiwan", "tea"),
        "/storing": article("Storing leaves", "tea", "storing", "leaves", "tea"),
        "/alter": article("Alter a table", "sql", "alter", "table"),
        "/create": article("Create a table", "sql", "create", "table"),
        "/part-1": article("Table joins, part 1", "sql", "table", "joins"),
        "/part-2": article("Table joins, part 2", "sql", "table", "joins"),
        "/kayak": article("Kayak rolls", "boat", "kayak", "rolls", head=both),
        "/kajak": article("Kayak rolls!", "boat", "kayak", "rolls", head=both),
        **{f"/other-{it}": page() for it in range(8)},
    }
    return crawl({"/": page(nav=[a(it) for it in routes]), **routes})


def pairs(site, **options):
    return {(it["url"], it["other"]): it["evidence"] for it in site.report("overlap", **options)}


def queries(site, folder, *rows):
    lines = "".join(
        f"{site.origin}{url},{query},{shown // 10},{shown},5\n" for url, query, shown in rows
    )
    (folder / "queries.csv").write_text(f"page,query,clicks,impressions,position\n{lines}")
    return folder / "queries.csv"


def test_two_articles_on_one_subject_compete_but_no_siblings_parts_or_translations(site):
    ((pair, evidence),) = pairs(site).items()
    assert set(pair) == {"/brew", "/brewing"}
    assert evidence.startswith("own text")


def test_pages_that_split_their_queries_compete_whatever_their_words(site, tmp_path):
    traffic = queries(
        site,
        tmp_path,
        *(("/other-1", "gift ideas", 900), ("/other-2", "gift ideas", 400)),
        *(("/other-3", "stray", 5_000), ("/other-4", "stray", 30)),
        *((it, "our brand", 800) for it in ("/", "/other-5", "/other-6")),
        *(("/kayak", "kayak roll", 500), ("/kajak", "kayak roll", 500)),
        *(("/brew", "green tea", 300), ("/brewing", "green tea", 900)),
    )
    found = pairs(site, traffic=traffic)
    assert list(found) == [("/brew", "/brewing"), ("/other-2", "/other-1")]
    assert found["/other-2", "/other-1"] == "both are shown for 1 query: “gift ideas”"
    merged = site.column("content", "merge_into", traffic=traffic)
    assert {url: into for url, into in merged.items() if into} == {"/brew": "/brewing"}


def test_topics_are_named_and_say_how_well_their_pages_link(site, tmp_path):
    topic = site.column("content", "topic")
    members = {
        name: {url for url in topic if topic[url] == name} for name in filter(None, topic.values())
    }
    assert members == {
        topic["/brew"]: {"/brew", "/brewing", "/oolong", "/storing"},
        topic["/alter"]: {"/alter", "/create", "/part-1", "/part-2"},
    }
    assert ("tea" in topic["/brew"], "table" in topic["/alter"]) == (True, True)
    tea, tables = site.report("topics", traffic=queries(site, tmp_path, ("/brew", "tea", 700)))
    assert [tea[it] for it in ("pages", "clicks", "links_within", "linked_share")] == [
        4,
        70,
        1,
        0.25,
    ]
    assert (tables["clicks"], tables["links_within"]) == (None, 0)
