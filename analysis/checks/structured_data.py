"""Structured data that earns no rich result, or a wrong one."""

import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.resources import CHECKS, resources, unchecked_urls, why_broken
from analysis.model.graph import Graph, numbers
from analysis.model.issues import LOW, MEDIUM, Needs, Report
from analysis.model.roles import LANDING_PAGES
from analysis.model.tickets import OnePer, Ticket
from crawlgraph.core.items import MarkupFault, ResourceKind
from crawlgraph.extraction.rich_results import RULES

REPORT = Report(
    "structured_data",
    125,
    needs=Needs("the properties of structured data", ("markup_faults", "resources")),
    roles=LANDING_PAGES,
    unchecked=unchecked_urls,
)

_PASSES = "Google's Rich Results Test shows no error for {pages}."

MISSING = REPORT.issue(
    "structured_data_incomplete",
    MEDIUM,
    "The structured data lacks a property that Google requires, so it earns no rich result, such "
    "as a price or stars.",
    "Add the property with the value that the page shows. If the page shows no such thing, "
    "remove that part of the structured data.",
    title="Incomplete structured data",
    ticket=Ticket(
        "Complete the structured data on {pages}", "{detail}", check=_PASSES, one_per=OnePer.DETAIL
    ),
)
NO_NUMBER = REPORT.issue(
    "invalid_price",
    MEDIUM,
    "A price in structured data must be a plain number, or Google may drop or misread it.",
    "Write it with a point and no symbol or separator, as in 1299.00, and put the currency in "
    "priceCurrency.",
    title="Prices that are no number",
    ticket=Ticket("Write the price on {pages} as a number", "{detail}", check=_PASSES),
)
ZERO = REPORT.issue(
    "zero_price",
    MEDIUM,
    "The structured data offers a product for nothing. Google may show it as free, and leaves it "
    "out of shopping results.",
    "Set the real price. If it is given only on request, leave the offer out.",
    title="Prices of zero",
    ticket=Ticket(
        "Check the price of zero on {pages}",
        "{detail} in the structured data",
        "Is the product free? If so, nothing needs to change. If not, set its real price, or "
        "leave the offer out if the price is given only on request.",
        "The structured data of {pages} has the price that a customer pays.",
        one_per=OnePer.SITE,
    ),
)
BROKEN_URL = REPORT.issue(
    "structured_data_broken_url",
    LOW,
    "An image or a page that the structured data names does not load, so Google cannot use it.",
    "Name a URL that works.",
    title="Broken URLs in structured data",
    needs=CHECKS,
    ticket=Ticket(
        "Correct {targets} in the structured data on {pages}",
        "{detail}",
        one_per=OnePer.TARGET,
    ),
)

_ISSUES = {MarkupFault.MISSING: MISSING, MarkupFault.ZERO: ZERO, MarkupFault.NO_NUMBER: NO_NUMBER}


@REPORT.rows
def structured_data(graph: Graph) -> pd.DataFrame:
    """Return a row for each faulty property on an indexable page."""
    faults, rows = graph.column("markup_faults"), []
    for page in numbers(indexable(graph) & faults.astype(bool)):
        for kind, name, fault, value in faults[page]:
            called = (kind in RULES and RULES[kind].called) or kind
            detail = f"the {name} of the {called} is “{value}”"
            if fault == MarkupFault.MISSING:
                lacking = [it for of, _, how, it in faults[page] if (of, how) == (kind, fault)]
                detail = f"the {called} has no {', and no '.join(lacking)}"
            rows.append((graph.url[page], kind, name, _ISSUES[fault].name, detail, None))
    found, broken = resources(graph), why_broken(graph)
    named = found.of_kind(ResourceKind.STRUCTURED_FILE, ResourceKind.STRUCTURED_LINK)
    for page, use in zip(
        *found.occurrences(named & broken.astype(bool), indexable(graph)), strict=True
    ):
        kind, _, name = found.label[use].partition(".")
        target = found.answers["url"][found.resource[use]]
        detail = f"the {name} of the {kind} is {target}, which {broken[use]}"
        rows.append((graph.url[page], kind, name, BROKEN_URL.name, detail, target))
    columns = ["url", "type", "property", "issue", "detail", "target"]
    return pd.DataFrame(sorted(rows, key=lambda it: it[:5]), columns=columns, dtype=object)
