"""The words of tickets about links, and about dead URLs that still have visitors."""

from analysis.checks.links import TO_UNWRITTEN
from analysis.fixes.fix import Fix, Words
from analysis.fixes.wording import WHERE_LISTED, name_of, shortened_quote, some_of, where_listed
from analysis.metrics.traffic import credited_to
from analysis.model.graph import Graph
from analysis.model.tickets import Action
from crawlgraph.core.text import counted

OF_A_TOOL = "answers with an error"
"""The `reason` of a dead link that leads to a tool, or stands on a tool's page."""
_PLACES = {"content": "text", "nav": "menu", "aside": "sidebar"}


def link_words(graph: Graph, fix: Fix) -> Words:
    """Return the ticket for a link, or for many that follow one rule."""
    url, better = (it and name_of(graph, it) for it in fix.urls[0])
    holders = list(graph.url[fix.pages])
    place = f"the {_PLACES.get(fix.position or '', fix.position)} of {some_of(graph, holders)}"
    named = f" “{shortened_quote(fix.anchor)}”" if fix.anchor else ""
    if others := len(fix.urls) - 1:
        folder = f" to {name_of(graph, fix.pattern[0])}" if fix.pattern and not named else ""
        links = f"{others + 1:,} links{named}{folder}"
        opening = (
            f"In {place}, the links{named} lead to {url} and {counted(others, 'other URL')}. "
            f"Each {fix.reason}."
        )
        check = "None of these pages links to any of these URLs."
    else:
        links = f"the link{named}" if fix.anchor else f"the link to {url}"
        opening = f"In {place}, the link{named} leads to {url}, which {fix.reason}."
        check = f"No link on {some_of(graph, holders)} leads to {url} while it {fix.reason}."
    in_sitemap = " Unless the page comes back, take its URL out of the sitemap too."
    in_sitemap *= "sitemap_error" in fix.also_mends
    if fix.reason == OF_A_TOOL:
        return Words(
            f"Tidy up {counted(len(fix.urls), 'dead link')} of the site's tools",
            f"{opening} These links lead to tools, or stand on pages that search engines leave "
            f"out. Hide each where it has nothing to show.{in_sitemap}{where_listed(fix)}",
            "Few visitors follow such links, and they cost the site nothing in search results.",
            check,
        )
    verb, remedy = _remedy(graph, fix, better)
    where = (
        f"on {name_of(graph, holders[0])}" if len(holders) == 1 else f"on {len(holders):,} pages"
    )
    listed = WHERE_LISTED * bool(others)
    edit = f"{opening} {remedy}{in_sitemap}{listed}"
    return Words(f"{verb} {links} {where}", edit, fix.issue.why, check)


def _remedy(graph: Graph, fix: Fix, better: str | None) -> tuple[str, str]:
    """The verb of the title, and what to do."""
    likewise = ", and the others likewise" if len({it for _, it in fix.urls}) > 1 else ""
    if fix.action is Action.REPLACE_LINK:
        return "Update", f"Link straight to {better}{likewise}."
    if fix.action is Action.REVIEW_LINK:
        meant = name_of(graph, graph.url[credited_to(graph)[graph.number(fix.urls[0][0])]])
        return "Review", (
            f"Is {meant} the page that visitors should get, now and later? If so, link straight "
            "to it, and treat any others likewise. If not, leave the link."
        )
    if better:
        return "Repair", f"It most likely means {better}: link to that{likewise}."
    if fix.issue is TO_UNWRITTEN:
        return (
            "Write the missing page for",
            "Is the page still to come? If so, write it. If not, remove the link.",
        )
    return "Repair or remove", (
        "Should it exist? If so, restore or write it. If not, link to something that does, or "
        "remove the link."
    )


def redirect_words(graph: Graph, fix: Fix) -> Words:
    """Return the ticket for dead URLs that still draw visitors."""
    named = some_of(graph, [url for url, _ in fix.urls], "URL")
    url, better = (it and name_of(graph, it) for it in fix.urls[0])
    return Words(
        f"Redirect {named}, where visitors still arrive",
        f"Visitors still arrive at {named}. {'Each' if fix.urls[1:] else 'It'} {fix.reason}. "
        f"Redirect {url} to {better or 'the page that is most like it'}, or restore it."
        f"{where_listed(fix)}",
        fix.issue.why,
        f"A browser shows a fitting page for {named}.",
    )
