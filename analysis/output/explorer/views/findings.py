"""The issues of a crawl, the findings of each, and accepting them."""

from pathlib import Path
from urllib.parse import urlsplit

from analysis.output.explorer.request import Answer, GoTo, Page, Request
from analysis.output.explorer.table_view import TableView
from analysis.output.html.overview import ONLY_IN_THE_CSV, Overview
from analysis.tools.workspace.crawl import ACCEPTED
from crawlgraph.errors import OptionError


def issues(request: Request) -> Page:
    """Return the issues, the worst first."""
    return Page("issues.html", "Issues", "issues", {"overview": Overview(request.reports)})


def issue(request: Request) -> Answer:
    """Return an issue's findings, or the URLs at fault where pages only link to or load them."""
    reports, name = request.reports, request["name"]
    overview, findings, facts = Overview(reports), reports.findings(name), reports.facts[name]
    about = reports.issues.get(name)
    if not about:
        return Page("no_findings.html", facts.title, "issues")
    tabs = {"targets": about["targets"], "findings": findings.height}
    if not about["targets"] or about["targets"] == findings.height:
        del tabs["targets"]
    tab = request["tab"] if request["tab"] in tabs else next(iter(tabs))
    rows = reports.targets(name) if tab == "targets" else findings.without(*ONLY_IN_THE_CSV)
    assert rows is not None
    fixes = reports.table("fixes")
    values = {
        "issue": about,
        "extent": overview.extent(about),
        "tickets": fixes.where(fixes["issue"] == name)["fix"].to_list(),
        "tabs": tabs,
        "tab": tab,
        "facts": facts,
        "whole_site": f"{reports.origin}/*",
    }
    view = TableView(request, name, rows, labels=overview.labels(name))
    return view.on(Page("issue.html", facts.title, "issues", values))


def _ignore_file(request: Request) -> Path:
    named = request.crawl.options.get("ignore")
    return Path(named).expanduser() if named else request.crawl.path.with_name(ACCEPTED)


def _own_ignore_file(request: Request) -> Path:
    """Only the command line can have the explorer write outside its folder."""
    file, workspace = _ignore_file(request), request.workspace
    if not (workspace.holds(file) or "ignore" in workspace.given):
        raise OptionError(
            f"This crawl's accepted findings are in {file}, outside the folder. To change them "
            "here, start the explorer with that file as --ignore."
        )
    return file


def accepted(request: Request) -> Page:
    """Return the rows of the crawl's `ignore` file."""
    from analysis.tools.workspace import accepting  # It loads every check.

    file, facts = _ignore_file(request), request.reports.facts
    values = {"file": file, "rules": accepting.accepted_in(file), "facts": facts}
    return Page("accepted.html", "Accepted findings", "issues", values)


def accept(request: Request) -> Answer:
    """Add a finding to the `ignore` file, and go back to its table."""
    from analysis.tools.workspace import accepting

    accepting.accept(_own_ignore_file(request), request["issue"], request["pattern"])
    return GoTo(f"./issue?{urlsplit(request['back']).query}")


def take_back(request: Request) -> Answer:
    """Remove a row from the `ignore` file."""
    from analysis.tools.workspace import accepting

    accepting.take_back(_own_ignore_file(request), request["issue"], request["pattern"])
    return GoTo(request.to("accepted"))
