"""Links to a place that their page lacks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import pandas as pd

from analysis.metrics.roles.assign import has_role
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.unwritten import unwritten_page
from analysis.model.graph import NONE, Graph, chain_ends, look_up
from analysis.model.issues import LOW, Needs, Report, Trait
from analysis.model.roles import Role
from analysis.model.tickets import OnePer, Ticket
from crawlgraph.core import text
from crawlgraph.core.fragments import is_missing
from crawlgraph.store.links import Ints

REPORT = Report(
    "broken_fragments",
    28,
    needs=Needs("the fragments of links", ("ids", "fragment_links")),
    traits=Trait.ON_ANY_PAGE,
    about=("source", "target", "link"),
    target="link",
    has_fragments=True,
)

BROKEN = REPORT.issue(
    "broken_fragment",
    LOW,
    "The link names a place after its #, and the page has none of that name. Visitors are left at "
    "the top, or nothing happens.",
    "Correct the part after the #, or give that id to the heading that is meant.",
    title="Links to a missing place on a page",
    ticket=Ticket(
        "Mend {targets} on {pages}",
        "a link leads to {target}, and {detail}",
        check="Each such link on {pages} jumps to the place that it promises.",
        one_per=OnePer.TARGET,
        noun="jump link",
    ),
)

_COLUMNS = ["source", "target", "fragment", "anchor", "certainty", "link", "detail", "issue"]


@REPORT.rows
def broken_fragments(graph: Graph) -> pd.DataFrame:
    """Return a row for each such link. On a view or a utility page, it is no issue.

    A site has far fewer places than links to them, so the links are read twice rather than kept.
    """
    wanted: dict[str, set[str]] = defaultdict(set)
    for _, target, fragment, _ in _links(graph):
        wanted[target].add(fragment)
    missing = _missing_places(graph, wanted)
    is_a_tool = has_role(graph, Role.VIEW, Role.UTILITY)
    rows = [
        (
            *(graph.url[source], target, fragment, anchor, place.certainty, f"{target}#{fragment}"),
            place.detail,
            None if is_a_tool[source] else BROKEN.name,
        )
        for source, target, fragment, anchor in (_links(graph) if missing else ())
        if (place := missing.get((target, fragment)))
    ]
    return pd.DataFrame(sorted(rows, key=lambda it: it[:3]), columns=_COLUMNS, dtype=object)


class _Missing(NamedTuple):
    certainty: str
    detail: str


def _links(graph: Graph) -> Iterator[tuple[int, str, str, str]]:
    """The number of the source, and the target, fragment and anchor."""
    numbers = graph.numbers_of(np.arange(graph.column("id").max(initial=0) + 1)).tolist()
    for stored_as, links in graph.reader.packed("fragment_links"):
        source = numbers[stored_as]
        for target, fragment, anchor in links:
            yield source, target or graph.url[source], fragment, anchor


def _missing_places(graph: Graph, wanted: dict[str, set[str]]) -> dict[tuple[str, str], _Missing]:
    """Those of the targets and fragments that the page is known to lack."""
    pages = look_up(_page_shown(graph), graph.numbers_at(wanted), NONE)
    may_add_ids = graph.column("has_scripts") & (not graph.crawl_options.render)
    by_id: dict[int, list[tuple[str, bool]]] = defaultdict(list)
    for target, page in zip(wanted, pages.tolist(), strict=True):
        if page != NONE:
            by_id[int(graph.column("id")[page])].append((target, may_add_ids[page]))
    missing = {}
    for stored_as, names in graph.reader.packed("ids", list(by_id)):
        ids = set(names)
        for target, has_scripts in by_id[stored_as]:
            lacking = [it for it in wanted[target] - ids if is_missing(it, ids)]
            by_letters = {_letters(it): it for it in names} if lacking else {}
            for fragment in lacking:
                detail = "the page has no such id" + ", unless a script adds it" * bool(has_scripts)
                if alike := by_letters.get(_letters(unquote(fragment))):
                    detail += f". It has #{alike}"
                missing[target, fragment] = _Missing(
                    "candidate" if has_scripts else "confirmed", detail
                )
    return missing


def _letters(name: str) -> str:
    return "".join(text.words(name))


def _page_shown(graph: Graph) -> Ints:
    """For each URL, the page in which a browser looks for a link's fragment, or NONE.

    A refresh drops the fragment, and a redirect with one of its own, which has a detail, replaces
    it. A link to a page that does not exist is reported as that.
    """
    keeps_it = (graph.status >= 300) & ~graph.column("detail").astype(bool)
    end = chain_ends(np.where(keeps_it, graph.redirect_to, NONE))[0]
    exists = graph.is_page & ~is_soft_404(graph) & (unwritten_page(graph) == NONE)
    return np.where(look_up(exists, end, False), end, NONE)
