"""The `fail_on` option: which findings make a command fail."""

from collections.abc import Iterable

import pandas as pd

from analysis.model.graph import Graph
from analysis.model.issues import SEVERITIES, Trait
from analysis.results.catalogue import ISSUES
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import CrawlgraphError, OptionError


def check_gates(gates: Iterable[str], is_compared: bool) -> None:
    """Raise OptionError for a gate that is neither a severity nor an issue that can be found."""
    known = [*SEVERITIES, *ISSUES]
    for gate in gates:
        if gate in ISSUES and Trait.COMPARISON_ONLY in ISSUES[gate].traits and not is_compared:
            raise OptionError(
                f"Only a comparison can find {gate}: give it to `crawlgraph compare`."
            )
        if gate not in known:
            advice = nearest(gate, known)
            raise OptionError(
                f"Option fail_on takes a severity or an issue, not {gate!r}. {advice}"
            )


def matching_gates(table: pd.DataFrame, gates: list[str]) -> list[str]:
    """Return the table's issues that are named, or that are of a named severity or worse."""
    mildest = max((SEVERITIES.index(gate) for gate in gates if gate in SEVERITIES), default=-1)
    matches = table["issue"].isin(gates) | table["severity"].isin(SEVERITIES[: mildest + 1])
    return list(table.loc[matches, "issue"])


def check_can_judge(gates: list[str], graph: Graph, *earlier: Graph) -> None:
    """Raise CrawlgraphError if passing the gates would say nothing of the site."""
    path = graph.reader.path
    if gates and not (len(graph.pages) and graph.metadata.finished):
        problem = "was interrupted" if len(graph.pages) else "has no page"
        raise CrawlgraphError(
            f"--fail-on cannot judge {path}, since it {problem}. Resume it first."
        )
    for gate in filter(ISSUES.__contains__, gates):
        for each in (graph, *earlier):
            if need := ISSUES[gate].unmet_need(each):
                raise CrawlgraphError(
                    f"--fail-on cannot judge {gate}, since {each.reader.path} lacks {need.words}."
                )
