"""hreflang annotations that search engines would drop."""

import re

import numpy as np
import pandas as pd

from analysis.metrics.alternates import names_as_alternate
from analysis.metrics.coverage import broken
from analysis.metrics.indexability import indexable
from analysis.metrics.locales import meant_language, versions
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.redirects import redirect_end
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.iso_codes import COUNTRIES, LANGUAGES, SCRIPTS
from analysis.model.issues import LOW, MARKUP, MEDIUM, Needs, Report
from analysis.model.tickets import OnePer, Ticket
from crawlgraph.store.links import Mask

REPORT = Report(
    "hreflang", 110, needs=MARKUP, about=("url", "alternate"), target="alternate", detail="code"
)

INVALID = REPORT.issue(
    "hreflang_invalid_code",
    MEDIUM,
    "The code is not a language, or a language and a region, so the annotation is ignored.",
    "Use an ISO 639-1 language with an optional ISO 3166-1 region, as in en-GB; or x-default. "
    "A wider region, such as es-419, is not supported.",
    title="Language links with a wrong code",
    ticket=Ticket("Correct the hreflang code on {pages}", "the code is “{detail}”"),
)
NOT_200 = REPORT.issue(
    "hreflang_to_non_200",
    MEDIUM,
    "The alternate redirects or answers with an error, so the annotation is ignored.",
    "Name the URL at which the translation answers 200.",
    title="Language links to a redirect or an error",
    ticket=Ticket(
        "Correct the hreflang links on {pages}",
        "the link for “{detail}” names {target}, which redirects or answers with an error",
    ),
)
NO_RETURN = REPORT.issue(
    "hreflang_no_return",
    MEDIUM,
    "The alternate does not name this page in turn, so neither annotation counts.",
    "Put the same set of hreflang links on every version of the page.",
    title="Language links that are not returned",
    ticket=Ticket(
        "Complete the hreflang links of {pages}",
        "no hreflang link names {target}, which names this page",
        is_about_the_target=True,
    ),
)

ONE_URL = REPORT.issue(
    "hreflang_same_url",
    MEDIUM,
    "The page names itself for several languages, so its real translations are not joined to it.",
    "For each language, name the URL of that language's version.",
    title="Several languages at one URL",
    ticket=Ticket(
        "Point the hreflang links of {pages} at the translations",
        "the link for “{detail}” names the page itself",
        one_per=OnePer.SITE,
    ),
)

TWO_URLS = REPORT.issue(
    "hreflang_conflict",
    MEDIUM,
    "One code names two URLs, so search engines cannot tell which is that language's version.",
    "Name one URL for each code.",
    title="Two URLs for one language",
    ticket=Ticket(
        "Name one URL for each hreflang code on {pages}",
        "“{detail}” names {target} and another URL",
    ),
)
TO_NOINDEX = REPORT.issue(
    "hreflang_to_noindex",
    MEDIUM,
    "The alternate is noindex, so it cannot be shown in place of this page.",
    "Remove its noindex if it should be found, or else take it out of the hreflang links.",
    title="Language links to a hidden page",
    ticket=Ticket(
        "Make the noindex on {pages} agree with hreflang",
        "there is a noindex, while {target} names the page as its “{detail}” version",
        is_about_the_target=True,
    ),
)
TO_VARIANT = REPORT.issue(
    "hreflang_to_non_canonical",
    MEDIUM,
    "The alternate names another URL as its canonical, so the two signals contradict each other.",
    "Name the canonical URL in hreflang or, if the alternate is a translation, make it its own "
    "canonical.",
    title="Language links to a variant",
    ticket=Ticket(
        "Make the canonical of {pages} agree with hreflang",
        "the canonical is another URL, while {target} names the page as its “{detail}” version",
        "If it is that language's version, make it its own canonical. If not, make the hreflang "
        "links name the version's own URL, or leave that language out.",
        is_about_the_target=True,
    ),
)
RELATIVE = REPORT.issue(
    "hreflang_relative",
    MEDIUM,
    "Google requires whole URLs in hreflang links.",
    "Write each URL with its scheme and host.",
    title="Language links without a whole URL",
    needs=Needs("the details of each head", ("relative_hreflang",)),
    ticket=Ticket("Write whole URLs in the hreflang links of {pages}", "one is “{detail}”"),
)
NO_SELF = REPORT.issue(
    "hreflang_no_self",
    LOW,
    "Google asks that each version of a page list itself along with the others.",
    "Put the same set of hreflang links on every version, its own among them.",
    title="Language links that omit their own page",
    ticket=Ticket("Add a self-reference to the hreflang links of {pages}"),
)

_CODE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}))?")


def is_valid(code: str) -> bool:
    """Return whether search engines accept this hreflang code."""
    parts = _CODE.fullmatch(code.lower())
    if parts is None:
        return code.lower() == "x-default"
    language, script, region = parts.groups()
    return (
        language in LANGUAGES
        and (not script or script in SCRIPTS)
        and (not region or region == "xk" or region in COUNTRIES)
    )


@REPORT.rows
def hreflang(graph: Graph) -> pd.DataFrame:
    """Return a row for each faulty annotation, and for each alternate that was not read."""
    table = graph.hreflang[indexable(graph)[graph.hreflang["page"].to_numpy()]]
    page, code, target = (table[name].to_numpy() for name in ("page", "code", "target"))
    valid = table["code"].map({each: is_valid(each) for each in set(code)}).to_numpy(bool)
    is_other_page = graph.is_page[target] & (target != page)
    returned = names_as_alternate(graph)[target, page] if len(page) else np.zeros(0, bool)
    not_200 = (broken(graph) | (graph.redirect_to != NONE))[target]
    # A home page that sends each visitor to a language is the usual x-default.
    is_default = (table["code"].str.lower() == "x-default").to_numpy(bool)
    chooses = is_default & look_up(graph.is_page, redirect_end(graph)[target], False)
    names_no_other = canonical_step(graph) == NONE
    # A page that is not its own canonical need not have its hreflang right.
    is_own, lower = names_no_other[page], table["code"].str.lower()
    urls_of_its_code = table.groupby([page, lower])["target"].transform("nunique").to_numpy()
    is_first = ~table["page"].duplicated().to_numpy(bool)
    names_itself = np.isin(page, page[redirect_end(graph)[target] == page])
    relative = graph.column("relative_hreflang")[page]
    of_annotations = [
        (INVALID, "invalid code", ~valid),
        (NOT_200, "not 200", not_200 & ~chooses),
        (NO_RETURN, "no return link", is_other_page & ~returned),
        (ONE_URL, "names itself for another language", _claims_another_language(graph, table)),
        (TWO_URLS, "one code for several URLs", urls_of_its_code > 1),
        (TO_NOINDEX, "noindex", graph.noindex[target]),
        (TO_VARIANT, "names another canonical", is_own & ~names_no_other[target]),
        (None, "unchecked", ~not_200 & ~graph.is_page[target]),
    ]
    cases = [
        *((*case, code, target) for case in of_annotations),
        (RELATIVE, "relative URL", is_first & relative.astype(bool), relative, page),
        (NO_SELF, "does not name itself", is_first & is_own & ~names_itself, None, page),
    ]
    rows = [
        pd.DataFrame(
            {
                "issue": issue and issue.name,
                "url": graph.url[page[mask]],
                "code": None if codes is None else codes[mask],
                "alternate": graph.url[alternate[mask]],
                "detail": detail,
            },
            dtype=object,
        )
        for issue, detail, mask, codes, alternate in cases
    ]
    return pd.concat(rows, ignore_index=True)


def _claims_another_language(graph: Graph, table: pd.DataFrame) -> Mask:
    """The annotations by which a page stands for a language that has a version of its own.

    If all name the page itself, they promise translations whether or not any exists.
    """
    page, target = (table[name].to_numpy(np.int32) for name in ("page", "target"))
    language, family = table["code"].str[:2].str.lower().to_numpy(object), versions(graph)
    meant = meant_language(graph)
    claims = (page == target) & (language != meant[page])
    if claims.any():
        existing = pd.MultiIndex.from_arrays([family[graph.pages], meant[graph.pages]])
        has_a_version = pd.MultiIndex.from_arrays([family[page], language]).isin(existing)
        languages = pd.Series(language).mask(language == "x-").groupby(page).transform("nunique")
        names_only_itself = ~np.isin(page, page[page != target]) & (languages > 1).to_numpy(bool)
        claims &= has_a_version | (names_only_itself & (language != "x-"))
    return np.asarray(claims, bool)
