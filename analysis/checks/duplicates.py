"""The report of duplicates, with how much each group matters."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.locales import locale_folder
from analysis.metrics.named_canonicals import named_canonical
from analysis.metrics.roles.assign import roles
from analysis.metrics.similarity.causes import Cause
from analysis.metrics.similarity.duplicates import (
    Group,
    duplicate_groups,
    page_to_keep,
    true_copies,
)
from analysis.metrics.similarity.groups import groups
from analysis.metrics.similarity.texts import texts
from analysis.model.graph import NONE, Graph
from analysis.model.issues import HIGH, LOW, MEDIUM, TEXT, Report, Severity, Trait
from analysis.model.roles import CONTENT_ONLY
from analysis.model.tickets import OnePer, Ticket

REPORT = Report(
    "duplicates",
    40,
    needs=TEXT,
    traits=Trait.DEPENDS_ON_COVERAGE | Trait.DEPENDS_ON_TEXT | Trait.RESOLVED_BY_CANONICAL,
    target="keep",
    together="group",
)

_KEEP_ONE = Ticket(
    one_per=OnePer.COPY,
    mends=(
        "competing_pages",
        "copied_text",
        "repeated_title",
        "repeated_h1",
        "repeated_description",
        "indexable_view",
        "not_in_sitemap",
        "thin_page",
        "missing_description",
        *("orphan", "unreachable", "possible_orphan", "nofollow_orphan", "near_orphan", "deep"),
    ),
)

EXACT = REPORT.issue(
    "exact_duplicate",
    HIGH,
    "Indexable URLs with the same text split their links, and a search engine picks one itself.",
    "Redirect them to one URL, or name that as their canonical. The ticket says which.",
    title="Pages with the same text",
    ticket=_KEEP_ONE,
)
NEAR = REPORT.issue(
    "near_duplicate",
    HIGH,
    "Indexable pages with nearly the same text compete for the same searches.",
    "Merge them, name one as canonical, or make each its own. The ticket says which to keep.",
    title="Pages with nearly the same text",
    ticket=_KEEP_ONE,
)
TEMPLATE = REPORT.issue(
    "mostly_template",
    MEDIUM,
    "These are different pages, but nearly all of their text is a template that many pages have.",
    "Give each page text of its own, or set noindex on those that have none. Do not merge them.",
    title="Pages that are nearly all template",
    ticket=Ticket(
        "Write text of their own for {pages}", mends=("thin_page", "competing_pages", "copied_text")
    ),
    roles=CONTENT_ONLY,
)
_COLUMNS = [
    *("group", "kind", "url", "keep", "closest", "similarity", "simhash_distance", "severity"),
    *("cause", "indexable", "issue"),
]


@REPORT.rows
def duplicates(graph: Graph) -> pd.DataFrame:
    """Return a row for each page in a group of duplicates, the largest group first."""
    rows = []
    for number, group in enumerate(duplicate_groups(graph), 1):
        verdicts = _verdicts(graph, group)
        for twins in true_copies(graph, group):
            verdicts |= {page: it for page, it in _verdicts(graph, twins).items() if it["issue"]}
        rows += [{"group": number, **row, **verdicts[page]} for page, row in _joins(graph, group)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _verdicts(graph: Graph, group: Group) -> dict[int, dict[str, object]]:
    is_indexable = indexable(graph)
    is_exact = len(set(texts(graph).number[group.members])) == 1
    issue = TEMPLATE if group.cause is Cause.TEMPLATE else EXACT if is_exact else NEAR
    is_handled = is_indexable[group.members].sum() < 2
    severity = _severity(graph, group, is_exact)
    keeps = _keep_in_each_locale(graph, group)
    return {
        page: {
            "keep": graph.url[keeps[page]],
            "severity": severity.value,
            "cause": group.cause.value,
            "indexable": is_indexable[page],
            "issue": issue.name
            if is_indexable[page] and roles(graph).role[page] in issue.roles and not is_handled
            else None,
        }
        for page in group.members
    }


def _keep_in_each_locale(graph: Graph, group: Group) -> dict[int, int]:
    """A copy gives way to a page of its own locale, and only that one to the group's."""
    by_locale = defaultdict(list)
    for page in group.members:
        by_locale[locale_folder(graph)[page]].append(page)
    keeps: dict[int, int] = {}
    for pages in by_locale.values():
        head = group.keep if group.keep in pages else page_to_keep(graph, pages)
        keeps |= dict.fromkeys(pages, head) | {head: group.keep}
    return keeps


def _joins(graph: Graph, group: Group) -> Iterator[tuple[int, dict[str, object]]]:
    text, closest = texts(graph), _closest(graph, group.keep)
    for page in group.members:
        other, similarity = closest[page]
        row = {
            "kind": "exact" if text.number[page] == text.number[other] else "near",
            "url": graph.url[page],
            "closest": graph.url[other],
            "similarity": similarity,
            "simhash_distance": text.distance(page, other),
        }
        yield page, row


def _closest(graph: Graph, keep: int) -> dict[int, tuple[int, float]]:
    """The page that each member joined through, on the way to `keep`, and their similarity."""
    joins = groups(graph).joins
    closest = {
        keep: max(joins[keep].items(), key=lambda join: (join[1], -graph.tie_break[join[0]]))
    }
    ahead = [keep]
    while ahead:
        page = ahead.pop()
        for other, similarity in joins[page].items():
            if other not in closest:
                closest[other] = page, similarity
                ahead.append(other)
    return closest


def _severity(graph: Graph, group: Group, is_exact: bool) -> Severity:
    canonical = named_canonical(graph)
    named = set(canonical[group.members].tolist()) - {NONE}
    if len(named) > 1 or (canonical[group.others] == NONE).any():
        return HIGH
    return LOW if is_exact else MEDIUM
