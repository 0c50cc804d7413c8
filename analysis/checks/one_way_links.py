"""The report of content links that no link returns."""

import pandas as pd

from analysis.metrics.structure.reciprocity import reciprocity
from analysis.model.graph import Graph
from analysis.model.issues import LINKS, Report

REPORT = Report("one_way_links", 200, needs=LINKS, about=("source", "target"))


@REPORT.rows
def one_way_links(graph: Graph) -> pd.DataFrame:
    """Return the links by the rank of their target, since a link back is worth that much."""
    source, target = reciprocity(graph).top
    return pd.DataFrame({"source": graph.url[source], "target": graph.url[target]}, dtype=object)
