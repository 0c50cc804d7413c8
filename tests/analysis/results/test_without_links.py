"""Screaming Frog's Internal export alone: nothing pretends to know the links."""

import json

import pytest

from analysis import compare
from crawlgraph.importers.sources import import_files
from tests.rig.explorer import exploring
from tests.rig.runner import ROOT, Crawled

SAMPLES = ROOT / "tests/crawlgraph/importers/samples"
LINKS, URLS = (SAMPLES / f"screaming-frog-{it}.csv" for it in ("all_inlinks", "internal_all"))
SHOP = "https://shop.example"


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    import_files([URLS], db := tmp_path_factory.mktemp("alone") / "alone.db", {})
    return Crawled(db, SHOP)


def test_link_analyses_are_not_run_and_find_nothing(alone):
    summary = alone.summary(traffic=SAMPLES / "search-console-en.csv")
    assert {"orphans", "weak_spots", "broken_links", "traffic_to_orphan"} <= set(summary["not_run"])
    assert set(summary["health_breakdown"]) == {
        *("broken_url", "missing_description", "traffic_to_unknown")
    }
    unknown = "links", "orphans", "dead_ends", "max_depth", "wasted_rank", "strong_components"
    assert {summary[it] for it in unknown} == {None}
    assert not any(summary[it] for it in ("top_by_rank", "rank_by_role", "pages_by_depth"))
    assert not any("No path" in it for it in summary["notes"])
    assert (summary["pages"], alone.found("indexing")) == (4, {"broken_url": {"/gone"}})


@pytest.mark.parametrize(
    ("report", "columns"),
    [
        ("pages", "click_depth inlinks outlinks pagerank link_score authority wasted_rank"),
        ("segments", "average_depth max_depth rank_share rank_in rank_out"),
        ("templates", "rank_share"),
        ("fixes", "gain"),
    ],
)
def test_columns_that_follow_from_links_are_empty(alone, report, columns):
    assert {row[name] for row in alone.report(report) for name in columns.split()} == {None}


def test_the_commands_say_what_they_cannot_know(alone, cli, tmp_path):
    assert "has no links" in cli("import", URLS, "--db", "frog.db").stderr
    assert "health score leaves them out" in cli("analyze", "frog.db").stdout
    assert not (tmp_path / "frog/orphans.csv").exists()
    assert json.loads((tmp_path / "frog/summary.json").read_bytes())["orphans"] is None
    assert "Orphans" not in (tmp_path / "frog/summary.md").read_text(encoding="utf-8")
    assert "No path" not in (tmp_path / "frog/report.html").read_text(encoding="utf-8")
    explained = cli("explain", "frog.db", "/tea/").stdout
    assert (explained.count("the file has no links"), "Linked from" in explained) == (2, False)
    (tmp_path / "plan.csv").write_text("action,source,target\nadd-link,/,/tea/", encoding="utf-8")
    for command in (
        ["top", "frog.db"],
        ["simulate", "frog.db", "plan.csv"],
        ["export", "frog.db", "--format", "json", "--out", "graph.json"],
        ["analyze", "frog.db", "--fail-on", "orphan"],
    ):
        assert "lacks the links of pages" in cli(*command, exits=1).stderr


def test_links_that_one_file_lacks_are_no_change(alone, tmp_path):
    import_files([LINKS, URLS], both := tmp_path / "both.db", {})
    assert "broken_url" not in Crawled(both, SHOP).found("indexing")
    for files in ((alone.db, both), (both, alone.db), (alone.db, alone.db)):
        with compare(*files) as result:
            assert (len(result.changes), len(result.link_changes)) == (0, 0)
            assert "done" not in set(result.tickets["status"])
            result.write(tmp_path / "changes")


def test_the_explorer_shows_it(alone):
    with exploring(alone.db.parent, alone.db) as explorer:
        pages = {
            view: explorer.get(view, crawl="alone.db", u=f"{SHOP}/tea/", n=1)
            for view in ("overview", "tree", "tickets", "ticket", "url")
        }
    assert {it.status for it in pages.values()} == {200}
    assert pages["tree"].rows[0]["Pages"] == "4"
    assert not any(b"No path" in it.body or b"No page links" in it.body for it in pages.values())
