"""What a page's head gets wrong, or leaves out."""

import re
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from analysis.metrics.frames import is_frameset, is_only_framed
from analysis.metrics.indexability import indexable
from analysis.metrics.locales import declared_language, expected_language
from analysis.metrics.roles.builds import most_of_its_build
from analysis.metrics.similarity.translations import untranslated_from
from analysis.model.columns import first_of, mask_by_value
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, Objects, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, Needs, Report
from analysis.model.roles import ALL_ROLES, LANDING_PAGES
from analysis.model.tickets import OnePer, Priority, Ticket
from crawlgraph.extraction.directives import unavailable_after
from crawlgraph.store.links import Mask

REPORT = Report(
    "head", 122, needs=Needs("the details of each head", ("has_viewport",)), roles=LANDING_PAGES
)

_FOLLOW_FROM_LOST_LINKS = ("hreflang_no_return",)

EXPIRED = REPORT.issue(
    "past_unavailable_after",
    HIGH,
    "The page asks not to be shown in search results after a date that has passed.",
    "Remove the unavailable_after, unless the page is meant to have expired.",
    title="Pages that have expired from search",
    detail="Date",
    ticket=Ticket(
        "Remove the past expiry date from {pages}, unless it is meant",
        "the robots directive unavailable_after is {detail}",
        "Should people still find this by searching? If so, remove the directive from its robots "
        "meta element or X-Robots-Tag header. If not, leave the page out of the sitemap.",
        "Neither the source nor the headers of {pages} have a past date, or the sitemap lacks it.",
        priority=Priority.HIGH,
    ),
)
ENDS_EARLY = REPORT.issue(
    "head_ends_early",
    MEDIUM,
    "The head may hold only title, meta, link, script, style, base, noscript and template. Google "
    "takes anything else for its end, and ignores what follows.",
    "Move that into the body, or below all else in the head.",
    title="Pages whose head ends early",
    roles=ALL_ROLES,
    ticket=Ticket(
        "Mend the head of {pages}",
        "{detail}",
        check="A browser's inspector shows all meta and link tags of {pages} in the head.",
        mends=_FOLLOW_FROM_LOST_LINKS,
    ),
)
IN_BODY = REPORT.issue(
    "head_link_in_body",
    MEDIUM,
    "Search engines read canonical and hreflang links only in the head.",
    "Move the link elements into the head.",
    title="Head links in the body",
    detail="Link",
    roles=ALL_ROLES,
    ticket=Ticket(
        "Move the {detail} of {pages} into the head",
        "the {detail} stands in the body",
        mends=_FOLLOW_FROM_LOST_LINKS,
    ),
)
IGNORED_CANONICAL = REPORT.issue(
    "canonical_with_attribute",
    MEDIUM,
    "Google ignores a canonical that has a media, hreflang, lang or type attribute.",
    "Remove that attribute from the canonical.",
    title="Canonicals that Google ignores",
    detail="Attribute",
    roles=ALL_ROLES,
    ticket=Ticket(
        "Remove {detail} from the canonical of {pages}", "the canonical has the attribute {detail}"
    ),
)
NO_VIEWPORT = REPORT.issue(
    "missing_viewport",
    MEDIUM,
    "Without a viewport tag, a phone shows the page shrunk. Google judges it as on a phone.",
    'Add <meta name="viewport" content="width=device-width, initial-scale=1">, and see that the '
    "layout fits a narrow screen.",
    title="Pages not set up for phones",
    ticket=Ticket(
        "Fit {pages} to phones",
        "there is no viewport tag",
        check="On a phone, {pages} can be read without zooming.",
    ),
)
TITLES = REPORT.issue(
    "multiple_titles",
    LOW,
    "With two different titles, the search engine picks or joins them.",
    "Keep one title element. A theme and a plugin often write one each.",
    title="Pages with several titles",
    detail="Second title",
    ticket=Ticket("Keep one title on {pages}", "a second title says “{detail}”"),
)
LANG = REPORT.issue(
    "lang_mismatch",
    LOW,
    "The lang attribute contradicts the page's hreflang or its language folder. Google ignores "
    "it, but screen readers and browsers that offer to translate go by it.",
    "Set lang on the html element to the language of the text. If lang is right already, correct "
    "the hreflang or translate the page.",
    title="Pages that state the wrong language",
    ticket=Ticket("Correct the lang attribute of {pages}", "{detail}", one_per=OnePer.SITE),
)
LACKS_OPEN_GRAPH = REPORT.issue(
    "missing_open_graph",
    LOW,
    "Most pages like it have Open Graph tags, without which a shared link has a poor preview.",
    "Add the missing tag. A preview needs both og:title and og:image.",
    title="Pages without a sharing preview",
    detail="Missing tags",
    ticket=Ticket(
        "Complete the Open Graph tags of {pages}", "there is no {detail}", one_per=OnePer.SITE
    ),
)
RELATIVE_OPEN_GRAPH = REPORT.issue(
    "relative_open_graph",
    LOW,
    "Open Graph needs whole URLs. Many sites and apps show no preview without them.",
    "Write the URL with its scheme and host.",
    title="Sharing previews without a whole URL",
    ticket=Ticket("Write whole URLs in the Open Graph tags of {pages}", "{detail}"),
)


@REPORT.rows
def head(graph: Graph) -> pd.DataFrame:
    """Return a row for each fault in the head of an indexable page."""
    matters = indexable(graph)
    is_whole = ~is_only_framed(graph) & ~is_frameset(graph)
    details = {
        EXPIRED: _past_dates(graph),
        ENDS_EARLY: _early_ends(graph),
        IN_BODY: graph.column("only_in_body"),
        IGNORED_CANONICAL: graph.column("ignored_canonical"),
        TITLES: graph.column("other_title"),
        LANG: _language_conflicts(graph),
        LACKS_OPEN_GRAPH: _lacking_open_graph(graph),
        RELATIVE_OPEN_GRAPH: graph.column("relative_open_graph"),
    }
    # To have no Open Graph tags at all is a choice.
    has_none = graph.is_root & (not graph.column("open_graph").any())
    return findings_table(
        graph,
        [
            *((issue, matters & detail.astype(bool), detail) for issue, detail in details.items()),
            (NO_VIEWPORT, matters & is_whole & ~graph.column("has_viewport"), None),
            (None, has_none, np.full(graph.count, "no page has Open Graph tags", object)),
        ],
    )


def _past_dates(graph: Graph) -> Objects:
    started = graph.metadata.started
    crawled = datetime.fromisoformat(started) if started else datetime.now(UTC)
    code, directives = pd.factorize(graph.column("robots"))
    dates = map(unavailable_after, directives)
    past = [it.date().isoformat() if it and it < crawled else None for it in dates]
    return np.array([*past, None], object)[code]


def _early_ends(graph: Graph) -> Objects:
    cause, lost = graph.column("head_ended_by"), graph.column("lost_from_head")
    details = np.full(graph.count, None, object)
    for page in numbers(cause.astype(bool)):
        details[page] = f"{cause[page]} ends the head, which loses its {lost[page]}"
    return details


def _language_conflicts(graph: Graph) -> Objects:
    (expected, evidence), declared = expected_language(graph), declared_language(graph)
    details = np.full(graph.count, None, object)
    differs = (declared != "") & (expected != "") & (declared != expected)
    if differs.any():  # A page that shows another language's text is right to say so.
        differs &= ~_has_a_copy_that_agrees(graph, declared, expected)
    for page in numbers(differs):
        stated = graph.column("language")[page]
        details[page] = f"lang is “{stated}”, and {evidence[page]} says “{expected[page]}”"
    return details


def _has_a_copy_that_agrees(graph: Graph, declared: Objects, expected: Objects) -> Mask:
    """The pages that have the very text of a page whose `lang` is the same, and is expected."""
    pairs = pd.MultiIndex.from_arrays([graph.column("content_hash"), declared])
    return np.asarray(pairs.isin(pairs[declared == expected]) | (untranslated_from(graph) != NONE))


def _lacking_open_graph(graph: Graph) -> Objects:
    cases = []
    for part in ("image", "title"):
        has_it = mask_by_value(graph.column("open_graph"), re.compile(part).search)
        cases.append((~has_it & most_of_its_build(graph, has_it), f"og:{part}"))
    return first_of(cases, graph.count)
