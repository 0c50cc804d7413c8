"""Search Console by page and query, as each of its outlets writes it."""

import csv
import io
import json
import zipfile

import pytest

from crawlgraph.errors import OptionError
from crawlgraph.importers.traffic import Search, read_traffic
from crawlgraph.importers.url_list import read_url_list

A, B = "https://shop.test/a", "https://shop.test/b"
SEARCHES = [
    Search(A, "green tea", 5, 40, 2.5),
    Search(A, "what's tea, really", 0, 10, 11.0),
    Search(B, "shop.test/b", 1, 4, 1.0),
]


def as_csv(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def figures(it):
    return {
        "clicks": it.clicks,
        "impressions": it.impressions,
        "ctr": it.clicks / it.impressions,
        "position": it.position,
    }


def bulk(it, **more):
    return {
        "data_date": "2026-11-01",
        "site_url": "https://shop.test/",
        "url": it.href,
        "query": it.query,
        "is_anonymized_query": not it.query,
        "country": "deu",
        "search_type": "WEB",
        "device": "MOBILE",
        "impressions": str(it.impressions),
        "clicks": str(it.clicks),
        "sum_position": str(round((it.position - 1) * it.impressions)),
    } | more


def json_lines(records):
    """BigQuery leaves out what is null."""
    return "".join(json.dumps({k: v for k, v in it.items() if v != ""}) + "\r\n" for it in records)


API = [
    {"keys": ["2026-11-01", it.query, "deu", it.href, "MOBILE"], **figures(it)} for it in SEARCHES
]
LOOKER = [
    [it.query, it.href, it.impressions, it.clicks, it.clicks / it.impressions, it.position]
    for it in SEARCHES
]
FILES = {
    "answer": json.dumps({"rows": API, "responseAggregationType": "byPage"}, indent=1),
    "answers": json.dumps([{"rows": API[:1]}, {"rows": API[1:]}, {"responseAggregationType": ""}]),
    "rows": json.dumps(API),
    "dump": as_csv(["", *API[0]], *([number, *it.values()] for number, it in enumerate(API))),
    "flat": as_csv(
        ["page", "query", *figures(SEARCHES[0])],
        *([it.href, it.query, *figures(it).values()] for it in SEARCHES),
    ),
    "looker": as_csv(
        ["Query", "Landing Page", "Impressions", "Url Clicks", "URL CTR", "Average Position"],
        *LOOKER,
    ),
    "looker in swahili": as_csv(["Swali", "Ukurasa", "Moja", "Mbili", "Tatu", "Nne"], *LOOKER),
    "below a title": f"Made by,a script\n\n{as_csv(['Keys', *figures(SEARCHES[0])], *(it.values() for it in API))}",
    "above units": as_csv(["Swali", "Ukurasa", *"abcd"], ["", "", "n", "n", "%", ""], *LOOKER),
    "reversed": as_csv(["Nne", "Tatu", "Mbili", "Moja", "URL", "Swali"], *map(reversed, LOOKER)),
    "bulk csv": as_csv(bulk(SEARCHES[0]), *(bulk(it).values() for it in SEARCHES)),
    "bulk json": json_lines(map(bulk, SEARCHES)),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_outlet_gives_the_same_rows(tmp_path, name, encoding):
    (file := tmp_path / "export").write_bytes(FILES[name].encode(encoding))
    traffic = read_traffic(file)
    assert traffic.searches == SEARCHES
    assert traffic.counts == {"clicks": {A: 5, B: 1}, "impressions": {A: 50, B: 4}}
    assert "anonymises" in traffic.cut_off
    assert set(read_url_list(file)) == {A, B}


def test_the_bulk_export_is_whole_in_all_its_shards_and_has_positions_of_web_search(tmp_path):
    hidden = Search(B, "", 0, 7, 3.0)
    with zipfile.ZipFile(file := tmp_path / "bulk.zip", "w") as folder:
        folder.writestr("0.json", json_lines([bulk(SEARCHES[0]), bulk(hidden)]))
        discover = Search(A, "", 9, 100, 1.0)
        folder.writestr("1.json", json_lines([bulk(discover, search_type="DISCOVER")]))
    traffic = read_traffic(file)
    assert traffic.counts["clicks"] == {A: 14, B: 0}
    assert (traffic.searches, traffic.cut_off) == ([SEARCHES[0], hidden], None)


def test_countries_and_devices_are_no_queries(tmp_path):
    rows = [{"keys": [A, "deu", "MOBILE", "2026-11-01"], **figures(SEARCHES[0])}]
    (file := tmp_path / "api.json").write_text(json.dumps({"rows": rows}), encoding="utf-8")
    assert read_traffic(file).searches == [Search(A, "", 5, 40, 2.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES["answer"][:-40], "cannot be read as JSON"),
        ('{"rows": [5]}', "'5' is not a row"),
        ('{"error": {"code": 403}}', "is not an export"),
        (json.dumps({"rows": [{"keys": ["tea"], **figures(SEARCHES[0])}]}), "not by page"),
        ("keys,clicks\n[tea,5\n", "the keys in line 2 are not a list"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    (file := tmp_path / "export").write_text(text, encoding="utf-8")
    with pytest.raises(OptionError, match=f"export.*{message}"):
        read_traffic(file)
