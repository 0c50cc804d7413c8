import pytest

from crawlgraph.errors import OptionError
from tests.rig.sites import page


@pytest.fixture(scope="module")
def site(crawl):
    return crawl(
        {
            "/": page("/blog/caf%C3%A9", "/blog/b", "/shop"),
            "/blog/caf%C3%A9": page("/", "/gone", description=""),
            "/blog/b": page("/", description=""),
            "/shop": page("/", description=""),
        }
    )


def counts(site, **options):
    return {row["issue"]: row["urls"] for row in site.report("issues", **options)}


def test_issues_and_the_health_score_worked_out_on_paper(site):
    rows = site.report("issues")
    assert [
        (row["issue"], row["severity"], row["urls"], row["share"], row["file"]) for row in rows
    ] == [
        ("broken_link", "high", 1, 0.25, "broken_links.csv"),
        ("missing_description", "low", 3, 0.75, "on_page.csv"),
    ]
    score, summary = 100 * (1 - 0.25 * 0.25**0.5) * (1 - 0.02 * 0.75**0.5), site.summary()
    assert summary["health_score"] == int(score) == 85
    assert sum(summary["health_breakdown"].values()) == pytest.approx(100 - score, abs=0.01)


def test_a_faultless_site_scores_100(crawl):
    site = crawl({"/": page("/a"), "/a": page("/")})
    assert (site.report("issues"), site.summary()["health_score"]) == ([], 100)


@pytest.mark.parametrize(
    "saved",
    [
        "missing_description,/blog/*\nbroken_link,/gone",
        "# Accepted\n\nmissing_description /blog/*\nbroken_link   /blog/café\n",
        "\ufeffAccepted by Ann\r\n\r\nURL pattern;Issue\r\n*/blog/*;Missing Description\r\n;\r\n*;BROKEN_LINK\r\n",
        "issue\tpattern\tnote\n*\t/blog/*\told posts\n",
        "broken_link\nmissing_description, ORIGIN/blog/*",
    ],
)
def test_ignore_silences_findings_by_issue_and_pattern(site, tmp_path, saved):
    (tmp_path / "ignore").write_text(saved.replace("ORIGIN", site.origin))
    assert counts(site, ignore=tmp_path / "ignore") == {"missing_description": 1}
    assert site.report("broken_links", ignore=tmp_path / "ignore") == []


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("\nbroken_lnk /a", "line 2: there is no issue 'broken_lnk'. Did you mean 'broken_link'"),
        ("orphan blog", "must start with /"),
    ],
)
def test_a_slip_in_the_ignore_file_names_its_line(site, tmp_path, saved, message):
    (tmp_path / "ignore").write_text(saved)
    with pytest.raises(OptionError, match=message):
        counts(site, ignore=tmp_path / "ignore")


def test_fail_on_exits_3_after_writing_the_reports(site, cli, tmp_path):
    assert (
        "broken_link"
        in cli("analyze", site.db, "--out", "out", "--fail-on", "medium", exits=3).stderr
    )
    assert (tmp_path / "out/issues.csv").exists()
    cli("analyze", site.db, "--fail-on", "orphan,missing_description", exits=3)
    cli("analyze", site.db, "--fail-on", "orphan")
    (tmp_path / "ignore").write_text("broken_link")
    cli("analyze", site.db, "--fail-on", "high", "--ignore", "ignore")
    assert (
        "Did you mean 'orphan'" in cli("analyze", site.db, "--fail-on", "orphans", exits=2).stderr
    )
