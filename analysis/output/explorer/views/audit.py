"""The overview of a crawl, its tickets, and its tables."""

from collections.abc import Mapping
from pathlib import Path

from analysis.output.explorer.request import Answer, Download, Page, Request
from analysis.output.explorer.table_view import TableView
from analysis.output.html.overview import ONLY_IN_THE_CSV, PAGE_COLUMNS, SECTION_COLUMNS, Overview
from analysis.output.ticket_markdown import ticket_markdown
from analysis.output.tickets import beside_its_urls, shown_fix
from analysis.results.store import FILE_OPTIONS
from analysis.tools.simulate.plan import EFFECTS
from crawlgraph.core.declarations import flag_name

_TICKETS_OF_A_PAGE = 50
_FIRST_COLUMNS = {
    "pages": PAGE_COLUMNS,
    "segments": SECTION_COLUMNS,
    "fixes": ("fix", "priority", "title", "action", "issue", "pages_affected", "gain"),
    "issues": ("issue", "severity", "urls", "targets", "share", "points_lost"),
}


def overview(request: Request) -> Page:
    """Return how the site is doing, and what to do first."""
    reports, summary = request.reports, request.reports.summary
    links = {
        "pages": request.to("table", {"role": "!="}, name="pages"),
        "depth": request.to("table", name="pages", sort="-click_depth"),
        "broken": summary["broken_urls"]
        and request.to("table", {"indexability_reason": "=error"}, name="pages"),
        "orphans": summary["orphans"] and request.to("table", {"kind": "=orphan"}, name="orphans"),
        "duplicates": summary["duplicate_groups"] and request.to("table", name="duplicates"),
    }
    options = [
        f"{flag_name(name)} {Path(line).name if name in FILE_OPTIONS else line}"
        for name, typed in request.crawl.options.items()
        for line in typed.splitlines()
    ]
    shown = Overview(reports, lambda filters: request.to("table", filters, name="pages"))
    values = {"overview": shown, "links": links, "options": options}
    return Page("overview.html", "Overview", "overview", values)


def tickets(request: Request) -> Page:
    """Return the tickets, the most harmful first."""
    shown, number = Overview(request.reports), request.number("page")
    values = {
        "overview": shown,
        "tickets": shown.tickets(_TICKETS_OF_A_PAGE, (number - 1) * _TICKETS_OF_A_PAGE),
        "number": number,
        "pages": max(-(-shown.ticket_count // _TICKETS_OF_A_PAGE), 1),
    }
    return Page("tickets.html", "Tickets", "tickets", values)


def ticket(request: Request) -> Answer:
    """Return one ticket, above its findings or its URLs."""
    reports, number = request.reports, request.number("n")
    row, urls = reports.ticket(number), reports.ticket_urls(number)
    fix, findings = (
        beside_its_urls(shown_fix(reports.summary, row)),
        reports.ticket_findings(number),
    )
    tabs = {"findings": findings.without(*ONLY_IN_THE_CSV), "urls": urls}
    tabs = {name: it for name, it in tabs.items() if it.height}
    tab = request["tab"] if request["tab"] in tabs else next(iter(tabs))
    values = {
        "ticket": fix,
        "issue": reports.issues[row["issue"]],
        "is_last": number == reports.table("fixes").height,
        "can_be_tried": row["action"] in EFFECTS,
        "markdown": ticket_markdown(fix, urls, reports.ticket_pages(number)),
        "tabs": {name: it.height for name, it in tabs.items()},
        "tab": tab,
    }
    labels = Overview(reports).ticket_labels(fix)
    view = TableView(request, f"ticket-{number}", tabs[tab], labels=labels)
    return view.on(Page("ticket.html", f"Ticket {number}", "tickets", values))


def tables(request: Request) -> Page:
    """Return the list of tables."""
    return Page("tables.html", "Tables", "tables", {"tables": request.reports.tables})


def table(request: Request) -> Answer:
    """Return the rows of one CSV file."""
    rows = request.reports.table(name := request["name"])
    page = Page("table.html", name, "pages" if name == "pages" else "tables", {"name": name})
    return TableView(request, name, rows, _FIRST_COLUMNS.get(name, ())).on(page)


def report(request: Request) -> Answer:
    """Return report.html as it is with today's accepted findings, once it has been made."""
    _ = request.results
    made = request.crawl.made_by(_report, "Writing the report")
    if request["download"]:
        return Download("report.html", iter([made]))
    return Page("report_ready.html", "The report", "overview", {"size": len(made)})


def _report(crawl: Path, options: Mapping[str, str]) -> bytes:
    from analysis.output.html.report import report_page
    from analysis.results.audit import Audit

    with Audit(crawl, options) as audit:
        return report_page(audit.reports(), audit.graph).encode()
