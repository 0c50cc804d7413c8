"""`explain`, `top` and `history` read stored results, and make them when they must."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from analysis import analyze
from analysis.model.columns import as_dicts
from analysis.results import store
from analysis.results.audit import Audit
from analysis.results.store import ResultStore
from crawlgraph.errors import CrawlgraphError
from tests.rig.runner import run
from tests.rig.sites import page, status, tree


@pytest.fixture(scope="module")
def site(crawl):
    return crawl(tree(30) | {"/p/3": status(404), "/p/4": page("/", title="Four")})


@pytest.fixture
def db(site, tmp_path):
    return shutil.copy(site.db, tmp_path / "site.db")


@pytest.fixture
def audits(monkeypatch):
    """The crawl files that have been analysed."""
    opened, sound = [], Audit.__init__
    monkeypatch.setattr(
        Audit, "__init__", lambda it, *rest: opened.append(rest[0]) or sound(it, *rest)
    )
    return opened


def title_of_four(db, **options):
    with ResultStore(db, options).open() as queries:
        return queries.url(queries.find(f"{queries.figure('headline')['root']}p/4"))["title"]


def results_of(db):
    return sorted(db.parent.glob("site.db-results/*"))


def test_after_analyze_the_readers_load_none_of_the_analysis(db, cli, tmp_path):
    cli("analyze", db, "--xlsx", "--fail-on", "redirect_loop")
    for arguments in (["explain", db, "/p/3"], ["top", db]):
        script = (
            "import sys, analysis.cli; analysis.cli.main(standalone_mode=False);"
            "sys.exit(bool({'pandas', 'scipy', 'scrapy'} & set(sys.modules)))"
        )
        done = run([sys.executable, "-c", script, *map(str, arguments)], tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        assert "/p/" in done.stdout


def test_the_answers_are_the_same_from_any_state_of_the_store(db, cli, tmp_path):
    commands = ("history", tmp_path), ("top", db, "--share", "0.5"), ("explain", db, "/p/3")
    made_in_turn = [cli(*it).stdout for it in commands]
    assert len(results_of(db)) == 1
    assert [cli(*it).stdout for it in commands] == made_in_turn
    shutil.rmtree(tmp_path / "site.db-results")
    (tmp_path / "site.db-results").write_text("A file is in the way.")
    assert [cli(*it).stdout for it in commands] == made_in_turn
    cli("analyze", db)
    assert (tmp_path / "site.db-results").read_text() == "A file is in the way."


def test_they_are_made_again_when_the_crawl_the_options_or_the_code_change(
    db, audits, tmp_path, monkeypatch
):
    assert (title_of_four(db), title_of_four(db), len(audits)) == ("Four", "Four", 1)
    db.touch()
    assert (title_of_four(db), len(audits)) == ("Four", 1)

    before = db.stat()
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE documents SET title = 'Vier' WHERE title = 'Four'")
    os.utime(db, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (title_of_four(db), len(audits)) == ("Vier", 2)

    ignore = tmp_path / "accepted.txt"
    for rule, count in (("broken_link", 3), ("broken_link", 3), ("orphan", 4)):
        ignore.write_text(rule)
        title_of_four(db, ignore=ignore)
        assert len(audits) == count
    title_of_four(db)
    assert len(audits) == 4

    monkeypatch.setattr(store, "_code", lambda: "another version")
    title_of_four(db)
    assert len(audits) == 5


@pytest.mark.parametrize("kept", [0, 100, 4096, -1, -4096])
def test_damaged_results_are_made_again(db, kept):
    title_of_four(db)
    (file,) = results_of(db)
    whole = file.read_bytes()
    file.write_bytes(whole[:kept])
    assert title_of_four(db) == "Four"
    assert file.stat().st_size == len(whole)


def test_results_that_are_damaged_within_are_removed(db):
    title_of_four(db)
    (file,) = results_of(db)
    with closing(sqlite3.connect(file)) as sql:
        ((number,),) = sql.execute("SELECT rootpage FROM sqlite_master WHERE name = 'figures'")
    with file.open("r+b") as opened:
        opened.seek((number - 1) * 4096)
        opened.write(bytes(4096))
    with pytest.raises(CrawlgraphError, match="have been removed"):
        title_of_four(db)
    assert title_of_four(db) == "Four"


def test_a_closed_pipe_is_not_blamed_on_the_results(db):
    with pytest.raises(BrokenPipeError), ResultStore(db, {}).open():
        raise BrokenPipeError


def test_few_are_kept_and_they_are_as_private_as_the_crawl(db):
    db.chmod(0o600)
    for damping in range(6):
        title_of_four(db, damping=damping / 10)
    assert [it.stat().st_mode & 0o777 for it in results_of(db)] == [0o600] * 4


def test_results_of_a_file_that_changed_during_the_audit_are_not_kept(db):
    results = ResultStore(db, {})
    with analyze(db) as audit:
        with db.open("ab") as file:
            file.write(bytes(4096))
        results.save(audit)
    assert results_of(db) == []


def test_stored_figures_equal_the_reports(db):
    with analyze(db) as audit, ResultStore(db, {}).open() as queries:
        assert queries.figure("headline") == json.loads(json.dumps(audit.headline))
        assert list(audit.findings) == ["issue", "url", "target", "severity", "certainty", "detail"]
        for row in as_dicts(audit.pages):
            stored = queries.url(queries.find(row["url"]))
            shared = ("status", "title", "inlinks", "click_depth", "pagerank")
            assert [stored[it] for it in shared] == [row[it] for it in shared]
            issues = audit.findings.loc[audit.findings["url"] == row["url"], "issue"]
            assert [it["issue"] for it in queries.findings_on(stored["number"])] == list(issues)
