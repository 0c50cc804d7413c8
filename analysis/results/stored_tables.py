"""The tables of stored results, each made from an audit. URLs are referred to by their number."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.checks.pages import traffic_details
from analysis.metrics.canonicals import honoured
from analysis.metrics.content.verdicts import verdicts
from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth, inlinks, last_links, outlinks, way_in
from analysis.metrics.redirects import redirect_end
from analysis.metrics.roles.assign import roles
from analysis.metrics.roles.own_text import own_words
from analysis.metrics.roles.templates import templates
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.similarity.texts import texts
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import credited_traffic
from analysis.model.columns import plain_values
from analysis.model.graph import NONE, look_up, numbers
from analysis.model.issues import SEVERITIES, TEXT, Trait
from analysis.model.link_matrix import as_operator, column_counts, largest_in_columns
from analysis.model.link_rows import POSITION_NAMES
from analysis.results.audit import Audit
from analysis.results.catalogue import having, issue_facts, not_run
from analysis.results.column_store import write_tables
from analysis.results.from_pandas import as_table
from analysis.results.queries import TOP_RANK_SOURCES
from analysis.results.stored_links import link_tables
from analysis.results.table import Table


def _figures(audit: Audit) -> pd.DataFrame:
    graph = audit.graph
    figures = {
        "headline": audit.headline,
        "not_run": not_run(graph),
        "measures": [*credited_traffic(graph), *traffic_details(graph)],
    }
    return pd.DataFrame({"name": figures.keys(), "value": map(json.dumps, figures.values())})


def _urls(audit: Audit) -> pd.DataFrame:
    graph, rank = audit.graph, ranking(audit.graph)
    stored = ("id", "url", "internal", "state", "reason", "detail", "content_type", "title")
    columns = {
        "number": np.arange(graph.count),
        **{name: graph.column(name) for name in stored},
        "status": graph.status,
        "is_page": graph.is_page,
        "word_count": graph.word_count,
        "found_by": graph.found_by,
        "redirect_to": graph.redirect_to,
        "redirect_end": redirect_end(graph),
        "not_indexable": why_not_indexable(graph),
        "canonical": honoured(graph),
        "pagerank": rank.rank,
        "rank_excluded": rank.excluded,
        "stands_for": rank.stands_for,
        **credited_traffic(graph),
        **traffic_details(graph),
    }
    return pd.DataFrame(columns, copy=False)


def _reach(audit: Audit) -> pd.DataFrame:
    """Return each URL's role, the link by which it is reached, and where its rank comes from."""
    graph, rank = audit.graph, ranking(audit.graph)
    slot = last_links(graph)[1]
    places, flows = largest_in_columns(rank.weights, rank.per_weight, TOP_RANK_SOURCES)
    sources = np.full((graph.count, 2 + 2 * TOP_RANK_SOURCES), NONE, "<f8")
    inflow = as_operator(rank.weights).T @ rank.per_weight
    sources[rank.ranked] = np.column_stack(
        [column_counts(rank.weights), inflow, look_up(rank.ranked, places, NONE), flows]
    )
    columns = {
        "number": np.arange(graph.count),
        "role": roles(graph).role,
        "evidence": roles(graph).evidence,
        "template": templates(graph).name_of(np.arange(graph.count, dtype=np.int32)),
        "own_words": own_words(graph),
        "inlinks": inlinks(graph),
        "outlinks": outlinks(graph),
        "click_depth": click_depth(graph),
        "way_in": way_in(graph),
        "position": look_up(POSITION_NAMES, look_up(graph.links.position, slot, NONE), None),
        "anchor": look_up(graph.anchor_words, look_up(graph.links.anchor, slot, NONE), None),
        # One packed value, where a row for each source would be five times the URLs.
        "rank_sources": sources.view(f"V{sources.strides[0]}").ravel().tolist(),
    }
    return pd.DataFrame(columns, copy=False)


def _findings(audit: Audit) -> pd.DataFrame:
    """Return the findings. A URL or a target is spelled out only where it has no number."""
    found, graph = audit.findings, audit.graph
    number, target = (graph.numbers_at(found[it]) for it in ("url", "target"))
    return found.assign(
        number=number,
        url=found["url"].where(number == NONE),
        target=target,
        target_url=found["target"].where(target == NONE),
        in_link=having(Trait.IN_LINK, found["issue"]),
        detail=found["detail"].map(str, na_action="ignore"),
    )


def _verdicts(audit: Audit) -> pd.DataFrame:
    if "content" not in audit.names:
        return pd.DataFrame(columns=["number"])
    found = verdicts(audit.graph)
    columns = {"number": found.pages, "verdict": found.verdict, "other": found.other}
    return pd.DataFrame(columns | {"reason": found.reason})


def _fix_pages(audit: Audit) -> pd.DataFrame:
    """Return each URL that a fix mends, names as a replacement, or is made on."""
    fixes, named = audit.ranked_fixes, audit.fix_urls
    edited = np.repeat(np.arange(1, len(fixes) + 1), [len(fix.pages) for fix in fixes])
    urls = [audit.graph.numbers_at(named[column]) for column in ("url", "replacement")]
    columns: dict[str, list[Any]] = {
        "fix": [named["fix"], named["fix"], edited],
        "number": urls + [it.pages for it in fixes],
    }
    return pd.DataFrame({name: np.concatenate(parts) for name, parts in columns.items()})


def _top_pages(audit: Audit) -> pd.DataFrame:
    """Return the distinct pages by rank, each with the share of rank that those before it hold."""
    graph, rank = audit.graph, ranking(audit.graph).rank
    pages = numbers(distinct(graph) & in_scope(graph))
    pages = pages[np.lexsort((graph.tie_break[pages], -rank[pages]))]
    if TEXT.are_met(graph):
        pages = pages[graph.word_count[pages] > 0]
        # Regional twins are not duplicates to a search engine, but to an embedding they are.
        pages = pages[np.sort(np.unique(texts(graph).number[pages], return_index=True)[1])]
    before = (np.cumsum(rank[pages]) - rank[pages]) / np.nansum(rank[in_scope(graph)])
    return pd.DataFrame({"number": pages, "share_before": before})


def _summary(audit: Audit) -> pd.DataFrame:
    both = {"summary": audit.summary, "facts": issue_facts(audit.graph)}
    return pd.DataFrame({name: [json.dumps(it)] for name, it in both.items()})


def _severities(audit: Audit) -> pd.DataFrame:
    """Return, for each row of pages.csv, whether its URL has a finding of each severity."""
    graph, found = audit.graph, audit.findings
    number, rows = graph.numbers_at(found["url"]), graph.numbers_at(audit.pages["url"])
    return pd.DataFrame({it: np.isin(rows, number[found["severity"] == it]) for it in SEVERITIES})


def _whole_tables(audit: Audit) -> Iterator[tuple[str, Table]]:
    yield from audit.reports().tables.items()
    yield "_severities", as_table(_severities(audit))
    yield from ((name, as_table(it)) for name, it in link_tables(audit.graph))


def _report(name: str, *columns: str) -> Callable[[Audit], pd.DataFrame]:
    """A report that was not run is stored empty, with the columns that queries name."""
    return lambda audit: (
        getattr(audit, name) if name in audit.names else pd.DataFrame(columns=list(columns))
    )


class _Table(NamedTuple):
    build: Callable[[Audit], pd.DataFrame]
    indexes: tuple[str, ...] = ()


_TABLES = {
    "figures": _Table(_figures),
    "urls": _Table(_urls, ("(number)", "(url)")),
    "reach": _Table(_reach, ("(number)",)),
    "findings": _Table(_findings, ("(number)", "(target) WHERE in_link")),
    "duplicates": _Table(_report("duplicates", "url", "group"), ("(url)", "([group])")),
    "resources": _Table(_report("resources", "url"), ("(url)",)),
    "queries": _Table(_report("queries", "url"), ("(url)",)),
    "verdicts": _Table(_verdicts, ("(number)",)),
    "fixes": _Table(lambda audit: audit.fixes),
    "fix_pages": _Table(_fix_pages, ("(number)",)),
    "top_pages": _Table(_top_pages),
    "summary": _Table(_summary),
}
_ROWS_AT_ONCE = 20_000


def write_table(sql: sqlite3.Connection, audit: Audit, name: str) -> None:
    """Create one table of results in this database, with its rows and indexes."""
    if name == "columns":
        write_tables(sql, _whole_tables(audit))
        return
    table, indexes = _TABLES[name].build(audit), _TABLES[name].indexes
    sql.execute(f"CREATE TABLE {name} ({', '.join(f'[{column}]' for column in table)})")
    insert = f"INSERT INTO {name} VALUES ({', '.join('?' * table.shape[1])})"
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        sql.executemany(insert, zip(*(plain_values(part[it]) for it in part), strict=True))
    for place, index in enumerate(indexes):
        sql.execute(f"CREATE INDEX {name}_{place} ON {name} {index}")
