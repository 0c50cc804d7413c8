"""All reports and issues by name, gathered from the modules that declare them."""

import importlib
import pkgutil
from collections import defaultdict

import pandas as pd

from analysis import checks
from analysis.fixes.suggestions import table as suggestions
from analysis.model.graph import Graph, cached
from analysis.model.issues import Issue, Report, Trait
from analysis.results.reports import IssueFacts
from crawlgraph.core.declarations import flag_name
from crawlgraph.store.links import Mask

_MODULES = [
    importlib.import_module(module.name)
    for module in pkgutil.iter_modules(checks.__path__, f"{checks.__name__}.")
]
ALL_REPORTS = sorted(
    {
        it
        for module in [*_MODULES, suggestions]
        for it in vars(module).values()
        if type(it) is Report
    },
    key=lambda report: (report.order, report.name),
)
REPORTS = {it.name: it for it in ALL_REPORTS if Trait.COMPARISON_ONLY not in it.traits}
"""Those of one crawl."""
ISSUES = {issue.name: issue for report in ALL_REPORTS for issue in report.issues}


def issue_facts(graph: Graph) -> dict[str, IssueFacts]:
    """Return what the readers need of each issue."""
    return {
        name: IssueFacts(
            it.heading,
            it.detail,
            it.report.name,
            list(it.report.about),
            it.report.target if it.is_in_a_target else None,
            _lacks(graph, it),
        )
        for name, it in ISSUES.items()
    }


def _lacks(graph: Graph, issue: Issue) -> str | None:
    if Trait.COMPARISON_ONLY in issue.traits:
        return "two crawls"
    if Trait.FROM_TRAFFIC in issue.traits and not graph.options.traffic:
        return "an analysis with --traffic"
    if issue.option and not getattr(graph.crawl_options, issue.option):
        return f"a crawl with {flag_name(issue.option)}"
    need = issue.unmet_need(graph)
    return f"a crawl that has {need.words}" if need else None


def having(trait: Trait, issues: "pd.Series[str]") -> Mask:
    """Return which of these names are of an issue with the trait."""
    return issues.isin([name for name, it in ISSUES.items() if trait in it.traits]).to_numpy(bool)


@cached
def not_run(graph: Graph) -> dict[str, str]:
    """Return the reports and issues that the file lacks data for, each with what it lacks."""
    lacking = {}
    for report in REPORTS.values():
        if report.needs and not report.needs.are_met(graph):
            lacking[report.name] = report.needs.words
        else:
            lacking |= {
                it.name: need.words for it in report.issues if (need := it.unmet_need(graph))
            }
    return lacking


def not_run_in_words(graph: Graph) -> dict[str, str]:
    """Return what the file lacks, each with a list of what is not run for that."""
    names = defaultdict(list)
    for name, lack in not_run(graph).items():
        names[lack].append("the sitemap checks" if name == lack == "sitemaps" else name)
    return {lack: ", ".join(its_names) for lack, its_names in names.items()}
