"""A site's history as CSV and as a page of trends."""

from pathlib import Path

import pandas as pd

from analysis.model.columns import as_dicts
from analysis.model.wording import figure
from analysis.output.folder import publish
from analysis.output.html import charts
from analysis.output.html.page import day, render
from analysis.output.words import HEADLINE_FIGURES, mixed_sites

_MOST_MOVES = 8


def _trend(history: pd.DataFrame, name: str) -> charts.Figure | None:
    known = history.dropna(subset=[name, "date", "root"])
    if known.empty:
        return None
    marks = charts.marks(known["root"].unique())
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": charts.label(root, 40),
            "x": [date[:19] for date in rows["date"]],
            "y": list(map(float, rows[name])),
            "line": {"color": marks[str(root)]["color"]},
            "cliponaxis": False,
            "marker": {
                "size": 9,
                "symbol": [
                    marks[str(root)]["symbol"] + ("" if it else "-open") for it in rows["complete"]
                ],
            },
            **charts.hover(
                f"<b>{figure(value)}</b><br>{day(date)}<br>{charts.label(label or '')}"
                for value, date, label in zip(rows[name], rows["date"], rows["label"], strict=True)
            ),
        }
        for root, rows in known.groupby("root")
    ]
    scale: dict[str, object] = (
        {"range": [0, 100]} if name == "health_score" else {"rangemode": "tozero"}
    )
    if name != "average_depth":
        scale |= charts.whole_ticks(known[name].max())
    return charts.chart(
        traces,
        height=220,
        showlegend=len(traces) > 1,
        xaxis=charts.axis(type="date", showgrid=False, nticks=5),
        yaxis=charts.axis("", **scale),
    )


def write_history(folder: Path, history: pd.DataFrame) -> None:
    """Write history.csv and history.html into the folder."""
    page = render(
        "history.html",
        history=history,
        rows=history.assign(date=history["date"].str[:16].str.replace("T", " "))[::-1],
        moves=list(as_dicts(history.dropna(subset="why")[::-1].head(_MOST_MOVES))),
        sites=history["root"].dropna().unique()[:3],
        notes=mixed_sites(history),
        figures=HEADLINE_FIGURES,
        charts={name: _trend(history, name) for name in HEADLINE_FIGURES},
    )
    publish(folder, "history", None, {"history.csv": history, "history.html": page})
