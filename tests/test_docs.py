"""The docs say what the code does."""

import re
import sys

import pytest

from analysis.cli.reference_pages import PAGES
from analysis.results.catalogue import REPORTS
from crawlgraph.core.items import Reason
from crawlgraph.extraction.positions import NAMES, ROLES
from tests.rig.runner import ROOT, run
from tests.rig.sites import page

DOCS = ROOT / "docs"


def named_in(file):
    return set(
        re.findall(
            r"[\w.-]+",
            " ".join(re.findall("`([^`]+)`", (DOCS / file).read_text().replace("```", ""))),
        )
    )


@pytest.mark.parametrize("file", PAGES)
def test_the_reference_is_current(file):
    assert (DOCS / file).read_text() == PAGES[file](), "Run: make docs"


def test_every_report_column_and_figure_is_explained(crawl, tmp_path):
    site = crawl({"/": page()})
    traffic = {
        tmp_path / "clicks.csv": f"Page,Query,Clicks,Position\n{site.origin}/,tea,1,2",
        tmp_path / "log": '::1 - - [10/Nov/2026:10:00:00 +0000] "GET /" 200 5 "-" "Googlebot"',
    }
    for file, text in traffic.items():
        file.write_text(text, encoding="utf-8")
    written = site.reports(tmp_path / "out", traffic=list(traffic))
    columns = {
        name
        for report in [*REPORTS, "issues", "fixes", "fix_urls"]
        for name in written[f"{report}.csv"][1:].splitlines()[0].split(",")
    }
    pages = "reports.md", "fixing.md", "roles.md", "suggestions.md", "whole-page.md", "content.md"
    assert {*written, *columns, *site.summary()} <= set().union(*map(named_in, pages))


def test_every_reason_and_position_mark_is_listed():
    marks = {name for names in NAMES.values() for name in names}
    assert {*Reason, *ROLES, *marks} - named_in("crawling.md") == set()


def test_the_python_examples_run(crawl, tmp_path):
    crawl({"/": page("/a"), "/a": page("/gone")}, db=tmp_path / "site.db")
    for example in re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.DOTALL):
        done = run([sys.executable, "-c", example], tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout


def test_links_between_pages_lead_somewhere():
    for file in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", file.read_text()):
            assert (file.parent / target).exists(), f"{file.name} links to {target}"
