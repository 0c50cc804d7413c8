"""hreflang annotations that search engines would drop."""

import re

import numpy as np
import pandas as pd

from analysis.metrics.alternates import names_as_alternate
from analysis.metrics.coverage import broken
from analysis.metrics.indexability import indexable
from analysis.metrics.redirects import redirect_end
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.issues import MARKUP, MEDIUM, Report

REPORT = Report("hreflang", 110, needs=MARKUP, about=("url", "alternate"), target="alternate")

INVALID = REPORT.issue(
    "hreflang_invalid_code",
    MEDIUM,
    "The code is not a language, or a language and a region, so the annotation is ignored.",
    "Use an ISO 639-1 language with an optional ISO 3166-1 region, as in en-GB; or x-default.",
)
NOT_200 = REPORT.issue(
    "hreflang_to_non_200",
    MEDIUM,
    "The alternate redirects or answers with an error, so the annotation is ignored.",
    "Name the URL at which the translation answers 200.",
)
NO_RETURN = REPORT.issue(
    "hreflang_no_return",
    MEDIUM,
    "The alternate does not name this page in turn, so neither annotation counts.",
    "Put the same set of hreflang links on every version of the page.",
)

_CODE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2})|-419)?")


def is_valid(code: str) -> bool:
    """Return whether search engines accept this hreflang code."""
    import pycountry  # slow to load, and most sites have no hreflang

    parts = _CODE.fullmatch(code.lower())
    if parts is None:
        return code.lower() == "x-default"
    language, script, region = parts.groups()
    return bool(
        pycountry.languages.get(alpha_2=language)
        and (not script or pycountry.scripts.get(alpha_4=script))
        and (not region or region == "xk" or pycountry.countries.get(alpha_2=region))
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
    cases = [
        (INVALID.name, "invalid code", ~valid),
        (NOT_200.name, "not 200", not_200 & ~chooses),
        (NO_RETURN.name, "no return link", is_other_page & ~returned),
        (None, "unchecked", ~not_200 & ~graph.is_page[target]),
    ]
    rows = [
        pd.DataFrame(
            {
                "issue": issue,
                "url": graph.url[page[mask]],
                "code": code[mask],
                "alternate": graph.url[target[mask]],
                "detail": detail,
            },
            dtype=object,
        )
        for issue, detail, mask in cases
    ]
    return pd.concat(rows, ignore_index=True)
