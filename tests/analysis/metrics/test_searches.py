"""Positions, queries, views and Googlebot's visits, joined to a crawl."""

import pytest

from analysis import analyze
from analysis.metrics.searches import page_queries
from analysis.metrics.traffic import all_visits, is_cut_off
from tests.rig.files import ORIGIN, stored
from tests.rig.sites import canonical, copy, page, prose, redirect, status

NASTY = "=cmd|<b>tea</b>"
BY_QUERY = f"""page,query,clicks,impressions,position
{ORIGIN}/tea/,green tea,10,100,2
{ORIGIN}/tea/?colour=jade,green tea,5,300,6
{ORIGIN}/old?utm_source=x,{NASTY},20,100,10
{ORIGIN}/cups/,cups,3,30,4
{ORIGIN}/forgotten,cups,1,10,9
"""
BY_PAGE = (
    f"Top pages,Clicks,Impressions,CTR,Position\n{ORIGIN}/cups/,8,80,10%,5\n{ORIGIN}/,0,9,0%,1\n"
)
LOG = [
    *(
        (href, 1)
        for href in ("/tea/", "/tea/?utm_source=x", "/gone", "/list?sort=a", "/list?sort=b")
    ),
    *(("/tea/", 9), ("/old", 12), ("/tea/?colour=jade", 2)),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    routes = {
        "/": page("/tea/", "/cups/", "/gone"),
        "/tea/": copy(prose("tea")),
        "/tea/?colour=jade": copy(prose("tea"), head=canonical("/tea/")),
        "/old": redirect("/tea/"),
        "/cups/": page(),
        "/gone": status(404),
    }
    return stored(routes, tmp_path_factory.mktemp("searches") / "site.db")


@pytest.fixture
def saved(tmp_path):
    def save(*texts):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return paths

    return save


def test_queries_go_to_the_page_that_gets_the_clicks(site, saved):
    files = saved(BY_QUERY)
    assert [list(row.values()) for row in site.report("queries", traffic=files)] == [
        ["/tea/", NASTY, 20, 100, 10],
        ["/tea/", "green tea", 15, 400, 5],
        ["/cups/", "cups", 3, 30, 4],
    ]
    positions = site.column("pages", "position", traffic=files)
    assert (positions["/tea/"], positions["/old"], positions["/"]) == (6, None, None)


@pytest.mark.parametrize("texts", [(BY_QUERY, BY_PAGE), (BY_PAGE, BY_QUERY)])
def test_a_file_by_page_and_one_by_query_count_no_click_twice(site, saved, texts):
    with analyze(site.db, traffic=saved(*texts)) as audit:
        pages = audit.pages.set_index("url")[["clicks", "impressions", "position"]]
        assert list(pages.loc[f"{ORIGIN}/cups/"]) == [8, 80, 5]
        assert list(pages.loc[f"{ORIGIN}/tea/"]) == [35, 500, 6]
        assert all_visits(audit.graph) == 44
        assert "cups" in set(page_queries(audit.graph)["query"])


def test_only_a_whole_file_shows_that_an_absent_page_has_no_clicks(site, saved):
    for texts, is_cut in (((BY_QUERY,), True), ((BY_QUERY, BY_PAGE), False)):
        with analyze(site.db, traffic=saved(*texts)) as audit:
            assert is_cut_off(audit.graph, "clicks") == is_cut
            assert is_cut_off(audit.graph, "sessions")


def test_without_a_file_by_query_there_are_no_queries(site):
    with analyze(site.db) as audit:
        assert page_queries(audit.graph).empty
        assert {"queries", "googlebot"}.isdisjoint(audit.names)


def test_a_query_stays_text_and_is_explained(site, saved, cli, tmp_path):
    files = saved(BY_QUERY)
    assert f"'{NASTY}" in site.reports(tmp_path / "out", traffic=files)["queries.csv"]
    said = cli("explain", site.db, "/tea/", "--traffic", *files).stdout
    assert "Position: 6.0" in said
    assert "Query “green tea”: 15 clicks, 400 impressions, position 5.0" in said


def test_views_are_never_called_sessions(site, saved, tmp_path):
    files = saved("Page path and screen class,Views\n/tea,70\n/gone,9\n")
    written = site.reports(tmp_path / "out", traffic=files)
    assert site.column("pages", "views", traffic=files)["/tea/"] == 70
    assert "9 views" in written["summary.md"]
    assert "session" not in written["summary.md"] + written["pages.csv"]


def test_when_googlebot_came_and_what_it_spent_its_visits_on(site, saved, tmp_path):
    line = '::1 - - [{:02}/Nov/2026:10:00:00 +0100] "GET {} HTTP/1.1" 200 5 "-" "Googlebot"\n'
    files = saved("".join(line.format(day, href) for href, day in LOG))
    assert site.summary(traffic=files)["googlebot"] == {
        "hits": 8,
        "last_visit": "2026-11-12T09:00:00+00:00",
        "hits_by_role": {"content": 3, "not_in_crawl": 2, "error": 1, "redirect": 1, "view": 1},
        "hits_with_parameters": 4,
        "indexable_pages_not_visited": 2,
    }
    last = site.column("pages", "last_bot_visit", traffic=files)
    assert (last["/tea/"], last["/cups/"]) == ("2026-11-09T09:00:00+00:00", None)
    assert {
        it["parameter"]: (it["urls"], it["bot_hits"])
        for it in site.report("parameters", traffic=files)
    } == {"colour": (1, 1), "sort": (0, 2), "utm_source": (0, 1)}
    templates = site.report("templates", traffic=files)
    assert [sum(it[name] for it in templates) for name in ("bot_hits", "bot_pages")] == [4, 2]
    written = site.reports(tmp_path / "out", traffic=files)
    for name in ("summary.md", "report.html"):
        assert "Googlebot made 8 requests, the last on 2026-11-12 at 09:00 UTC" in written[name]


def test_a_log_without_googlebot_gets_its_reports(site, saved, tmp_path):
    files = saved('::1 - - [10/Nov/2026:10:00:00 +0100] "GET / HTTP/1.1" 200 5 "-" "Firefox"\n')
    assert "no request by Googlebot" in site.reports(tmp_path / "out", traffic=files)["summary.md"]
