"""What a rendered crawl found only by running JavaScript."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.metrics.reach import click_depth, free_steps, starts
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, Issue, Report
from analysis.model.link_matrix import entries_at
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.core.items import Reason
from crawlgraph.core.shortest_paths import edges, fewest_clicks
from crawlgraph.core.site import same_domain
from crawlgraph.store.links import Ints

REPORT = Report("javascript", 140, option="render")


NOINDEX = REPORT.issue(
    "noindex_needs_javascript",
    HIGH,
    "A script adds or removes noindex. A search engine that sees it in the HTML never runs the "
    "script, and one that does not may index the page.",
    "Send the robots directives that are meant, in the HTML or a header.",
    title="Noindex that a script changes",
    ticket=Ticket("Send the robots directives of {pages} in the HTML", priority=Priority.HIGH),
)
UNREACHABLE = REPORT.issue(
    "unreachable_without_javascript",
    MEDIUM,
    "Every path to the page needs JavaScript. Search engines find it late, and others never.",
    "Link to it in the HTML that the server sends.",
    title="Pages that only scripts lead to",
    ticket=Ticket("Link to {pages} without JavaScript", one_per=OnePer.SITE),
)
CANONICAL = REPORT.issue(
    "canonical_needs_javascript",
    MEDIUM,
    "A script sets or changes the canonical, so crawlers disagree on which URL to index.",
    "Send the right canonical in the HTML, and leave it alone in scripts.",
    title="Canonicals that a script changes",
    ticket=Ticket("Send the canonical of {pages} in the HTML"),
)
MAIN_TEXT = REPORT.issue(
    "text_needs_javascript",
    MEDIUM,
    "Crawlers that run no JavaScript get another main text, or none.",
    "Render the main text on the server, or when the site is built.",
    title="Text that needs JavaScript",
    ticket=Ticket(
        "Send the text of {pages} in the HTML",
        mends=("links_need_javascript", "title_needs_javascript"),
    ),
)
BLOCKED = REPORT.issue(
    "blocked_resource",
    MEDIUM,
    "robots.txt forbids a script, style or data that the page loads, so search engines render "
    "the page without it.",
    "Allow the URL in the detail column in robots.txt.",
    title="Blocked files that rendering needs",
    ticket=Ticket(
        "Let search engines load {detail}",
        edit="Allow {detail} in robots.txt.",
        one_per=OnePer.DETAIL,
        action=Action.CHANGE_SETTING,
    ),
)
BROKEN = REPORT.issue(
    "broken_resource",
    MEDIUM,
    "A script, style or data that the page loads answers with an error.",
    "Restore the URL in the detail column, or stop loading it.",
    title="Broken files that rendering needs",
    ticket=Ticket(
        "Restore {detail}, or stop loading it",
        edit="Restore {detail}, or stop loading it.",
        one_per=OnePer.DETAIL,
    ),
)
LINKS = REPORT.issue(
    "links_need_javascript",
    LOW,
    "Scripts add or remove internal links, so crawlers disagree on where the page leads.",
    "Send the links in the HTML.",
    title="Links that need JavaScript",
    ticket=Ticket("Send the links of {pages} in the HTML", "a script {detail}"),
)
TITLE = REPORT.issue(
    "title_needs_javascript",
    LOW,
    "Previews and crawlers that run no JavaScript show another title, or none.",
    "Send the page's own title in the HTML.",
    title="Titles that need JavaScript",
    ticket=Ticket("Send the title of {pages} in the HTML"),
)
REDIRECT = REPORT.issue(
    "script_redirect",
    LOW,
    "Only a crawler that runs JavaScript learns that the URL has moved.",
    "Answer with a 301 or 302 instead.",
    title="Redirects by script",
    ticket=Ticket("Redirect {pages} on the server"),
)

_SAME_TEXT = 0.9
_EXAMPLES = 3
_NOT_RENDERED = (Reason.RENDER_TIMEOUT, Reason.BROWSER_CRASH, Reason.RESOURCE_UNAVAILABLE)


class _Row(NamedTuple):
    issue: Issue | None
    url: int
    raw: object = None
    rendered: object = None
    detail: str | None = None


@REPORT.rows
def javascript(graph: Graph) -> pd.DataFrame:
    """Return a row for each way in which a rendered page differs from its HTML."""
    raw = graph.reader.raw_pages()
    raw["page"] = graph.numbers_of(raw["id"].to_numpy())
    rows = [*_unreachable(graph, raw), *_differences(graph, raw), *_cut_short(graph)]
    order = {issue: place for place, issue in enumerate((*REPORT.issues, None))}
    rows.sort(key=lambda row: (order[row.issue], row.url, row.detail or ""))
    cells = [(row.issue and row.issue.name, graph.url[row.url], *row[2:]) for row in rows]
    return pd.DataFrame(cells, columns=list(_Row._fields), dtype=object)


def _unreachable(graph: Graph, raw: pd.DataFrame) -> Iterator[_Row]:
    if raw.empty:
        return
    # Without JavaScript a page keeps the links that scripts remove, but not their redirects
    # and canonicals.
    pairs = [
        (page, target)
        for page, removed in zip(raw["page"], raw["removed_links"], strict=True)
        for target in map(graph.number, json.loads(removed or "[]"))
        if target != NONE
    ]
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T
    clicks = graph.links.matrix(~graph.scripted) + edges(sources, targets, graph.count)
    rendered = raw["page"].to_numpy(np.int32)
    is_changed = raw["canonical"].to_numpy() != graph.urls_of(graph.canonical[rendered])
    scripted = rendered[is_changed | ~graph.is_page[rendered]]
    steps = free_steps(graph).tocoo()
    kept = ~np.isin(steps.row, scripted)
    free = edges(steps.row[kept], steps.col[kept], graph.count)
    depth = click_depth(graph)
    lost = np.isnan(fewest_clicks(clicks, free, starts(graph))) & ~np.isnan(depth)
    for page in numbers(lost & graph.is_page):
        yield _Row(UNREACHABLE, page, rendered=int(depth[page]))


def _differences(graph: Graph, raw: pd.DataFrame) -> Iterator[_Row]:
    if raw.empty:
        return
    internal = graph.internal[graph.links.target]
    every, scripted = graph.links.matrix(internal), graph.links.matrix(internal & graph.scripted)
    canonicals = graph.urls_of(graph.canonical)

    def targets(matrix: Any, page: int) -> Ints:
        found = entries_at(matrix, page)
        return np.sort(found[found != page])

    for before in raw.to_dict("records"):
        page = before["page"]
        if not graph.is_page[page]:
            yield _Row(REDIRECT, page, rendered=graph.url[graph.redirect_to[page]])
            continue
        for issue, then, now in (
            (NOINDEX, bool(before["noindex"]), bool(graph.noindex[page])),
            (CANONICAL, before["canonical"], canonicals[page]),
            (TITLE, before["title"], graph.title[page]),
        ):
            if then != now:
                yield _Row(issue, page, then, now)
        if before["similarity"] < _SAME_TEXT:
            detail = f"similarity {before['similarity']:.2f}"
            yield _Row(MAIN_TEXT, page, before["word_count"], int(graph.word_count[page]), detail)
        added, removed = targets(scripted, page), json.loads(before["removed_links"] or "[]")
        if len(added) or removed:
            count = len(targets(every, page))
            changes = [f"adds {url}" for url in graph.url[added[:_EXAMPLES]]]
            changes += [f"removes {url}" for url in removed[:_EXAMPLES]]
            yield _Row(LINKS, page, count - len(added) + len(removed), count, " | ".join(changes))
        for url, why in json.loads(before["unloaded"] or "[]"):
            yield _Row(_fault(graph.url[page], url, why), page, detail=f"{url} ({why})")


def _fault(page: str, resource: str, why: str) -> Issue | None:
    """Another company's robots.txt is not the site's to mend, and no answer is not a finding."""
    if why == Reason.ROBOTS:
        return BLOCKED if same_domain(page, resource) else None
    return BROKEN if why in ("404", "410") else None


def _cut_short(graph: Graph) -> Iterator[_Row]:
    for reason in (Reason.UNSETTLED, *_NOT_RENDERED):
        for page in numbers(graph.reason == reason):
            yield _Row(None, page, detail=f"{reason}: {graph.column('detail')[page]}")
