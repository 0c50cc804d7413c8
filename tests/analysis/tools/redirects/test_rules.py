"""The rules are loaded into real servers, and judged by what those answer."""

import http.client
from urllib.parse import quote, unquote

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analysis.output.redirects.plan import write_rules
from analysis.tools.redirects.folder_moves import folder_moves
from analysis.tools.redirects.known_urls import KnownUrls
from analysis.tools.redirects.rules import rules_for
from crawlgraph.core import urls
from crawlgraph.importers.redirect_map import MapRow
from tests.analysis.tools.redirects.maps import read_rows, write_map
from tests.rig.web_servers import KINDS, serving

SITE = "http://site.test"


def answer(origin, path):
    connection = http.client.HTTPConnection(origin.removeprefix("http://"))
    connection.request("GET", path)
    response = connection.getresponse()
    connection.close()
    return (response.getheader("Location") or "").removeprefix(origin) or response.status


def rules(folder, pairs, known=None):
    def url(it):
        return it and (SITE + it if it.startswith("/") else it)

    rows = [MapRow(line, url(old), url(new)) for line, (old, new) in enumerate(pairs.items(), 2)]
    write_rules(folder, written := rules_for(rows, known))
    return written


AWKWARD = {
    "/old page.html": "/new page.html",
    "/статья/чай": "/articles/чай.html",
    "/商品?色=赤": "/red.html",
    "/product.php?id=1": "/one.html",
    "/product.php?id=10": "/ten.html",
    "/product.php?id=1&lang=de": "/shop.php?item=1&lang=de",
    "/product.php": "/products/",
    "/search?q=green tea": "/tea.html#green",
    "/?p=7": "/seven.html",
    "/About.html": "/about.html",
    "/TEAM": "/one.html",
    "/team": "/ten.html",
    "/products/index.html": "/products/",
    "/shop.php": "/products/",
    "/price$host": "/cost$uri$1%251.html",
    "/a.b+c(d)[e]*": "/one.html",
    "/it's;{so}\"": "/o'clock;x.html",
    "/caf%E9": "/ten.html",
    "/line%0Abreak%5C": "/one.html",
    "/a%2Fb": "/one.html",
    "/wiki/Category:Tea": "/wiki/Talk:Tea.html",
    "/" + "long" * 60 + "/" + "er" * 100: "/one.html",
    "/first": "/second",
    "/second": "/one.html",
    "/shop.php?item=1": "/one.html",
    "/retired": "410",
    "/stays.html": "/stays.html",
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_rules_of_an_awkward_map_pass_the_check_on_a_real_server(kind, cli, tmp_path):
    pairs = {f"https://example.test{old}": new for old, new in AWKWARD.items()}
    said = cli(
        "redirects", "rules", write_map(tmp_path / "map.csv", pairs), "--out", "rules"
    ).stdout
    assert "Sent straight to the end of a chain: 1 row, such as https://example.test/first" in said
    targets = (unquote(it.partition("?")[0].partition("#")[0]) for it in AWKWARD.values())
    files = {
        it[1:] + "index.html" * it.endswith("/"): f"<title>{it}</title>"
        for it in targets
        if it not in ("410", "/second")
    }
    with serving(kind, tmp_path / "rules", files) as origin:
        cli("redirects", "check", "map.csv", "--site", origin)
        assert answer(origin, "/old%20page.html?utm_source=x") == "/new%20page.html?utm_source=x"
        assert answer(origin, quote("/статья/чай").lower()) == quote("/articles/чай.html")
        assert answer(origin, quote("/商品?色=赤", "/?=").lower()) == "/red.html"
        assert answer(origin, "/product.php?id=1") == "/one.html"
        assert answer(origin, "/product.php?id=10&gclid=x") == "/ten.html"
        assert answer(origin, "/product.php?id=1&lang=de&gclid=x") == "/shop.php?item=1&lang=de"
        assert answer(origin, "/product.php?id=100") == "/products/?id=100"
        assert answer(origin, "/search?q=green%20tea") == "/tea.html#green"
        assert [answer(origin, it) for it in ("/retired", "/", "/?p=8")] == [410, 200, 200]
        for near_miss in ("/aXb+c(d)[e]*", "/a.bbc(d)[e]*", "/team/", "/x/team", "/search?q=green"):
            assert answer(origin, near_miss) == 404
    checked = read_rows(tmp_path / "redirect_check.csv")
    assert [it["result"] for it in checked.values()] == ["pass"] * len(AWKWARD)


_SEGMENT = st.text(
    st.sampled_from(list("aB1 .$%\\\"'{}[]()*+?#&;:=|^~é茶\n")), min_size=1, max_size=6
)
_PATHS = _SEGMENT.map(lambda it: "/x" + quote(it, safe="$'()*+&;:=[]|"))
_QUERIES = st.just("") | _SEGMENT.map(lambda it: "?q=" + quote(it, safe="$()*+;:=[]|^{}\\?"))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=6, phases=[Phase.generate])
@given(
    st.dictionaries(
        st.tuples(_PATHS, _QUERIES), st.tuples(_PATHS, _QUERIES), min_size=30, max_size=60
    )
)
def test_any_text_in_a_url_stays_text(tmp_path_factory, kind, parts):
    pairs = {f"/old{''.join(old)}": f"/new{''.join(new)}" for old, new in parts.items()}
    rules(folder := tmp_path_factory.mktemp("rules"), pairs)
    with serving(kind, folder, {}) as origin:
        found = {old: unquote(str(answer(origin, old))) for old in pairs}
    assert found == {old: unquote(new) for old, new in pairs.items()}


POSTS = {f"/blog/{it}": f"/news/{it}" for it in ("", "a", "b", "c", "2020/d", "e?page=2")}


def known(old=(), new=()):
    return KnownUrls(
        [SITE + it for it in [*POSTS, *old]], [SITE + it for it in [*POSTS.values(), *new]]
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_folder_that_moved_whole_is_one_pattern(kind, tmp_path):
    to_the_top = {f"/docs/{it}": f"/{it}" for it in "vwxyz"}
    written = rules(tmp_path, POSTS | to_the_top, known(["/blog/logo.png"], ["/news/logo.png"]))
    assert (written.hosts[0].rules, len(written.hosts[0].patterns)) == ([], 2)
    assert "/blog/* /news/:splat 301" in (tmp_path / "_redirects").read_text()
    with serving(kind, tmp_path, {}) as origin:
        assert {it: answer(origin, it) for it in POSTS | to_the_top} == POSTS | to_the_top
        assert answer(origin, "/blog/a%20b%0D%0Ac?x=%C3%A9") == "/news/a%20b%0D%0Ac?x=%C3%A9"
        assert [
            answer(origin, it) for it in ("/blogs/a", "/docs//other.test", "/docs/\\other.test")
        ] == [404] * 3


@pytest.mark.parametrize(
    ("more", "urls_known"),
    [
        ({}, None),
        ({"/blog/f": "/news/renamed"}, known()),
        ({"/blog/dropped": None}, known()),
        ({"/blog/stays": "/blog/stays"}, known()),
        ({}, known(new=["/blog/uploads/logo.png"])),
        ({}, known(old=["/blog/login"])),
    ],
)
def test_no_pattern_unless_it_is_right_for_every_known_url(tmp_path, more, urls_known):
    (host,) = rules(tmp_path, POSTS | more, urls_known).hosts
    assert host.patterns == []
    assert {urls.path_and_query(it.url) for it in host.rules} >= POSTS.keys()


def test_the_redirects_file_has_no_placeholder_and_no_loop(tmp_path):
    pairs = {"/a*/:b": "/:splat/Talk:c", "/p.php?id=1&x": "https://new.test/one", "/d": "/d/"}
    rules(tmp_path, pairs)
    assert [it for it in (tmp_path / "_redirects").read_text().splitlines() if it[0] != "#"] == [
        "/p.php id=1 x= https://new.test/one 301!",
        "/a%2A/%3Ab /%3Asplat/Talk:c 301",
    ]


def test_each_old_host_gets_its_own_files(cli, tmp_path):
    pairs = {
        "https://a.test/x": "https://c.test/1",
        "http://www.b.test/x": "https://c.test/2",
        "http://a.test/y": "https://a.test/y",
    }
    said = cli("redirects", "rules", write_map(tmp_path / "map.csv", pairs)).stdout
    assert "No rule for a change of scheme" in said
    assert [(tmp_path / f"{it}.test._redirects").read_text().splitlines()[2:] for it in "ab"] == [
        ["/x https://c.test/1 301"],
        ["/x https://c.test/2 301"],
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/a,/b\n/b,/c\n/c,/a", "in a loop from /a, by lines 1, 2, 3"),
        ("/a,/b\n/a,/c", "lines 1 and 2: /a has two targets"),
        ("/a-b,/b\n/a%2Db,/c", "Lines 1 and 2 of the map have different targets"),
        ("old,new\n/a,/b\n/c,ask Jo", "line 3: the new URL 'ask Jo' is no URL"),
    ],
)
def test_a_map_that_contradicts_itself_gives_no_rules(cli, tmp_path, text, message):
    (tmp_path / "map.csv").write_text(text)
    assert message in cli("redirects", "rules", "map.csv", exits=2).stderr
    assert [it.name for it in tmp_path.iterdir()] == ["map.csv"]


def test_rows_that_the_crawls_speak_against_are_named(tmp_path):
    notes = rules(
        tmp_path, {"/news/a": "/news/b", "/x": "/news/typo", "/y/*": "/news/c"}, known()
    ).notes
    assert [it.partition(":")[0] for it in notes] == [
        "A rule hides a URL that the new site uses",
        "The target is no URL that the new crawl found in use",
        "A star is taken as text, not as a wildcard",
    ]


_PLACES = st.tuples(st.sampled_from(["/", "/a/", "/a/b/", "/c/"]), st.sampled_from("pqrstuvw"))


@given(
    st.sets(_PLACES, min_size=8),
    st.dictionaries(_PLACES, st.sampled_from([None, "/x"]), max_size=2),
)
def test_a_pattern_gives_each_url_under_it_the_target_of_its_row(places, exceptions):
    targets = {SITE + "".join(it): f"{SITE}/new{''.join(it)}" for it in places}
    targets |= {SITE + "".join(it): to and SITE + to for it, to in exceptions.items()}
    moves = folder_moves(targets, [], set())
    for url, target in targets.items():
        found = [
            it.new + url.removeprefix(SITE + it.old)
            for it in moves
            if url.startswith(SITE + it.old)
        ]
        assert found in ([], [target])
    assert exceptions or moves == [("/", f"{SITE}/new/")]
