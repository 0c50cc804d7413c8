import csv
import json
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlgraph.errors import OptionError
from crawlgraph.importers.sources import import_files
from crawlgraph.store.snapshot import metadata_of
from tests.rig.files import stored
from tests.rig.runner import Crawled, query
from tests.rig.sites import page
from tests.rig.warcs import ORIGIN

SAMPLES = Path(__file__).with_name("samples")
LINKS, OLD_LINKS, URLS = (
    SAMPLES / f"screaming-frog-{name}.csv"
    for name in ("all_inlinks", "all_inlinks-2017", "internal_all")
)
SHOP = "https://shop.example"
LINK_HEADER = "Type,Source,Destination,Status Code,Status,Follow,Rel,Link Position,Anchor,Alt Text"
URL_HEADER = "Address,Status Code,Content Type,Crawl Depth,Meta Robots 1,X-Robots-Tag 1,Title 1,Meta Description 1,H1-1,Canonical Link Element 1,Crawl Timestamp"


def export(path, header, *rows):
    """A cell that is a path is put on ORIGIN."""
    path.write_text(
        "\n".join(["", header, *rows]).replace(",/", f",{ORIGIN}/").replace("\n/", f"\n{ORIGIN}/")
    )
    return path


def contents(site):
    return site.urls, query(site.db, "SELECT * FROM links")


@pytest.mark.parametrize("exports", [(LINKS, URLS), (LINKS,)])
def test_top_lists_every_indexable_page_with_its_text_unknown(imported, cli, exports):
    site = imported(*exports, origin=SHOP)
    top = site.short(list(map(json.loads, cli("top", site.db).stdout.splitlines())))
    indexable = {url for url, it in site.column("pages", "indexable").items() if it}
    assert len(indexable) > 1
    assert {it["url"]: it["text"] for it in top} == dict.fromkeys(indexable)


def test_a_canonical_that_is_no_web_address_is_reported(imported, tmp_path):
    links = export(tmp_path / "links.csv", LINK_HEADER, "Hyperlink,/,/a,200,OK,true,,,A,")
    urls = export(
        tmp_path / "urls.csv",
        URL_HEADER,
        "/,200,text/html,0,,,Home,,,,",
        "/a,200,text/html,1,,,A,,,file:///a.html,",
    )
    assert imported(links, urls).found("canonicals") == {"invalid_canonical": {"/a"}}


def test_both_exports_in_either_order(imported):
    site = imported(LINKS, URLS, origin=SHOP)
    assert contents(imported(URLS, LINKS, origin=SHOP)) == contents(site)
    assert site.column("pages", "click_depth") == {
        "/": 0, "/about": 1, "/about/": 1, "/tea/": 1, "/tea/green/": 2, "/gone": 3,
    }  # fmt: skip
    assert [(it["target"], it["anchor"], it["position"]) for it in site.links()] == [
        ("/tea/", "Tea", "nav"),
        ("/about", "About us", "footer"),
    ]
    assert [it["nofollow"] for it in site.links("/tea/green/")] == [0, 1]
    assert [row["anchor"] for row in site.report("broken_links")] == ['Last year, "best" picks']
    tea = site.urls["/tea/"]
    assert (tea["title"], tea["canonical"], tea["word_count"], tea["content_hash"]) == (
        "Tea",
        "/tea/",
        320,
        None,
    )
    metadata = metadata_of(site.db)
    assert metadata.source == "screaming_frog"
    assert {"title", "text", "hreflang", "sitemaps"} & set(metadata.fields) == {"title"}


def test_the_links_alone_give_the_same_graph(imported):
    alone, both = imported(LINKS, origin=SHOP), imported(LINKS, URLS, origin=SHOP)
    assert alone.column("pages", "pagerank") == both.column("pages", "pagerank")
    assert "title" not in metadata_of(alone.db).fields


def test_the_layout_of_2017(imported, caplog):
    site = imported(OLD_LINKS, origin=SHOP)
    assert site.pages == {"/", "/tea/", "/tea/green/"}
    assert (site.urls["/about"]["status"], site.urls["/about"]["reason"]) == (301, "not_imported")
    assert "every link counts as content" in caplog.text
    assert imported(OLD_LINKS, URLS, origin=SHOP).urls["/about"]["redirect_to"] == "/about/"


def test_saved_again_by_excel_or_zipped(imported, tmp_path):
    with (
        xlsxwriter.Workbook(tmp_path / "both.xlsx", {"strings_to_numbers": True}) as book,
        zipfile.ZipFile(tmp_path / "german.zip", "w") as folder,
    ):
        for file in (URLS, LINKS):
            rows = list(csv.reader(file.read_text("utf-8-sig").splitlines()))
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(
                    number, 0, [{"true": True, "false": False}.get(it, it) for it in row]
                )
            text = file.read_text("utf-8-sig").replace('","', '";"').replace('"320"', "320,00")
            folder.writestr(file.name, text.replace('"true"', "WAHR").replace('"false"', "FALSCH"))
    expected = contents(imported(LINKS, URLS))
    assert contents(imported(tmp_path / "both.xlsx")) == expected
    assert contents(imported(tmp_path / "german.zip")) == expected


def test_every_kind_of_row(imported, tmp_path, caplog):
    links = export(
        tmp_path / "links.csv",
        LINK_HEADER,
        'Hyperlink,/,/a?utm_x=1,200,OK,true,"sponsored, noopener",Sidebar,,A picture',
        "Hyperlink,/,/#top,200,OK",
        "Hyperlink,/,/guide.pdf,200,OK",
        "Hyperlink,/,/private,0,Blocked by robots.txt",
        "Hyperlink,/,/slow,0,Connection Timeout",
        "Hyperlink,/,/later,,",
        "Hyperlink,/,/logout,302,Found",
        "Hyperlink,/,/old,301,Moved",
        "Hyperlink,/,/soon,200,OK",
        "Hyperlink,/,mailto:a@site.test,,",
        "Hyperlink,/,https://outside.test/gone,404,Not Found",
        "HREF,/old,/b,200,OK",
        "Meta Refresh,/soon,/b,200,OK",
        "HTML Canonical,/a?utm_x=1,/b,200,OK",
        "Teleport,/,/far,200,OK",
        "CSS,/,/theme,200,OK",
        "Image,/theme,/lost.png,404,Not Found",
    )
    site = imported(links, drop_params="utm_*")
    assert {url: site.outcome(url) for url in site.urls} == {
        **dict.fromkeys(("/", "/a", "/b", "/guide.pdf", "/soon"), ("fetched", 200)),
        "/private": ("blocked", "robots"),
        "/slow": ("failed", "timeout"),
        "/later": ("skipped", "not_imported"),
        "/logout": ("skipped", "action"),
        "/old": ("fetched", 301),
    }
    assert site.pages == {"/", "/a", "/b"}
    assert {
        site.urls["/old"]["redirect_to"],
        site.urls["/soon"]["redirect_to"],
        site.urls["/a"]["canonical"],
    } == {"/b"}
    (picture,) = (it for it in site.links() if it["target"] == "/a")
    assert [picture[it] for it in ("anchor", "rel", "position", "nofollow")] == [
        "A picture",
        "sponsored noopener",
        "aside",
        1,
    ]
    assert "/" not in site.targets()
    assert re.findall("type '(.*)' were left out", caplog.text) == ["Teleport"]
    assert [row["target"] for row in site.report("broken_links")] == ["https://outside.test/gone"]


def test_what_the_internal_export_adds(imported, tmp_path, caplog):
    rows = [
        "Hyperlink,/en/,/,200",
        "Hyperlink,/,/feed,200",
        "Hyperlink,/,/new,200",
        "Image,/,/lost,404",
    ]
    urls = export(
        tmp_path / "urls.csv",
        URL_HEADER,
        "/en/,200,text/html,0,,,,,,,2024-05-01 10:00:00",
        '/,200,text/html,1,"index,nofollow",googlebot: noindex,,,,,2024-05-02 11:00:00',
        "/feed,200,application/rss+xml,2",
        "/alone,200,text/html",
        "/lost,404,text/html,2",
    )
    site = imported(export(tmp_path / "links.csv", LINK_HEADER, *rows), urls)
    assert set(site.urls) - site.pages == {"/feed", "/new"}
    assert site.outcome("/new") == ("skipped", "not_imported")
    assert set(site.column("orphans", "kind")) == {"/alone"}
    assert [site.urls["/"]["noindex"], *(it["nofollow"] for it in site.links())] == [1, 1, 1]
    metadata = metadata_of(site.db)
    assert (metadata.root, metadata.finished) == (f"{ORIGIN}/en/", "2024-05-02T11:00:00+00:00")
    assert "title" in metadata.fields

    other_crawl = export(tmp_path / "links.csv", LINK_HEADER, *rows, "Hyperlink,/new,/,200")
    assert "title" not in metadata_of(imported(other_crawl, urls).db).fields
    assert f"lacks pages such as {ORIGIN}/new" in caplog.text


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([LINKS, OLD_LINKS], {}, "the same kind of export"),
        ([LINKS, {"/": page()}], {}, "not both"),
        ([LINKS], {"content": "main"}, "--content is for WARC files"),
        (
            [SAMPLES / "url-list.txt"],
            {},
            "neither a WARC file nor a Screaming Frog export",
        ),
        ([SAMPLES], {}, "is a folder"),
        ([SAMPLES / "none.csv"], {}, "does not exist"),
    ],
)
def test_wrong_sources_are_named(imported, sources, options, message):
    with pytest.raises(OptionError, match=message):
        imported(*sources, **options)


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (LINK_HEADER, "Hyperlink,/,/a,OK", "line 3, column 'Status Code': 'OK'"),
        (LINK_HEADER, "Hyperlink,/,/a,200,OK,maybe", "line 3, column 'Follow': 'maybe'"),
        (LINK_HEADER, "Hyperlink,/,/a,404", "only a part of a crawl"),
        (LINK_HEADER, "Image,/,/a.png,200", "no row of the type Hyperlink"),
        ("Type,Source,Destination", "Hyperlink,/,/a", "lacks the column 'Status Code'"),
    ],
)
def test_a_faulty_export_is_named_and_leaves_no_file(imported, tmp_path, header, row, message):
    with pytest.raises(OptionError, match=message):
        imported(export(tmp_path / "links.csv", header, row))
    assert [file.name for file in tmp_path.iterdir()] == ["links.csv"]


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.booleans()), max_size=20))
def test_an_export_ranks_as_a_crawl_of_the_same_site(tmp_path_factory, edges):
    folder, paths = tmp_path_factory.mktemp("export"), ["/", *(f"/{it}" for it in "abcde")]
    links = [(paths[a], paths[b], in_footer) for a, b, in_footer in [(0, 1, False), *edges]]

    def targets(path, in_footer):
        return [target for source, target, there in links if (source, there) == (path, in_footer)]

    named = sorted({path for link in links for path in link[:2]})
    routes = {path: page(*targets(path, False), footer=targets(path, True)) for path in named}
    rows = [f"Hyperlink,{a},{b},200,OK,true,,{'Footer' if it else 'Content'}" for a, b, it in links]
    import_files([export(folder / "links.csv", LINK_HEADER, *rows)], folder / "1.db", {})
    columns = ("url", "pagerank", "click_depth", "inlinks")
    ours, theirs = (
        [[row[name] for name in columns] for row in site.report("pages")]
        for site in (Crawled(folder / "1.db", ORIGIN), stored(routes, folder / "2.db"))
    )
    assert ours == theirs


def test_203_counts_as_200(imported, tmp_path):
    site = imported(export(tmp_path / "links.csv", LINK_HEADER, "Hyperlink,/,/a,203,OK"))
    assert site.outcome("/a") == ("fetched", 203)
    assert site.column("pages", "indexable") == {"/": True, "/a": True}
