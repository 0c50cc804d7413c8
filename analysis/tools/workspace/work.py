"""What `tasks` runs. The analysis is imported in the task's process alone."""

import csv
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from analysis.results.store import ResultStore
from crawlgraph.errors import OptionError

Options = Mapping[str, str]

ACTIONS = {
    "add-link": "Add a link",
    "remove-link": "Remove a link",
    "redirect": "Redirect",
    "canonical": "Set a canonical",
    "add-page": "Add a page",
    "remove-page": "Remove a page",
    "noindex": "Add noindex",
    "remove-noindex": "Remove noindex",
}


class Edit(NamedTuple):
    """A row of a plan for `crawlgraph simulate`."""

    action: str
    source: str
    target: str = ""
    position: str = ""


class Outcome(NamedTuple):
    """The summary and the tables that a command would write."""

    summary: dict[str, Any]
    tables: dict[str, pl.DataFrame]


def analyse(crawl: Path, options: Options, spare: Path) -> Path:
    """Return a file with all results."""
    return ResultStore(crawl, options).make(spare)


def simulate(crawl: Path, options: Options, edits: Sequence[Edit], tickets: list[int]) -> Outcome:
    """Return what these edits would do, or else the tickets with these numbers."""
    from analysis.results.audit import Audit
    from analysis.results.from_pandas import as_table
    from analysis.tools.simulate.outcome import Simulation

    with Audit(crawl, options) as audit, tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "plan.csv")
        if edits:
            with plan.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, quoting=csv.QUOTE_ALL).writerows([Edit._fields, *edits])
        else:
            audit.fixes[audit.fixes["fix"].isin(tickets)].to_csv(plan, index=False)
        try:
            simulation = Simulation(audit, plan)
        except OptionError as error:
            line = re.compile(rf"{re.escape(str(plan))}, line (\d+)")
            said = line.sub(lambda it: f"Edit {int(it[1]) - 1}", str(error))
            raise OptionError(said.replace(str(plan), "The plan")) from None
        return Outcome(simulation.summary, {"simulation": as_table(simulation.pages).frame()})


def compare(old: Path, new: Path, options: Options) -> Outcome:
    """Return what changed from one crawl to the other."""
    from analysis.results.audit import Audit
    from analysis.results.from_pandas import as_table
    from analysis.tools.compare.comparison import Comparison

    with Audit(old, options, True) as before, Audit(new, options, True) as after:
        comparison = Comparison(before, after)
        tables = {name: as_table(it).frame() for name, it in comparison.all_tables().items()}
        return Outcome(comparison.summary, tables)
