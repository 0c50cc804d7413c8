"""Titles, descriptions, headings, text and markup."""

import numpy as np
import pandas as pd
from rich.cells import cell_len

from analysis.metrics.coverage import why_uncertain
from analysis.metrics.frames import is_frameset, is_only_framed
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.repeats import is_repeated, page_sharing, without_site_name
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.listings import entries
from analysis.metrics.roles.memberships import is_a_category
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.wanted import is_in_a_menu, is_in_the_main_menu
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, Objects, numbers
from analysis.model.issues import HEAD, HIGH, LOW, MARKUP, MEDIUM, TEXT, WORD_COUNTS, Report, Trait
from analysis.model.roles import ALL_ROLES, CONTENT_ONLY, LANDING_PAGES, Role
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.store.links import Mask

REPORT = Report("on_page", 120, needs=HEAD, roles=LANDING_PAGES)

TITLE_WIDTH = 60
DESCRIPTION_WIDTH = 160

ROOT_NOINDEX = REPORT.issue(
    "root_noindex",
    HIGH,
    "The home page asks not to be indexed, which is often a staging setting left on the whole "
    "site.",
    "Remove the noindex from its meta element or X-Robots-Tag header, and check the other pages.",
    title="A home page that is hidden from search",
    extent=lambda graph: graph.noindex & has_role(graph, *LANDING_PAGES),
    ticket=Ticket(
        "Remove the noindex from {pages}",
        edit="Is the site meant to be hidden from search engines, as a staging copy is? If so, "
        "nothing needs to change. If not, remove the noindex from the robots meta element "
        "or the X-Robots-Tag header. It often comes from one setting.",
        check="Neither the source nor the headers of the home page say noindex.",
        one_per=OnePer.SITE,
        action=Action.REMOVE_NOINDEX,
        priority=Priority.HIGH,
        mends=(
            "unexpected_noindex",
            "sitemap_noindex",
            "traffic_to_hidden",
            "canonical_to_noindex",
        ),
    ),
    roles=ALL_ROLES,
)
MISSING_TITLE = REPORT.issue(
    "missing_title",
    HIGH,
    "The title is the headline of a search result.",
    "Add a title that says what the page is about.",
    title="Pages without a title",
    ticket=Ticket("Add a title to {pages}"),
    element="title",
)
EMPTY = REPORT.issue(
    "empty_page",
    MEDIUM,
    "The page has no text without JavaScript, so there may be nothing to index.",
    "Serve its text in the HTML, or set noindex.",
    title="Pages without text",
    needs=WORD_COUNTS,
    traits=Trait.DEPENDS_ON_TEXT,
    ticket=Ticket(
        "Put text on {pages}",
        mends=("missing_h1", "missing_description", "dead_end", "not_in_sitemap"),
    ),
)
REPEATED_TITLE = REPORT.issue(
    "repeated_title",
    MEDIUM,
    "Pages with one title cannot be told apart in search results.",
    "Give each page a title of its own.",
    title="Repeated titles",
    detail="Title",
    ticket=Ticket(
        "Write distinct titles for {pages}",
        "the title is “{detail}”, as on {other}",
        other=page_sharing("title"),
        check="No other page has the title of {pages}.",
        one_per=OnePer.ROLE,
        mends=("repeated_h1", "repeated_description"),
    ),
    element="title",
)
MIXED = REPORT.issue(
    "mixed_content",
    MEDIUM,
    "Browsers block or flag what an https page loads over http.",
    "Load it over https.",
    title="Insecure files on secure pages",
    detail="Files",
    needs=MARKUP,
    ticket=Ticket("Load everything on {pages} over https", "the page loads {detail}"),
    roles=ALL_ROLES,
)
INVALID_JSON_LD = REPORT.issue(
    "invalid_json_ld",
    MEDIUM,
    "Structured data that does not parse earns no rich result.",
    "Mend the JSON: look for trailing commas, and for quotes or line breaks in values.",
    title="Structured data that cannot be read",
    detail="Faulty blocks",
    needs=MARKUP,
    ticket=Ticket(
        "Mend the structured data on {pages}",
        "a script of the type application/ld+json is not valid JSON",
        check="A JSON validator accepts each application/ld+json script of {pages}.",
    ),
    roles=ALL_ROLES,
)
BAD_HREF = REPORT.issue(
    "malformed_link",
    MEDIUM,
    "The href is not a URL, so the link leads nowhere.",
    "Correct the href.",
    title="Links that are no URL",
    detail="Addresses",
    needs=MARKUP,
    ticket=Ticket("Correct the malformed links on {pages}", "an href is “{detail}”"),
    roles=ALL_ROLES,
)
THIN = REPORT.issue(
    "thin_page",
    LOW,
    f"With under {THIN_WORDS} words of its own, the page gives a search engine little to go on.",
    "Add useful text, merge it into another page, or set noindex.",
    title="Pages with little text",
    detail="Own words",
    needs=WORD_COUNTS,
    traits=Trait.DEPENDS_ON_TEXT,
    ticket=Ticket(
        "Add text to, or hide, {pages}",
        "there are {detail} words besides the template",
        "Should people find this by searching? If so, add text that answers what they come for. "
        "If not, merge it into another page, or set noindex and leave it out of any sitemap.",
        "The text of {pages} says more than a few sentences, or the page redirects or is noindex.",
        mends=(
            *("not_in_sitemap", "text_without_links", "navigation_only", "near_orphan"),
            "missing_description",
        ),
    ),
    roles=CONTENT_ONLY,
)
EMPTY_LISTING = REPORT.issue(
    "empty_listing",
    MEDIUM,
    "The page is built to list others and lists none, which search engines take for an error.",
    "Fill it, or take it out of the menu and the sitemap until it has entries.",
    title="Listings that list nothing",
    needs=TEXT,
    traits=Trait.DEPENDS_ON_TEXT | Trait.DEPENDS_ON_COVERAGE,
    roles=frozenset({Role.LISTING}),
    ticket=Ticket(
        "Fill or hide the empty listing on {pages}",
        check="There are entries on {pages}, or no menu links there.",
        one_per=OnePer.SITE,
    ),
)
LONG_TITLE = REPORT.issue(
    "long_title",
    LOW,
    f"Search results cut a title at about {TITLE_WIDTH} characters, and this one loses more than "
    "the site's name.",
    "Shorten it, or put what matters first.",
    title="Long titles",
    detail="Title",
    ticket=Ticket(
        "Shorten the title of {pages}",
        "the title is “{detail}”",
        check=f"The title of {{pages}} has at most {TITLE_WIDTH} characters of its own.",
        one_per=OnePer.SITE,
    ),
    element="title",
)
MISSING_DESCRIPTION = REPORT.issue(
    "missing_description",
    LOW,
    "Without a description, the search engine picks the snippet.",
    "Add a meta description of a sentence or two.",
    title="Pages without a description",
    ticket=Ticket(
        "Add a meta description to {pages}",
        check="The source of {pages} has a meta description.",
        one_per=OnePer.ROLE,
    ),
    element="description",
)
REPEATED_DESCRIPTION = REPORT.issue(
    "repeated_description",
    LOW,
    "A description that many pages share is seldom shown.",
    "Describe each page on its own.",
    title="Repeated descriptions",
    detail="Description",
    ticket=Ticket(
        "Write distinct descriptions for {pages}",
        "the description is “{detail}”, as on {other}",
        other=page_sharing("description"),
    ),
    element="description",
)
LONG_DESCRIPTION = REPORT.issue(
    "long_description",
    LOW,
    f"Search results cut a description at about {DESCRIPTION_WIDTH} characters.",
    f"Shorten it to {DESCRIPTION_WIDTH} characters, or put what matters first.",
    title="Long descriptions",
    detail="Description",
    ticket=Ticket("Shorten the meta description of {pages}", one_per=OnePer.SITE),
    element="description",
)
MISSING_H1 = REPORT.issue(
    "missing_h1",
    LOW,
    "The main heading tells readers and search engines the subject.",
    "Mark the page's main heading as h1.",
    title="Pages without a main heading",
    ticket=Ticket("Add a main heading to {pages}", check="The source of {pages} has an h1."),
    element="h1",
)
REPEATED_H1 = REPORT.issue(
    "repeated_h1",
    LOW,
    "Pages with one main heading seem to be about the same thing.",
    "Give each page a heading of its own; a logo or a site name should not be the h1.",
    title="Repeated main headings",
    detail="Main heading",
    ticket=Ticket(
        "Write distinct main headings for {pages}",
        "the heading is “{detail}”, as on {other}",
        other=page_sharing("h1"),
    ),
    element="h1",
)
MULTIPLE_H1 = REPORT.issue(
    "multiple_h1",
    LOW,
    "Several main headings blur what the page is about.",
    "Keep one h1, and make the others h2.",
    title="Pages with several main headings",
    detail="Main headings",
    ticket=Ticket(
        "Keep one main heading on {pages}",
        "there are {detail} H1 headings",
        check="The source of {pages} has one h1.",
    ),
    element="h1",
)
NO_ALT = REPORT.issue(
    "image_without_alt",
    LOW,
    "Without alt, an image means nothing to screen readers or to image search.",
    'Describe the image in alt, or write alt="" if it is decoration.',
    title="Images without alt text",
    detail="Images",
    needs=MARKUP,
    ticket=Ticket(
        "Describe the images on {pages}",
        "there is no alt for {detail}",
        check="Each img on {pages} has an alt.",
    ),
)


@REPORT.rows
def on_page(graph: Graph) -> pd.DataFrame:
    """Return a row for each fault of an indexable page, and one if the home page is noindex."""
    matters, words = indexable(graph), graph.word_count
    title, description, h1 = map(graph.column, ("title", "description", "h1"))
    mixed, bad_hrefs, images = (
        _listed(graph, name) for name in ("mixed_content", "bad_hrefs", "images_without_alt")
    )
    invalid, headings = graph.column("invalid_json_ld"), graph.column("h1_count")
    # What only a frame shows is a part of a page, and a frameset's words are in its frames.
    whole = ~is_only_framed(graph)
    has_body = whole & ~is_frameset(graph)
    # A contact page need not say much.
    is_thin = (own_words(graph) < THIN_WORDS) & ~is_in_the_main_menu(graph)
    names_no_other = canonical_step(graph) == NONE
    is_thin &= names_no_other
    needs_a_snippet = whole & names_no_other & ~_is_a_minor_listing(graph)
    findings = [
        (MISSING_TITLE, whole & ~title.astype(bool), None),
        (EMPTY, has_body & (words == 0), None),
        (REPEATED_TITLE, is_repeated(graph, title), title),
        (MIXED, mixed.astype(bool), mixed),
        (INVALID_JSON_LD, invalid > 0, invalid),
        (BAD_HREF, bad_hrefs.astype(bool), bad_hrefs),
        (THIN, whole & (words > 0) & is_thin, own_words(graph)),
        (EMPTY_LISTING, _lists_nothing(graph), None),
        (LONG_TITLE, whole & _wider(without_site_name(title), TITLE_WIDTH), title),
        (MISSING_DESCRIPTION, needs_a_snippet & ~description.astype(bool), None),
        (REPEATED_DESCRIPTION, is_repeated(graph, description), description),
        (LONG_DESCRIPTION, whole & _wider(description, DESCRIPTION_WIDTH), description),
        (MISSING_H1, has_body & (headings == 0), None),
        (REPEATED_H1, is_repeated(graph, h1), h1),
        (MULTIPLE_H1, whole & (headings > 1), headings),
        (NO_ALT, images.astype(bool), images),
    ]
    hidden_root = graph.noindex & graph.is_root
    of_pages = [(issue, mask & matters, detail) for issue, mask, detail in findings]
    return findings_table(graph, [(ROOT_NOINDEX, hidden_root, None), *of_pages])


def _is_a_minor_listing(graph: Graph) -> Mask:
    """Such as a tag, which no menu has, or a month, which the sitemap leaves out."""
    is_offered = is_in_a_menu(graph) & (graph.in_sitemap | ~graph.in_sitemap.any())
    return is_a_category(graph) & ~is_offered


def _listed(graph: Graph, name: str) -> Objects:
    return np.array([value and " | ".join(value) for value in graph.column(name)], object)


def _wider(texts: Objects, width: int) -> Mask:
    """A Han or kana character is as wide as two Latin ones."""
    return np.array(
        [bool(it) and (len(it) if it.isascii() else cell_len(it)) > width for it in texts], bool
    )


def _lists_nothing(graph: Graph) -> Mask:
    is_bare = (entries(graph) == 0) & (own_words(graph) < THIN_WORDS) & (not why_uncertain(graph))
    is_bare &= is_a_category(graph)
    if is_bare.any():
        is_bare &= (
            np.diff(content_links(graph)[:, numbers(has_role(graph, Role.CONTENT))].indptr) == 0
        )
    return is_bare
