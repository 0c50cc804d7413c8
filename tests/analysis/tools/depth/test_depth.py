import csv

import pandas as pd
import pytest
from parsel import Selector

from analysis.tools.depth.options import DepthOptions
from analysis.tools.depth.tables import depth_analysis
from crawlgraph.core.declarations import parse_options
from crawlgraph.errors import CrawlgraphError
from tests.rig.server import Reply
from tests.rig.sites import page
from tests.rig.warcs import request, response, revisit, write_warc

CSS, JSON, PNG = (Reply("x", type=it) for it in ("text/css", "application/json", "image/png"))
LABELS = ["daily-*=daily", "*.gz=deep"]


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    first = [response(it) for it in ("/", "/news", "/news/", "/news/one", "/shop/old")]
    deep = dict.fromkeys(("/", "/news/one", "/news/two", "/news/2024/three", "/shop/new"), "<p>")
    return [
        write_warc(
            folder / "full.warc.gz",
            deep | {"/a/s.css": CSS, "/a/d.json": JSON, "/a/i.png": PNG},
            "2024-06-01T00:00:00Z",
        ),
        write_warc(folder / "daily-1.warc", [*first, request("/"), revisit("/seen", "<p>")]),
        write_warc(folder / "daily-2.warc", {"/": "<p>"}, "2024-05-02T23:00:00Z"),
    ]


def analysed(paths, **options):
    return depth_analysis(paths, parse_options(DepthOptions, options))


def rows(result, name):
    return list(result.tables[name].itertuples(index=False, name=None))


def test_response_records_are_counted_by_source_and_depth(archives):
    result = analysed(archives, label=LABELS[0])
    assert rows(result, "depth") == [
        *(("daily-1.warc", "2024-05-01", "daily", *it) for it in ((0, 1), (1, 2), (2, 2))),
        ("daily-2.warc", "2024-05-02", "daily", 0, 1),
        *(("full.warc.gz", "2024-06-01", "unknown", *it) for it in ((0, 1), (2, 6), (3, 1))),
    ]
    assert rows(result, "depth_labels") == [("daily", 2), ("unknown", 1)]


def test_the_delta_of_two_labels_and_the_urls_that_equal_counts_hide(archives):
    result = analysed(archives, label=LABELS, a="daily", b="deep", mime="html")
    assert rows(result, "depth_delta") == [
        ("news", 1, 2, 0, -2, 2),
        ("news", 2, 1, 2, 1, 1),
        ("news", 3, 0, 1, 1, 1),
        ("ROOT", 0, 2, 1, -1, 1),
        ("shop", 2, 1, 1, 0, 0),
    ]
    in_shop = [
        (url, side) for url, side, folder, *_ in rows(result, "depth_urls") if folder == "shop"
    ]
    assert in_shop == [("http://site.test/shop/old", "a"), ("http://site.test/shop/new", "b")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"mime": "media"}, {("a", 2): 1}),
        ({"mime": "html+css+js", "show": "added"}, {("a", 2): 1, ("news", 2): 1, ("news", 3): 1}),
        (
            {"mime": "HTML,json,xml", "show": "added", "top_folders": 1},
            {("news", 2): 1, ("news", 3): 1},
        ),
        ({"show": "added", "top_folders": 1}, {("a", 2): 3}),
        ({"show": "missing"}, {("news", 1): -2}),
        ({"min_depth": 3}, {("news", 3): 1}),
    ],
)
def test_filters(archives, options, expected):
    result = analysed(archives, a="daily-1.warc", b=archives[0], **options)
    assert {row[:2]: row[4] for row in rows(result, "depth_delta")} == expected


@pytest.mark.parametrize(
    ("count", "options", "said"),
    [
        (1, {}, "only one source"),
        (3, {"label": LABELS, "a": "deep", "b": "full.warc.gz"}, "A and B are the same"),
        (3, {"min_depth": 9}, "No record of A or B matches"),
        (3, {"mime": "media", "show": "missing"}, "No folder and depth matches"),
    ],
)
def test_an_empty_delta_says_why(archives, count, options, said):
    (note,) = analysed(archives[:count], **options).notes
    assert said in note


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"a": "dayly", "b": "deep", "label": LABELS}, "Did you mean 'daily'"),
        ({"a": "unknown"}, "both --a and --b"),
        ({"label": "weekly-*=weekly"}, "no source matches"),
    ],
)
def test_wrong_usage(archives, options, said):
    with pytest.raises(CrawlgraphError, match=said):
        analysed(archives, **options)


def test_a_crawl_file_counts_its_fetched_urls_under_its_own_label(archives, crawl, cli, tmp_path):
    site = crawl({"/": page("/a/b", "/a/gone", "/logout"), "/a/b": page()}, label="live")
    cli("depth", site.db, archives[1], "--a", "unknown", "--b", "live", "--out", "out")
    with (tmp_path / "out/depth.csv").open(encoding="utf-8-sig") as file:
        assert [
            (it["depth"], it["records"]) for it in csv.DictReader(file) if it["label"] == "live"
        ] == [("0", "1"), ("2", "2")]
    assert (
        (tmp_path / "out/depth_delta.csv")
        .read_text()
        .startswith("\ufefffolder,depth,a,b,delta,abs_delta")
    )
    assert "neither a WARC nor a crawl file" in cli("depth", "out/depth.csv", exits=1).stderr


def test_two_archives_of_one_day_stand_side_by_side(cli, tmp_path):
    for name, count in (("a.warc", 2), ("b.warc", 3)):
        write_warc(tmp_path / name, {f"/{it}": "<p>" for it in range(count)})
    cli("depth", "a.warc", "b.warc")
    chart = Selector((tmp_path / "depth/depth.html").read_text()).css("figure")[0]
    one, other = chart.css("circle")
    assert chart.css(".legend bdi::text").getall() == ["a.warc", "b.warc"]
    said = [it.css("title::text").get().partition(" at ")[0] for it in (one, other)]
    assert said == ["2 records", "3 records"]
    assert float(one.attrib["cx"][:-1]) < float(other.attrib["cx"][:-1])
    day = pd.Timestamp(pd.read_csv(tmp_path / "depth/depth.csv")["date"][0])
    assert chart.css("text[text-anchor]::text").getall() == [f"{day.day} {day:%b %Y}"]


def test_the_page_says_what_is_cut_off_and_what_is_filtered(archives, crawl, cli, tmp_path):
    (tmp_path / "cut.warc").write_bytes(archives[1].read_bytes()[:-40])
    cut_short = crawl({"/": page("/a", "/b"), "/a": page(), "/b": page()}, max_pages=2)
    said = cli("depth", "cut.warc", cut_short.db, "--mime", "html", "--min-depth", 1).stdout
    for text in (said, (tmp_path / "depth/depth.html").read_text()):
        assert "cut.warc is cut off or damaged" in text
        assert "was cut short, with 1 URL left" in text
        assert "The difference is filtered by --mime html, --min-depth 1." in text
