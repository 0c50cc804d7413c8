"""A table is read by its shape and values, in whatever words its header has."""

import csv
import io
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlgraph.errors import OptionError
from crawlgraph.importers.traffic import TrafficKind, read_traffic

SAMPLES = Path(__file__).with_name("samples")
A, B = "https://shop.test/a", "https://shop.test/b"
GA4 = "# ----------------------------------------\n# Ripoti\n"
WORDS = st.text("ბგდვზთკლმნ", min_size=1, max_size=8)
"""In an alphabet that no list of names has."""
SEARCHES = st.lists(
    st.tuples(st.integers(0, 3000), st.integers(1, 90_000), st.integers(100, 9_000)),
    min_size=1,
    max_size=12,
)


def read(folder, text):
    (file := folder / "export.csv").write_text(text, encoding="utf-8")
    return read_traffic(file)


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def console_rows(searches, comma=False):
    """The rows of an export, and the counts in them."""
    rows = []
    for number, (clicks, more, position) in enumerate(searches):
        shown = clicks + more
        figures = f"{round(100 * clicks / shown, 2):g}%", f"{position / 100:g}"
        figures = [it.replace(".", ",") if comma else it for it in figures]
        rows.append([f"{A}{number}", clicks, shown, *figures])
    names = {"clicks": 1, "impressions": 2}
    return rows, {name: {row[0]: row[at] for row in rows} for name, at in names.items()}


def test_russian_search_console_gives_the_clicks_with_or_without_a_rate(tmp_path):
    traffic = read_traffic(SAMPLES / "search-console-ru.csv")
    assert sum(traffic.counts["clicks"].values()) == 1567
    assert [it.position for it in traffic.searches] == [4.2, 7.85, 11, 23.4]
    counts = read(tmp_path, f"Страницы,Kлики,Показы\n{A},5,70\n").counts
    assert counts == {"clicks": {A: 5}, "impressions": {A: 70}}


@given(st.lists(WORDS, min_size=5, max_size=5), SEARCHES, st.booleans())
def test_search_console_is_read_under_any_words(tmp_path_factory, titles, searches, comma):
    rows, counts = console_rows(searches, comma)
    traffic = read(tmp_path_factory.mktemp("any"), as_csv([titles, *rows], ",;"[comma]))
    assert (traffic.kind, traffic.counts) == (TrafficKind.SEARCH_CONSOLE, counts)
    assert [it.position for it in traffic.searches] == [it[2] / 100 for it in searches]


@given(
    st.lists(WORDS, min_size=5, max_size=5),
    SEARCHES,
    st.permutations(range(5)),
    st.integers(2, 5),
)
def test_moved_or_missing_columns_give_the_same_counts_or_an_error(
    tmp_path_factory, titles, searches, order, kept
):
    rows, counts = console_rows([(7, 293, 425), *searches])
    table = [[row[at] for at in order[:kept]] for row in [titles, *rows]]
    try:
        found = read(tmp_path_factory.mktemp("moved"), as_csv(table)).counts
    except OptionError:
        assert kept < 5
    else:
        assert found == counts


@given(st.lists(WORDS, min_size=8, max_size=8), st.permutations(range(1, 8)), st.booleans())
@pytest.mark.parametrize("name", ["ga4-pages-and-screens.csv", "ga4-landing-pages.csv"])
def test_ga4_is_read_under_any_words_and_never_misread(
    tmp_path_factory, name, titles, order, is_moved
):
    expected = read_traffic(SAMPLES / name).counts
    lines = (SAMPLES / name).read_text(encoding="utf-8").splitlines()
    rows = [titles, *list(csv.reader(it for it in lines if not it.startswith("#")))[1:]]
    folder = tmp_path_factory.mktemp("ga4")
    assert read(folder, GA4 + as_csv(rows)).counts == expected
    moved = [[row[0], *(row[at] for at in order[: 7 - is_moved])] for row in rows]
    with suppress(OptionError):
        assert read(folder, GA4 + as_csv(moved)).counts == expected


def test_ga4_pages_and_screens_has_views_and_no_sessions(tmp_path):
    traffic = read_traffic(SAMPLES / "ga4-pages-and-screens.csv")
    assert traffic.kind is TrafficKind.GA4
    assert traffic.counts == {"views": {"/": 2600, "/tea/green": 570, "/old-offer": 20}}
    # The word is also Search Console's for impressions.
    assert read(tmp_path, f"{GA4}ページ,表示回数\n/a,5\n").counts == {"views": {"/a": 5}}


def test_a_ratio_of_other_things_is_not_taken_for_search_consoles(tmp_path):
    table = f"Page,Orders,Sessions,Share,Seconds\n{A},5,100,5%,31.5\n"
    assert read(tmp_path, table).counts == {"sessions": {A: 100}}


def test_a_column_of_notes_holds_no_queries(tmp_path):
    rows = f"{A},5,70,look at this\n{B},1,9,all is well\n"
    assert "query" not in read(tmp_path, f"Page,Clicks,Impressions,Notes\n{rows}").columns


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"Page,Mibofyo,Impressions\n{A},5,70\n", "'Mibofyo'. Rename what is Clicks"),
        (f"Page,Clicks,Maonyesho\n{A},5,70\n", "'Maonyesho'. Rename what is Impressions"),
        (f"Page,Clicks,Impressions,Nafasi\n{A},5,70,2.5\n", "'Nafasi'. Rename what is Position"),
        (f"Ukurasa,Moja,Mbili,Tatu,Nne\n{A},5,70,50%,2\n", "'Moja', 'Mbili', 'Tatu', 'Nne'"),
        (f"{GA4}Ukurasa,Vipindi\n/a,5\n", "cannot be placed .* 'Vipindi'"),
        (f"Swali,Aina,Page,Clicks,Impressions\nhot tea,a b,{A},5,70\n", "'Swali', 'Aina'"),
        (f"Page,Clicks,Impressions,Position\n{A},5,70,0.4\n", "column 'Position': '0.4' is no"),
        (f"{GA4}Page title and screen class,Views\nTea,5\n", "by page path rather than by title"),
        ("site_url,query,impressions,clicks\nhttps://shop.test/,tea,9,1\n", "not by page"),
    ],
)
def test_what_cannot_be_placed_is_named(tmp_path, table, message):
    with pytest.raises(OptionError, match=f"export.csv.*{message}"):
        read(tmp_path, table)


@pytest.mark.parametrize(
    ("rows", "least", "why"),
    [(1000, 0, "1,000 rows"), (999, 0, "999 rows"), (37, 1, "have clicks"), (37, 0, None)],
)
def test_an_export_may_have_been_cut_off(tmp_path, rows, least, why):
    lines = [f"{A}{number},{least + number}\n" for number in range(rows)]
    cut_off = read(tmp_path, "".join(["Page,Clicks\n", *lines])).cut_off
    assert why in cut_off if why else cut_off is None
