"""The families of URLs that the crawl sampled, or stopped following."""

import re

import numpy as np
import pandas as pd

from analysis.metrics.facets import is_an_open_facet
from analysis.model.columns import first_of
from analysis.model.graph import Graph, cached, numbers
from analysis.model.issues import MEDIUM, Report
from analysis.model.tickets import Action, OnePer, Ticket
from crawlgraph.core.families import as_regex, shown
from crawlgraph.core.items import Reason
from crawlgraph.store.links import Mask

REPORT = Report("traps", 80, detail="pattern")


def _pages_in_traps(graph: Graph) -> Mask:
    table = _families(graph)
    found = np.zeros(graph.count, bool)
    for family in table.loc[table["is_open"], "pattern"]:
        search = re.compile(as_regex(family)).search
        found[graph.pages] |= np.array([bool(search(it)) for it in graph.url[graph.pages]], bool)
    return found


TRAP = REPORT.issue(
    "crawl_trap",
    MEDIUM,
    "The site makes indexable URLs without end, on which search engines spend their visits.",
    "Stop linking further, or block the pattern in robots.txt. Crawl with traps=off if it is real.",
    title="URLs without end",
    ticket=Ticket(
        "Put an end to the URLs like {detail}",
        edit="Stop linking to further URLs like {detail} where they have nothing to show, and "
        "answer 404 for those.",
        check="A new crawl ends without this pattern among the URLs without end.",
        one_per=OnePer.DETAIL,
        action=Action.EDIT_TEMPLATE,
        mends=(
            *("exact_duplicate", "near_duplicate", "mostly_template", "indexable_view"),
            *("thin_page", "deep", "near_orphan", "bottleneck", "not_in_sitemap"),
        ),
        covers=_pages_in_traps,
    ),
)


@REPORT.rows
def traps(graph: Graph) -> pd.DataFrame:
    """Return a row for each family, with the number of URLs skipped and the first of them."""
    table = _families(graph)
    return table.assign(
        pattern=table["pattern"].map(shown).astype(object),
        issue=first_of([(table["is_open"].to_numpy(bool), TRAP.name)], len(table)),
    )[["pattern", "skipped", "url", "issue", "reason", "fetched"]]


@cached
def _families(graph: Graph) -> pd.DataFrame:
    """A family `is_open` if search engines would index its pages."""
    rows = numbers(np.isin(graph.reason, (Reason.TRAP, Reason.SAMPLED)))
    skipped = pd.DataFrame(
        {
            "pattern": graph.column("detail")[rows],
            "url": graph.url[rows],
            "reason": graph.reason[rows],
            "facet": is_an_open_facet(graph)[rows],
        },
        dtype=object,
    )
    table = skipped.groupby("pattern", as_index=False).agg(
        skipped=("url", "size"),
        url=("url", "first"),
        reason=("reason", "max"),
        facets=("facet", "mean"),
    )
    tally = graph.reader.families().set_index("pattern").reindex(table["pattern"]).astype(float)
    is_open = (2 * tally["lookalikes"] >= tally["run"]).to_numpy(bool)
    is_open = is_open | (table["reason"] == Reason.TRAP).to_numpy(bool)
    # Sorts and filters multiply every other parameter too, and are a finding of their own.
    is_open &= (table["facets"] < 0.5).to_numpy(bool)
    return table.assign(is_open=is_open, fetched=pd.array(tally["fetched"].to_numpy(), "Int64"))
