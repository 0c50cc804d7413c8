"""Pages that are no duplicates, but have much of their own text from another page."""

import pandas as pd

from analysis.metrics.locales import language_name, meant_language
from analysis.metrics.similarity.duplicates import distinct, page_to_keep
from analysis.metrics.similarity.groups import groups
from analysis.metrics.similarity.shared_text import overlapping_pages
from analysis.metrics.similarity.translations import untranslated_from
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import MEDIUM, TEXT, Report, Trait
from analysis.model.roles import CONTENT_ONLY
from analysis.model.tickets import OnePer, Priority, Ticket

REPORT = Report(
    "copied_text",
    45,
    needs=TEXT,
    traits=Trait.DEPENDS_ON_COVERAGE | Trait.DEPENDS_ON_TEXT | Trait.RESOLVED_BY_CANONICAL,
    about=("url", "original"),
    target="original",
)

_FOLLOW_FROM_A_COPY = (
    *("exact_duplicate", "near_duplicate", "competing_pages", "copied_text"),
    *("deep", "near_orphan", "missing_from_listings"),
)
COPIED = REPORT.issue(
    "copied_text",
    MEDIUM,
    "Pages that say much the same compete for the same searches, and often only one is shown.",
    "If both are about one thing, keep the better and redirect the other to it. If not, write "
    "each its own text.",
    title="Pages that share much of their text",
    roles=CONTENT_ONLY,
    ticket=Ticket(
        "Rewrite the copied text of {pages}",
        "most of the text is also on {target}",
        "Write each page its own text. Only if both are about the very same thing, keep the "
        "better one and redirect the other to it.",
        "The two texts differ, or one page redirects to the other.",
        one_per=OnePer.PAGE,
        mends=("competing_pages", "repeated_title", "repeated_h1", "repeated_description"),
    ),
)
UNTRANSLATED = REPORT.issue(
    "untranslated",
    MEDIUM,
    "The page stands for one language and has the text of another, so its readers get nothing "
    "and search engines see a copy.",
    "Translate it, or stop offering it in this language.",
    title="Untranslated pages",
    ticket=Ticket(
        "Translate or withdraw {pages}",
        "the text is that of {target}",
        "Should these be offered in {details}? If so, translate them. If not, make the original "
        "the canonical of each, and take it out of any hreflang links and sitemap. Do not redirect "
        "it, since its menus may be translated.",
        "The main text of {pages} is in its own language, or its canonical is the original.",
        one_per=OnePer.SITE,
        better=untranslated_from,
        mends=_FOLLOW_FROM_A_COPY,
    ),
)
WRONG_LANGUAGE = REPORT.issue(
    "wrong_language",
    MEDIUM,
    "The page stands for the site's main language, but has the text of a translation.",
    "Put the text in the main language back.",
    title="Pages in the wrong language",
    detail="Language that it should have",
    ticket=Ticket(
        "Restore the {detail} text of {pages}",
        "the text is that of {target}",
        "Put the {detail} text there.",
        "The main text of {pages} is in {detail}.",
        one_per=OnePer.SITE,
        priority=Priority.HIGH,
        mends=_FOLLOW_FROM_A_COPY,
    ),
)

_MOST_OF_IT = 0.7


@REPORT.rows
def copied_text(graph: Graph) -> pd.DataFrame:
    """Return a row for each page that copies much of another, or of another language's page."""
    rows = []
    label, stands_alone = groups(graph).label, distinct(graph)
    for pair, overlap in overlapping_pages(graph).items():
        is_open = stands_alone[list(pair)].all() and label[pair[0]] != label[pair[1]]
        if is_open and overlap.of_the_shorter >= _MOST_OF_IT:
            original = page_to_keep(graph, list(pair))
            share = f"{overlap.of_the_shorter:.0%} of the shorter text"
            rows.append((COPIED.name, graph.url[sum(pair) - original], graph.url[original], share))
    source = untranslated_from(graph)
    for page in numbers(source != NONE).tolist():
        code = meant_language(graph)[page]
        language = language_name(code) or code
        issue = WRONG_LANGUAGE if code == meant_language(graph)[graph.root] else UNTRANSLATED
        rows.append((issue.name, graph.url[page], graph.url[source[page]], language))
    return pd.DataFrame(sorted(rows), columns=["issue", "url", "original", "detail"], dtype=object)
