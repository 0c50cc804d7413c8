"""A page's own text is its main text, less what its template repeats and what it borrows."""

import pytest

from tests.analysis.advice import sites
from tests.analysis.advice.reading import Advice
from tests.analysis.advice.writing import paragraphs, sentences
from tests.rig.sites import a, page, prose


def words_in(lines):
    return len(" ".join(lines).split())


@pytest.fixture(scope="module")
def blog(crawl):
    site = sites.blog()
    site.publish("/mulching/", sites.post("Mulching"))
    site.pages["/category/fruit/"].body += paragraphs("about fruit", 2)
    return Advice(crawl(site.routes()))


@pytest.fixture(scope="module")
def shop(crawl):
    return Advice(crawl(sites.shop().routes()))


def test_a_posts_own_text_leaves_out_the_share_bar_and_the_comment_form(blog):
    row, written = blog.pages["/mulching/"], words_in(sentences("Mulching", 15))
    assert row["own_words"] == pytest.approx(written, abs=3)
    assert row["word_count"] > written + 30


def test_a_post_keeps_the_sentences_that_archives_quote_from_it(blog):
    written = words_in(sentences("Pruning figs", 15))
    assert blog.pages["/pruning-figs/"]["own_words"] >= written


def test_an_archive_of_excerpts_has_no_text_of_its_own(blog):
    row = blog.pages["/category/vegetables/"]
    assert row["own_words"] <= 3
    assert row["word_count"] > 200


def test_an_archive_owns_its_introduction(blog):
    written = words_in(sentences("about fruit", 6))
    assert blog.pages["/category/fruit/"]["own_words"] == pytest.approx(written, abs=3)


def test_a_products_own_text_leaves_out_the_delivery_notice_and_the_recommendations(shop):
    written = words_in(sentences("Elm Tent", 9))
    assert shop.pages["/p/elm-tent"]["own_words"] == pytest.approx(written, abs=10)


def test_no_page_owns_more_words_than_it_has(blog, shop):
    rows = [*blog.pages.values(), *shop.pages.values()]
    assert [it["url"] for it in rows if not 0 <= it["own_words"] <= it["word_count"]] == []


def test_a_paragraph_that_begins_with_a_long_link_is_the_pages_own(crawl):
    link = a("/other", "Restrictions for Receiving and Sending")
    site = crawl({"/": page(text=f"{link} {prose(1, 100)}"), "/other": page()})
    assert site.column("pages", "own_words")["/"] >= 100
