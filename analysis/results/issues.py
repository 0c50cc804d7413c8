"""issues.csv, which sums up the findings, and the health score that follows from it."""

from typing import Any

import numpy as np
import pandas as pd

from analysis.metrics.coverage import unread
from analysis.metrics.indexability import indexable
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import visit_measure, visits_at
from analysis.model.graph import Graph
from analysis.model.issues import HIGH, LOW, MEDIUM, SEVERITIES, Trait
from analysis.results.catalogue import ISSUES, having

_WEIGHTS = {HIGH.value: 0.25, MEDIUM.value: 0.08, LOW.value: 0.02}
"""The part of the score that an issue takes away when every page has it."""
_MOST_UNREAD = 0.2
_COLUMNS = ["issue", "severity", "urls", "share", "why", "how_to_fix", "file"]


def issue_table(graph: Graph, found: pd.DataFrame) -> pd.DataFrame:
    """Return issues.csv, sorted by severity, then by clicks, and then by the number of URLs."""
    pages, has_traffic = int((in_scope(graph) & graph.is_page).sum()), bool(visit_measure(graph))
    rows: list[dict[str, Any]] = []
    for name, group in found.groupby("issue"):
        issue, severity = ISSUES[str(name)], group["severity"].min()
        affected = group["url"].unique()
        # The mild cases of an issue, such as tool links on every page, must not swell its worst.
        worst = group[group["severity"] == severity]
        is_in_links = Trait.IN_LINK in issue.traits
        concerned = max(
            issue.extent(graph).sum() if issue.extent else worst["url"].nunique(),
            worst["target"].nunique() if is_in_links else 0,
        )
        cells = name, severity, len(affected), min(1.0, concerned / max(pages, 1))
        rows.append(
            dict(zip(_COLUMNS, (*cells, issue.why, issue.how_to_fix), strict=False))
            | {
                "file": f"{issue.report.name}.csv",
                "clicks": visits_at(graph, list(affected)) if has_traffic else 0,
                "targets": group["target"].nunique() if issue.is_in_a_target else None,
            }
        )
    rows.sort(key=lambda it: (SEVERITIES.index(it["severity"]), -it["clicks"], -it["urls"]))
    table = pd.DataFrame(rows, columns=_COLUMNS + ["clicks"] * has_traffic)
    targets = pd.array([it["targets"] for it in rows], "Int64")
    return table.assign(points_lost=_points_lost(table), targets=targets)


def _points_lost(table: pd.DataFrame) -> np.ndarray:
    """Each issue keeps a part of the score; the loss is shared out in proportion."""
    weight, share = table["severity"].map(_WEIGHTS).to_numpy(float), table["share"].to_numpy(float)
    cost = -np.log1p(-weight * np.sqrt(share)) * ~having(Trait.FROM_TRAFFIC, table["issue"])
    return np.asarray(np.round(-100 * np.expm1(-cost.sum()) * cost / (cost.sum() or 1), 2))


def why_no_score(graph: Graph) -> str | None:
    """Return the reason why too little of the site was read for a score, if it was."""
    missed, known = int(unread(graph).sum()), int(graph.internal.sum())
    if not len(graph.pages):
        return "no page was read"
    if missed > _MOST_UNREAD * known:
        return f"{missed:,} of the {known:,} known URLs are unread"
    return None


def health_score(graph: Graph, table: pd.DataFrame) -> int | None:
    """Return the score for issues.csv, rounded down so that only a site without issues has 100."""
    if why_no_score(graph):
        return None
    has_issues = (~having(Trait.FROM_TRAFFIC, table["issue"])).any()
    score = min(int(100 - table["points_lost"].sum()), 99) if has_issues else 100
    return score if indexable(graph).any() else min(score // 10, 9)
