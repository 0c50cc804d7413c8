"""Charts of pages: their depth, their state, their rank and their clicks."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd

from analysis.model.columns import plain_values
from analysis.model.wording import figure
from analysis.output.html.charts import (
    BLUE,
    GREY,
    ORANGE,
    RED,
    Figure,
    axis,
    chart,
    hover,
    label,
    whole_ticks,
)
from crawlgraph.core.text import counted

_DEEP = 4
_DEEPEST_SHOWN = 12
_MOST_POINTS = 1_500
_STATES = {
    None: ("Indexable", BLUE),
    "canonical": ("Variant of a canonical", GREY),
    "noindex": ("Noindex", GREY),
    "redirect": ("Redirect", GREY),
    "not_html": ("Not HTML", GREY),
    "blocked": ("Blocked by robots.txt", GREY),
    "soft_404": ("Soft 404", RED),
    "error": ("Error", RED),
    "refused": ("Refused", ORANGE),
    "failed": ("No answer", ORANGE),
    "skipped": ("Skipped", GREY),
    "queued": ("Not requested yet", GREY),
}
_MOST_STATES = 12


def _bars(counts: Mapping[str, int], colours: list[str], noun: str, along: str = "y") -> Figure:
    return {
        "type": "bar",
        "orientation": "v" if along == "y" else "h",
        "x" if along == "y" else "y": list(counts),
        along: list(counts.values()),
        "text": list(map(figure, counts.values())),
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": colours, "cornerradius": 3},
        **hover(f"{name}: {counted(count, noun)}" for name, count in counts.items()),
    }


def depths(pages: pd.DataFrame) -> Figure | None:
    """Return the bars of pages by click depth, or None if there is no page."""
    depth = pages.loc[pages["outlinks"].notna(), "click_depth"]
    if depth.empty:
        return None
    found = depth.dropna().clip(upper=_DEEPEST_SHOWN).value_counts().sort_index()
    counts = {
        f"{clicks}{'+' if clicks == _DEEPEST_SHOWN else ''}": int(count)
        for clicks, count in found.items()
    }
    colours = [ORANGE if clicks >= _DEEP else BLUE for clicks in found.index]
    if cut_off := int(depth.isna().sum()):
        counts["no path"] = cut_off
    return chart(
        [_bars(counts, [*colours, RED], "page")],
        xaxis=axis("Clicks from the root", type="category", showgrid=False),
        yaxis=axis(range=[0, 1.12 * max(counts.values())], visible=False),
    )


def states(pages: pd.DataFrame) -> Figure | None:
    """Return the bars of URLs by what they answer, or None if there is no URL."""
    if pages.empty:
        return None
    pairs = zip(*(plain_values(pages[it]) for it in ("indexability_reason", "status")), strict=True)
    found = Counter(pairs).most_common(_MOST_STATES)
    counts = {
        _STATES[why][0] + (f" ({status})" if status else ""): it for (why, status), it in found
    }
    colours = [_STATES[why][1] for (why, _), _ in found]
    return chart(
        [_bars(counts, colours, "URL", "x")],
        height=min(30 + 45 * len(counts), 300),
        xaxis=axis(range=[0, 1.2 * max(counts.values())], visible=False),
        yaxis=axis(type="category", autorange="reversed", ticksuffix=" ", showgrid=False),
    )


def _points(
    rows: pd.DataFrame, x: np.ndarray, y: np.ndarray, origin: str, said: list[str]
) -> Figure:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [float(f"{it:.4g}") for it in x],
        "y": [float(f"{it:.4g}") for it in y],
        "marker": {"color": BLUE, "size": 8 if len(rows) < 200 else 5, "opacity": 0.55},
        **hover(
            f"<b>{label(url.removeprefix(origin))}</b><br>{figure(rank, '%')} of rank, {more}"
            for url, rank, more in zip(rows["url"], rows["pagerank"], said, strict=True)
        ),
    }


def _rank_axis(title: str, ranks: np.ndarray) -> Figure:
    low, high = np.log10(ranks.min()) - 0.1, np.log10(ranks.max()) + 0.1
    steps = (1,) if high - low > 2 else (1, 2, 5)
    ticks = [step * 10.0**power for power in range(-9, 1) for step in steps]
    span = [round(min(low, high - 0.7), 3), round(high, 3)]
    return axis(
        title, type="log", range=span, tickvals=ticks, ticktext=[figure(it, "%") for it in ticks]
    )


def rank_by_depth(sample: pd.DataFrame, origin: str) -> Figure | None:
    """Return the scatter of rank against click depth, or None if no page has a depth."""
    rows = sample.dropna(subset="click_depth")
    if rows.empty:
        return None
    depth, rank = rows["click_depth"].to_numpy(float), rows["pagerank"].to_numpy(float)
    # Spread sideways by the golden ratio, so that the points of one depth can be told apart.
    spread = ((np.arange(len(rows)) * 0.618 + 0.5) % 1 - 0.5) * 0.6
    return chart(
        [_points(rows, depth + spread, rank, origin, [f"depth {it:.0f}" for it in depth])],
        xaxis=axis("Clicks from the root", showgrid=False, **whole_ticks(depth.max())),
        yaxis=_rank_axis("Share of rank", rank),
    )


def rank_by_visits(pages: pd.DataFrame, measure: str, origin: str) -> Figure | None:
    """Return the scatter of visits against rank, or None if no ranked page has a visit."""
    rows = (
        pages[pages[measure].fillna(0) > 0]
        .dropna(subset="pagerank")
        .nlargest(_MOST_POINTS, measure)
    )
    if rows.empty:
        return None
    visits, rank = rows[measure].to_numpy(float), rows["pagerank"].to_numpy(float)
    return chart(
        [_points(rows, rank, visits, origin, [f"{it:,.0f} {measure}" for it in visits])],
        xaxis=_rank_axis("Share of rank", rank),
        yaxis=axis(
            measure.capitalize(),
            type="log",
            dtick=1 if visits.max() > 30 * visits.min() else "D2",
            tickformat="~s",
        ),
    )
