"""Describing a small site in a few lines."""

import hashlib
import random
from dataclasses import replace
from html import escape

from tests.rig.server import Reply

NOINDEX = '<meta name="robots" content="noindex">'
VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1">'


def prose(seed, words=60):
    """Text that shares no shingle with that of another seed, and has no digits."""
    pick = random.Random(str(seed)).choices
    return " ".join("".join(pick("abcdefghijklmnoprstuvw", k=6)) for _ in range(words))


def a(href, words="link", **attributes):
    more = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f'<a href="{escape(href)}"{more}>{words}</a>'


def anchors(hrefs):
    return " ".join(href if href.startswith("<") else a(href) for href in hrefs)


def page(
    *links,
    text=None,
    title=None,
    h1=None,
    description=None,
    head="",
    body="",
    nav=(),
    footer=(),
    headers=(),
    viewport=VIEWPORT,
):
    """A faultless page; what is not given is made from its path. "" leaves an element out.

    ORIGIN in the head stands for the server's own.
    """

    def render(request):
        name = prose(request.path, 3)
        parts = {"title": title, "h1": h1, "description": description}
        parts = {key: name if value is None else value for key, value in parts.items()}
        words = prose(f"text {request.path}") if text is None else text
        own_head = head.replace("ORIGIN", request.origin)
        return Reply(
            f"<!doctype html><html><head><title>{parts['title']}</title>"
            f'<meta name="description" content="{parts["description"]}">{viewport}{own_head}</head><body>'
            f"<nav>{anchors(nav)}</nav><main><h1>{parts['h1']}</h1><p>{words}</p>"
            f"{anchors(links)}{body}</main><footer>{anchors(footer)}</footer></body></html>",
            headers=list(headers),
        )

    return render


def copy(text, *links, **more):
    """A page whose main text is `text` and nothing else. Its links are in its menu."""
    return page(text=text, h1="", nav=links, **more)


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def hreflang(**hrefs):
    return "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="{href}">'
        for code, href in hrefs.items()
    )


def redirect(location, status=301, *headers):
    return Reply(status=status, headers=[("Location", location), *headers])


def status(code, *headers):
    return Reply(f"<h1>{code}</h1>", code, headers=list(headers))


def file(type="image/png", size=3_000, *headers):
    """A file whose server sends it whole, whatever part is asked for."""
    return Reply(b"\x89" * size, type=type, headers=list(headers))


def img(src, alt="A picture", **attributes):
    more = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f'<img src="{src}" alt="{alt}"{more}>'


def linked(routes, **more):
    """The routes, with a home page that links to each."""
    return {"/": page(*routes, **more), **routes}


def plain(text):
    return lambda request: Reply(text.replace("ORIGIN", request.origin), type="text/plain")


def sitemap_xml(urls, entry="url", root="urlset"):
    entries = "".join(f"<{entry}><loc>{escape(url)}</loc></{entry}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def sitemap(*paths, **shape):
    def render(request):
        urls = [path if "://" in path else request.origin + path for path in paths]
        return Reply(sitemap_xml(urls, **shape), type="application/xml")

    return render


def sitemap_index(*paths):
    return sitemap(*paths, entry="sitemap", root="sitemapindex")


def tree(count, fan_out=8):
    """`count` pages under /, each linking to its children, its parent and a distant page."""

    def path(number):
        return f"/p/{number}" if number else "/"

    def links(number):
        children = range(number * fan_out + 1, min(number * fan_out + fan_out + 1, count))
        return map(path, [*children, max(number - 1, 0) // fan_out, number * 37 % count])

    return {path(number): page(*links(number), nav=["/"]) for number in range(count)}


def cacheable(route, header="ETag"):
    """As nginx answers: a 304 has the page's other headers too."""

    def answer(request):
        reply = route(request)
        tag = f'"{hashlib.md5(reply.body.encode()).hexdigest()}"'
        reply = replace(reply, headers=[*reply.headers, (header, tag)])
        asked = request.headers["If-None-Match" if header == "ETag" else "If-Modified-Since"]
        return Reply(b"", 304, None, reply.headers) if asked == tag else reply

    return answer
