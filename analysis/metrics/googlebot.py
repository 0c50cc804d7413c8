"""When Googlebot came, and what it spent its visits on, by the access logs."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd

from analysis.metrics.coverage import why_not_a_page
from analysis.metrics.indexability import indexable
from analysis.metrics.roles.assign import roles
from analysis.metrics.roles.templates import templates
from analysis.metrics.traffic import joined_traffic
from analysis.model.graph import NONE, Graph, Objects, cached, look_up
from crawlgraph.core import urls
from crawlgraph.core.parameters import parameters_of

NOT_IN_CRAWL = "not_in_crawl"


def has_logs(graph: Graph) -> bool:
    """Return whether one of the traffic files is an access log."""
    return "bot_hits" in joined_traffic(graph).landed


@cached
def bot_visits(graph: Graph) -> pd.DataFrame:
    """Return a row for each URL of the site as Googlebot asked for it, the most visited first.

    It has `url`, `hits`, the `last` time in seconds or NaN, and the `number` of the crawl's URL
    that it matches, or NONE.
    """
    rows = pd.DataFrame(joined_traffic(graph).bot_visits, columns=["url", "number", "hits", "last"])
    rows = rows.astype({"url": object, "number": np.int32, "hits": int, "last": float})
    table = rows.groupby("url", as_index=False).agg(
        number=("number", "max"), hits=("hits", "sum"), last=("last", "max")
    )
    return table.sort_values("hits", ascending=False, kind="stable", ignore_index=True)


@cached
def last_bot_visits(graph: Graph) -> Objects:
    """Return when Googlebot last asked for each very URL, in ISO form and UTC, or None."""
    last = bot_visits(graph).groupby("number")["last"].max().drop(NONE, errors="ignore")
    times = np.full(graph.count, None, object)
    times[last.index] = list(map(_spelled, last))
    return times


@cached
def bot_spending(graph: Graph) -> pd.DataFrame:
    """Return googlebot.csv: the visits by role, by template and by parameter.

    A URL that is no page has what it is instead of a role. Those that the crawl does not know
    have no template, and go by their first folder.
    """
    visits = bot_visits(graph)
    number = visits["number"].to_numpy()
    kinds = np.where(graph.is_page, roles(graph).role, why_not_a_page(graph))
    unknown = visits["url"][number == NONE]
    names = {
        "role": pd.Series(look_up(kinds, number, NOT_IN_CRAWL), dtype=object),
        "template": pd.Series(templates(graph).name_of(number), dtype=object),
        "parameter": visits["url"].map(_parameter_names).explode(),
        NOT_IN_CRAWL: unknown.map(urls.first_folder),
    }
    parts = [
        visits.join(name.rename("name"), how="inner")
        .groupby("name", as_index=False)
        .agg(
            urls=("url", "size"),
            hits=("hits", "sum"),
            last_visit=("last", "max"),
            example=("url", "first"),
        )
        .sort_values("hits", ascending=False, kind="stable")
        .assign(by=by)
        for by, name in names.items()
    ]
    table = pd.concat(parts, ignore_index=True).astype({"name": object, "example": object})
    return table.assign(
        share=(table["hits"] / (visits["hits"].sum() or 1)).round(6),
        last_visit=np.array(list(map(_spelled, table["last_visit"])), object),
    )[["by", "name", "urls", "hits", "share", "last_visit", "example"]]


def bot_spending_by(graph: Graph, by: str) -> pd.DataFrame:
    """Return the rows of `bot_spending` for `role`, `template` or `parameter`, indexed by name."""
    table = bot_spending(graph)
    return table[table["by"] == by].set_index("name")


def googlebot_figures(graph: Graph) -> dict[str, Any] | None:
    """Return the `googlebot` of summary.json, which is None without a log."""
    if not has_logs(graph):
        return None
    visits, is_visited = bot_visits(graph), joined_traffic(graph).landed["bot_hits"] > 0
    return {
        "hits": visits["hits"].sum(),
        "last_visit": _spelled(visits["last"].max()),
        "hits_by_role": bot_spending_by(graph, "role")["hits"].to_dict(),
        "hits_with_parameters": visits["hits"][visits["url"].map(parameters_of).astype(bool)].sum(),
        "indexable_pages_not_visited": (indexable(graph) & ~is_visited).sum(),
    }


def _parameter_names(url: str) -> list[str]:
    return list(dict.fromkeys(unquote(name) for name, _ in parameters_of(url)))


def _spelled(seconds: float) -> str | None:
    return None if np.isnan(seconds) else datetime.fromtimestamp(int(seconds), UTC).isoformat()
