"""What a view is given, and what it returns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from multidict import MultiMapping

from analysis.output.html.display import Display
from analysis.results.opened import Results
from analysis.results.reports import Reports
from analysis.tools.workspace.crawl import Crawl
from analysis.tools.workspace.folder import Workspace
from analysis.tools.workspace.runs import Runs
from crawlgraph.errors import OptionError


@dataclass(frozen=True)
class Page:
    """A template with its values. `tab` is the view under which the menu lists it."""

    template: str
    title: str
    tab: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    status: int = 200


@dataclass(frozen=True)
class Download:
    """A file to save."""

    name: str
    parts: Iterator[bytes]


@dataclass(frozen=True)
class GoTo:
    """Another address, relative to this one."""

    address: str


Answer = Page | Download | GoTo


class Request:
    """All views stand side by side below the secret, so every address here is relative."""

    def __init__(self, view: str, query: MultiMapping[str], workspace: Workspace, runs: Runs):
        self.view, self.query, self.workspace, self.runs = view, query, workspace, runs

    def __getitem__(self, name: str) -> str:
        return self.query.get(name, "")

    def number(self, name: str, default: int = 1) -> int:
        """Return a parameter that counts from 1."""
        if not self[name]:
            return default
        if not (self[name].isdecimal() and len(self[name]) < 10 and int(self[name])):
            raise OptionError(f"In this address, {name} must be a number from 1 up.")
        return int(self[name])

    @cached_property
    def crawl(self) -> Crawl:
        return self.workspace.crawl(self["crawl"])

    @cached_property
    def results(self) -> Results:
        return self.crawl.results()

    @property
    def has_results(self) -> bool:
        """Whether the view has opened them."""
        return "results" in vars(self)

    @property
    def reports(self) -> Reports:
        return self.results.reports

    @property
    def display(self) -> Display:
        if not self.has_results:
            return Display()
        return Display(self.reports.origin, lambda url: self.to("url", u=url), self.results.knows)

    def to(self, view: str, filters: Mapping[str, str] = {}, **more: object) -> str:
        """Return the address of a view of this crawl, with filters on its table."""
        named = {f"f.{name}": it for name, it in filters.items()}
        return _address(view, [*({"crawl": self["crawl"]} | more | named).items()])

    def but(self, **changed: object) -> str:
        """Return this address with some parameters changed, or left out for None."""
        kept = [it for it in self.query.items() if it[0] not in changed]
        return _address(self.view, [*kept, *changed.items()])


def _address(view: str, parameters: list[tuple[str, Any]]) -> str:
    query = urlencode([it for it in parameters if it[1] is not None], doseq=True, safe="/:")
    return f"./{view}?{query}".removesuffix("?")
