"""A large site is worked on a part at a time. With tiny parts, a small one takes the same paths."""

from analysis import compare
from analysis.checks import anchors
from analysis.metrics.content import words as reading
from analysis.model import link_matrix
from analysis.output import csv
from analysis.tools.compare import links as changed_links
from crawlgraph.store import blocks, links, reader
from tests.rig.files import stored
from tests.rig.runner import query
from tests.rig.sites import NOINDEX, a, canonical, copy, page, prose, redirect, status, tree


def test_the_size_of_the_parts_changes_no_report(tmp_path, monkeypatch):
    faults = {
        "/p/3": redirect("/p/4"),
        "/p/5": status(404),
        "/p/6": copy(prose(1), "/p/50"),
        "/p/7": copy(prose(1), "/p/51", head=canonical("/p/6")),
        "/p/8": copy(prose(2), "/p/52", head=NOINDEX),
    }
    old, new = stored(tree(90), tmp_path / "old.db"), stored(tree(90) | faults, tmp_path / "new.db")

    def everything(folder):
        with compare(old.db, new.db) as result:
            result.write(folder)
        return new.reports(folder)

    whole = everything(tmp_path / "whole")
    for module, name in (
        (link_matrix, "_LINKS_PER_CHUNK"),
        (csv, "_ROWS_AT_ONCE"),
        (links, "_ROWS_AT_ONCE"),
        (reader, "_ROWS_AT_ONCE"),
        (anchors, "_SLOTS_AT_ONCE"),
        (changed_links, "_PAGES_AT_ONCE"),
        (reading, "_PAGES_AT_ONCE"),
    ):
        monkeypatch.setattr(module, name, 7)
    assert everything(tmp_path / "parts") == whole
    assert whole["link_changes.csv"].count("\n") > 5


def test_an_anchor_is_stored_once_however_few_are_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "_CACHED", 4)
    links = [a(f"/{number}", f"Page {number}") for number in range(10)]
    site = stored({"/": page(*links), "/again": page(*reversed(links))}, tmp_path / "site.db")
    assert query(site.db, "SELECT count(*) AS n FROM anchors") == [{"n": 10}]
    assert [link["anchor"] for link in site.links("/again")] == [
        f"Page {9 - it}" for it in range(10)
    ]
