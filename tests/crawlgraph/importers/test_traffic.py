import gzip
import zipfile
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from crawlgraph.errors import OptionError
from crawlgraph.importers.cells import as_count
from crawlgraph.importers.traffic import Traffic, TrafficKind, read_traffic
from crawlgraph.importers.url_list import read_url_list

SAMPLES = Path(__file__).with_name("samples")
A, B = "https://shop.test/a", "https://shop.test/b?ids=1"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "export"

    return save


def hit(href, status=200, agent=GOOGLEBOT, method="GET", referrer="-", client="192.0.2.1"):
    return f'{client} - - [10/Nov/2026:13:55:36 +0000] "{method} {href} HTTP/1.1" {status} 5 "{referrer}" "{agent}"\n'


@pytest.mark.parametrize("name", ["en.csv", "fr.csv", "ja.csv", "de-resaved.csv", "es.zip"])
def test_search_console_in_five_languages(name):
    traffic = read_traffic(file := SAMPLES / f"search-console-{name}")
    paths = ["", "tea/green/", "guides/caf%C3%A9", "old-offer"]
    assert traffic.kind is TrafficKind.SEARCH_CONSOLE
    assert [quote(href, ":/%") for href in traffic.counts["clicks"]] == [
        f"https://shop.example/{path}" for path in paths
    ]
    assert {measure: list(counts.values()) for measure, counts in traffic.counts.items()} == {
        "clicks": [1200, 310, 45, 12],
        "impressions": [34000, 9100, 800, 2400],
    }
    assert read_url_list(file) == list(traffic.counts["clicks"])


@pytest.mark.parametrize(
    "table",
    [
        f"Ukurasa,Mibofyo,Maonyesho,Kiwango,Nafasi\n{A},5,70,7.14%,2\n",
        f"Ukurasa,A,B,C,D,CTR 1,CTR 2,G,H\n{A},5,4,70,60,7%,6%,2,3\n",
        f"Top pages,Last 7 days Clicks,Previous 7 days Clicks,Last 7 days Impressions,Previous 7 days Impressions\n{A},5,4,70,60\n",
        f"Clicks in May\n\nClick-through rate;Impressions;Page;URL Clicks\n7%;70;{A};5\n;70;Total;5\n",
        f"query,page,clicks,impressions\nhot/cold,{A},2,30\nshop.test,{A},3,40.0\ntea,{B},,-\n",
        f"Page,Clicks,Impressions\n{A},2,3.0E+01\n# and last week\n{A},3,40\n",
        f"Популярные страницы\tПоказы\tКлики\n{A}\t70\t5\n",
    ],
)
def test_other_layouts_of_search_console(saved, table):
    assert read_traffic(saved(table)).counts == {"clicks": {A: 5}, "impressions": {A: 70}}


def test_of_a_whole_export_only_the_pages_are_read(tmp_path):
    sheets = {
        "Queries": [["Top queries", "Clicks"], ["tea", 9], ["shop.test/tea", 8], ["green tea", 7]],
        "Filters": [["Filter", "Value"], ["Page", "+/a"]],
        "Pages": [["Top pages", "Clicks"], [A, 1200], [B, 0]],
    }
    with (
        xlsxwriter.Workbook(tmp_path / "export.xlsx") as book,
        zipfile.ZipFile(tmp_path / "export.zip", "w") as folder,
    ):
        for name, rows in sheets.items():
            folder.writestr(f"{name}.csv", "\n".join(f"{one},{other}" for one, other in rows))
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    for file in (tmp_path / "export.xlsx", tmp_path / "export.zip"):
        assert read_traffic(file).counts == {"clicks": {A: 1200, B: 0}}
        assert read_url_list(file) == [A, B]


def test_ga4_landing_pages():
    sessions = {"/": 1500, "/tea/green": 400, "/old-offer": 15}
    file = SAMPLES / "ga4-landing-pages.csv"
    assert read_traffic(file) == Traffic(TrafficKind.GA4, {"sessions": sessions})
    assert read_url_list(file) == list(sessions)


def test_ga4_in_german_with_totals_and_other_tables(saved):
    header = "Landingpage + Abfragestring;Sitzungen mit Interaktionen;Sitzungen\n"
    file = saved(
        "# ------\n# Startdatum: 01/11/2026\nN-ter Tag;Sitzungen\n0000;7\n\n# Alle Nutzer\n"
        f"{header};9;1.507;Gesamtsumme\n/a?b=1;5;1.500\n(not set);4;7\n\n# Oktober\n{header}/a?b=1;1;2\n"
    )
    assert read_traffic(file).counts == {"sessions": {"/a?b=1": 1500}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "Top queries,Clicks,Impressions,CTR,Position\ntea,9,90,10%,1\n",
            "by 'Top queries', not by page",
        ),
        ("Seiten;Klicks\n", "no rows below its header"),
        (f"Page,Words\n{A},5\n", "cannot be placed by its values or its name: 'Words'"),
        (f"Page,Title\n{A},Tea\n", "needs a column of URLs and one named Clicks"),
        (f"Page;Clicks\n{A};5\n{B};1.2\n", "line 3, column 'Clicks': '1.2' is not a whole number"),
        (f"Page;Clicks\n{A};1,2E+06\n", r"'1,2E\+06' is not a whole number written in full"),
        (f"Page;Clicks\n{A};-4\n", "line 2"),
        (f"Page;Clicks\n{A};34.000\n", "line 2, column 'Clicks': '34.000' could be 34 or 34000"),
        (f"Page,Clicks\n{A},5\n{B},2,9\n{A},6\n", "line 3: there are more cells than the header"),
        ('::1 - - [10/Nov/2026:13:55:36 +0000] "GET / HTTP/1.1" 200 5\n', "without user agents"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(saved, table, message):
    with pytest.raises(OptionError, match=f"export.*{message}"):
        read_traffic(saved(table))


@pytest.mark.parametrize(("position", "clicks"), [("4,25", 34000), ("4.25", 34)])
def test_the_other_numbers_of_a_table_settle_what_a_point_means(saved, position, clicks):
    file = saved(f"Page;Clicks;Position\n{A};34.000;{position}\n")
    assert read_traffic(file).counts == {"clicks": {A: clicks}}


@given(
    st.integers(0, 10**12),
    st.sampled_from([",.", ".,", " ,", "\u00a0,", "\u202f,", "’.", "'.", ".", ","]),
    st.sampled_from(["", "0", "00"]),
)
def test_a_count_as_any_locale_writes_it(count, marks, zeros):
    group, decimal = marks[:-1], marks[-1]
    cell = f"{count:,}".replace(",", group) + (decimal + zeros if zeros else "")
    assert as_count(cell, group or None) == count


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_log_counts_the_requests_of_googlebot_for_pages(saved, caplog, pack):
    lines = [
        hit("/a"),
        hit("/a", 304, method="HEAD", client="shop.test:443 2001:db8::1").replace(
            "\n", " 0.03\r\n"
        ),
        hit(r"/caf\xC3\xA9?q=\"x\"", 404),
        hit("//twice"),
        hit("/a", agent="Firefox", referrer="https://x.test/googlebot"),
        hit("/a", method="POST"),
        hit("/site.css?v=2"),
        hit("/robots.txt"),
        hit("/cut")[40:],
    ]
    file = saved(pack("".join(lines).encode()))
    hits = {"/a": 2, '/caf%C3%A9?q="x"': 1, "/.//twice": 1}
    last = dict.fromkeys(hits, datetime(2026, 11, 10, 13, 55, 36, tzinfo=UTC).timestamp())
    assert read_traffic(file) == Traffic(TrafficKind.ACCESS_LOG, {"bot_hits": hits}, [], last)
    assert "not in the combined format, first line 9" in caplog.text


def test_a_log_without_googlebot_says_so(saved, caplog):
    assert read_traffic(saved(hit("/", agent="Firefox"))).counts == {"bot_hits": {}}
    assert "no request for a page by Googlebot" in caplog.text


def test_a_log_as_a_list_has_no_assets_probes_or_private_queries(saved):
    visited = ["/", "/guide.pdf", "/", "/logo.png", "/reset?token=7", "/.env", "/wp-login.php"]
    lines = [
        *(hit(href, agent="Firefox") for href in visited),
        hit("/admin.php", 404, "scanner"),
        hit("/old?id=3", 404),
        hit("/a?file=..%2F..%2Fsecret", 404),
    ]
    assert read_url_list(saved("".join(lines))) == ["/", "/guide.pdf", "/old?id=3"]
