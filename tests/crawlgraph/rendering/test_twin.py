import pytest

from benchmarks.twin import client_rendered
from crawlgraph.demo.server import serving
from crawlgraph.demo.shop import shop
from tests.rig.browser import scripted
from tests.rig.sites import prose

COMPARED = "url state status title canonical content_hash indexable click_depth inlinks pagerank"


class Served:
    def __init__(self, url):
        self.origin = url.rstrip("/")


@pytest.mark.slow
def test_the_client_rendered_twin_of_the_demo_shop_gives_the_same_audit(crawl, render):
    with serving(shop) as url, serving(lambda origin: client_rendered(shop(origin))) as twin_url:
        static, twin = crawl(Served(url)), render(Served(twin_url))

    def figures(site):
        return [[row[name] for name in COMPARED.split()] for row in site.report("pages")]

    assert len(static.pages) > 50
    assert figures(twin) == figures(static)
    assert twin.report("broken_links") == static.report("broken_links")
    assert static.report("javascript") == []
    assert twin.found("javascript")["text_needs_javascript"] == twin.pages
    depths = twin.column("pages", "click_depth")
    assert twin.found("javascript")["unreachable_without_javascript"] == {
        url for url in twin.pages if depths[url]
    }


def test_an_app_that_answers_200_to_everything_has_its_soft_404s_found(render):
    views = {"/": prose("home"), "/about": prose("about")}
    router = f"""document.querySelector("p").textContent = {views}[location.pathname] ?? "{prose("lost")}";
    if (location.pathname == "/") {{ add("/about"); add("/typo"); }}"""
    site = render({"*": scripted(router, text="", h1="", title="App")})
    assert site.found("soft_404s") == {"soft_404": {"/typo"}}
