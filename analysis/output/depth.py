"""A depth analysis as CSV and as a page."""

from pathlib import Path

import pandas as pd

from analysis.model.columns import as_dicts
from analysis.output.folder import csv_files, publish
from analysis.output.html import charts
from analysis.output.html.page import render
from analysis.tools.depth.tables import DepthAnalysis

_MOST_FOLDERS = 40
_MOST_DEPTHS = 30
_MOST_POINTS = 10_000
_LARGEST_BUBBLE = 38


def _over_time(traces: list[charts.Figure], depth: pd.DataFrame) -> charts.Figure:
    days, deepest = sorted(set(depth["date"])), int(depth["depth"].max())
    first, last = pd.Timestamp(days[0]), pd.Timestamp(days[-1])
    margin = max((last - first) / 10, pd.Timedelta(days=1))
    ticks = {"tickvals": days, "tickformat": "%-d %b %Y"} if len(days) <= 4 else {}
    return charts.chart(
        traces,
        height=340,
        showlegend=True,
        xaxis=charts.axis(type="date", range=[str(first - margin), str(last + margin)], **ticks),
        yaxis=charts.axis("Depth", range=[-0.6, deepest + 0.6], **charts.whole_ticks(deepest)),
    )


def _side_by_side(depth: pd.DataFrame) -> pd.DataFrame:
    """Add `x`: the date, moved a little for each of several sources of one day.

    A few sources that their labels do not tell apart are each a series of their own.
    """
    is_a_clash = (depth.groupby(["date", "label"])["source"].nunique() > 1).any()
    if is_a_clash and depth["source"].nunique() <= len(charts.PALETTE):
        depth = depth.assign(label=depth["source"])
    days = pd.to_datetime(depth["date"])
    sources = depth.assign(number=pd.factorize(depth["source"])[0]).groupby("date")["number"]
    place = sources.rank(method="dense") - (sources.transform("nunique") + 1) / 2
    gaps = days.drop_duplicates().sort_values().diff().dropna()
    room = min(gaps.min() / 2, (days.max() - days.min()) / 6) if len(gaps) else pd.Timedelta(days=1)
    return depth.assign(
        x=(days + room * (place / sources.transform("nunique"))).dt.round("s").astype(str)
    )


def _bubbles(depth: pd.DataFrame) -> charts.Figure:
    totals = depth.nlargest(_MOST_POINTS, "records")
    marks = charts.marks(sorted(set(depth["label"])))
    size = {"sizemode": "area", "sizeref": 2 * int(totals["records"].max()) / _LARGEST_BUBBLE**2}
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": charts.label(label, 30),
            "x": rows["x"].tolist(),
            "y": rows["depth"].tolist(),
            "marker": {"size": rows["records"].tolist(), "sizemin": 3, "opacity": 0.7}
            | size
            | marks[str(label)],
            **charts.hover(
                f"<b>{it.records:,} records</b> at depth {it.depth}<br>"
                f"{charts.label(str(it.source))}<br>{it.date}, {charts.label(label)}"
                for it in rows.itertuples()
            ),
        }
        for label, rows in totals.groupby("label")
    ]
    figure = _over_time(traces, depth)
    figure["layout"]["legend"]["itemsizing"] = "constant"
    return figure


def _deepest(depth: pd.DataFrame) -> charts.Figure:
    days = depth.groupby(["label", "x", "date", "source"], as_index=False).agg(
        depth=("depth", "max"), records=("records", "sum")
    )
    marks = charts.marks(sorted(set(depth["label"])))
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": charts.label(label, 30),
            "x": rows["x"].tolist(),
            "y": rows["depth"].tolist(),
            "line": {"color": marks[str(label)]["color"]},
            "marker": {"size": 9} | marks[str(label)],
            **charts.hover(
                f"<b>Depth {it.depth}</b>, of {it.records:,} records<br>"
                f"{charts.label(str(it.source))}<br>{it.date}, {charts.label(label)}"
                for it in rows.itertuples()
            ),
        }
        for label, rows in days.groupby("label")
    ]
    return _over_time(traces, depth)


def _heat_map(delta: pd.DataFrame) -> charts.Figure:
    folders = list(delta.loc[delta["delta"] != 0, "folder"].unique()[:_MOST_FOLDERS])
    delta = delta[delta["folder"].isin(folders)]
    depths = sorted(set(delta["depth"].tolist()))[:_MOST_DEPTHS]
    cells = {(it["folder"], it["depth"]): it for it in as_dicts(delta)}
    grid = [[cells.get((folder, depth)) for depth in depths] for folder in folders]
    words = "<b>{delta:+,}</b> at depth {depth}<br>A has {a:,} and B has {b:,}<br>"
    trace = {
        "type": "heatmap",
        "x": list(map(str, depths)),
        "z": [[it and it["delta"] for it in row] for row in grid],
        "hovertext": [
            [it and words.format(**it) + charts.label(it["folder"]) for it in row] for row in grid
        ],
        "hoverinfo": "text",
        "text": [[f"{it['delta']:+,}" if it and it["delta"] else "" for it in row] for row in grid],
        "texttemplate": "%{text}",
        "hoverongaps": False,
        "zmid": 0,
        "colorscale": [[0, charts.RED], [0.5, "#f1f3f5"], [1, charts.BLUE]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    names = {
        "tickvals": list(range(len(folders))),
        "ticktext": [charts.label(it, 24) for it in folders],
    }
    return charts.chart(
        [trace],
        height=80 + 26 * len(folders),
        xaxis=charts.axis("Depth", type="category", showgrid=False, side="top"),
        yaxis=charts.axis(autorange="reversed", showgrid=False, **names),
    )


def write_depth(folder: Path, result: DepthAnalysis) -> None:
    """Write the tables and depth.html into the folder."""
    dated, delta = result.tables["depth"].dropna(subset="date"), result.tables.get("depth_delta")
    dated = _side_by_side(dated) if len(dated) else dated
    page = render(
        "depth.html",
        tables=result.tables,
        notes=result.notes + result.filters,
        sides="A is {}, and B is {}.".format(*result.sides) if result.sides else "",
        charts={
            "bubbles": _bubbles(dated) if len(dated) else None,
            "deepest": _deepest(dated) if len(dated) else None,
            "delta": _heat_map(delta) if delta is not None and delta["delta"].any() else None,
        },
    )
    publish(folder, "depth", None, csv_files(result.tables) | {"depth.html": page})
