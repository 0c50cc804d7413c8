"""The explorer in real Chromium, as someone without a terminal uses it."""

import re
import threading
from contextlib import contextmanager
from html import escape
from urllib.parse import urlencode

import pandas as pd
from playwright.sync_api import expect

from tests.rig.explorer import exploring
from tests.rig.files import ORIGIN, stored
from tests.rig.hostile import INJECTED, NASTY, date_it, hostile_site
from tests.rig.sites import a, page, redirect

expect.set_options(timeout=60_000)


@contextmanager
def tab_of(browser, explorer, width=1200, **how):
    context = browser.new_context(viewport={"width": width, "height": 800}, **how)
    context.set_default_timeout(60_000)
    errors, requested = [], []
    context.on("weberror", lambda it: errors.append(it.error))
    context.on("console", lambda it: errors.append(it.text))
    context.on("request", lambda it: requested.append(it.url))
    yield context.new_page()
    context.close()
    assert errors == []
    assert all(it.startswith(explorer.address) for it in requested)


def column(tab, label):
    return tab.locator(f"td[data-label='{label}']")


def test_from_an_empty_folder_to_a_pages_inlinks(browser, serve, tmp_path):
    may_answer = threading.Event()
    site = serve(
        {
            "/": page(a("/tea", "All teas"), a("/old-tea", "Our old teas"), "/slow"),
            "/tea": page("/", a("/gone", "Green tea"), title="Teas of the world"),
            "/old-tea": redirect("/tea"),
            "/slow": lambda _: may_answer.wait(60) and page(a("/tea", "Fresh teas")),
        }
    )
    permissions = ["clipboard-read", "clipboard-write"]
    with exploring(tmp_path) as explorer, tab_of(browser, explorer, permissions=permissions) as tab:
        tab.goto(explorer.address)
        expect(tab.get_by_text("No crawls yet")).to_be_visible()
        tab.get_by_label("The site's address").press_sequentially(site.origin)
        tab.keyboard.press("Enter")
        expect(tab.locator(".tile", has_text="Pages").locator("dd")).to_have_text(
            re.compile("[12]")
        )

        closed, tab = tab, tab.context.new_page()
        closed.close()
        tab.goto(explorer.address)
        expect(column(tab, "State")).to_have_text("running")
        tab.locator("tbody a").click()
        may_answer.set()
        expect(tab.get_by_role("heading", name="Fix first")).to_be_visible()
        (reports,) = (it.parent for it in tmp_path.glob("crawls/*/*/fixes.csv"))
        ticket = pd.read_csv(reports / "fixes.csv").iloc[0]

        tab.locator(".steps a").first.click()
        expect(column(tab, "Link text")).to_have_text(["Green tea"])
        tab.get_by_role("button", name="Copy as Markdown").click()
        expect(tab.get_by_role("button", name="Copied")).to_be_visible()
        copied = tab.evaluate("navigator.clipboard.readText()")
        assert copied.startswith(f"## {ticket['title']}\n")
        assert copied.endswith(
            f"- <{site.origin}/gone>\n\n**On these pages:**\n\n- <{site.origin}/tea>\n"
        )

        tab.keyboard.press("/")
        tab.keyboard.type("of the WORLD\n")
        column(tab, "URL").get_by_role("link").press("Enter")
        expect(tab.locator("h1")).to_have_text("/tea")
        expect(column(tab, "Link text")).to_have_text(["Our old teas", "All teas", "Fresh teas"])
        expect(column(tab, "By way of")).to_have_text(["/old-tea", "", ""])

        tab.get_by_label("Filter on Link text").press_sequentially("fresh\n")
        for _ in range(2):
            expect(column(tab, "On the page")).to_have_text(["/slow"])
            tab.reload()
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download CSV").click()
        assert list(pd.read_csv(download.value.path())["source"]) == [f"{site.origin}/slow"]
        tab.go_back()
        expect(column(tab, "On the page")).to_have_count(3)


def test_columns_are_chosen_findings_accepted_and_edits_tried(browser, tmp_path):
    stored({"/": page("/a"), "/a": page("/b"), "/b": page(description="")}, tmp_path / "site.db")
    with exploring(tmp_path, "site.db") as explorer, tab_of(browser, explorer) as tab:
        tab.goto(explorer.address)
        tab.get_by_role("navigation").get_by_role("link", name="Pages").click()
        tab.get_by_text("Columns", exact=True).click()
        tab.get_by_label("Title", exact=True).uncheck()
        tab.get_by_label("Own words", exact=True).check()
        tab.get_by_role("button", name="Show these columns").click()
        tab.locator("th").get_by_role("link", name="Own words").wait_for()
        tab.locator("th").get_by_role("link", name="Clicks deep").click()
        expect(column(tab, "URL")).to_have_text(["/b", "/a", "/"])
        assert (column(tab, "Title").count(), column(tab, "Own words").count()) == (0, 3)

        tab.get_by_role("link", name="Issues").click()
        tab.get_by_text("Pages without a description").click()
        tab.get_by_role("button", name="Accept", exact=True).click()
        expect(tab.get_by_text("or all have been accepted")).to_be_visible()

        tab.get_by_role("link", name="Simulate").click()
        tab.get_by_label("On this page").fill("/")
        tab.get_by_label("To this page").fill("/b")
        tab.get_by_role("button", name="Add an edit").click()
        tab.get_by_role("button", name="Simulate").click()
        expect(tab.locator(".tile", has_text="Fewer clicks").locator("dd")).to_have_text("1")
        expect(tab).to_have_url(re.compile("action=add-link&source=%2F&target=%2Fb"))


def test_every_view_fits_a_dark_phone_and_shows_a_sites_markup_as_text(browser, tmp_path):
    for name, menu in (("old", [a("/plain/2", escape(NASTY[1])), "/"]), ("new", ["/"])):
        date_it(stored(hostile_site(menu), tmp_path / f"{name}.db").db, "2024-01-01")
    odd = f"{ORIGIN}/%3Cb%3Eit's&lt;i&gt;/"
    views = [
        ("crawls", {}, NASTY[1]),
        ("overview", {}, NASTY[1]),
        ("tickets", {}, NASTY[0]),
        *(("ticket", {"n": it}, "What to do") for it in range(1, 7)),
        ("issues", {}, "Broken links"),
        ("issue", {"name": "broken_link"}, NASTY[3]),
        ("tables", {}, "Anchors"),
        ("table", {"name": "pages", "q": NASTY[2]}, NASTY[2]),
        ("table", {"name": "broken_links", "f.anchor": NASTY[4]}, NASTY[4]),
        ("url", {"u": f"{odd}1", "tab": "resources"}, NASTY[1]),
        ("url", {"u": f"{odd}4", "tab": "outlinks"}, NASTY[4]),
        ("url", {"u": f"{ORIGIN}/gone0?%27&amp;"}, NASTY[0]),
        ("url", {"u": "/plain/twin1"}, "Copies"),
        ("tree", {"open": [f"{ORIGIN}/", odd]}, "%3Cb%3Eit's&lt;i&gt;/"),
        ("tree", {"by": "template"}, "Share of rank"),
        ("simulate", {"action": "noindex", "source": f"{odd}1"}, "Rank after"),
        ("compare", {"old": "old.db", "tab": "link_changes"}, NASTY[1]),
        ("accepted", {}, "None yet"),
        ("report", {}, "The report is ready"),
    ]
    with (
        exploring(tmp_path, ".") as explorer,
        tab_of(browser, explorer, 390, color_scheme="dark") as tab,
    ):
        for view, query, said in views:
            tab.goto(
                f"{explorer.address}{view}?{urlencode({'crawl': 'new.db', **query}, doseq=True)}"
            )
            expect(tab.locator("main")).to_contain_text(said)
            tab.wait_for_load_state()
            tab.locator("details.more").evaluate_all("all => all.forEach(it => it.open = true)")
            assert tab.evaluate("window.broken") is None
            assert tab.locator(INJECTED).count() == 0
            assert tab.evaluate("document.documentElement.scrollWidth") <= 390, view
