"""The report of URL parameters, and of session IDs."""

from urllib.parse import unquote

import pandas as pd

from analysis.metrics.facets import is_an_open_facet, open_facets
from analysis.metrics.googlebot import bot_spending_by, has_logs
from analysis.metrics.parameters import Effect, parameters
from analysis.model.graph import Graph
from analysis.model.issues import MEDIUM, Report, Trait
from analysis.model.tickets import Action, OnePer, Ticket

REPORT = Report("parameters", 82, about=("example",), detail="parameter", traits=Trait.ON_ANY_PAGE)
SESSION_ID = REPORT.issue(
    "session_id",
    MEDIUM,
    "Links carry a new ID on each visit, so a search engine meets every page under endless URLs.",
    "Keep the session in a cookie, and leave its ID out of links.",
    title="Session IDs in links",
    ticket=Ticket(
        "Keep the session ID out of links",
        edit="Keep the session in a cookie, and take its ID off the links here and on all other "
        "pages.",
        check="With cookies turned off, no link on {pages} has an ID.",
        one_per=OnePer.SITE,
        action=Action.CHANGE_SETTING,
    ),
)


OPEN_FACETS = REPORT.issue(
    "open_facets",
    MEDIUM,
    "Each way to sort or filter a list has a URL that search engines follow, so they spend their "
    "visits on the same lists and reach new pages later.",
    "Name the plain list as their canonical, and then block the parameter in robots.txt.",
    title="Sorts and filters open to search engines",
    traits=Trait.DEPENDS_ON_COVERAGE,
    extent=lambda graph: is_an_open_facet(graph) & graph.is_page,
    ticket=Ticket(
        one_per=OnePer.PARAMETER,
        action=Action.BLOCK_CRAWLING,
        mends=("indexable_view", "exact_duplicate", "near_duplicate"),
    ),
)


@REPORT.rows
def parameter_rows(graph: Graph) -> pd.DataFrame:
    """Return a row for each parameter. The example of a session ID is a page that links with it."""
    sessions = graph.metadata.session_ids
    rows: list[tuple[object, ...]] = [
        (name, None, Effect.NOTHING.value, page, SESSION_ID.name) for name, page in sessions.items()
    ]
    for name, it in parameters(graph).items():
        if name not in sessions:
            is_open = name in open_facets(graph)
            shown = open_facets(graph)[name] if is_open else it.urls
            example, issue = (
                shown[graph.is_page[shown].argmax()],
                OPEN_FACETS.name if is_open else None,
            )
            rows.append((unquote(name), len(it.urls), it.effect.value, graph.url[example], issue))
    columns = ["parameter", "urls", "effect", "example", "issue"]
    if has_logs(graph):
        visited = bot_spending_by(graph, "parameter")
        only_logged = visited.drop([row[0] for row in rows], errors="ignore")["example"]
        rows += [(name, 0, Effect.UNKNOWN.value, url, None) for name, url in only_logged.items()]
    table = pd.DataFrame(rows, columns=columns, dtype=object).astype({"urls": "Int64"})
    if has_logs(graph):
        table["bot_hits"] = visited["hits"].reindex(table["parameter"], fill_value=0).to_numpy()
    return table
