"""Any view of a stored table has the rows that a plain loop finds."""

import sqlite3
from contextlib import closing
from unittest.mock import patch
from urllib.parse import quote, unquote

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.results import column_store
from analysis.results.from_pandas import as_table
from analysis.results.selection import Selection, select
from analysis.results.table import Table
from crawlgraph.errors import OptionError

ORIGIN = "http://site.test"
WORDS = st.text("aB.*[\\чЧ茶", min_size=1, max_size=3)
ROWS = st.fixed_dictionaries(
    {
        "url": st.text("aBчЧ茶", max_size=3).map(lambda it: f"{ORIGIN}/{quote(it)}"),
        "title": st.none() | WORDS,
        "depth": st.none() | st.integers(0, 4),
        "indexable": st.none() | st.booleans(),
    }
)
FILTERS = {
    ("depth", ">2"): lambda it: it in (3, 4),
    ("depth", "!1..2"): lambda it: it not in (1, 2),
    ("depth", "1,3"): lambda it: it in (1, 3),
    ("depth", "0 | >3"): lambda it: it in (0, 4),
    ("depth", "="): lambda it: it is None,
    ("indexable", "No"): lambda it: it is False,
    ("title", "ч"): lambda it: "ч" in (it or "").lower(),
    ("title", "!="): lambda it: it is not None,
    ("title", "=."): lambda it: it == ".",
    ("url", "^/茶"): lambda it: unquote(it).startswith(f"{ORIGIN}/茶"),
    ("url", "=/a"): lambda it: it == f"{ORIGIN}/a",
}


@given(
    st.lists(ROWS, min_size=1, max_size=25),
    st.lists(st.sampled_from(list(FILTERS)), max_size=2, unique_by=lambda it: it[0]),
    st.lists(st.text("чЧ茶*[", min_size=1, max_size=2), max_size=1),
    st.sampled_from(["", "depth", "-depth", "title", "-url"]),
    st.integers(1, 30),
)
def test_a_view_is_what_a_plain_loop_finds(rows, filters, words, sort, most):
    wanted = [
        row
        for row in rows
        if all(FILTERS[it](row[it[0]]) for it in filters)
        and all(it.lower() in f"{unquote(row['url'])} {row['title']}".lower() for it in words)
    ]
    if by := sort.lstrip("-"):
        known = [it for it in wanted if it[by] is not None]
        known.sort(key=lambda it: it[by], reverse=sort != by)
        wanted = known + [it for it in wanted if it[by] is None]
    frame = pd.DataFrame(rows, dtype=object).astype({"depth": "Int64", "indexable": "boolean"})
    with (
        closing(sqlite3.connect(":memory:")) as sql,
        patch.object(column_store, "_ROWS_OF_A_PART", 4),
    ):
        column_store.write_tables(sql, [("pages", as_table(frame))])
        table = column_store.stored_tables(sql)["pages"]
        view = Selection(list(frame), " ".join(words), dict(filters), sort)
        found, count = select(table, view, ORIGIN, most)
        assert (found.frame().to_dicts(), count) == (wanted[:most], len(wanted))


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        (">0.5%", [0.01, 1200]),
        ("<= .005", [0.005]),
        ("1,200", [1200]),
        ("0.5%", [0.005]),
        ("0.014", []),
        ("1e-2..1", [0.01]),
    ],
)
def test_numbers_are_typed_as_they_are_shown(typed, found):
    table = Table.of(pl.DataFrame({"n": [0.005, 0.01, 1200.0, None]}))
    assert select(table, Selection(["n"], filters={"n": typed}), "")[0]["n"].to_list() == found


@pytest.mark.parametrize("typed", ["0,5", "many", ">", "1..", "nan"])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(OptionError, match="The filter on n must be a number"):
        select(Table.of(pl.DataFrame({"n": [0.5]})), Selection(["n"], filters={"n": typed}), "")
