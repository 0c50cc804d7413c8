"""The causes of a comparison, each with how many rows it explains."""

import numpy as np
import pandas as pd

from analysis.model.graph import Objects
from analysis.model.issues import HIGH, MEDIUM, SEVERITIES
from analysis.tools.compare.crawl_pair import SOURCES
from analysis.tools.compare.uncertainty import are_gaps
from crawlgraph.store.links import Ints

EFFECTS = [
    *("deeper", "nearer", "removed", "added", "new_orphan", "resolved_orphan"),
    *("less_rank", "more_rank", "new_issue", "resolved_issue", "indexability", "status", "content"),
]
_LOSSES = ("deeper", "removed", "less_rank")
_MOVES = {"click_depth": ("deeper", "nearer"), "rank": ("more_rank", "less_rank")}


def cause_table(changes: pd.DataFrame) -> pd.DataFrame:
    """Return causes.csv: confirmed causes first and gaps in a crawl last, each by their harm.

    Among those of one `harm`, the widest come first. A minor fault in a link counts once towards
    that order, however many pages hold the link.
    """
    rows = changes[changes["cause"].notna()]
    effect = rows["change"].to_numpy(object, copy=True)
    for change, (up, down) in _MOVES.items():
        moved = effect == change
        old, new = (rows.loc[moved, it].astype(float).fillna(np.inf) for it in ("old", "new"))
        effect[moved] = np.where(new > old, up, down)
    figures = rows.assign(
        is_gap=are_gaps(rows["cause"]),
        is_sure=rows["certainty"] == "confirmed",
        **{name: effect == name for name in (*EFFECTS, "moved")},
        harm=_harm(rows, effect),
    ).groupby("cause")
    linking = rows[rows[SOURCES].notna()].explode(SOURCES)
    linking["url"] = linking[SOURCES]
    table = figures[EFFECTS].sum()
    table.insert(0, "urls", _distinct_urls(rows, linking))
    table.insert(1, "certainty", np.where(figures["is_sure"].any(), "confirmed", "candidate"))
    table["linking_pages"] = _distinct_urls(linking).reindex(table.index, fill_value=0)
    width = _distinct_urls(rows, linking[linking["severity"] == HIGH])
    table["moved"] = figures["moved"].sum()
    harm = figures["harm"].min()
    table["harm"] = np.array([*SEVERITIES, None])[harm]
    return table.iloc[
        np.lexsort((-width, harm, ~figures["is_sure"].any(), figures["is_gap"].any()))
    ].reset_index()


def _harm(rows: pd.DataFrame, effect: Objects) -> Ints:
    """The place of each row's harm among the severities, or one past them if it does none."""
    severity = rows["severity"].map(SEVERITIES.index, na_action="ignore").fillna(len(SEVERITIES))
    has_left_the_index = (effect == "indexability") & (rows["old"] == "indexable")
    is_a_loss = np.isin(effect, _LOSSES) | has_left_the_index.to_numpy(bool)
    otherwise = np.where(is_a_loss, SEVERITIES.index(MEDIUM), len(SEVERITIES))
    is_mended = np.isin(effect, ("resolved_issue", "resolved_orphan"))
    return np.where(is_mended, otherwise, np.minimum(severity.to_numpy(int), otherwise))


def _distinct_urls(*parts: pd.DataFrame) -> "pd.Series[int]":
    return pd.concat([it[["cause", "url"]] for it in parts]).groupby("cause")["url"].nunique()
