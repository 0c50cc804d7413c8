import json
import os
import re
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from analysis import analyze, compare
from analysis.output import folder, workbook
from crawlgraph.errors import CrawlgraphError
from tests.rig.files import stored
from tests.rig.sites import page

TITLES = [
    "=1+1",
    "@SUM(A1)",
    "{=A1}",
    "007",
    "http://a.test/",
    "&lt;r&gt;&lt;t&gt;x&lt;/t&gt;&lt;/r&gt;",
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    routes = {f"/{number}": page(title=title) for number, title in enumerate(TITLES)}
    return stored(
        {"/": page(*routes, title="Home")} | routes, tmp_path_factory.mktemp("site") / "site.db"
    )


def write(site, out, **options):
    with analyze(site.db, **options) as audit:
        audit.write(out)


def contents(out):
    return {path.name: path.read_bytes() for path in out.iterdir()}


def test_stale_reports_go_and_a_users_files_stay(site, crawl, tmp_path):
    (tmp_path / "notes.csv").write_text("mine")
    write(site, tmp_path, xlsx=True)
    with compare(site.db, site.db) as comparison:
        comparison.write(tmp_path)
    write(site, tmp_path)
    (tmp_path / "causes.csv").write_text("edited")
    assert "report.xlsx" not in contents(tmp_path)
    assert "changes.csv" in contents(tmp_path)
    (tmp_path / "report.xlsx").write_text("mine too")
    write(crawl({"/": page()}), tmp_path)
    assert "changes.csv" not in contents(tmp_path)
    assert [contents(tmp_path)[it] for it in ("notes.csv", "report.xlsx", "causes.csv")] == [
        b"mine",
        b"mine too",
        b"edited",
    ]


def test_a_users_file_with_the_name_of_a_report_is_not_replaced(site, tmp_path):
    (tmp_path / "pages.csv").write_text("mine")
    with pytest.raises(CrawlgraphError, match=r"pages\.csv may be a file of your own"):
        write(site, tmp_path)
    assert contents(tmp_path) == {"pages.csv": b"mine"}


def test_a_failed_run_leaves_the_earlier_reports_whole(site, tmp_path):
    write(site, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(CrawlgraphError, match="Cannot write"):
        folder.publish(tmp_path, "analyze", None, {"pages.csv": "new", "no/such/folder": "x"})
    assert contents(tmp_path) == before


def test_a_report_that_the_user_has_edited_is_kept_under_another_name(site, cli, tmp_path):
    cli("analyze", site.db, "--out", "out")
    fixes = tmp_path / "out/fixes.csv"
    fresh = fixes.read_bytes()
    versions = [fresh + b"Ask Dana about this one", fresh.replace(b"gain", b"DONE")]
    for number, version in enumerate(versions, 1):
        fixes.write_bytes(version)
        said = cli("analyze", site.db, "--out", "out").stderr
        assert said == f"out/fixes.csv had been edited, and is kept as fixes.edited-{number}.csv.\n"
        assert fixes.read_bytes() == fresh
    assert cli("analyze", site.db, "--out", "out").stderr == ""
    assert [it.read_bytes() for it in sorted(tmp_path.glob("out/*.edited-*"))] == versions


def test_one_report_that_cannot_be_replaced_is_named_and_none_is_replaced(
    site, tmp_path, monkeypatch
):
    write(site, tmp_path, xlsx=True)
    (tmp_path / "fixes.csv").write_text("edited")
    before, replace = contents(tmp_path), Path.replace

    def as_on_windows(source, target):
        if tmp_path / "pages.csv" in (source, target):
            raise PermissionError(13, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(CrawlgraphError, match=r"Cannot replace .*pages\.csv: The file is being"):
        write(site, tmp_path, rank_model="plain")
    assert contents(tmp_path) == before


def test_the_workbook_has_every_report_with_real_numbers_and_no_formula(site, tmp_path):
    write(site, tmp_path, xlsx=True)
    book = CalamineWorkbook.from_path(tmp_path / "report.xlsx")
    assert set(book.sheet_names) == {"summary", *(path.stem for path in tmp_path.glob("*.csv"))}
    header, *rows = book.get_sheet_by_name("pages", load_merged_cells=False).to_python()
    pages = pd.DataFrame(rows, columns=header)
    assert list(pages["title"]) == ["Home", *TITLES[:-1], "<r><t>x</t></r>"]
    assert pages["pagerank"].sum() == pytest.approx(1)
    assert list(pages["indexable"]) == [True] * 7
    book.close()
    with zipfile.ZipFile(tmp_path / "report.xlsx") as archive:
        for sheet in (archive.read(it) for it in archive.namelist() if "worksheets/" in it):
            assert b'state="frozen"' in sheet
            assert b"<autoFilter" in sheet
            assert not re.search(b"<f[ >]", sheet)


def test_a_table_that_excel_cannot_hold_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EXCELS_ROWS", 3)
    (tmp_path / "a.xlsx").write_bytes(
        workbook.workbook({"pages": pd.DataFrame({"n": range(3)})}, {"notes": []})
    )
    with CalamineWorkbook.from_path(tmp_path / "a.xlsx") as book:
        header, *rows = book.get_sheet_by_name("pages", load_merged_cells=False).to_python()
    assert (header[-1], len(rows)) == ("Excel holds 2 of these 3 rows: see pages.csv.", 2)


def test_a_ledger_of_sizes_still_tells_which_reports_were_edited(tmp_path):
    names = ("same.txt", "longer.txt", "as_long.txt")
    entry = {"crawl": None, "files": dict.fromkeys(names, 4)}
    (tmp_path / folder.LEDGER).write_text(json.dumps({"depth": entry}))
    os.utime(tmp_path / folder.LEDGER, (2000, 2000))
    for name, text, time in zip(names, ("high", "higher", "DONE"), (1999, 1999, 2001), strict=True):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (time, time))
    folder.publish(tmp_path, "depth", None, dict.fromkeys(names, "new"))
    kept = {it.name: it.read_text() for it in tmp_path.glob("*.edited-*")}
    assert kept == {"longer.edited-1.txt": "higher", "as_long.edited-1.txt": "DONE"}
