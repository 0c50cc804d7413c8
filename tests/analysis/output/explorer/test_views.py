"""What the explorer shows of the demo shop is what its CSV files say."""

import gzip
import json
import shutil
from collections import Counter, deque
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest

from tests.rig.explorer import exploring
from tests.rig.files import stored
from tests.rig.runner import ROOT, cli_command, run
from tests.rig.sites import file, page, status


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    assert run(cli_command("demo"), folder).returncode == 0
    shutil.move(next(folder.glob("crawls/*/*.db")), folder / "shop.db")
    shutil.rmtree(folder / "crawls")
    (folder / "gsc.csv").write_text("Page,Clicks\n/,90\n")
    done = run(cli_command("analyze", "shop.db", "--traffic", "gsc.csv", "--damping", 0.7), folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def explorer(folder):
    with exploring(folder.parent, folder) as explorer:
        yield explorer


@pytest.fixture(scope="module")
def get(explorer):
    return lambda view, **query: explorer.get(view, crawl="shop.db", **query)


def csv(folder, name):
    return pd.read_csv(folder / f"shop/{name}.csv")


def test_it_shows_stored_results_at_once_with_the_options_of_the_last_analysis(explorer, folder):
    overview = explorer.ask("overview?crawl=shop.db")
    summary = json.loads((folder / "shop/summary.json").read_text())
    assert overview.status == 200
    assert overview.texts(".heading code") == ["--damping 0.7 --traffic gsc.csv"]
    assert overview.texts(".ring b")[0] == str(summary["health_score"])
    tiles = [it.split()[0] for it in overview.texts(".tile dd")]
    named = "pages", "links", "average_depth", "broken_urls", "orphans", "duplicate_groups"
    assert [float(it.replace(",", "")) for it in tiles] == [round(summary[it], 1) for it in named]
    assert overview.texts(".steps span > a") == list(csv(folder, "fixes")["title"][:5])


def test_each_figure_of_the_overview_leads_to_so_many_rows(explorer, get):
    overview = get("overview")
    bars = [
        (it.css("a::attr(href)").get(), it.css("b::text").get())
        for it in overview.html.css(".bars li")
    ]
    tiles = [
        (it.css("a::attr(href)").get(), it.css("dd::text").get().strip())
        for it in overview.html.css(".tile")
        if it.css("a::text").get() in ("Pages", "Broken URLs", "Orphans")
    ]
    assert (len(bars) > 8, len(tiles)) == (True, 3)
    for address, count in bars + tiles:
        assert f"{count} row" in explorer.get(address).texts(".pager .count")[0]


def test_each_table_downloads_as_its_csv_file(get, folder):
    files = list(folder.glob("shop/*.csv"))
    assert len(files) > 30
    for path in files:
        columns = list(csv(folder, path.stem))
        assert get("table", name=path.stem, c=columns, download="csv").body == path.read_bytes()


def test_a_view_and_its_download_have_the_rows_that_pandas_finds(get, folder):
    pages = csv(folder, "pages").query("role == 'content' and click_depth > 1")
    pages = pages.sort_values("inlinks", ascending=False, kind="stable")[
        ["url", "inlinks", "role", "click_depth"]
    ]
    view = {"name": "pages", "f.role": "=content", "f.click_depth": ">1", "sort": "-inlinks"}
    view["c"] = ["url", "inlinks"]
    lines = get("table", **view, download="csv").body.decode("utf-8-sig").splitlines()
    assert lines == pages.astype({"click_depth": int}).to_csv(index=False).splitlines()
    shown = [(it["URL"], int(it["Inlinks"])) for it in get("table", **view).rows]
    assert len(shown) > 10
    assert shown == [("/" + it.url.split("/", 3)[3], it.inlinks) for it in pages[:50].itertuples()]


def test_each_ticket_and_issue_leads_to_its_rows(get, folder):
    for fix in csv(folder, "fixes").itertuples():
        ticket = get("ticket", n=fix.fix)
        assert ticket.texts("h1") == [fix.title]
        assert ticket.texts(".tabs a")[1] == f"URLs to mend {fix.urls}"
        if fix.issue == "broken_link":
            assert len({it["On the page"] for it in ticket.rows}) == min(fix.pages_affected, 50)
    for issue in csv(folder, "issues").itertuples():
        count = (csv(folder, issue.file[:-4])["issue"] == issue.issue).sum()
        assert get("issue", name=issue.issue).texts(".tabs a")[-1] == f"Findings {count}"


def test_every_link_leads_to_a_page_with_something_on_it(explorer):
    waiting, seen, kinds = deque(["./crawls"]), set(), Counter()
    while waiting:
        answer = explorer.get(address := waiting.popleft())
        assert answer.status == 200, address
        assert "None of the" not in answer.texts("main")[0], address
        for link in answer.html.css("a[href^='./']:not([download])::attr(href)").getall():
            parts = urlsplit(link)
            query = parse_qs(parts.query)
            kind = (
                parts.path,
                *sorted(query),
                *(query.get("name", ()) if "sort" not in query else ()),
            )
            most = {"./url": 40 if len(query) == 2 else 2, "./simulate": 1}.get(parts.path, 2)
            if link not in seen and kinds[kind] < most:
                kinds[kind] += 1
                seen.add(link)
                waiting.append(link)
    assert len({it[0] for it in kinds}) >= 13


@pytest.mark.parametrize(
    ("view", "query", "code", "said"),
    [
        ("table", {"name": "page"}, 400, "Did you mean 'pages'?"),
        ("table", {"name": "_slots"}, 400, "no table '_slots'"),
        ("table", {"name": "pages", "f.status": "ok"}, 400, "filter on status must be a number"),
        ("table", {"name": "pages", "sort": "rank"}, 400, "There is no column 'rank'"),
        ("table", {"name": "pages", "q": "x" * 3000}, 400, "at most 2,500 characters"),
        ("table", {"name": "pages", "page": "-1"}, 400, "page must be a number from 1 up"),
        ("table", {"name": "pages", "page": "999"}, 200, "Previous"),
        ("table", {"name": "pages", "q": "(no*such["}, 200, "Show them all"),
        ("ticket", {"n": "999"}, 400, "There is no ticket 999"),
        ("issue", {"name": "orfan"}, 400, "Did you mean 'orphan'?"),
        ("issue", {"name": "zero_price"}, 200, "no such finding"),
        ("issue", {"name": "broken_outside_link"}, 400, "takes a crawl with --check-external"),
        ("url", {"u": "/no-such-page"}, 404, "The crawl met no link"),
        ("simulate", {"action": "noindex", "source": "/nope"}, 400, "Edit 1: "),
        ("compare", {"old": "nope.db"}, 400, "There is no crawl 'nope.db'"),
        ("compare", {}, 200, "There is no other crawl yet"),
        ("nothing", {}, 404, "There is no such page"),
    ],
)
def test_a_wrong_address_is_explained(get, view, query, code, said):
    answer = get(view, **query)
    assert (answer.status, said in answer.texts("main")[0]) == (code, True), answer.texts("main")


def test_an_accepted_finding_goes_into_an_ordinary_ignore_file(tmp_path, cli):
    site = stored(
        {"/": page("/a,b;c", "/d"), "/a,b;c": status(404), "/d": status(404)}, tmp_path / "site.db"
    )
    with exploring(tmp_path, "site.db") as explorer:
        address = {"crawl": "site.db", "issue": "broken_link"}
        row = {"pattern": f"{site.origin}/a,b;c", "back": "./issue?crawl=site.db&name=broken_link"}
        assert len(explorer.get(row["back"]).rows) == 2
        assert [it["Leads to"] for it in explorer.get("accept", row, **address).rows] == ["/d"]
        cli("analyze", "site.db", "--ignore", "accepted.txt")
        assert list(pd.read_csv(tmp_path / "site/broken_links.csv")["target"]) == [
            f"{site.origin}/d"
        ]
        assert "None yet" in explorer.get("take-back", row, **address).texts("main")[0]
        assert len(explorer.get(row["back"]).rows) == 2


def test_old_damaged_and_empty_files_are_shown_or_explained(tmp_path):
    old = gzip.decompress((ROOT / "tests/released/format-1/finished.db.gz").read_bytes())
    (tmp_path / "old.db").write_bytes(old)
    (tmp_path / "cut.db").write_bytes(old[:5000])
    stored({"/": status(500)}, tmp_path / "empty.db")
    with exploring(tmp_path, ".") as explorer:
        assert "cut.db is damaged" in explorer.get("overview", crawl="cut.db").texts("main")[0]
        assert "cut.db is damaged" in explorer.get("crawls").texts("main > .count")[0]
        for name in ("old.db", "empty.db"):
            for view in ("overview", "tickets", "issues", "tree", "tables", "crawls"):
                assert explorer.get(view, crawl=name).status == 200
            assert explorer.get("find", crawl=name, q="/").texts("h1") == ["/"]


def test_the_other_url_of_a_ticket_is_labelled_for_what_it_is(get, folder):
    fix = csv(folder, "fixes").query("action == 'link-orphan'").dropna(subset="replacement").iloc[0]
    ticket = get("ticket", n=fix["fix"], tab="urls")
    assert list(ticket.rows[0]) == ["URL", "Link to it from"]
    assert f"(link to it from: <{fix['replacement']}>)" in ticket.texts("textarea")[0]


def test_a_url_is_found_however_it_is_pasted(tmp_path):
    stored({"/": page("/about", "/tea/"), "/about": page(), "/tea/": page()}, tmp_path / "site.db")
    with exploring(tmp_path, ".") as explorer:
        for typed in ("/about/", "https://site.test/about", "site.test/about?utm_source=x#top"):
            assert explorer.get("find", crawl="site.db", q=typed).texts("h1") == ["/about"]
        assert explorer.get("find", crawl="site.db", q="/tea").texts("h1") == ["/tea/"]


def test_a_traffic_file_that_is_gone_is_named(tmp_path, cli):
    stored({"/": page()}, tmp_path / "site.db")
    (tmp_path / "gsc.csv").write_text("Page,Clicks\n/,90\n")
    cli("analyze", "site.db", "--traffic", "gsc.csv")
    (tmp_path / "gsc.csv").unlink()
    with exploring(tmp_path, "site.db") as explorer:
        assert "gsc.csv, which is gone" in explorer.get("").texts(".note")[0]


def test_a_file_shows_the_ticket_that_mends_it(tmp_path, crawl):
    images = '<img src="/gone.png" alt="A"><img src="/fine.png" alt="B">'
    crawl({"/": page(body=images), "/fine.png": file()}, db=tmp_path / "site.db")
    with exploring(tmp_path, "site.db") as explorer:
        gone, fine = (
            explorer.get("url", crawl="site.db", u=it) for it in ("/gone.png", "/fine.png")
        )
    assert "gone.png" in gone.texts(".lines a[href^='./ticket?']")[0]
    assert (fine.status, fine.texts(".lines a[href^='./ticket?']")) == (200, [])


def test_each_verdict_and_topic_leads_to_its_pages(explorer, get, folder):
    content = csv(folder, "content")
    for bar in get("content").html.css(".bars li"):
        rows = explorer.get(bar.css("a::attr(href)").get()).rows
        assert {it["Verdict"] for it in rows} == {(name := bar.css("a::text").get().lower())}
        assert int(bar.css("b::text").get()) == (content["verdict"] == name).sum()
    topics = get("content", tab="topics")
    rows = explorer.get(topics.html.css(".row-actions a::attr(href)").get()).rows
    assert len(rows) == int(topics.rows[0]["Pages"]) == csv(folder, "topics")["pages"][0]
