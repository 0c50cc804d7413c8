"""A simulation in words and as files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.model.wording import figure
from analysis.output.folder import publish
from crawlgraph.core.text import counted
from crawlgraph.store.metadata import CrawlMetadata

_SHOWN = 5


def in_words(summary: Mapping[str, Any]) -> list[str]:
    """Return the simulation's summary as lines for a terminal."""

    def move(page: Mapping[str, Any]) -> str:
        before, after = (
            "unranked" if it is None else figure(it, "%")
            for it in (page["pagerank_before"], page["pagerank_after"])
        )
        return f"  {before:>8} → {after:<8}  {page['url']}"

    winners, losers = (counted(summary[it], "page") for it in ("winners", "losers"))
    risk = summary["clicks_at_risk"]
    return [
        f"Winners: {winners} with more rank; {summary['nearer']:,} nearer the root",
        *map(move, summary["top_winners"][:_SHOWN]),
        f"Losers: {losers} with less rank; {summary['deeper']:,} deeper",
        *map(move, summary["top_losers"][:_SHOWN]),
        f"New orphans: {summary['new_orphans']:,}",
        *(f"  {url}" for url in summary["top_new_orphans"][:_SHOWN]),
        "Clicks at risk: unknown without --traffic"
        if risk is None
        else f"{summary['measure'].capitalize()} at risk: {risk:,}",
        *summary["notes"],
    ]


def write_simulation(
    folder: Path, crawl: CrawlMetadata, pages: pd.DataFrame, summary: Mapping[str, Any]
) -> None:
    """Write simulation.csv and simulation.json into the folder."""
    publish(folder, "simulate", crawl, {"simulation.csv": pages, "simulation.json": summary})
