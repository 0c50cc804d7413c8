"""The site as a tree of folders, or of templates, with the totals of each branch."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from analysis.results.table import Table

_FIGURES = ["role", "pagerank", "click_depth"]
_BRANCHES_IN_MEMORY = 200
MOST_CHILDREN = 30
_TOTALS = [
    pl.col("index").first(),
    pl.len().alias("urls"),
    pl.col("role").count().alias("pages"),
    pl.col("pagerank").sum(),
    pl.col("click_depth").filter(pl.col("role").is_not_null()).mean(),
    *(pl.col(it).sum() for it in ("high", "medium", "low")),
]


class Node(NamedTuple):
    """A folder, a template or one URL. Each severity counts the URLs with such an issue."""

    name: str
    """For a folder, the beginning of its URLs."""
    is_a_branch: bool
    why_not_indexable: str | None
    urls: int
    pages: int
    pagerank: float
    click_depth: float | None
    high: int
    medium: int
    low: int


class Children(NamedTuple):
    """The nodes with most rank below one, and the number of all."""

    nodes: list[Node]
    total: int


class Tree:
    """Each branch is summed up when it is opened."""

    def __init__(self, tables: Mapping[str, Table]):
        pages = tables["pages"]
        self._pages = Table({**pages.columns, **tables["_severities"].columns}, pages.height)
        self.in_folder = lru_cache(_BRANCHES_IN_MEMORY)(self._in_folder)
        self.of_template = lru_cache(_BRANCHES_IN_MEMORY)(self._of_template)
        self.templates = cache(self._templates)

    def _in_folder(self, folder: str) -> Children:
        """The folders and URLs that `folder` holds. Above all is "", which holds the hosts."""
        pages = self._pages
        if folder:
            pages = pages.where(pages["url"].str.starts_with(folder))
        rest = pages["url"].str.slice(len(folder))
        depth = 0 if folder else 2  # The slashes of "https://".
        parts = rest.str.splitn("/", depth + 2).struct.unnest()
        name, more = pl.concat_str(pl.nth(range(depth + 1)), separator="/"), pl.nth(depth + 1)
        is_a_folder = more.is_not_null() & ~name.str.contains("?", literal=True)
        key = pl.when(is_a_folder).then(name + "/").otherwise(pl.lit(rest))
        return self._children(
            pages, parts.select(key).to_series(), folder, is_always_a_branch=False
        )

    def _templates(self) -> Children:
        pages = self._pages.where(self._pages["template"].is_not_null())
        return self._children(pages, pages["template"], "", is_always_a_branch=True)

    def _of_template(self, template: str) -> Children:
        pages = self._pages.where(self._pages["template"] == template)
        return self._children(pages, pages["url"], "", is_always_a_branch=False)

    def _children(
        self, pages: Table, keys: pl.Series, prefix: str, is_always_a_branch: bool
    ) -> Children:
        figures = pages.only([*_FIGURES, "high", "medium", "low"]).frame().with_row_index()
        totals = figures.with_columns(key=keys).group_by("key").agg(_TOTALS)
        order = {"by": ["pagerank", "urls", "index"], "descending": [True, True, False]}
        first = totals.lazy().sort(**order).head(MOST_CHILDREN).collect()  # type: ignore[arg-type]
        leaves = pages.at(first["index"].to_numpy()).only(["url", "indexability_reason"]).frame()
        nodes = []
        for (url, why), (key, _, count, *rest) in zip(
            leaves.rows(), first.iter_rows(), strict=True
        ):
            is_a_branch = is_always_a_branch or count > 1
            name, why = (prefix + key, None) if is_a_branch else (url, why)
            nodes.append(Node(name, is_a_branch, why, count, *rest))
        return Children(nodes, totals.height)
