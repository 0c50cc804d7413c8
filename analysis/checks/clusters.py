"""Clusters of pages on much the same subject, which may compete with each other."""

import numpy as np
import pandas as pd

from analysis.metrics.locales import locale_folder, versions
from analysis.metrics.roles.assign import applies_to
from analysis.metrics.roles.own_text import own_words
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.similarity.hamming import EXACT_UP_TO, CloseHashes
from analysis.metrics.similarity.texts import minhashes, texts
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, TEXT, Report, Trait
from analysis.model.roles import CONTENT_ONLY
from analysis.model.tickets import Ticket
from crawlgraph.store.links import Mask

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
    title="Similar pages that compete",
    ticket=Ticket(
        "Stop {pages} from competing for the same searches",
        mends=("repeated_title", "repeated_h1", "repeated_description"),
    ),
    roles=CONTENT_ONLY,
)

_MORE_THAN_CHANCE = 0.3
_MOSTLY_OWN = 0.5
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
    table = table.assign(
        title=graph.title[pages],
        h1=graph.column("h1")[pages],
        locale=locale_folder(graph)[pages],
    )

    share = _shares_a_name(table).groupby(table["label"]).transform("mean")
    risk = np.select(
        [share > _HIGH_SHARE, (share > 0) | (table["size"] > _MANY_PAGES)], [HIGH, MEDIUM], LOW
    )
    # Variants and translations are meant to be alike, and so is all but content.
    rivals = table.assign(family=versions(graph)[pages])[
        (distinct(graph) & applies_to(graph, COMPETING))[pages]
    ].drop_duplicates(["label", "family"])
    competes = _shares_a_name(rivals) & _shares_own_text(graph, rivals)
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
    folded = table.assign(**{it: table[it].map(str.casefold, "ignore") for it in ("title", "h1")})
    title, h1 = (
        folded.duplicated(["label", "locale", name], keep=False) & table[name].notna()
        for name in ("title", "h1")
    )
    return title | h1


def _shares_own_text(graph: Graph, table: pd.DataFrame) -> Mask:
    """Pages that are mostly their template are alike for that reason, and are thin instead."""
    pages = table["page"].to_numpy()
    return np.asarray(own_words(graph)[pages] >= _MOSTLY_OWN * graph.word_count[pages])
