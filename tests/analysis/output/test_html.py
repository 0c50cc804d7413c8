"""The pages in real Chromium, for a site whose every text tries to be markup."""

from contextlib import contextmanager
from html import escape

import pandas as pd
import pytest
from analysis.output.html.tables import _MOST_BYTES, MOST_ROWS, rows_for_each, table
from playwright.sync_api import sync_playwright

from analysis import analyze, compare
from analysis.output.depth import write_depth
from analysis.output.history import write_history
from analysis.results.catalogue import ISSUES
from analysis.tools.depth.options import DepthOptions
from analysis.tools.depth.tables import depth_analysis
from analysis.tools.history import history
from crawlgraph.rendering.chromium import FLAGS
from crawlgraph.store.file import CrawlFile
from tests.rig.browser import chromium
from tests.rig.files import ORIGIN, stored
from tests.rig.sites import a, copy, page, prose, status

NASTY = [
    "</script><script>window.broken=1</script>",
    "<img src=http://127.0.0.1:1/x onerror=window.broken=1>",
    "\" onfocus='window.broken=1' autofocus=\"",
    '<a href="javascript:window.broken=1">javascript:window.broken=1</a>',
    "<!--<script>{{ 7 * 7 }} %{x} $x$",
]
FOLDERS = ["/javascript:broken=1/", "/%3Cb%3Eit's&lt;i&gt;/", "/plain/"]


def routes(menu):
    pages = {
        f"{FOLDERS[number % 3]}{number}": page(
            a(f"/gone{number}?'&amp;", escape(text)),
            nav=menu,
            title=escape(text * 2),
            h1=escape(text),
        )
        for number, text in enumerate(NASTY)
    }
    gone = {
        f"/gone{number}?%27&amp;": status(404 + 6 * (number % 2)) for number in range(len(NASTY))
    }
    twins = {
        f"/plain/twin{number}": copy(prose("twin"), "/", title=escape(NASTY[0]))
        for number in range(3)
    }
    return {"/": page(*pages, *twins)} | pages | gone | twins


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    old = stored(routes([a("/plain/2", escape(NASTY[1])), "/"]), folder / "old.db")
    new = stored(routes(["/"]) | {"/plain/new": page()}, folder / "new.db")
    (folder / "gsc.csv").write_text(
        f"Top pages,Clicks\n{ORIGIN}/,9\n{ORIGIN}/javascript:broken=1/0,90\njavascript:broken=1,1\n"
    )
    for file, date in ((old.db, "2024-01-01"), (new.db, "2024-02-01")):
        date_it(file, date)
    with analyze(new.db, traffic=folder / "gsc.csv") as audit, compare(old.db, new.db) as changes:
        audit.write(folder)
        changes.write(folder)
    write_history(folder, history(folder, {}))
    write_depth(folder, depth_analysis([old.db, new.db], DepthOptions(label=(("*", NASTY[3]),))))
    return folder


def date_it(db, date):
    file = CrawlFile(db)
    file.metadata.started, file.metadata.options = f"{date}T00:00:00+00:00", {"label": NASTY[1]}
    file.save_metadata()
    file.close()


@pytest.fixture(scope="module")
def browser():
    program = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=list(FLAGS))


@contextmanager
def opened(browser, file, width=1200):
    tab, heard = browser.new_page(viewport={"width": width, "height": 800}), []
    tab.on("console", lambda message: heard.append(message.text))
    tab.on("pageerror", lambda error: heard.append(str(error)))
    tab.on("request", lambda request: heard.append(request.url))
    tab.goto(file.as_uri())
    tab.locator("body[data-charts=drawn]").wait_for()
    yield tab
    assert heard == [file.as_uri()]
    assert tab.evaluate("window.broken") is None
    assert tab.locator("main :is(img, script, [onfocus]), .chart a:not(.modebar-btn)").count() == 0
    assert all(
        it.startswith((ORIGIN, folder_of(file)))
        for it in tab.locator("main a").evaluate_all("all => all.map(it => it.href)")
    )
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.close()


def folder_of(file):
    return file.parent.as_uri()


def test_the_report_is_sorted_and_searched_by_keyboard(browser, folder):
    with opened(browser, folder / "report.html") as tab:
        assert tab.locator(".chart .plot-container").count() == 7
        assert "Repair or remove the link" in tab.locator(".steps").inner_text()
        issue = tab.locator("details", has=tab.get_by_text("broken link", exact=True))
        issue.locator("summary").press("Enter")

        def column(number):
            return issue.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()

        assert sorted(column(5)) == sorted(NASTY)
        issue.get_by_role("button", name="status").press("Enter")
        assert column(4) == ["410", "410", "404", "404", "404"]
        issue.get_by_role("button", name="status").press("Space")
        assert column(4) == ["404", "404", "404", "410", "410"]
        issue.get_by_role("searchbox").press_sequentially("</SCRIPT>")
        assert column(5) == [NASTY[0]]
        assert issue.get_by_role("status").inner_text() == "Matches: 1."

        assert (
            "/%3Cb%3Eit's&lt;i&gt;/"
            in tab.locator("[data-chart=map] .legendtext").all_text_contents()
        )
        point = tab.locator("[data-chart=map] .scatterlayer .point").first
        point.hover(force=True)
        tab.locator("[data-chart=map] .hovertext", has_text="of rank").wait_for()
        point.click(force=True)
        tab.locator("[data-chart=map] .scatterlayer .trace:last-child .js-line").first.wait_for(
            state="attached"
        )


@pytest.mark.parametrize(
    ("name", "charts", "said"),
    [
        ("report", 7, "Fix first"),
        ("changes", 1, NASTY[1]),
        ("history", 6, NASTY[1]),
        ("depth", 3, NASTY[3]),
    ],
)
def test_each_page_fits_a_phone_and_shows_text_as_text(browser, folder, name, charts, said):
    with opened(browser, folder / f"{name}.html", 360) as tab:
        assert tab.locator(".chart .plot-container").count() == charts
        assert said in tab.locator("main").inner_text()
        tab.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")


def test_on_paper_the_issues_are_open_and_no_chart_covers_another(browser, folder):
    with opened(browser, folder / "report.html") as tab:
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        tab.emulate_media(media="print")
        assert tab.locator("details:not([open])").count() == 0
        for card in tab.locator("figure:has(.chart)").all():
            outer, inner = card.bounding_box(), card.locator(".main-svg").first.bounding_box()
            assert 50 < inner["height"] <= outer["y"] + outer["height"] - inner["y"]


def test_empty_sections_say_so(tmp_path):
    with analyze(stored({"/": page()}, tmp_path / "site.db").db) as audit:
        audit.write(tmp_path / "out")
    written = (tmp_path / "out/report.html").read_text()
    for line in (
        "All fixes",
        "No two pages have the same text",
        "There is only one page",
    ):
        assert line in written


def test_a_table_is_bounded_so_that_any_report_stays_under_ten_megabytes(folder):
    shown = table(pd.DataFrame({"url": [f"{ORIGIN}/{'&' * 900}"] * 5_000, "title": "<" * 10_000}))
    assert 0 < len(shown.rows) < 10
    assert shown.total == 5_000
    # Each issue, the templates, the crawlers and the suggestions have a table, and thirty groups
    # a fifth of one.
    for_issues = len(ISSUES) * rows_for_each(len(ISSUES)) * _MOST_BYTES // MOST_ROWS
    assert (folder / "report.html").stat().st_size + for_issues + 9 * _MOST_BYTES + 800_000 < 10**7
