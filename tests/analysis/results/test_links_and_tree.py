"""Stored links and the tree agree with the crawl file's own views and with pages.csv."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import analyze
from analysis.model.columns import as_dicts
from analysis.results import column_store
from analysis.results.opened import Results
from analysis.results.store import ResultStore, connect
from tests.rig.files import ORIGIN, stored
from tests.rig.runner import query
from tests.rig.sites import a, canonical, copy, img, page, prose, redirect, status

PATHS = ["/", "/a", "/a/", "/a/b", "/a/b/c", "/a/d?to=/x/y", "/a/d?to=/x/z", "/e/f"]
TARGETS = st.sampled_from([*PATHS, "https://other.test/"])
LINKS = st.lists(st.builds(a, TARGETS, st.sampled_from(["One", "Two", ""])), max_size=4)
PAGES = st.builds(lambda own, menu: page(*own, nav=menu), LINKS, LINKS)
ANSWERS = (
    PAGES
    | st.builds(lambda to, menu: copy(prose(1), *menu, head=canonical(to)), TARGETS, LINKS)
    | st.builds(redirect, TARGETS)
    | st.just(status(404))
)


@contextmanager
def results_of(routes):
    with tempfile.TemporaryDirectory() as folder, patch.object(column_store, "_ROWS_OF_A_PART", 5):
        db = stored(routes, Path(folder, "site.db")).db
        with closing(
            Results(db, connect(ResultStore(db, {}).make(Path(folder, "spare"))))
        ) as results:
            yield db, results


@settings(max_examples=15)
@given(st.fixed_dictionaries(dict.fromkeys(PATHS, ANSWERS) | {"/": PAGES}))
def test_links_and_branches_add_up(routes):
    with results_of(routes) as (db, results), analyze(db) as audit:
        links, pages = query(db, "SELECT * FROM links"), list(as_dicts(audit.pages))
        every = {(it["source"], it["target"], it["anchor"], it["position"]) for it in links}
        for row in pages:
            url = row["url"]
            inlinks = results.links.inlinks(results.queries.find(url)).frame().to_dicts()
            named = [
                (it["source"], it["through"] or url, it["anchor"], it["position"]) for it in inlinks
            ]
            assert len(set(named)) == len(named)
            assert {it for it in every if it[1] == url != it[0]} <= set(named) <= every
            assert len({it["source"] for it in inlinks}) == row["inlinks"]
            outlinks = results.links.outlinks(url).only(["target", "anchor", "position"]).frame()
            assert sorted(outlinks.rows()) == sorted(it[1:] for it in every if it[0] == url)

        def leaves(folder):
            for node in results.tree.in_folder(folder).nodes:
                below = list(leaves(node.name)) if node.is_a_branch else [node.name]
                rows = [it for it in pages if it["url"] in below]
                assert node.urls == len(below)
                assert node.pagerank == pytest.approx(sum(it["pagerank"] or 0 for it in rows))
                assert "?" not in node.name or not node.is_a_branch
                yield from below

        assert sorted(leaves("")) == [it["url"] for it in pages]
        templates = {it.name: it.pages for it in results.tree.templates().nodes}
        assert templates == dict(
            zip(audit.templates["template"], audit.templates["pages"], strict=True)
        )


def test_a_page_has_its_resources_and_a_resource_its_pages():
    routes = {"/": page("/a", "/b", body=img("/logo.png", "Logo")), "/b": page()}
    routes["/a"] = page(body=img("/logo.png", "Ours") + img("/tea.png", "Tea"))
    with results_of(routes) as (_, results):
        assert results.links.resources(f"{ORIGIN}/a")["alt"].to_list() == ["Ours", "Tea"]
        assert results.links.users(f"{ORIGIN}/logo.png")["url"].to_list() == [
            f"{ORIGIN}/",
            f"{ORIGIN}/a",
        ]
