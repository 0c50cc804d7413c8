import pytest

from tests.rig.sites import page, prose, redirect

WORDED = [
    "Page not found",
    "404 | Shop",
    "Seite nicht gefunden",
    "Страница не найдена",
    "ページが見つかりません",
    "Página no encontrada",
    "Error 404",
    "Page not found ⚠️",
    "⚠️Error 404",
    "404 Not Found",
    "Shop - Not found",
    "Nothing found for old-page",
]
INNOCENT = [
    "Item 404",
    "Peugeot 404 cabriolet",
    "FileNotFoundException",
    "Lost and found",
    "Area code: 404",
    "Paradise Not Found (vinyl)",
    "Nothing Found Records",
]


def test_error_wording_on_a_short_page_in_any_language(crawl):
    routes = {f"/worded{n}": page(title=title, text=prose(n, 20)) for n, title in enumerate(WORDED)}
    routes["/by-h1"] = page(h1="This product is no longer available", text="Sorry.")
    others = {
        f"/innocent{n}": page(title=title, text=prose(n, 20)) for n, title in enumerate(INNOCENT)
    }
    others["/article"] = page(title="404 Not Found: what it means", text=prose("article", 150))
    site = crawl({"/": page(*routes, *others, title="Not found"), **routes, **others})
    assert site.found("soft_404s") == {"soft_404": set(routes)}
    assert site.found("soft_404s", soft_404_threshold=0.95) == {}


@pytest.mark.parametrize("echo", ["", "{path}"])
def test_a_page_like_the_answer_to_a_made_up_url_in_an_unknown_language(crawl, echo):
    def shrug(request):
        return page(
            title="Hups",
            h1="Hups",
            text=f"Tähän {echo.format(path=request.path)} ei kuulu mitään, palaa alkuun",
        )

    site = crawl({"/": page("/real", "/old/red-shoes"), "/real": page(), "*": shrug})
    assert site.column("soft_404s", "evidence") == {
        "/old/red-shoes": "like the answer to a made-up URL"
    }
    assert set(site.urls) == {"/", "/real", "/old/red-shoes"}


def test_a_site_that_answers_unknown_urls_with_its_home_page_has_none(crawl):
    home = page("/index.html", h1="Home", text=prose("home"))
    assert crawl({"*": home}).report("soft_404s") == []
    assert crawl({"/": home, "/index.html": home, "*": redirect("/")}).report("soft_404s") == []
