"""A depth analysis as CSV and as a page."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from analysis.model.columns import as_dicts
from analysis.output.folder import csv_files, publish
from analysis.output.html.charts import COLOURS, Plot, Point, plot
from analysis.output.html.display import Display
from analysis.output.html.single_file import single_file
from analysis.tools.depth.tables import DepthAnalysis
from crawlgraph.core.text import counted

_MOST_FOLDERS = 40
_MOST_DEPTHS = 30
_MOST_POINTS = 5_000
_LARGEST_RADIUS = 17


class _HeatMap(NamedTuple):
    depths: list[int]
    rows: dict[str, list[dict[str, Any] | None]]
    """By folder, its row of depth_delta.csv at each depth where the sides differ."""
    most: int


def _side_by_side(depth: pd.DataFrame) -> pd.DataFrame:
    """Add `x`: the date, moved a little for each of several sources of one day.

    A few sources that their labels do not tell apart are each a series of their own.
    """
    is_a_clash = (depth.groupby(["date", "label"])["source"].nunique() > 1).any()
    if is_a_clash and depth["source"].nunique() <= COLOURS:
        depth = depth.assign(label=depth["source"])
    days = pd.to_datetime(depth["date"])
    sources = depth.assign(number=pd.factorize(depth["source"])[0]).groupby("date")["number"]
    place = sources.rank(method="dense") - (sources.transform("nunique") + 1) / 2
    gaps = days.drop_duplicates().sort_values().diff().dropna()
    room = min(gaps.min() / 2, (days.max() - days.min()) / 6) if len(gaps) else pd.Timedelta(days=1)
    return depth.assign(day=days, x=days + room * (place / sources.transform("nunique")))


def _bubbles(depth: pd.DataFrame) -> Plot | None:
    series, most = defaultdict(list), depth["records"].max()
    for it in as_dicts(depth.nlargest(_MOST_POINTS, "records").sort_values("label", kind="stable")):
        words = f"{counted(it['records'], 'record')} at depth {it['depth']}: {_source(it)}"
        radius = max(_LARGEST_RADIUS * (it["records"] / most) ** 0.5, 2)
        series[it["label"]].append(Point(it["x"], it["depth"], words, radius, date=it["day"]))
    return plot(series, is_joined=False)


def _deepest(depth: pd.DataFrame) -> Plot | None:
    series = defaultdict(list)
    days = depth.groupby(["label", "x", "day", "date", "source"], as_index=False).agg(
        {"depth": "max"}
    )
    for it in as_dicts(days.tail(_MOST_POINTS)):
        series[it["label"]].append(
            Point(it["x"], it["depth"], f"{it['depth']}: {_source(it)}", date=it["day"])
        )
    return plot(series, is_joined=True)


def _source(row: dict[str, Any]) -> str:
    return f"{row['source']}, {row['date']}, {row['label']}"


def _heat_map(delta: pd.DataFrame) -> _HeatMap:
    delta = delta[delta["delta"] != 0]
    delta = delta[delta["folder"].isin(delta["folder"].unique()[:_MOST_FOLDERS])]
    depths = sorted(set(delta["depth"].tolist()))[:_MOST_DEPTHS]
    cells = {(it["folder"], it["depth"]): it for it in as_dicts(delta)}
    rows = {folder: [cells.get((folder, it)) for it in depths] for folder, _ in cells}
    return _HeatMap(depths, rows, int(delta["delta"].abs().max()))


def write_depth(folder: Path, result: DepthAnalysis) -> None:
    """Write the tables and depth.html into the folder."""
    dated, delta = result.tables["depth"].dropna(subset="date"), result.tables.get("depth_delta")
    dated = _side_by_side(dated) if len(dated) else dated
    page = single_file(
        "depth.html",
        Display(),
        tables=result.tables,
        notes=result.notes + result.filters,
        sides="A is {}, and B is {}.".format(*result.sides) if result.sides else "",
        bubbles=_bubbles(dated) if len(dated) else None,
        deepest=_deepest(dated) if len(dated) else None,
        heat_map=_heat_map(delta) if delta is not None and delta["delta"].any() else None,
    )
    publish(folder, "depth", None, csv_files(result.tables) | {"depth.html": page})
