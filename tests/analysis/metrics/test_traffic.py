import pytest

from tests.rig.files import ORIGIN, stored
from tests.rig.runner import ROOT
from tests.rig.sites import canonical, copy, page, prose, redirect, status

SAMPLES = ROOT / "tests/crawlgraph/importers/samples"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    green = prose("green")
    routes = {
        "/": page("/tea/green/", "/1", "/unvisited-gone"),
        "/tea/green/": copy(green),
        "/tea/green/?colour=jade": copy(green, head=canonical("/tea/green/")),
        "/green": redirect("/tea/green/?colour=jade"),
        "/guides/caf%C3%A9": page(text="Short."),
        "/old-offer": status(404),
        "/unvisited-gone": status(404),
        "/4": page(),
    }
    routes |= {f"/{number}": page(f"/{number + 1}") for number in (1, 2, 3)}
    return stored(routes, tmp_path_factory.mktemp("traffic") / "site.db")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    clicks = {
        "/": 10,
        "/tea/green/": 200,
        "/tea/green/?utm_source=maps": 100,
        "/tea/green/?colour=jade": 20,
        "/green": 1,
        "/guides/café": 45,
        "/old-offer": 900,
        "/4": 5,
        "/forgotten": 7,
    }
    (folder / "gsc.csv").write_text(
        "Top pages,Clicks,Impressions\n"
        + "".join(f"{ORIGIN}{url},{it},{it * 10}\n" for url, it in clicks.items())
    )
    hit = '66.249.66.1 - - [01/Nov/2026:10:00:00 +0000] "GET {} HTTP/1.1" 200 5 "-" "{}"\n'
    (folder / "access.log").write_text(
        hit.format("/green", "Googlebot/2.1") * 2 + hit.format("/1", "Firefox")
    )
    return [folder / "gsc.csv", SAMPLES / "ga4-landing-pages.csv", folder / "access.log"]


def test_traffic_is_credited_to_the_final_canonical_page(site, files):
    pages = {
        row["url"]: [row[it] for it in ("clicks", "impressions", "sessions", "bot_hits")]
        for row in site.report("pages", traffic=files)
    }
    assert pages["/tea/green/"] == [321, 3210, 400, 2]
    assert pages["/green"] == [None] * 4
    # An export stops after its top rows, while a log holds every hit.
    assert pages["/1"] == [None, None, None, 0]


def test_urls_with_traffic_that_are_served_badly(site, files):
    assert site.found("traffic_issues", traffic=files) == {
        "traffic_to_broken": {"/old-offer"},
        "traffic_to_orphan": {"/guides/caf%C3%A9"},
        "traffic_to_deep": {"/4"},
        "traffic_to_unknown": {"/forgotten"},
    }


def test_traffic_orders_the_fixes_and_changes_no_severity_or_score(site, files):
    assert site.column("orphans", "severity", traffic=files) == site.column("orphans", "severity")
    assert site.summary(traffic=files)["health_score"] == site.summary()["health_score"]
    assert site.report("fixes")[0]["target"] != "/old-offer"
    first = site.report("fixes", traffic=files)[0]
    assert (first["action"], first["target"], first["clicks"]) == (
        "add-redirect",
        "/old-offer",
        900,
    )
    assert (
        site.report("issues", traffic=files)[0].items()
        >= {"issue": "traffic_to_broken", "clicks": 900}.items()
    )


def test_the_match_rate_is_printed(site, files, cli, tmp_path):
    done = cli(
        "analyze",
        site.db,
        "--traffic",
        files[0],
        "--traffic",
        files[0],
        "--traffic",
        SAMPLES / "search-console-es.zip",
        "--out",
        "out",
    )
    assert "gsc.csv: 8 of 9 URLs matched (89%), with 1,281 of 1,288 clicks." in done.stdout
    assert (
        "4 of 4 URLs matched (100%), with 1,567 of 1,567 clicks. It is about https://shop.example"
        in done.stdout
    )
    cli("analyze", site.db, "--out", "out")
    assert not (tmp_path / "out/traffic_issues.csv").exists()
    assert "none.csv" in cli("audit", "site.test", "--traffic", "none.csv", exits=2).stderr
    assert not (tmp_path / "crawls").exists()


@pytest.mark.parametrize("origin", ["https://bakery.test", ""])
def test_another_sites_file_is_flagged_and_confirms_nothing(site, tmp_path, origin):
    paths = ["/", "/old-offer", "/bread", "/cake", "/buns"]
    (file := tmp_path / "gsc.csv").write_text(
        "Page,Clicks\n" + "".join(f"{origin}{it},9\n" for it in paths)
    )
    assert site.summary(traffic=file)["notes"][0].startswith("gsc.csv may be another site's: ")
    found = {
        (it["severity"], it["certainty"]) for it in site.report("traffic_issues", traffic=file)
    }
    assert found == {("low", "candidate")}


def test_a_staging_copy_has_the_live_sites_traffic_and_says_so(site, tmp_path):
    (file := tmp_path / "gsc.csv").write_text(
        "Page,Clicks\nhttps://live.test/,9\nhttps://live.test/old-offer,9"
    )
    assert "is about https://live.test" in site.summary(traffic=file)["notes"][0]
    assert site.column("traffic_issues", "severity", traffic=file) == {"/old-offer": "high"}
