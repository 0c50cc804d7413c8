"""Each page's place in the link graph."""

import numpy as np
import pandas as pd

from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, inlinks, link_occurrences, outlinks
from analysis.metrics.structure.connectivity import components
from analysis.metrics.structure.fragility import dominated
from analysis.metrics.structure.hits import hits
from analysis.metrics.structure.navigation import (
    content_depth,
    content_inlinks,
    is_dead_end,
    is_navigation_only,
)
from analysis.metrics.structure.segments import segments
from analysis.model.columns import nullable_int
from analysis.model.graph import Graph
from analysis.model.issues import LINKS, Report

REPORT = Report("structure", 170, needs=LINKS)


@REPORT.rows
def structure(graph: Graph) -> pd.DataFrame:
    """Return a row for each page, with its measures in the link graph."""
    pages, component = graph.pages, components(graph)
    hub, authority = hits(graph)
    return pd.DataFrame(
        {
            "url": graph.url[pages],
            "segment": segments(graph).name_of(pages),
            "pagerank": ranking(graph).rank[pages],
            "inlinks": inlinks(graph)[pages],
            "link_occurrences": link_occurrences(graph)[pages],
            "content_inlinks": content_inlinks(graph)[pages],
            "outlinks": outlinks(graph)[pages],
            "click_depth": nullable_int(click_depth(graph)[pages]),
            "content_depth": nullable_int(content_depth(graph)[pages]),
            "navigation_only": is_navigation_only(graph)[pages],
            "dead_end": is_dead_end(graph)[pages],
            "hits_hub": hub,
            "hits_authority": authority,
            "component": component,
            "component_size": np.bincount(component)[component],
            "dominated": nullable_int(dominated(graph)[pages]),
        }
    )
