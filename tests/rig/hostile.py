"""A site whose every text tries to be markup."""

from html import escape

from crawlgraph.store.file import CrawlFile
from tests.rig.sites import a, copy, img, page, prose, status

NASTY = [
    "</script><script>window.broken=1</script>",
    "<img src=http://127.0.0.1:1/x onerror=window.broken=1>",
    "\" onfocus='window.broken=1' autofocus=\"",
    '<a href="javascript:window.broken=1">javascript:window.broken=1</a>',
    "<!--<script>{{ 7 * 7 }} %{x} $x$ <packed></textarea>",
]
FOLDERS = ["/javascript:broken=1/", "/%3Cb%3Eit's&lt;i&gt;/", "/plain/"]
INJECTED = "main :is(img, script, iframe, [onfocus], [onerror], a[href^=javascript])"


def hostile_site(menu):
    pages = {
        f"{FOLDERS[number % 3]}{number}": page(
            a(f"/gone{number}?'&amp;", escape(text)),
            nav=menu,
            title=escape(text * 2),
            h1=escape(text),
            description=escape(text),
            text=f"{escape(text)} {prose(number)}",
            body=img(f"/picture{number}.png", escape(text)),
        )
        for number, text in enumerate(NASTY)
    }
    gone = {
        f"/gone{number}?%27&amp;": status(404 + 6 * (number % 2)) for number in range(len(NASTY))
    }
    twins = {
        f"/plain/twin{number}": copy(prose("twin"), "/", title=escape(NASTY[0]))
        for number in range(3)
    }
    return {"/": page(*pages, *twins)} | pages | gone | twins


def date_it(db, date):
    file = CrawlFile(db)
    file.metadata.started, file.metadata.options = f"{date}T00:00:00+00:00", {"label": NASTY[1]}
    file.save_metadata()
    file.close()
