"""The results of comparing two crawls."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.metrics.coverage import why_uncertain
from analysis.metrics.structure.segments import in_scope
from analysis.model.columns import as_dicts, json_ready
from analysis.model.issues import LINKS
from analysis.results.audit import Audit
from analysis.results.catalogue import not_run_in_words
from analysis.results.gates import matching_gates
from analysis.results.ignore import on_both
from analysis.tools.compare.cause_table import cause_table
from analysis.tools.compare.crawl_pair import SOURCES, Side
from analysis.tools.compare.findings import compared_findings, with_status
from analysis.tools.compare.issues import issue_changes
from analysis.tools.compare.links import changed_links
from analysis.tools.compare.losses import lost_pages
from analysis.tools.compare.moves import pair_with_moves
from analysis.tools.compare.pages import page_changes
from analysis.tools.compare.pairing import are_paired_by_path
from analysis.tools.compare.tickets import Status, ticket_table
from analysis.tools.compare.uncertainty import why_scopes_differ
from analysis.tools.compare.verdict import verdict

_CAUSES_IN_THE_SUMMARY = 20


class Comparison:
    """What changed between two audits. It closes both when it is closed."""

    def __init__(self, old: Audit, new: Audit):
        self.old, self.new = old, new
        if are_paired_by_path(old.graph, new.graph):
            for audit in (old, new):
                audit.rules = on_both(audit.rules, old.graph.origin, new.graph.origin)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.old.close()
        self.new.close()

    @cached_property
    def _sides(self) -> tuple[Side, Side]:
        before, after, moves = pair_with_moves(self.old.graph, self.new.graph)
        old, new = changed_links(before, after)
        return Side(old, moves), Side(new, moves)

    @cached_property
    def _findings(self) -> list[pd.DataFrame]:
        return compared_findings(*self._sides, (self.old, self.new))

    @cached_property
    def changes(self) -> pd.DataFrame:
        return self._rows.drop(columns=SOURCES)

    @cached_property
    def _rows(self) -> pd.DataFrame:
        parts = [
            *page_changes(*self._sides),
            *lost_pages(self._sides[0], self.new.rules),
            *issue_changes(*self._sides, self._findings),
        ]
        table = pd.concat([it.sort_values(["change", "issue", "url"]) for it in parts])
        if self.new.graph.options.only:
            wanted = [side.view.url[in_scope(side.view.graph)] for side in self._sides]
            table = table[table["url"].isin(np.concatenate(wanted))]
        table = table.where(table.notna(), None).astype({"similarity": float, "pages": "Int64"})
        return table.reset_index(drop=True)

    @cached_property
    def link_changes(self) -> pd.DataFrame:
        table = pd.concat([side.links.table for side in self._sides])
        order = ["pages", "target", "position", "anchor", "change", "nofollow"]
        return table.sort_values(
            order, ascending=[it != "pages" for it in order], ignore_index=True
        )

    @cached_property
    def causes(self) -> pd.DataFrame:
        return cause_table(self._rows)

    @cached_property
    def tickets(self) -> pd.DataFrame:
        return ticket_table(self.old, with_status(self._sides[0], self._findings[0]))

    def all_tables(self) -> dict[str, pd.DataFrame]:
        """Return every table, by the name of its CSV file."""
        return {it: getattr(self, it) for it in ("changes", "causes", "link_changes", "tickets")}

    @cached_property
    def summary(self) -> dict[str, Any]:
        counts = self.changes.groupby(["change", "certainty"]).size().unstack(fill_value=0)
        counts = counts.reindex(
            self.changes["change"].unique(), columns=["confirmed", "candidate"], fill_value=0
        )
        word, reasons = verdict(self._sides[0], self.changes, self.link_changes)
        figures = {
            "verdict": word.value,
            "reasons": reasons,
            "causes": list(as_dicts(self.causes.head(_CAUSES_IN_THE_SUMMARY))),
            "changes": counts.to_dict("index"),
            "link_changes": len(self.link_changes),
            "tickets": {it.value: (self.tickets["status"] == it).sum() for it in Status},
            "figures_compare": not any(why_uncertain(it.graph) for it in (self.old, self.new))
            and LINKS.are_met(self.old.graph) == LINKS.are_met(self.new.graph),
            "notes": self._notes(),
            "old": self.old.headline,
            "new": self.new.headline,
        }
        return json_ready(figures)

    def _notes(self) -> list[str]:
        old, new = self.old.graph, self.new.graph
        notes = []
        if are_paired_by_path(old, new):
            notes.append(f"{old.metadata.root} and {new.metadata.root} are compared by path.")
        elif (old.metadata.started or "") > (new.metadata.started or ""):
            notes.append("The crawl given as the older one began after the other.")
        notes += [
            f"Not compared, since the {when} file lacks {lack}: {names}."
            for when, graph in (("older", old), ("newer", new))
            for lack, names in not_run_in_words(graph).items()
        ]
        uncertainties = [
            f"in the {when} crawl, {'; '.join(why)}"
            for when, graph in (("older", old), ("newer", new))
            if (why := why_uncertain(graph))
        ]
        uncertainties += filter(None, [why_scopes_differ(self._sides[0].view)])
        lead = "Changes may have been missed"
        if (self.changes["certainty"] == "candidate").any():
            lead = "Some changes are candidates, not confirmed"
        return notes + [f"{lead}: {it}." for it in uncertainties]

    @property
    def failing(self) -> list[str]:
        """The new issues that the `fail_on` option matches."""
        new = self.changes[self.changes["change"].isin(["new_issue", "new_orphan"])]
        return sorted(set(matching_gates(new, self.new.gates)))
