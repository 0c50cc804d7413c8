"""Clusters of pages on much the same subject, which may compete with each other."""

import numpy as np
import pandas as pd

from analysis.metrics.alternates import hreflang_family
from analysis.metrics.pagination import is_later_page
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.similarity.hamming import EXACT_UP_TO, CloseHashes
from analysis.metrics.similarity.texts import minhashes, texts
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, TEXT, Report, Trait

REPORT = Report(
    "clusters",
    50,
    needs=TEXT,
    traits=Trait.DEPENDS_ON_COVERAGE | Trait.DEPENDS_ON_TEXT | Trait.RESOLVED_BY_CANONICAL,
    together="cluster",
)

COMPETING = REPORT.issue(
    "competing_pages",
    MEDIUM,
    "Indexable pages with similar text and the same title or H1 compete for the same searches.",
    "Give each a title, an H1 and text of its own, or merge those that serve one purpose.",
)

_MORE_THAN_CHANCE = 0.3
_HIGH_SHARE = 0.3
_MANY_PAGES = 10


def are_approximate(graph: Graph) -> bool:
    """Return whether the site has so many texts that the search for clusters may miss some."""
    return len(texts(graph).first_page) > EXACT_UP_TO


@REPORT.rows
def clusters(graph: Graph) -> pd.DataFrame:
    """Return a row for each page in a cluster, the largest cluster first."""
    text = texts(graph)
    minhashes(graph)  # Read here, since the search asks for estimates from other threads.
    label = CloseHashes(
        text.simhash,
        graph.options.cluster_threshold,
        lambda ones, others: text.estimates(ones, others) >= _MORE_THAN_CHANCE,
    ).label
    pages = numbers(text.number != NONE)
    labels = label[text.number[pages]]
    sizes = np.bincount(labels)[labels]
    table = pd.DataFrame({"page": pages, "label": labels, "size": sizes})
    table = table[sizes >= graph.options.min_cluster_size]
    table["first"] = table.groupby("label")["page"].transform("min")
    table = table.sort_values(
        ["size", "first", "page"], ascending=[False, True, True], ignore_index=True
    )
    pages = table["page"].to_numpy()
    table = table.assign(title=graph.title[pages], h1=graph.column("h1")[pages])

    share = _shares_a_name(table).groupby(table["label"]).transform("mean")
    risk = np.select(
        [share > _HIGH_SHARE, (share > 0) | (table["size"] > _MANY_PAGES)], [HIGH, MEDIUM], LOW
    )
    # Variants, translations and the later pages of a listing are meant to be alike.
    rivals = table.assign(family=hreflang_family(graph)[pages])[
        (distinct(graph) & ~is_later_page(graph))[pages]
    ]
    competes = _shares_a_name(rivals.drop_duplicates(["label", "family"]))
    competes = competes.reindex(table.index, fill_value=False)
    return pd.DataFrame(
        {
            "cluster": pd.factorize(table["label"])[0] + 1,
            "url": graph.url[pages],
            "size": table["size"],
            "risk": risk,
            "title": table["title"],
            "issue": first_of([(competes.to_numpy(bool), COMPETING.name)], len(table)),
        }
    )


def _shares_a_name(table: pd.DataFrame) -> "pd.Series[bool]":
    title, h1 = (
        table.duplicated(["label", name], keep=False) & table[name].notna()
        for name in ("title", "h1")
    )
    return title | h1
