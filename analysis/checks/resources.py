"""Images, scripts, styles and other files that are broken, blocked, heavy or in the wrong place."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.metrics.blocking import blocked_among
from analysis.metrics.indexability import indexable
from analysis.metrics.locales import versions
from analysis.metrics.private_hosts import private_hosts
from analysis.metrics.resources import CHECKS, USES, resources, unchecked_urls, why_broken
from analysis.metrics.roles.assign import has_role
from analysis.model.columns import first_of
from analysis.model.graph import Graph, Objects, cached
from analysis.model.issues import HIGH, LOW, MEDIUM, Issue, Report, Severity, Trait
from analysis.model.roles import LANDING_PAGES, Role
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.core import limits, statuses
from crawlgraph.core.items import ResourceKind, State
from crawlgraph.extraction.robots import GOOGLEBOT
from crawlgraph.store.links import Mask

REPORT = Report(
    "resource_issues",
    26,
    needs=USES,
    about=("source", "url"),
    target="url",
    unchecked=unchecked_urls,
)

HEAVY_IMAGE_BYTES = 2**20
_SMALLEST_ILLUSTRATION_BYTES = 2_000
_MOST_PAGES_OF_AN_ILLUSTRATION = 2

_RESTORE = Ticket(
    "Mend {targets} on {pages}",
    "{target} {detail}",
    "Upload the file again, correct its address, or stop loading it if it is no longer needed.",
    "A browser's network panel shows no failed request for it on {pages}.",
    OnePer.TARGET,
    mends=("broken_resource",),
)
_FOLLOW_FROM_AN_IMAGE = ("broken_share_image", "structured_data_broken_url")


def _broken(name: str, title: str, severity: Severity, why: str, ticket: Ticket) -> Issue:
    how_to_fix = "Restore the file, correct its address, or stop loading it."
    return REPORT.issue(
        name,
        severity,
        why,
        how_to_fix,
        title=title,
        needs=CHECKS,
        traits=Trait.ON_ANY_PAGE,
        ticket=ticket,
    )


BROKEN_STYLE = _broken(
    "broken_stylesheet",
    "Stylesheets that do not load",
    HIGH,
    "Without its stylesheet, the page or a part of it is shown unformatted, to search engines too.",
    replace(_RESTORE, noun="stylesheet", priority=Priority.HIGH),
)
BROKEN_SCRIPT = _broken(
    "broken_script",
    "Scripts that do not load",
    MEDIUM,
    "Whatever the script should do on the page, such as a menu or a form, does not work.",
    replace(_RESTORE, noun="script"),
)
BROKEN_IMAGE = _broken(
    "broken_image",
    "Images that do not load",
    MEDIUM,
    "Visitors see a gap where the image should be, and image search has nothing to show.",
    replace(
        _RESTORE,
        noun="image",
        edit="Upload the image again, correct its address, or take it off the page.",
        check="Each image shows on {pages}.",
        mends=_FOLLOW_FROM_AN_IMAGE,
    ),
)
BROKEN_FILE = _broken(
    "broken_file",
    "Other files that do not load",
    MEDIUM,
    "A video, a sound, a font or an icon that the page names does not load.",
    replace(_RESTORE, noun="file", mends=()),
)
BROKEN_SHARE_IMAGE = _broken(
    "broken_share_image",
    "Sharing images that do not load",
    LOW,
    "The page's Open Graph image does not load, so a shared link has no picture.",
    replace(
        _RESTORE,
        noun="og:image",
        edit="Make og:image name an image that exists.",
        check="The og:image of {pages} opens in a browser.",
        mends=("structured_data_broken_url",),
    ),
)
PRIVATE = REPORT.issue(
    "resource_on_private_host",
    MEDIUM,
    "The page loads a file from a host that visitors cannot reach, or that may go at any time.",
    "Load the file from the live site.",
    title="Files on a staging or private host",
    ticket=Ticket(
        "Load {targets} on {pages} from the live site",
        "{target} is on {detail}",
        check="The source of {pages} no longer names that host.",
        one_per=OnePer.TARGET,
        noun="file",
    ),
)
BLOCKED_CODE = REPORT.issue(
    "blocked_script_or_style",
    MEDIUM,
    "robots.txt forbids a script or a stylesheet, so Google renders the page without it.",
    "Allow the file in robots.txt, unless the page looks and reads the same without it.",
    title="Scripts or styles that Google may not load",
    needs=CHECKS,
    ticket=Ticket(
        "Let Google load {targets} on {pages}",
        "robots.txt blocks {target}",
        "Add an Allow line for it to robots.txt, unless the page looks and reads the same without "
        "it. The Disallow line can stay.",
        "Search Console's URL inspection of {pages} shows no blocked resource that matters.",
        OnePer.TARGET,
        Action.CHANGE_SETTING,
        noun="file",
        mends=("blocked_resource",),
    ),
)
BLOCKED_IMAGE = REPORT.issue(
    "blocked_image",
    LOW,
    "robots.txt forbids the image, so Google shows it neither in image search nor in results.",
    "Allow the image in robots.txt, unless it is meant to stay out of search.",
    title="Images that Google may not load",
    needs=CHECKS,
    ticket=Ticket(
        "Decide whether robots.txt should block {targets} on {pages}",
        "robots.txt blocks {target}",
        "Should it appear in image search? If so, add an Allow line for it to robots.txt. If not, "
        "nothing needs to change.",
        one_per=OnePer.TARGET,
        action=Action.CHANGE_SETTING,
        noun="image",
    ),
)
HEAVY_IMAGE = REPORT.issue(
    "heavy_image",
    MEDIUM,
    "An image of over 1 MB makes the page slow, above all on a phone.",
    "Scale it to the size at which it is shown, and save it as WebP, AVIF or JPEG.",
    title="Images over 1 MB",
    needs=CHECKS,
    ticket=Ticket(
        "Shrink {targets} on {pages}",
        "{target} is {detail}",
        check="No image on {pages} is over 1 MB.",
        one_per=OnePer.TARGET,
        noun="image",
    ),
)
HEAVY_CODE = REPORT.issue(
    "heavy_script_or_style",
    MEDIUM,
    "Googlebot reads only the first 2 MB of a script or a stylesheet, before compression, and "
    "the rest is lost when it renders the page.",
    "Split the file, or take out what the page does not use.",
    title="Scripts or styles over 2 MB",
    needs=CHECKS,
    ticket=Ticket(
        "Bring {targets} on {pages} under 2 MB",
        "{target} is {detail}",
        check="No script or stylesheet on {pages} is over 2 MB before compression.",
        one_per=OnePer.TARGET,
        noun="file",
    ),
)
REDIRECTED = REPORT.issue(
    "redirected_resource",
    LOW,
    "The file has moved for good, so each visitor makes an extra request before it loads.",
    "Name the address at which the redirect ends.",
    title="Files that have moved",
    needs=CHECKS,
    ticket=Ticket(
        "Update the address of {targets} on {pages}",
        "{target} redirects to {detail}",
        one_per=OnePer.TARGET,
        noun="file",
    ),
)
EMPTY_ALT = REPORT.issue(
    "empty_alt",
    LOW,
    'With alt="", an image in the text counts as decoration. Image search and screen readers '
    "learn nothing of it.",
    "If it shows something that the text refers to, describe it in alt. If it is decoration, leave "
    "it as it is.",
    title="Images marked as decoration",
    needs=CHECKS,
    ticket=Ticket(
        "Describe {targets} on {pages}",
        "{target} has an empty alt",
        check="Each image on {pages} that is more than decoration has words in its alt.",
        one_per=OnePer.TARGET,
        noun="image",
    ),
)

_CODE = (ResourceKind.SCRIPT, ResourceKind.STYLE)
_PICTURES = (ResourceKind.IMAGE, ResourceKind.ICON, ResourceKind.OG_IMAGE)
_BROKEN_BY_KIND = {
    BROKEN_STYLE: (ResourceKind.STYLE,),
    BROKEN_SCRIPT: (ResourceKind.SCRIPT,),
    BROKEN_IMAGE: (ResourceKind.IMAGE,),
    BROKEN_FILE: (ResourceKind.MEDIA, ResourceKind.FONT, ResourceKind.ICON),
    BROKEN_SHARE_IMAGE: (ResourceKind.OG_IMAGE,),
}


@REPORT.rows
def resource_issues(graph: Graph) -> pd.DataFrame:
    """Return a row for each page that uses a faulty resource, with the worst of its faults."""
    found = resources(graph)
    url, cases = found.answers["url"][found.resource], _cases(graph)
    issue = first_of([(mask, it.name) for it, mask, _ in cases], len(url))
    detail = first_of([(mask, detail) for _, mask, detail in cases], len(url))
    is_broken = pd.Index(issue).isin([it.name for it in _BROKEN_BY_KIND])
    landing_pages = indexable(graph) & has_role(graph, *LANDING_PAGES)
    parts = (
        found.occurrences(is_broken, graph.is_page),
        found.occurrences(
            issue.astype(bool) & ~is_broken & (issue != EMPTY_ALT.name), landing_pages
        ),
        found.occurrences(issue == EMPTY_ALT.name, landing_pages & has_role(graph, Role.CONTENT)),
    )
    page, use = map(np.concatenate, zip(*parts, strict=True))
    is_minor = found.of_kind(ResourceKind.FONT, ResourceKind.ICON)[use]
    is_a_guess = (issue == EMPTY_ALT.name) | ((issue == PRIVATE.name) & ~_private_hosts(graph)[1])
    table = pd.DataFrame(
        {
            "issue": issue[use],
            "source": graph.url[page],
            "url": url[use],
            "kind": found.kind[use],
            "alt": found.alt[use],
            "detail": detail[use],
            "certainty": np.where(is_a_guess[use], "candidate", "confirmed"),
        },
        dtype=object,
    )
    declared = table["issue"].map({it.name: it.severity.value for it in REPORT.issues})
    table["severity"] = declared.mask(is_minor | ~has_role(graph, *LANDING_PAGES)[page], LOW.value)
    table = table.sort_values(["issue", "url", "source", "kind", "alt"])
    return table.drop_duplicates(["issue", "source", "url"])


def _cases(graph: Graph) -> list[tuple[Issue, Mask, Objects | None]]:
    """Each issue, the worst first, with the mask of the uses that have it and a detail for each."""
    found, broken = resources(graph), why_broken(graph)
    answers = {name: values[found.resource] for name, values in found.answers.items()}
    is_code, is_an_image = found.of_kind(*_CODE), found.of_kind(ResourceKind.IMAGE)
    is_loaded = ~found.of_kind(ResourceKind.STRUCTURED_FILE, ResourceKind.STRUCTURED_LINK)
    size, private = answers["size"], _private_hosts(graph)[0]
    megabytes = np.full(len(size), None, object)
    megabytes[size > HEAVY_IMAGE_BYTES] = [
        f"{it / 2**20:.1f} MB" for it in size[size > HEAVY_IMAGE_BYTES]
    ]
    has_moved = np.isin(answers["status"], statuses.PERMANENT) & answers["final_url"].astype(bool)
    lacks_words = found.is_undescribed & (size >= _SMALLEST_ILLUSTRATION_BYTES)
    return [
        (PRIVATE, is_loaded & private.astype(bool), private),
        *(
            (issue, found.of_kind(*kinds) & broken.astype(bool), broken)
            for issue, kinds in _BROKEN_BY_KIND.items()
        ),
        (BLOCKED_CODE, _blocked(graph, is_code, GOOGLEBOT), None),
        (HEAVY_CODE, is_code & (size > limits.GOOGLEBOT_BYTES), megabytes),
        (HEAVY_IMAGE, is_an_image & (size > HEAVY_IMAGE_BYTES), megabytes),
        (BLOCKED_IMAGE, _blocked(graph, found.of_kind(*_PICTURES), f"{GOOGLEBOT}-Image"), None),
        (REDIRECTED, is_loaded & has_moved & (answers["final_status"] < 400), answers["final_url"]),
        (EMPTY_ALT, _illustrates_few(graph, lacks_words), None),
    ]


@cached
def _private_hosts(graph: Graph) -> tuple[Objects, Mask]:
    """For each use, what kind of private host it names, if any, and whether that is certain."""
    found = resources(graph)
    kind, is_certain = private_hosts(found.answers["url"], ~found.answers["internal"], graph.origin)
    return kind[found.resource], is_certain[found.resource]


def _blocked(graph: Graph, uses: Mask, agent: str) -> Mask:
    """Another company's robots.txt is not the site's to mend."""
    found = resources(graph)
    answers, mask = found.answers, np.zeros(len(found.answers["url"]), bool)
    own = np.unique(found.resource[uses & answers["internal"][found.resource]])
    for_us = (answers["state"][own] == State.BLOCKED) & ~answers["final_url"][own].astype(bool)
    mask[own] = blocked_among(graph, answers["url"][own], for_us, agent)
    return uses & mask[found.resource]


def _illustrates_few(graph: Graph, uses: Mask) -> Mask:
    """An image that many articles share belongs to the design."""
    found = resources(graph)
    page, use = found.occurrences(uses, has_role(graph, Role.CONTENT))
    articles = pd.Series(versions(graph)[page]).groupby(found.resource[use]).nunique()
    return uses & np.isin(
        found.resource, articles.index[articles <= _MOST_PAGES_OF_AN_ILLUSTRATION]
    )
