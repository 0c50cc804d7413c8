"""The results of analysing one crawl file, each computed when it is first used."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.fixes.fix import Fix
from analysis.fixes.tables import fix_table, fix_urls, ranked_fixes
from analysis.metrics.content.embedder import embedder
from analysis.metrics.content.words import article_words
from analysis.metrics.reach import page_links
from analysis.metrics.redirects import final_targets
from analysis.metrics.roles.assign import applies_to
from analysis.metrics.similarity.texts import minhashes
from analysis.metrics.structure.segments import in_scope, segments
from analysis.model.columns import emptied
from analysis.model.findings import findings_in
from analysis.model.graph import Graph, forget, look_up, numbers
from analysis.model.issues import LINKS, SEVERITIES, Issue, Report
from analysis.model.options import AnalysisOptions
from analysis.model.roles import ALL_ROLES
from analysis.results.catalogue import ISSUES, REPORTS, issue_facts, not_run
from analysis.results.from_pandas import as_table
from analysis.results.gates import check_gates, matching_gates
from analysis.results.ignore import Rule, ignored, read_rules
from analysis.results.issues import issue_table
from analysis.results.reports import Reports
from analysis.results.summary import headline, summary
from crawlgraph.core.declarations import parse_options
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.links import Mask
from crawlgraph.store.reader import Reader

_WIDEST = ("pages", "structure")


def check_options(
    given: Mapping[str, object], is_compared: bool = False
) -> tuple[AnalysisOptions, list[str], list[Rule]]:
    """Return the options, the `fail_on` gates and the `ignore` rules, or raise OptionError."""
    options = parse_options(AnalysisOptions, given)
    gates = [gate.lower() for names in options.fail_on for gate in names]
    check_gates(gates, is_compared)
    if options.semantic:
        embedder(options.model)
    return options, gates, read_rules(options.ignore) if options.ignore else []


class Audit:
    """Each report is an attribute with the name of its CSV file, computed when first used."""

    def __init__(self, path: Path, given: Mapping[str, object], is_compared: bool = False):
        options, self.gates, self.rules = check_options(given, is_compared)
        self._tables: dict[str, pd.DataFrame] = {}
        reader = Reader(path)
        try:
            reader.check_log()
            self.graph = Graph(reader, options)
            in_scope(self.graph)
        except BaseException:
            reader.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.graph.reader.close()

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in REPORTS:
            raise AttributeError(f"There is no report {name!r}; there are: {', '.join(REPORTS)}")
        if name not in self._tables:
            self._tables[name] = self._build(name)
        return self._tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *REPORTS]

    def _build(self, name: str) -> pd.DataFrame:
        report, graph = REPORTS[name], self.graph
        if lack := not_run(graph).get(name):
            raise CrawlgraphError(f"There is no report {name}: {graph.reader.path} lacks {lack}.")
        table = report.build(graph)
        if not LINKS.are_met(graph):
            table = emptied(table, report.from_links)
        if report.issues and not_run(graph):
            table = table[~table["issue"].isin(not_run(graph))]
        if narrow := [it for it in report.issues if it.roles != ALL_ROLES]:
            table = table[~self._has_another_role(table, report, narrow)]
        if report.issues and self.rules:
            table = table[~ignored(table, report, self.rules)]
        if graph.options.only is not None:
            parts = set(segments(graph).name_of(numbers(in_scope(graph))))
            is_about = table[report.about[0]].isin([*parts, *graph.url[in_scope(graph)]])
            table = table[is_about | table[report.about[-1]].isin(parts)]
        if report.sums_up:
            table = table.assign(issue=table[report.target].map(self._worst_issues(report.sums_up)))
        if name == "segments":
            table = table.assign(**self._issues_by_segment(table["segment"]))
        return table.reset_index(drop=True)

    def _has_another_role(self, table: pd.DataFrame, report: Report, issues: list[Issue]) -> Mask:
        """The mask of the findings on pages to whose role their issue does not apply."""
        found = np.zeros(len(table), bool)
        for issue in issues:
            rows = (table["issue"] == issue.name).to_numpy(bool)
            pages = self.graph.numbers_at(table.loc[rows, report.about[0]])
            found[rows] = ~look_up(applies_to(self.graph, issue), pages, True)
        return found

    def _worst_issues(self, reports: tuple[Report, ...]) -> "pd.Series[str]":
        """The worst issue of each target in these reports."""
        run = [it for it in reports if it in self.checks]
        found = pd.concat([findings_in(it, getattr(self, it.name)) for it in run])
        worst = found.sort_values("severity", kind="stable").drop_duplicates("target")
        return worst.set_index("target")["issue"]

    def _issues_by_segment(self, names: "pd.Series[str]") -> dict[str, Any]:
        graph, found = self.graph, self.findings.drop_duplicates(["issue", "url"])
        segment = segments(graph).name_of(graph.numbers_at(found["url"]))
        severity = found["issue"].map(self.issues.set_index("issue")["severity"])
        counted = {"issues": segment} | {
            f"{level}_issues": segment[severity == level] for level in SEVERITIES
        }
        return {
            column: pd.Series(values).value_counts().reindex(names, fill_value=0).to_numpy()
            for column, values in counted.items()
        }

    @property
    def names(self) -> list[str]:
        """The reports that this file allows and these options ask for."""
        graph = self.graph
        return [
            name
            for name, it in REPORTS.items()
            if name not in not_run(graph) and it.is_wanted(graph)
        ]

    @property
    def checks(self) -> list[Report]:
        """The reports among those that raise issues."""
        return [REPORTS[name] for name in self.names if REPORTS[name].issues]

    @cached_property
    def findings(self) -> pd.DataFrame:
        """Every finding of every report, in the shape of `findings_in`."""
        parts = [findings_in(report, getattr(self, report.name)) for report in self.checks]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def headline(self) -> dict[str, Any]:
        return headline(self.graph, self.issues)

    @cached_property
    def issues(self) -> pd.DataFrame:
        return issue_table(self.graph, self.findings)

    @cached_property
    def ranked_fixes(self) -> list[Fix]:
        return ranked_fixes(self.graph, self.findings, ISSUES)

    @cached_property
    def fixes(self) -> pd.DataFrame:
        return fix_table(self.graph, self.ranked_fixes)

    @cached_property
    def fix_urls(self) -> pd.DataFrame:
        return fix_urls(self.ranked_fixes)

    @cached_property
    def summary(self) -> dict[str, Any]:
        return summary(self.graph, self.issues, self.headline)

    @property
    def failing(self) -> list[str]:
        """The issues that the `fail_on` option matches."""
        return matching_gates(self.issues, self.gates)

    def all_tables(self) -> dict[str, pd.DataFrame]:
        """Return every table. The widest are made last, in the room that the links leave."""
        _ = self.findings
        forget(self.graph, minhashes)
        _ = self.summary
        names = ["fixes", "fix_urls", "issues", *self.names]
        for name in names:
            if name not in _WIDEST:
                getattr(self, name)
        forget(self.graph, article_words, minhashes, page_links, final_targets)
        return {name: getattr(self, name) for name in names}

    def reports(self) -> Reports:
        """Return every table, as the readers take them."""
        tables = {name: as_table(it) for name, it in self.all_tables().items()}
        return Reports(self.summary, tables, issue_facts(self.graph))
