"""Accepting a finding adds one rule to any ignore file, or changes nothing."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import analyze, compare
from analysis.results.ignore import read_rules
from analysis.tools.workspace.accepting import accept, take_back
from crawlgraph.core import urls
from crawlgraph.errors import OptionError
from tests.rig.files import ORIGIN, stored
from tests.rig.sites import a, page, status

FILES = [
    None,
    b"",
    b"# Ours\nnavigation_only\nthin_page  /archive/*",
    b"\xef\xbb\xbfIssue;Pattern\r\nthin_page;/archive/*\r\n\r\n",
    b"Accepted by Ann\n\nURL,Issue\n/archive/*,thin_page\n",
    b"thin_page\t/a\nthin_page\t/b\n",
]
URLS = st.text("a,;|'\"#&=? %é", max_size=6).map(lambda it: urls.resolve(f"{ORIGIN}/x{it}"))


@given(st.sampled_from(FILES), st.lists(URLS, min_size=1, max_size=3, unique=True))
def test_rows_are_added_and_taken_back_and_the_rest_stays(content, accepted):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "accepted.txt")
        before = [] if content is None else (file.write_bytes(content), read_rules(file))[1]
        for url in accepted * 2:
            accept(file, "orphan", url)
        assert file.read_bytes().startswith(content or b"")
        rules = read_rules(file)
        assert rules[: len(before)] == before
        assert [
            [it for it in accepted if rule.pattern.covers(it)] for rule in rules[len(before) :]
        ] == [[it] for it in accepted]
        for url in accepted:
            take_back(file, "orphan", url)
        assert read_rules(file) == before


def test_a_file_that_a_row_would_spoil_is_left_alone(tmp_path):
    (file := tmp_path / "ours.txt").write_bytes(content := "thin_page\t/a\n".encode("utf-16"))
    with pytest.raises(OptionError, match=r"Add this row to it: orphan /b"):
        accept(file, "orphan", "/b")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (content, [file])


def test_one_broken_fragment_of_a_page_is_accepted_alone(tmp_path):
    site = stored({"/": page("/a#one", "/a#two"), "/a": page()}, tmp_path / "site.db")
    accept(file := tmp_path / "accepted.txt", "broken_fragment", f"{ORIGIN}/a#one")
    assert [it["fragment"] for it in site.report("broken_fragments", ignore=file)] == ["two"]


def test_what_is_accepted_on_one_host_is_no_change_on_its_staging_copy(crawl, tmp_path):
    live, staging = (crawl({"/": page("/gone"), "/gone": status(404)}) for _ in range(2))
    for site in (live, staging):
        accept(file := tmp_path / f"{site.db.stem}.txt", "broken_link", f"to:{site.origin}/gone")
        with compare(live.db, staging.db, ignore=file) as comparison:
            assert comparison.changes.empty


def test_a_rows_pattern_accepts_no_other_url_and_no_other_end(tmp_path):
    def nofollow(href):
        return page(a(href, rel="nofollow"))

    routes = {
        "/": page("/a", "/b", "/c", "/x*", "/xy"),
        "/a": page(),
        "/b": nofollow("/c"),
        "/c": nofollow("/a"),
    }
    site = stored(routes | {"/x*": status(404), "/xy": status(404)}, tmp_path / "site.db")
    with analyze(site.db) as audit:
        facts = audit.reports().facts
    for issue, path in (("nofollow_link", "/c"), ("broken_link", "/x*")):
        accept(file := tmp_path / "accepted.txt", issue, facts[issue].pattern_for(ORIGIN + path))
    assert [it["target"] for it in site.report("link_issues", ignore=file)] == ["/a"]
    assert [it["target"] for it in site.report("broken_links", ignore=file)] == ["/xy"]
