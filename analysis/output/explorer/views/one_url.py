"""All that is known of one URL."""

import re
from collections import Counter
from sqlite3 import Row
from typing import Any, NamedTuple

import polars as pl

from analysis.output.explorer.request import Answer, GoTo, Page, Request
from analysis.output.explorer.table_view import TableView
from analysis.output.words import SEVERITY_ORDER
from analysis.results.table import Table
from crawlgraph.core import limits, urls
from crawlgraph.core.text import counted

_NEIGHBOURS = 7
_LOOKED_AT = 5_000
"""The links among which the neighbours are chosen."""
_LONGEST_TEXT = 20_000


class Finding(NamedTuple):
    """An issue that a URL has a part in, with the address of its rows."""

    severity: str
    title: str
    extent: str
    address: str


def find(request: Request) -> Answer:
    """Go to the URL that was typed, or else search the pages for those words."""
    typed = request["q"].strip()
    if found := next(filter(None, map(request.results.find, _spellings(typed))), None):
        return GoTo(request.to("url", u=found))
    return GoTo(request.to("table", name="pages", q=typed))


def _spellings(typed: str) -> list[str]:
    """As typed; else under the other scheme, without its query, or with another last slash."""
    schemeless = re.sub("^https?://", "", typed)
    path = re.split("[?#]", schemeless)[0]
    return (
        [typed, schemeless, path, path.removesuffix("/"), f"{path}/"] if "/" in typed else [typed]
    )


def url(request: Request) -> Answer:
    """Return the page of a URL, whether it is on the site, outside it, or a resource."""
    results, links = request.results, request.results.links
    if (
        found := request["u"] if results.knows(request["u"]) else results.find(request["u"])
    ) is None:
        values: dict[str, Any] = {"url": urls.try_resolve(request["u"]), "typed": request["u"]}
        return Page("unknown_url.html", "Not in this crawl", "pages", values, 404)
    number, resource = results.queries.find(found), results.queries.resource(found)
    own = None if number is None else results.queries.url(number)
    tabs = {} if number is None else {"inlinks": links.inlinks(number)}
    if own and own["is_page"]:
        tabs |= {"outlinks": links.outlinks(found), "resources": links.resources(found)}
    if resource:
        tabs = {"users": links.users(found)} | tabs
    tab = request["tab"] if request["tab"] in tabs else next(iter(tabs))
    values = {
        "url": found,
        "own": own,
        "resource": resource and dict(resource),
        "facts": next(results.page(found).frame().iter_rows(named=True), {}),
        "findings": _findings(request, found, own, resource),
        "tabs": {name: it.height for name, it in tabs.items()},
        "tab": tab,
    }
    if own:
        values |= _in_the_graph(request, own, tabs)
    else:
        values["tickets"] = request.reports.tickets_naming(found)
    view = TableView(request, tab, tabs[tab])
    return view.on(Page("url.html", request.display.name(found), "pages", values))


def _findings(request: Request, url: str, own: Row | None, resource: Row | None) -> list[Finding]:
    queries, reports = request.results.queries, request.reports

    def finding(issue: str, severity: str, said: str, column: str | None) -> Finding:
        rows = request.to("issue", {column or "": f"={url}"}, name=issue, tab="findings")
        return Finding(severity, reports.facts[issue].title, said, rows)

    found = []
    if own:
        counts = Counter((it["issue"], it["severity"]) for it in queries.findings_on(own["number"]))
        for (issue, severity), count in counts.items():
            said = f"{count:,} on this page" if reports.facts[issue].target else ""
            found.append(finding(issue, severity, said, reports.facts[issue].about[0]))
        for issue, severity, pages in queries.findings_in_links_to(own["number"]):
            column = "final_url" if own["status"] >= 400 else reports.facts[issue].target
            column = column if column in reports.facts[issue].about else reports.facts[issue].target
            found.append(
                finding(issue, severity, f"to here, from {counted(pages, 'page')}", column)
            )
    if resource and (issue := resource["issue"]) in reports.issues:
        said = f"on {counted(resource['pages'], 'page')}"
        found.append(
            finding(issue, reports.issues[issue]["severity"], said, reports.facts[issue].target)
        )
    return sorted(found, key=lambda it: SEVERITY_ORDER[it.severity])


def _in_the_graph(request: Request, own: Row, tabs: dict[str, Table]) -> dict[str, Any]:
    queries, number = request.results.queries, own["number"]
    values: dict[str, Any] = {
        "tickets": queries.fixes_for(number),
        "redirects": queries.follow(number, "redirect_to", limits.REDIRECT_HOPS + 1)[1:],
        "path": None if own["click_depth"] is None else queries.path_to(number),
        "copies": queries.duplicates_of(own["url"]),
        "sources": _neighbours(tabs["inlinks"], "source", own["url"]),
        "targets": _neighbours(tabs["outlinks"], "target", own["url"]) if own["is_page"] else [],
        "text": request.results.text(own["url"])[:_LONGEST_TEXT],
    }
    if own["pagerank"] is not None:
        values["place"] = request.reports.place_by_rank(own["pagerank"])
        largest = queries.rank_sources(number).largest
        values["givers"] = [
            (queries.url(it)["url"], flow / own["pagerank"]) for it, flow in largest
        ]
    return values


def _neighbours(links: Table, end: str, own: str) -> list[dict[str, Any]]:
    """Errors first, then what the content links, and then the most rank."""
    names = [end, "position", "indexability_reason", "pagerank"]
    first = links.only(names).slice(0, _LOOKED_AT).frame().filter(pl.col(end) != own)
    order = [pl.col("indexability_reason").ne_missing("error"), pl.col("position") != "content"]
    first = first.sort(*order, -pl.col("pagerank"), nulls_last=True, maintain_order=True)
    return first.unique(end, keep="first", maintain_order=True).head(_NEIGHBOURS).to_dicts()
