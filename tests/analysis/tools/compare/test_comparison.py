import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import analyze, compare
from analysis.model.columns import as_dicts
from analysis.output.changes import in_words
from crawlgraph.errors import OptionError
from tests.rig.files import stored
from tests.rig.server import Raw
from tests.rig.sites import NOINDEX, a, canonical, page, plain, prose, redirect, sitemap, status


def rows(old, new, table="changes"):
    with compare(old.db, new.db) as result:
        return new.short(old.short(list(as_dicts(getattr(result, table)))))


def of_kind(changes, change, *columns):
    return {
        row["url"]: tuple(row[it] for it in columns) for row in changes if row["change"] == change
    }


def shop(menu):
    products = [f"/shop/{number}" for number in range(30)]
    return {
        "/": page("/about", nav=menu),
        "/about": page("/shop/", nav=menu),
        "/shop/": page(*products, nav=menu),
        **{path: page(nav=menu) for path in products},
    }


@pytest.fixture(scope="module")
def lost_menu_link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("menu")
    return stored(shop(["/", a("/shop/", "Shop")]), folder / "old.db"), stored(
        shop(["/"]), folder / "new.db"
    )


def test_a_lost_menu_link_is_the_cause_of_every_page_that_it_pushes_deeper(
    lost_menu_link, cli, tmp_path
):
    old, new = lost_menu_link
    cause = "the nav link “Shop” to /shop/ was removed from 33 pages"
    deeper = of_kind(rows(old, new), "click_depth", "old", "new", "certainty", "cause")
    assert deeper == {"/shop/": (1, 2, "confirmed", cause)} | {
        f"/shop/{it}": (2, 3, "confirmed", cause) for it in range(30)
    }
    assert [
        (it["change"], it["target"], it["position"], it["pages"])
        for it in rows(old, new, "link_changes")
    ] == [("removed", "/shop/", "nav", 33)]
    assert of_kind(rows(old, new), "rank", "cause")["/shop/7"] == (cause,)

    lines = cli("compare", old.db, new.db, "--out", "out").stdout.splitlines()[:3]
    assert lines[:2] == ["Verdict: review.", "- Taken out of the menu: /shop/."]
    assert lines[2].lower().startswith(f"{cause}: 31 pages deeper".lower())
    assert (tmp_path / "out/changes.md").read_text().split("\n\n")[:4] == [
        f"# What changed on {new.origin}/",
        *lines,
    ]


def test_the_other_way_round_the_link_was_added(lost_menu_link):
    new, old = lost_menu_link
    assert (
        rows(old, new, "causes")[0].items()
        >= {"cause": "the nav link “Shop” to /shop/ was added to 33 pages", "nearer": 31}.items()
    )


def test_a_crawl_compared_with_itself_is_empty(lost_menu_link, cli, tmp_path):
    old, _ = lost_menu_link
    assert cli("compare", old.db, old.db, "--out", "out", "--fail-on", "low").stdout.startswith(
        "Verdict: safe. Nothing changed.\n"
    )
    for name in ("changes", "link_changes", "causes"):
        assert len((tmp_path / f"out/{name}.csv").read_text().splitlines()) == 1


def test_each_kind_of_change(serve, crawl, cli):
    paths = [
        "/gone",
        "/moved",
        "/hidden",
        "/renamed",
        "/edited",
        "/variant",
        "/hub",
        "/go",
        "/mended",
    ]
    footer = ["/"]
    server = serve(
        {path: page() for path in [*paths, "/behind", "/unlinked", "/listed"]}
        | {
            "/": page(*paths, "/unlinked", "/listed"),
            "/hub": page("/behind"),
            "/go": redirect("/hub"),
            "/mended": status(404),
            "/edited": page(text=prose(1, 100)),
            "/variant": page(text=prose(1, 100), footer=footer),
            "/sitemap.xml": sitemap("/listed"),
        }
    )
    old = crawl(server)
    server.routes |= {
        "/": page(*paths, "/fresh"),
        "/fresh": page(),
        "/gone": status(410),
        "/moved": redirect("/renamed"),
        "/hidden": page(head=NOINDEX),
        "/renamed": page(title="New"),
        "/edited": page(text=f"{prose(1, 100)} {prose(2, 20)}"),
        "/variant": page(text=prose(1, 100), footer=footer, head=canonical("/edited")),
        "/hub": status(404),
        "/go": redirect("/renamed"),
        "/mended": page(),
    }
    new = crawl(server)
    changes = rows(old, new)
    assert {row["certainty"] for row in changes} == {"confirmed"}
    assert of_kind(changes, "removed", "cause") == {
        "/gone": ("/gone now answers 410",),
        "/moved": ("/moved now redirects to /renamed",),
        "/hub": ("/hub now answers 404",),
        "/behind": ("/hub now answers 404",),
        "/unlinked": ("the content link “link” to /unlinked was removed from /",),
    }
    assert set(of_kind(changes, "added")) == {"/fresh", "/mended"}
    assert of_kind(changes, "status", "old", "new")["/mended"] == (404, 200)
    assert of_kind(changes, "redirect", "old", "new") == {
        "/go": ("/hub", "/renamed"),
        "/moved": (None, "/renamed"),
    }
    assert of_kind(changes, "indexability", "new") == {
        "/hidden": ("noindex",),
        "/variant": ("canonical",),
    }
    assert of_kind(changes, "canonical", "old", "new") == {"/variant": (None, "/edited")}
    assert of_kind(changes, "title", "new") == {"/renamed": ("New",)}
    assert of_kind(changes, "content", "similarity")["/edited"] == (pytest.approx(101 / 121),)
    assert of_kind(changes, "new_orphan", "cause") == {
        "/listed": ("the content link “link” to /listed was removed from /",)
    }
    links = {(row["change"], row["url"]) for row in changes if row["issue"] == "broken_link"}
    assert links == {("new_issue", "/gone"), ("new_issue", "/hub"), ("resolved_issue", "/mended")}
    assert (
        "broken_link, orphan"
        in cli("compare", old.db, new.db, "--fail-on", "broken_link,orphan", exits=3).stderr
    )
    cli("compare", new.db, old.db, "--fail-on", "orphan")


@pytest.fixture(scope="module")
def library(serve, crawl, tmp_path_factory):
    """So many pages that one unread URL is under 1% of them."""
    books = [f"/books/{number}" for number in range(120)]
    routes = {path: page() for path in [*books, "/maps/old", "/press/listed", "/press/mapped"]}
    routes |= {
        "/": page(*books, "/halls/east"),
        "/halls/east": page("/maps/old", "/maps/lost"),
        "/sitemap.xml": sitemap("/press/mapped"),
    }
    listed = tmp_path_factory.mktemp("list") / "urls.txt"
    listed.write_text("/press/listed")
    server = serve(routes)
    return server, routes, crawl(server, urls=listed)


@pytest.mark.parametrize(
    ("trouble", "options", "missed"),
    [
        ({}, {"max_pages": 20}, "/maps/old"),
        ({}, {"exclude": "/halls/"}, "/maps/old"),
        (
            {
                "/halls/east": redirect("/halls/west"),
                "/halls/west": status(403),
                "/sitemap.xml": status(403),
            },
            {},
            "/press/mapped",
        ),
        (
            {
                "/halls/east": Raw(reset=True),
                "/sitemap.xml": status(403),
                "/robots.txt": plain("Sitemap: ORIGIN/sitemap.xml"),
            },
            {},
            "/press/mapped",
        ),
    ],
)
def test_what_the_newer_crawl_did_not_reach_is_never_a_confirmed_removal(
    library, crawl, trouble, options, missed
):
    server, routes, old = library
    server.routes = routes | trouble
    new = crawl(server, **options)
    changes = rows(old, new)
    removed = of_kind(changes, "removed", "certainty")
    assert {missed, "/maps/old", "/press/listed"} <= set(removed)
    moved = {"/halls/east"} if "/halls/west" in trouble else set()
    assert {url for url, it in removed.items() if it == ("confirmed",)} == moved
    assert ("confirmed",) not in of_kind(changes, "rank", "certainty").values()
    assert of_kind(changes, "resolved_issue") == {}
    assert [row for row in changes if row["issue"] == "broken_link"] == []
    assert of_kind(rows(new, old), "added", "certainty") == removed


def test_urls_that_turn_alike_share_one_cause(tmp_path):
    posts = [f"/blog/{number}" for number in range(8)]
    routes = {"/": page(*posts, "/news/all"), "/news/all": page()} | dict.fromkeys(posts, page())
    old = stored(routes, tmp_path / "old.db")
    routes |= {"/": page(*posts, "/news/all", head=NOINDEX)} | dict.fromkeys(
        posts, redirect("/news/all")
    )
    new = stored(routes, tmp_path / "new.db")
    assert {(it["cause"], it["removed"]) for it in rows(old, new, "causes")} == {
        ("each of 8 URLs under /blog/ now redirects to a URL under /news/", 8),
        ("a noindex was added to /", 0),
    }
    with compare(old.db, new.db, fail_on="high") as result:
        assert result.failing == ["root_noindex"]


def test_a_stray_noindex_fails_the_gate_and_resolves_nothing(tmp_path):
    def site(name, head, copy_head, *broken):
        routes = {
            "/": page("/a", "/b", "/copy", "/original"),
            "/a": page("/", "/moved", *broken, description="", head=head),
            "/b": page("/", description="", head=head),
            "/original": page(text=prose(1), h1="", nav=["/"]),
            "/copy": page(text=prose(1), h1="", nav=["/"], head=copy_head),
            "/moved": redirect("/"),
            "/gone": status(404),
        }
        return stored(routes, tmp_path / name)

    old, new = site("old.db", "", "", "/gone"), site("new.db", NOINDEX, canonical("/original"))
    found = {(it["change"], it["issue"], it["url"]) for it in rows(old, new) if it["issue"]}
    assert {it for it in found if it[0] == "resolved_issue"} == {
        ("resolved_issue", "broken_link", "/gone"),
        ("resolved_issue", "exact_duplicate", "/copy"),
        ("resolved_issue", "exact_duplicate", "/original"),
    }
    assert {url for _, issue, url in found if issue == "became_noindex"} == {"/a", "/b"}
    for meant, failing in (("/a", ["became_noindex"]), ("/*", [])):
        (tmp_path / "ignore.txt").write_text(f"became_noindex {meant}")
        with compare(old.db, new.db, fail_on="high", ignore=tmp_path / "ignore.txt") as result:
            assert result.failing == failing


def test_a_page_that_robots_txt_now_blocks_fails_the_gate(serve, crawl):
    server = serve({"/": page("/a", "/b"), "/a": page("/"), "/b": page("/")})
    old = crawl(server)
    server.routes["/robots.txt"] = plain("User-agent: *\nDisallow: /a")
    new = crawl(server)
    assert [it["url"] for it in rows(old, new) if it["issue"] == "became_blocked"] == ["/a"]
    for gate in ("high", "became_blocked"):
        with compare(old.db, new.db, fail_on=gate) as result:
            assert result.failing == ["became_blocked"]
    with pytest.raises(OptionError, match="Only a comparison can find became_blocked"):
        analyze(new.db, fail_on="became_blocked")


def test_a_cause_counts_each_url_once_and_issues_as_the_totals_do(tmp_path):
    posts = ["/1", "/2", "/3"]
    routes = {"/": page("/hub", "/detour"), "/hub": page(*posts), "/detour": page("/list")}
    routes |= {"/list": page(*posts)} | {post: page("/hub", "/") for post in posts}
    old = stored(routes, tmp_path / "old.db")
    new = stored(routes | {"/hub": status(404)}, tmp_path / "new.db")
    cause = rows(old, new, "causes")[0]
    own = [it for it in rows(old, new) if it["cause"] == "/hub now answers 404"]
    assert cause["urls"] == len({"/", *posts, *(it["url"] for it in own)})
    assert cause["new_issue"] == sum(it["change"] == "new_issue" for it in own)
    assert (cause["deeper"], cause["linking_pages"]) == (3, 4)


def test_no_change_is_called_a_candidate_when_nothing_changed(tmp_path):
    site = stored({"/": page("/never-requested")}, tmp_path / "site.db")
    with compare(site.db, site.db) as result:
        first, _, _, *notes = in_words(result.summary)
    assert first == "Verdict: review. Nothing changed."
    assert {note.partition(":")[0] for note in notes} == {"Changes may have been missed"}


def test_staging_is_compared_with_production_by_path(serve, crawl):
    live = serve({})
    routes = {
        "/": page("/a", "/old", head=canonical(f"{live.origin}/")),
        "/a": page(f"{live.origin}/", head=canonical(f"{live.origin}/a")),
        "/old": redirect("/a"),
    }
    live.routes = routes
    draft = page("/a", "/old", title="Draft", head=canonical(f"{live.origin}/"))
    old, new = crawl(live), crawl(routes | {"/": draft})
    changes = [row for row in rows(old, new) if row["change"] not in ("rank", "new_issue")]
    assert [(row["url"], row["change"]) for row in changes] == [("/", "title")]
    assert rows(old, new, "link_changes") == []


def test_history_lists_crawls_by_date_and_deletes_nothing(serve, cli, tmp_path):
    server = serve({"/": page("/a", "/b"), "/a": page(), "/b": page()})
    cli("crawl", server.url, "--db", "site/z.db", "--label", "=first")
    cli("crawl", server.url, "--db", "site/a.db", "--max-pages", 2)
    (tmp_path / "site/notes.db").write_text("mine")
    done = cli("history", "site")
    with (tmp_path / "site/history.csv").open(encoding="utf-8-sig") as file:
        listed = [
            (it["file"], it["label"], it["complete"], it["pages"]) for it in csv.DictReader(file)
        ]
    assert listed == [("z.db", "'=first", "true", "3"), ("a.db", "", "false", "2")]
    assert "notes.db is not a crawl file" in done.stderr
    assert "=first" in done.stdout
    assert len(list(tmp_path.glob("site/*.db"))) == 3
    assert "different sites" not in done.stdout
    stored({"/": page()}, tmp_path / "site/other.db")
    assert "These crawls are of 2 different sites" in cli("history", "site").stdout
    assert "not a folder" in cli("history", "site/a.db", exits=2).stderr


PATHS = ["/", *(f"/{name}" for name in "abcdef")]
LINKS = st.sets(
    st.tuples(st.sampled_from(PATHS), st.sampled_from(PATHS), st.sampled_from(["nav", "content"])),
    max_size=16,
)


@settings(max_examples=15)
@given(LINKS, LINKS)
def test_link_changes_equal_a_difference_of_sets_and_explain_every_depth(
    tmp_path_factory, before, flipped
):
    def site(links):
        def targets(source, position):
            return [
                target for one, target, where in sorted(links) if (one, where) == (source, position)
            ]

        routes = {path: page(*targets(path, "content"), nav=targets(path, "nav")) for path in PATHS}
        return stored(routes, tmp_path_factory.mktemp("site") / "site.db")

    after = before ^ flipped
    old, new = site(before), site(after)
    expected = {}
    for change, links in (("removed", before - after), ("added", after - before)):
        for _, target, position in links:
            expected[change, target, position] = expected.get((change, target, position), 0) + 1
    with compare(old.db, new.db) as result:
        found, changes = (
            old.short(list(as_dicts(it))) for it in (result.link_changes, result.changes)
        )
    assert {(it["change"], it["target"], it["position"]): it["pages"] for it in found} == expected
    sides = {"removed": "from {} to .*", "added": "from .* to {}"}
    for was, now, cause in of_kind(changes, "click_depth", "old", "new", "cause").values():
        change = "removed" if now is None or (was is not None and now > was) else "added"
        assert any(
            f"{where} link “link” to {target} was {change}" in cause
            or re.fullmatch(
                f"the {where} link “link” on .* was changed {sides[change].format(target)}", cause
            )
            for kind, target, where in expected
            if kind == change
        )
