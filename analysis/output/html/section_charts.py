"""Charts of the site's structure: its sections, the flow between them, and the map."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.model.columns import as_dicts
from analysis.model.wording import figure
from analysis.output.html.charts import GREY, PALETTE, Figure, axis, chart, hover, label
from analysis.results.overview import OTHERS, Overview
from crawlgraph.core.text import counted

_LABELS = 24
_LONGEST_LABEL = 30
_LETTER = (0.014, 0.085)
"""The width and height that a letter takes of the map, which spans 2 by 2."""


def treemap(boxes: pd.DataFrame) -> Figure | None:
    """Return the treemap of sections and folders by rank, or None if no page is ranked."""
    if boxes.empty:
        return None
    sections = boxes.groupby("section", as_index=False)[["pages", "rank", "troubled"]].sum()
    place = {name: str(number) for number, name in enumerate(sections["section"])}
    inner = boxes[boxes.duplicated("section", keep=False)]
    rows = as_dicts(pd.concat([sections.assign(folder=None), inner]))
    cells = [
        {
            "ids": str(number),
            "parents": place[it["section"]] if it["folder"] else "site",
            "labels": label(it["folder"] or it["section"], 40),
            # A section's area is the sum of its folders'.
            "values": round(it["rank"], 9)
            * bool(it["folder"] or it["section"] not in set(inner["section"])),
            "colors": round(it["troubled"] / it["pages"], 3),
            "hovertext": f"<b>{label(it['section'])}</b> {label(it['folder'] or '')}<br>"
            f"{figure(it['rank'], '%')} of rank, in {counted(it['pages'], 'page')}<br>"
            f"{it['troubled']:,} with an issue of medium severity or worse",
        }
        for number, it in enumerate(rows)
    ]
    share = round(float(boxes["troubled"].sum() / boxes["pages"].sum()), 3)
    cells.append(dict(zip(cells[0], ("site", "", "Whole site", 0, share, ""), strict=True)))
    columns = {name: [cell[name] for cell in cells] for name in cells[0]}
    scale = {
        "orientation": "h",
        "y": 0,
        "yanchor": "top",
        "thickness": 8,
        "len": 0.5,
        "tickformat": ".0%",
        "outlinewidth": 0,
    }
    marker = {
        "colors": columns.pop("colors"),
        "colorscale": [[0, "#cfe6f5"], [0.5, "#f9e3ad"], [1, "#ec9a55"]],
        "cmin": 0,
        "cmax": 1,
        "colorbar": scale,
        "line": {"color": "#fff", "width": 1},
    }
    trace = {
        "type": "treemap",
        "hoverinfo": "text",
        "marker": marker,
        "pathbar": {"visible": False},
        **columns,
    }
    return chart(
        [trace],
        height=440,
        uniformtext={"minsize": 9, "mode": "hide"},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


def section_colours(overview: Overview) -> dict[str, str]:
    """Return the colour that each large section has in every chart."""
    names = dict.fromkeys(
        [*overview.points["section"], *overview.flows["source"], *overview.flows["target"]]
    )
    names.pop(OTHERS, None)
    return dict(zip(names, PALETTE, strict=False))


def _faded(colour: str) -> str:
    return "rgba({},{},{},0.35)".format(*bytes.fromhex(colour[1:]))


def flow(flows: pd.DataFrame, colours: Mapping[str, str]) -> Figure | None:
    """Return the Sankey diagram of the rank between sections, or None if none flows."""
    if flows.empty:
        return None
    source, givers = pd.factorize(flows["source"])
    target, takers = pd.factorize(flows["target"])
    names = [*givers, *takers]
    totals = [*np.bincount(source, flows["rank"]), *np.bincount(target, flows["rank"])]
    shown = {"hovertemplate": "%{customdata}<extra></extra>"}
    node = {
        "label": [label(name, 26) for name in names],
        "color": [colours.get(name, GREY) for name in names],
        "customdata": [
            f"{label(name)}: {figure(total, '%')} of rank"
            for name, total in zip(names, totals, strict=True)
        ],
        "pad": 14,
        "thickness": 12,
        "line": {"width": 0},
    }
    link = {
        "source": source.tolist(),
        "target": (target + len(givers)).tolist(),
        "value": flows["rank"].tolist(),
        "color": [_faded(colours.get(name, GREY)) for name in flows["source"]],
        "customdata": [
            f"{label(it['source'])} → {label(it['target'])}: {figure(it['rank'], '%')} of rank"
            for it in as_dicts(flows)
        ],
    }
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "node": node | shown,
        "link": link | shown,
        "textfont": {"shadow": "none"},
    }
    return chart([trace])


def _name(point: Mapping[str, Any], longest: int) -> str:
    if point["is_page"]:
        return label(point["name"], longest)
    return f"{point['pages']:,} more in {label(point['section'], longest)}"


def _collide(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    letters = sum(len(_name(it, _LONGEST_LABEL)) + 2 for it in (one, other)) / 2
    width, height = letters * _LETTER[0], _LETTER[1]
    return abs(one["x"] - other["x"]) < width and abs(one["y"] - other["y"]) < height


def _labelled(points: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The largest points whose labels do not run into each other."""
    chosen: list[dict[str, Any]] = []
    for point in sorted(points, key=lambda it: -it["rank"]):
        chosen += [] if any(_collide(point, it) for it in chosen) else [point]
    return chosen[:_LABELS]


def link_map(overview: Overview, colours: Mapping[str, str]) -> Figure | None:
    """Return the map of the top pages and their strongest links, or None for a single page."""
    if len(overview.points) < 2:
        return None
    largest = overview.points["rank"].max()
    points = [
        it | {"number": number, "size": round(9 + 34 * (it["rank"] / largest) ** 0.5)}
        for number, it in enumerate(as_dicts(overview.points))
    ]
    lines = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
    ends = {
        name: [
            it
            for one, other in overview.lines
            for it in (points[one][name], points[other][name], None)
        ]
        for name in "xy"
    }
    traces: list[Figure] = [lines | ends | {"line": {"color": "#d3dae2", "width": 1}}]
    for section in dict.fromkeys(it["section"] for it in points):
        own = [it for it in points if it["section"] == section]
        marker = {
            "color": colours.get(str(section), GREY),
            "size": [it["size"] for it in own],
            "symbol": ["circle" if it["is_page"] else "square" for it in own],
            "opacity": 0.9,
            "line": {"color": "#fff", "width": 1.5},
        }
        traces.append(
            {"type": "scatter", "mode": "markers", "name": label(section, 26), "marker": marker}
            | {
                name: [it[field] for it in own]
                for name, field in (("x", "x"), ("y", "y"), ("customdata", "number"))
            }
            | hover(f"<b>{_name(it, 90)}</b><br>{figure(it['rank'], '%')} of rank" for it in own)
        )
    traces.append(lines | {"x": [], "y": [], "line": {"color": "#17212b", "width": 1}})
    notes = [
        {
            "x": it["x"],
            "y": it["y"],
            "text": _name(it, _LONGEST_LABEL),
            "showarrow": False,
            "yshift": it["size"] / 2 + 8,
            "font": {"size": 11},
            "bgcolor": "rgba(255,255,255,0.7)",
            "borderpad": 0,
        }
        for it in _labelled(points)
    ]
    hidden = axis(visible=False, fixedrange=False)
    drawn = chart(
        traces,
        height=560,
        showlegend=True,
        dragmode="pan",
        xaxis=hidden,
        yaxis=hidden,
        annotations=notes,
    )
    drawn["layout"]["legend"] = {
        "orientation": "h",
        "x": 0,
        "y": 0,
        "yanchor": "top",
        "itemsizing": "constant",
    }
    return drawn | {
        "narrow": {"annotations": notes[:2], "dragmode": False},
        "neighbours": [{"x": it["x"], "y": it["y"], "to": it["links_to"]} for it in points],
    }
