"""Trying edits on a crawl, and comparing it with another."""

from dataclasses import replace
from itertools import zip_longest

from analysis.output.explorer.request import Answer, Page, Request
from analysis.output.explorer.table_view import TableView
from analysis.output.shown_changes import ShownChanges
from analysis.results.table import Table
from analysis.tools.workspace.tasks import NotReady
from analysis.tools.workspace.work import ACTIONS, Edit
from crawlgraph.core.items import Position
from crawlgraph.errors import CrawlgraphError

_OF_A_SIMULATION = (
    "url",
    "pagerank_before",
    "pagerank_after",
    "depth_before",
    "depth_after",
    "risk",
)


def _pending(page: Page, problem: NotReady | CrawlgraphError) -> Page:
    """The page with its form, and with what keeps the outcome from showing."""
    if isinstance(problem, NotReady):
        return replace(page, values={**page.values, "work": problem}, status=202)
    return replace(page, values={**page.values, "error": str(problem)}, status=400)


def simulate(request: Request) -> Answer:
    """Return the form of edits, above what they or one ticket would do."""
    cells = zip_longest(*(request.query.getall(it, []) for it in Edit._fields), fillvalue="")
    edits = [Edit(*map(str.strip, it)) for it in cells]
    edits = [it for it in edits if it.source or it.target]
    ticket = request.reports.ticket(request.number("ticket")) if request["ticket"] else None
    values = {"edits": edits, "ticket": ticket, "actions": ACTIONS, "positions": list(Position)}
    page = Page("simulate.html", "Simulate", "simulate", {**values, "root": request.reports.origin})
    if not (edits or ticket):
        return page
    try:
        outcome = request.crawl.simulate(edits, [ticket["fix"]] if ticket else [])
    except (NotReady, CrawlgraphError) as problem:
        return _pending(page, problem)
    view = TableView(
        request, "simulation", Table.of(outcome.tables["simulation"]), _OF_A_SIMULATION
    )
    return view.on(replace(page, values={**page.values, "outcome": outcome.summary}))


def compare(request: Request) -> Answer:
    """Return the choice of two crawls, above what changed from one to the other."""
    summary = request.reports.summary
    crawls = [it for it in request.workspace.listing() if it.state != "running"]
    others = [it for it in crawls if it.crawl is not request.crawl]
    likeliest = min(
        others,
        key=lambda it: (
            it.site != summary["root"],
            (it.metadata.started or "") > (summary["started"] or ""),
        ),
        default=None,
    )
    chosen = request["old"] or (likeliest and likeliest.crawl.name)
    page = Page("compare.html", "Compare", "compare", {"crawls": crawls, "chosen": chosen})
    if not request["old"]:
        return page
    try:
        outcome = request.crawl.compare(request.workspace.crawl(request["old"]))
    except (NotReady, CrawlgraphError) as problem:
        return _pending(page, problem)

    def link(url: str) -> str:
        crawl = request["crawl" if request.results.knows(url) else "old"]
        return request.to("url", crawl=crawl, u=url)

    tab = request["tab"] if request["tab"] in outcome.tables else "changes"
    tabs = {name: it.height for name, it in outcome.tables.items()}
    values = {**page.values, "changes": ShownChanges(outcome.summary), "tabs": tabs, "tab": tab}
    display = replace(request.display, link=link)
    view = TableView(request, tab, Table.of(outcome.tables[tab]), display=display)
    return view.on(replace(page, values=values))
