"""The report of navigation links, with the rule that made each one so."""

import numpy as np
import pandas as pd

from analysis.metrics.structure.navigation import by_repetition, is_navigation, same_links
from analysis.model.graph import Graph
from analysis.model.issues import LINKS, Report
from analysis.model.link_matrix import column_counts
from analysis.model.link_rows import POSITION_NAMES

REPORT = Report("navigation", 190, needs=LINKS, about=("target",))


@REPORT.rows
def navigation(graph: Graph) -> pd.DataFrame:
    """Return a row for each distinct navigation link, that on most pages first."""
    links = graph.links
    _, slots, held = same_links(graph, is_navigation(graph) & graph.internal[links.target])
    table = pd.DataFrame(
        {
            "target": graph.url[links.target[slots]],
            "anchor": graph.anchor_words[links.anchor[slots]],
            "position": POSITION_NAMES[links.position[slots]],
            "pages": column_counts(held),
            "decided_by": np.where(by_repetition(graph)[slots], "repetition", "position"),
        }
    )
    return table.sort_values("pages", ascending=False, kind="stable", ignore_index=True)
