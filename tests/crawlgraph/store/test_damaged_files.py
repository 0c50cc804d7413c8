"""Files that are not whole get one line that says so, and never pass a gate."""

import sqlite3
from contextlib import closing

import pytest

from analysis import analyze
from crawlgraph.errors import CrawlgraphError
from tests.released.files import released
from tests.rig.runner import crawl_in_process
from tests.rig.sites import page


@pytest.mark.parametrize("lost", [1, 7, 500, 4000, 4096, 9000])
def test_a_file_that_lacks_its_last_bytes_is_damaged(lost, cli, tmp_path):
    db = released("finished", tmp_path)
    db.write_bytes(db.read_bytes()[:-lost])
    for command in ("analyze", "top"):
        (line,) = cli(command, db, exits=1).stderr.splitlines()
        assert line.startswith(f"Error: {db} is damaged: ")


def test_a_text_that_cannot_be_decompressed_is_damaged(cli, tmp_path):
    db = released("finished", tmp_path)
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE texts SET text = zeroblob(length(text))")
    (line,) = cli("analyze", db, exits=1).stderr.splitlines()
    assert line.startswith(f"Error: {db} is damaged: ")


def test_a_copy_without_its_log_is_recognised(cli, tmp_path):
    db = released("unfinished", tmp_path)
    (tmp_path / "copy.db").write_bytes(db.read_bytes())
    for _ in range(2):  # Reading it leaves an empty log beside it.
        (line,) = cli("analyze", "copy.db", "--fail-on", "high", exits=1).stderr.splitlines()
        assert "copy copy.db-wal too" in line

    with closing(sqlite3.connect(db)) as connection:  # As the crawl does every 30 MB
        connection.execute("PRAGMA wal_checkpoint")
        (tmp_path / "later.db").write_bytes(db.read_bytes())
    said = cli("analyze", "later.db", "--fail-on", "redirect_loop", exits=1).stderr
    assert "copy later.db-wal too" in said
    assert "--fail-on cannot judge later.db, since it was interrupted" in said


def test_an_old_sqlite_is_named_before_any_request(serve, tmp_path, monkeypatch):
    server, db = serve({"/": page()}), released("finished", tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 37, 2))
    with pytest.raises(CrawlgraphError, match=r"needs 3\.38 or newer"):
        crawl_in_process(server.url, db=tmp_path / "new.db")
    with pytest.raises(CrawlgraphError, match=r"needs 3\.38 or newer"):
        analyze(db)
    assert (server.seen, list(tmp_path.iterdir())) == ([], [db])
