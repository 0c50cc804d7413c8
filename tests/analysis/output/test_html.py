"""The pages that are one file, in real Chromium."""

import random
import re
import shutil
from contextlib import contextmanager
from html import escape
from urllib.parse import quote

import pandas as pd
import pytest
from playwright.sync_api import expect

from analysis import analyze, compare
from analysis.output.depth import write_depth
from analysis.output.history import write_history
from analysis.output.html import report, single_file
from analysis.results.catalogue import ISSUES
from analysis.tools.depth.options import DepthOptions
from analysis.tools.depth.tables import depth_analysis
from analysis.tools.history import history
from tests.rig.files import ORIGIN, stored
from tests.rig.hostile import INJECTED, NASTY, date_it, hostile_site
from tests.rig.sites import a, canonical, page, prose, status

JAPANESE, ARABIC = "/製品/緑茶", "/منتجات/شاي"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    old = stored(hostile_site([a("/plain/2", escape(NASTY[1])), "/"]), folder / "old.db")
    new = stored(hostile_site(["/", "/plain/new"]) | {"/plain/new": page()}, folder / "new.db")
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


@pytest.fixture(scope="module")
def blog(tmp_path_factory):
    """The report, sent alone, of 150 posts with a dead menu link, and five other dead URLs."""
    folder, menu = tmp_path_factory.mktemp("blog"), ["/", a("/shop", "Shop")]
    posts = {f"/post/{it}": page(*[f"/old/{it}"] * (it < 5), nav=menu) for it in range(150)}
    posts |= {
        quote(JAPANESE): page(a(quote("/消えた"), "abc\u202edef"), nav=menu),
        quote(ARABIC): page(nav=menu),
        "/short": page(text=prose("short", 13), nav=menu),
        "/copy": page(head=canonical("https://other.test/original"), nav=menu),
    }
    dead = ["/shop", quote("/消えた"), *(f"/old/{it}" for it in range(4))]
    routes = {
        "/": page(*posts, nav=menu),
        **posts,
        **dict.fromkeys(dead, status(404)),
        "/old/4": page(),
    }
    with analyze(stored(routes, folder / "site.db").db) as audit:
        audit.write(folder / "out")
    (folder / "mail").mkdir()
    return shutil.copyfile(folder / "out/report.html", folder / "mail/report.html")


@contextmanager
def opened(browser, file, width=1200, **how):
    tab, heard = browser.new_page(viewport={"width": width, "height": 800}, **how), []
    tab.on("console", lambda message: heard.append(message.text))
    tab.on("pageerror", lambda error: heard.append(str(error)))
    tab.on("request", lambda request: heard.append(request.url))
    tab.goto(file.as_uri())
    tab.locator("body[data-tables=ready]").wait_for()
    yield tab
    assert heard == [file.as_uri()]
    assert tab.evaluate("window.broken") is None
    assert tab.locator(INJECTED).count() == 0
    links = tab.locator("main a").evaluate_all("all => all.map(it => it.href)")
    assert all(it.startswith((ORIGIN, f"{file.as_uri()}#")) for it in links)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    tab.close()


def findings(tab, issue):
    tab.locator(f"#{issue} summary").press("Enter")
    return tab.locator(f"#{issue} .rows").last


def column(rows, label):
    return rows.locator(f"td[data-label='{label}']").all_text_contents()


def test_the_report_is_sorted_and_searched_by_keyboard(browser, folder):
    with opened(browser, folder / "report.html") as tab:
        assert "Repair or remove the link" in tab.locator(".steps").inner_text()
        rows = findings(tab, "broken_link")
        assert sorted(column(rows, "Link text")) == sorted(NASTY)
        rows.get_by_role("button", name="Status").press("Enter")
        assert column(rows, "Status") == ["410", "410", "404", "404", "404"]
        rows.get_by_role("button", name="Status").press("Space")
        assert column(rows, "Status") == ["404", "404", "404", "410", "410"]
        rows.get_by_role("searchbox").press_sequentially("</SCRIPT>")
        assert column(rows, "Link text") == [NASTY[0]]
        assert rows.get_by_role("status").inner_text() == "1 match."
        rows.get_by_role("link").first.press("Enter")
        expect(tab.get_by_role("dialog")).to_contain_text(NASTY[0] * 2)


def test_search_finds_a_row_past_the_first_hundred(browser, blog):
    with opened(browser, blog) as tab:
        rows = findings(tab, "broken_link")
        assert rows.get_by_role("status").inner_text() == "1–25 of 160 rows."
        rows.get_by_role("searchbox").fill(f"{ORIGIN}/post/99")
        assert column(rows, "On the page") == ["/post/99"]


def test_a_dead_menu_link_does_not_hide_the_other_dead_urls(browser, blog):
    with opened(browser, blog) as tab:
        assert tab.locator("#broken_link .size").inner_text() == "6 URLs, on 155 pages"
        findings(tab, "broken_link")
        dead = tab.locator("#broken_link .rows").first
        assert column(dead, "Pages") == ["155", "1", "1", "1", "1", "1"]
        dead.get_by_role("link", name="/old/2").click()
        expect(tab.locator("dialog [data-name='Pages that link here'] a")).to_have_text(["/post/2"])


def test_any_page_can_be_looked_up_with_its_figures_links_and_issues(browser, blog):
    pages = pd.read_csv(blog.parent.parent / "out/pages.csv", index_col="url")
    with opened(browser, blog) as tab:
        tab.locator("#pages").get_by_role("link", name="/", exact=True).click()
        lookup = tab.get_by_role("dialog")
        expect(lookup.locator("h2")).to_have_text("/")
        facts = dict(
            zip(*(lookup.locator(it).all_inner_texts() for it in ("dt", "dd")), strict=True)
        )
        assert facts["Inlinks"] == str(pages.loc[f"{ORIGIN}/", "inlinks"]) == "154"
        assert facts["Rank"] == f"{100 * pages.loc[f'{ORIGIN}/', 'pagerank']:.3g}%"
        assert "Issue: Broken links" in lookup.locator("h3").all_inner_texts()
        assert lookup.get_by_role("status").all_inner_texts()[-2:] == [
            "1–25 of 154 rows.",
            "1–25 of 155 rows.",
        ]
        tab.go_back()
        expect(lookup).to_be_hidden()


def test_urls_in_other_scripts_are_readable_and_turn_no_sentence_round(browser, blog):
    with opened(browser, blog) as tab:
        pages = tab.locator("#pages .rows")
        for typed, found in (("緑茶", JAPANESE), (quote("緑茶"), JAPANESE), ("شاي", ARABIC)):
            pages.get_by_role("searchbox").fill(typed)
            assert column(pages, "URL") == [found]
        assert (
            pages.get_by_role("link").evaluate("it => getComputedStyle(it).unicodeBidi")
            == "isolate"
        )
        said = tab.locator("main").text_content()
        assert ("\u202e" in said, "%E6" in said, "/消えた" in said) == (False, False, True)
        assert "abc\ufffddef" in tab.locator("#fixes bdi").all_text_contents()


def test_terms_figures_and_issues_are_explained(browser, blog):
    with opened(browser, blog) as tab:
        assert "A canonical is a line in a page's source" in tab.locator(".terms").inner_text()
        assert not re.search(r"\.\d+% of rank|of /\.", tab.locator(".top").inner_text())
        assert ".csv" not in tab.locator("main").text_content()
        assert column(findings(tab, "thin_page"), "Own words") == ["16"]
        title = tab.locator("#canonical_outside summary b").inner_text()
        assert title == "Canonicals that name another site"
    assert [name for name, it in ISSUES.items() if not it.title] == []


@pytest.mark.parametrize(
    ("name", "charts", "said"),
    [
        ("report", 3, "Fix first"),
        ("changes", 1, NASTY[1]),
        ("history", 6, NASTY[1]),
        ("depth", 3, NASTY[3]),
    ],
)
def test_each_page_fits_a_dark_phone_and_shows_text_as_text(browser, folder, name, charts, said):
    with opened(browser, folder / f"{name}.html", 360, color_scheme="dark") as tab:
        assert tab.locator(".chart").count() == charts
        assert said in tab.locator("main").inner_text()
        tab.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
        edges = tab.locator(".rows td").evaluate_all(
            "all => all.map(it => it.getBoundingClientRect().right)"
        )
        assert 0 < max(edges) <= 360
        assert lightness(tab, ".card", "color") - lightness(tab, ".card", "backgroundColor") > 150


def lightness(tab, css, what):
    colour = tab.locator(css).first.evaluate(f"it => getComputedStyle(it).{what}")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_on_paper_all_is_open_dark_on_light_and_under_its_heading(browser, folder):
    with opened(browser, folder / "report.html", 760, color_scheme="dark") as tab:
        tab.evaluate("dispatchEvent(new Event('beforeprint'))")
        tab.emulate_media(media="print")
        assert tab.locator("details:not([open])").count() == 0
        assert lightness(tab, ".card", "backgroundColor") - lightness(tab, ".card", "color") > 150
        assert all(tab.locator("th").all_inner_texts())
        assert (
            tab.locator("figure").first.evaluate("it => getComputedStyle(it).breakInside")
            == "avoid"
        )


def test_without_scripts_a_table_has_its_first_rows_and_says_so(browser, blog):
    tab = browser.new_page(java_script_enabled=False)
    tab.goto(blog.as_uri())
    assert tab.locator("#pages tbody tr").count() == 10
    assert tab.locator("#pages .count").inner_text().startswith("The first 10 of 162 rows.")
    tab.close()


def test_empty_sections_say_so(tmp_path):
    with analyze(stored({"/": page()}, tmp_path / "site.db").db) as audit:
        audit.write(tmp_path / "out")
    written = (tmp_path / "out/report.html").read_text()
    for line in ("All fixes", "No two pages have the same text", "No three pages are alike"):
        assert line in written


def test_a_large_sites_report_says_what_search_does_not_look_at(
    browser, blog, tmp_path, monkeypatch
):
    monkeypatch.setattr(report, "_WHOLE_UP_TO", 100)
    with analyze(blog.parent.parent / "site.db") as audit:
        audit.write(tmp_path)
    with opened(browser, tmp_path / "report.html") as tab:
        rows = findings(tab, "broken_link")
        rows.get_by_role("searchbox").fill("/post/99")
        assert rows.get_by_role("status").inner_text() == (
            "0 matches. This file holds the first 100 of 160 rows, so search and sorting do not "
            "look at the other 60. All are in broken_links.csv."
        )
        tab.locator("#pages").get_by_role("link", name="/", exact=True).click()
        expect(tab.get_by_role("dialog")).to_contain_text("This file lacks some findings")


@pytest.mark.slow
def test_no_site_makes_a_report_of_over_ten_megabytes(browser, tmp_path):
    """Its 12,000 dead links have URLs of 1,900 characters that do not compress."""
    noise = random.Random(1).randbytes
    dead = [f"/{noise(950).hex()}" for _ in range(12_000)]
    routes = {f"/{it}": page(*dead[it::12]) for it in range(12)}
    routes = {"/": page(*routes), **routes, **dict.fromkeys(dead, status(404))}
    with analyze(stored(routes, tmp_path / "site.db").db) as audit:
        (file := tmp_path / "report.html").write_text(
            report.report_page(audit.reports(), audit.graph)
        )
    assert single_file.MOST_BYTES / 3 < file.stat().st_size <= single_file.MOST_BYTES < 10**7
    with opened(browser, file) as tab:
        assert "of 12,000 rows, so search" in findings(tab, "broken_link").inner_text()
