"""Reading a plan: rows of action, source, target and position."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from analysis.metrics.coverage import unread
from analysis.model.addresses import nearest_urls
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.url_patterns import ANY, parse_pattern
from crawlgraph.core import urls
from crawlgraph.core.declarations import nearest
from crawlgraph.core.items import Position
from crawlgraph.core.site import Site
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import find_columns, read_table
from crawlgraph.store.links import Ints

_COLUMNS = {"action": (), "source": ("from", "url"), "target": ("to",), "position": ()}
_OF_FIXES = dict.fromkeys(("fix", "action", "replacement", "pages_affected"), ())
_OTHER_NAMES = {"navigation": "nav", "menu": "nav", "sidebar": "aside", "no-index": "noindex"}


class Action(StrEnum):
    """The `action` column of a plan."""

    ADD_LINK = "add-link"
    REMOVE_LINK = "remove-link"
    REDIRECT = "redirect"
    REMOVE_PAGE = "remove-page"
    NOINDEX = "noindex"


@dataclass(frozen=True)
class Step:
    """One row of a plan, with its patterns resolved to URL numbers."""

    where: str
    """The file and the line, for a message."""
    action: Action
    sources: Ints
    targets: Ints
    position: Position | None


def read_plan(path: Path, graph: Graph) -> Iterator[Step]:
    """Yield the steps of a plan, or raise OptionError with the line that is wrong."""
    if find_columns(path, _OF_FIXES, _OF_FIXES):
        raise OptionError(
            f"{path} lists fixes, and is no plan. A plan has the columns {', '.join(_COLUMNS)}, "
            f"and the actions {', '.join(Action)}. suggestions.csv is one."
        )
    is_empty = True
    for line, cells in read_table(path, _COLUMNS, ("action", "source")):
        if not cells["action"].startswith("#"):
            is_empty, where = False, f"{path}, line {line}"
            try:
                yield _step(graph, where, cells)
            except ValueError as error:
                problem = str(error)
                sentence = problem if problem.endswith("?") else f"{problem.rstrip('.')}."
                raise OptionError(f"{where}: {sentence}") from None
    if is_empty:
        raise OptionError(f"{path} has no rows below its header.")


def _named(kind: type[StrEnum], typed: str) -> str:
    name = re.sub(r"[\s_]+", "-", typed.lower())
    name = _OTHER_NAMES.get(name, name)
    known = [member.value for member in kind]
    if name not in known:
        raise ValueError(f"there is no {kind.__name__.lower()} {typed!r}. {nearest(name, known)}")
    return name


def _step(graph: Graph, where: str, cells: dict[str, str]) -> Step:
    if re.fullmatch("(replace|repair).link", cells["action"].lower()):
        raise ValueError("write it as two rows: remove-link, and then add-link")
    action = Action(_named(Action, cells["action"]))
    source, target = cells["source"], cells["target"]
    is_of_one_page = action in (Action.REMOVE_PAGE, Action.NOINDEX)
    if is_of_one_page and bool(source) == bool(target):
        raise ValueError(f"{action} takes a source and no target")
    if not is_of_one_page and not (source and target):
        raise ValueError(f"{action} takes a source and a target")
    sources = _matches(graph, source or target)
    takes_any_url = action in (Action.REDIRECT, Action.REMOVE_PAGE)
    is_eligible = graph.internal if takes_any_url else graph.is_page
    sources = sources[is_eligible[sources]]
    if not len(sources):
        raise ValueError(f"{source or target} matches no page of the site")
    if action is Action.REDIRECT and _is_unknown_and_outside(graph, target):
        return Step(where, action, sources, np.array([NONE], np.int32), None)
    targets = sources[:0] if is_of_one_page else _matches(graph, target)
    if action in (Action.ADD_LINK, Action.REDIRECT):
        if ANY in target and graph.find(target) == NONE:
            raise ValueError(f"the target of {action} must be one URL, not a pattern")
        if unread(graph)[targets[0]]:
            raise ValueError(f"the crawl did not read {target}, so what lies there is unknown")
    position = Position(_named(Position, cells["position"])) if cells["position"] else None
    return Step(where, action, sources, targets, position)


def _is_unknown_and_outside(graph: Graph, typed: str) -> bool:
    url = urls.try_resolve(typed)
    return url is not None and url not in Site(graph.url[graph.root]) and graph.find(typed) == NONE


def _matches(graph: Graph, typed: str) -> Ints:
    if (number := graph.find(typed)) != NONE:
        return np.array([number], np.int32)
    if ANY not in typed:
        near = nearest_urls(graph.metadata.root, typed, list(graph.url[graph.internal]), 1)
        advice = "".join(f" Did you mean {it}?" for it in near)
        raise ValueError(f"the crawl does not know {typed}.{advice}")
    pattern, among = parse_pattern(typed), numbers(graph.internal | (not typed.startswith("/")))
    found = among[[pattern.covers(url) for url in graph.url[among]]]
    if not len(found):
        raise ValueError(f"{typed} matches no URL of the crawl")
    return found
