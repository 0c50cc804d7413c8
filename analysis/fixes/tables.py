"""All fixes, ranked."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.fixes.duplicates import duplicate_fixes
from analysis.fixes.facets import facet_fixes
from analysis.fixes.fix import Fix
from analysis.fixes.folding import fold
from analysis.fixes.links import dead_url_fixes, link_fixes
from analysis.fixes.merging import merged
from analysis.fixes.orphans import orphan_fixes
from analysis.fixes.pages import page_fixes
from analysis.fixes.wording import with_terms_explained
from analysis.metrics.traffic import visit_measure
from analysis.metrics.unwritten import unwritten_page
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.issues import LINKS, Issue
from analysis.model.tickets import Action, OnePer, Priority
from crawlgraph.store.links import Mask

_FIXERS = {
    OnePer.LINK: link_fixes,
    OnePer.DEAD_URL: dead_url_fixes,
    OnePer.LACK_OF_LINKS: orphan_fixes,
    OnePer.COPY: duplicate_fixes,
    OnePer.PARAMETER: facet_fixes,
}
"""Each takes the findings of one issue. `page_fixes` takes those of all other issues."""
_COLUMNS = [
    *("fix", "action", "target", "replacement", "position", "pages_affected", "gain", "clicks"),
    *("edit", "source", "anchor", "urls", "issue", "priority", "title", "why", "check"),
    "also_mends",
]


def ranked_fixes(graph: Graph, findings: pd.DataFrame, issues: Mapping[str, Issue]) -> list[Fix]:
    """Return all fixes, by their priority, then by clicks, and then by the rank at stake."""
    by_issue = {issues[str(name)]: rows for name, rows in findings.groupby("issue")}
    left, mended = fold(graph, by_issue)
    fixes = []
    for issue, rows in left.items():
        fixer = _FIXERS.get(issue.ticket.one_per)
        own = merged(graph, fixer(graph, issue, rows)) if fixer else page_fixes(graph, issue, rows)
        for fix in own:
            fix.gain = round(min(float(fix.gain), 1.0), 12)
            fix.also_mends = _also_mends(graph, fix, mended.get(issue, {}))
            fixes.append(fix)

    def order(fix: Fix) -> tuple[object, ...]:
        stakes = -fix.clicks, -fix.gain, -len(fix.pages)
        return list(Priority).index(fix.priority), *stakes, fix.urls[0][0], fix.issue.name

    return sorted(fixes, key=order)


def _also_mends(graph: Graph, fix: Fix, mended: dict[str, Mask]) -> tuple[str, ...]:
    at = np.array([graph.number(url) for url, _ in fix.urls] if mended else [], np.int32)
    at = np.concatenate([at, look_up(unwritten_page(graph), at, NONE)])
    if fix.issue.ticket.covers:
        return tuple(name for name, mask in sorted(mended.items()) if mask.any())
    return tuple(name for name, mask in sorted(mended.items()) if mask[at[at != NONE]].any())


def fix_table(graph: Graph, fixes: list[Fix]) -> pd.DataFrame:
    """Return fixes.csv, with a row for each fix."""
    has_traffic = visit_measure(graph) is not None
    rows = []
    for number, fix in enumerate(fixes, 1):
        target, better = fix.pattern or fix.urls[0]
        is_a_link = fix.position and fix.action is not Action.LINK_ORPHAN
        has_a_source = fix.position or fix.issue.ticket.one_per is OnePer.TARGET
        rows.append(
            {
                "fix": number,
                "action": fix.action.value,
                "target": target,
                "replacement": better,
                "position": fix.position,
                "pages_affected": len(fix.pages if is_a_link else fix.urls),
                "gain": fix.gain if LINKS.are_met(graph) else None,
                "clicks": int(fix.clicks) if has_traffic else None,
                "source": graph.url[fix.pages[0]] if has_a_source else None,
                "anchor": fix.anchor or None,
                "urls": len(fix.urls),
                "issue": fix.issue.name,
                "priority": fix.priority.value,
                "also_mends": ",".join(fix.also_mends) or None,
                **with_terms_explained(fix.word(graph, fix))._asdict(),
            }
        )
    types = dict.fromkeys(("fix", "pages_affected", "clicks", "urls"), "Int64") | {"gain": "float"}
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object).astype(types)


def fix_urls(fixes: list[Fix]) -> pd.DataFrame:
    """Return fix_urls.csv, with a row for each URL of each fix."""
    rows = [(number, *pair) for number, fix in enumerate(fixes, 1) for pair in fix.urls]
    return pd.DataFrame(rows, columns=["fix", "url", "replacement"], dtype=object).astype(
        {"fix": int}
    )
