"""A site's history as CSV and as a page of trends."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from analysis.model.columns import as_dicts
from analysis.model.wording import figure
from analysis.output.folder import publish
from analysis.output.html.charts import Plot, Point, plot
from analysis.output.html.display import Display
from analysis.output.html.page import day
from analysis.output.html.single_file import single_file
from analysis.output.words import HEADLINE_FIGURES, mixed_sites

_MOST_MOVES = 8


def _trend(history: pd.DataFrame, name: str) -> Plot | None:
    series = defaultdict(list)
    for it in as_dicts(history.dropna(subset=[name, "date", "root"])):
        words = ", ".join(filter(None, [figure(it[name]), day(it["date"]), it["label"]]))
        time = datetime.fromisoformat(it["date"]).astimezone(UTC)
        series[it["root"]].append(Point(time, it[name], words, is_hollow=not it["complete"]))
    return plot(series, is_joined=True, top=100 * (name == "health_score"))


def write_history(folder: Path, history: pd.DataFrame) -> None:
    """Write history.csv and history.html into the folder."""
    page = single_file(
        "history.html",
        Display(),
        history=history,
        rows=history.assign(date=history["date"].str[:16].str.replace("T", " "))[::-1],
        moves=list(as_dicts(history.dropna(subset="why")[::-1].head(_MOST_MOVES))),
        sites=history["root"].dropna().unique()[:3].tolist(),
        notes=mixed_sites(history),
        figures=HEADLINE_FIGURES,
        trends={name: _trend(history, name) for name in HEADLINE_FIGURES},
    )
    publish(folder, "history", None, {"history.csv": history, "history.html": page})
