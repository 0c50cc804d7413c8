"""Screaming Frog's All Inlinks and Internal exports, read into what is known of each URL."""

import logging
import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from crawlgraph.core import limits, statuses, urls
from crawlgraph.core.items import Link, Position
from crawlgraph.core.text import collapse
from crawlgraph.errors import OptionError
from crawlgraph.extraction.links import NOFOLLOW
from crawlgraph.importers.cells import as_count, as_flag, thousands_mark
from crawlgraph.importers.frog_columns import LINKS_NEED, URLS_NEED, link_columns, url_columns
from crawlgraph.importers.tables import Columns, find_columns, read_table

logger = logging.getLogger(__name__)

_HYPERLINKS = ("hyperlink", "href", "ahref")
_ANCHOR_PATH = re.compile(r"/a(?:rea)?(?:\[[^\]]*\])?$")
"""The XPath of a hyperlink, whatever its type is called."""
_REDIRECT = re.compile("redire|reindirizz|weiterleit|refresh|hsts")
_NO_LINK = re.compile(
    "ima?g|bild|css|js|script|font|frame|flash|swf|media|audio|video|misc|hreflang|next|prev|amp"
    "|alternate|sitemap|form"
)
_POSITIONS = {
    "navigation": Position.NAV,
    "sidebar": Position.ASIDE,
    **{position.value: position for position in Position},
}


@dataclass(slots=True)
class Known:
    """What the exports say of one URL."""

    url: str
    number: int
    status: int | None = None
    """0 if there was no answer."""
    status_text: str = ""
    redirect_to: str | None = None
    canonical: str | None = None
    names_a_canonical: bool = False
    """Even one that is no http(s) URL."""
    has_links: bool = False
    is_embedded: bool = False
    """Some page uses it as an image, a script or the like."""
    row: dict[str, str] = field(default_factory=dict)
    """The cells of the Internal export that are not empty."""
    word_count: int = 0
    size: int | None = None

    @property
    def mentions_robots(self) -> bool:
        return "robots" in self.status_text.lower()


def lists_links(path: Path) -> bool:
    """Return whether the file has the columns of the All Inlinks export."""
    return bool(find_columns(path, link_columns(path), ("Source", "Destination")))


def lists_urls(path: Path) -> bool:
    """Return whether the file has the columns of the Internal export."""
    return bool(find_columns(path, url_columns(path), ("Address",)))


class Export:
    """Both exports in memory. A link takes 12 bytes, however long its row is."""

    def __init__(self, links_file: Path | None, urls_file: Path | None):
        self.known: dict[str, Known] = {}
        self.columns: set[str] = set()
        self.has_links = links_file is not None
        self._spellings: dict[str, Known | None] = {}
        self._kinds: dict[tuple[str, ...], int] = {}
        self._looks: list[tuple[str, str, Position, bool]] = []
        """By kind of link: all that a Link has but its target."""
        links = self._read_links(links_file) if links_file else [array("i")] * 3
        sources, targets, kinds = map(np.asarray, links)
        if urls_file:
            self._read_urls(urls_file)
        # The rows come by destination. By position, a menu is the same run on every page.
        positions = np.array([list(Position).index(look[2]) for look in self._looks], np.int8)
        order = np.lexsort((positions[kinds], sources))
        self._targets, self._link_kinds = targets[order], kinds[order]
        self._starts = np.cumsum([0, *np.bincount(sources, minlength=len(self.known))])
        self._urls = list(self.known)

    def links(self, source: Known) -> list[Link]:
        part = slice(*self._starts[source.number : source.number + 2])
        pairs = zip(self._targets[part].tolist(), self._link_kinds[part].tolist(), strict=True)
        return [Link(self._urls[target], *self._looks[kind]) for target, kind in pairs]

    def _rows(
        self, path: Path, columns: Columns, required: tuple[str, ...]
    ) -> Iterator[tuple[int, dict[str, str]]]:
        self.columns |= find_columns(path, columns, required)
        return read_table(path, columns, required, every_sheet=True)

    def _known(self, cell: str) -> Known | None:
        if cell in self._spellings:
            return self._spellings[cell]
        if (url := urls.try_resolve(cell)) is None:
            return None
        known = self.known.setdefault(url, Known(url, len(self.known)))
        self._spellings[cell] = known
        return known

    def _read_links(self, path: Path) -> tuple["array[int]", ...]:
        sources, targets, kinds = array("i"), array("i"), array("i")
        other_types: dict[str, int] = {}
        for line, row in self._rows(path, link_columns(path), LINKS_NEED):
            source, target = self._known(row["Source"]), self._known(row["Destination"])
            if source is None or target is None:
                continue
            if target.status is None:
                with _at(path, line, "Status Code"):
                    target.status, target.status_text = _status(row["Status Code"]), row["Status"]
            kind = row["Type"].lower()
            if kind in _HYPERLINKS or _ANCHOR_PATH.search(row["Link Path"]):
                if source is not target or "#" not in row["Destination"]:
                    source.has_links = True
                    sources.append(source.number)
                    targets.append(target.number)
                    kinds.append(self._kind(path, line, row))
            elif _REDIRECT.search(kind):
                source.redirect_to = target.url
            elif re.search("[ck]an[oó]ni", kind):
                source.canonical = source.canonical or target.url
            else:
                target.is_embedded = True
                other_types.setdefault(row["Type"], line)
        if not sources:
            raise OptionError(
                f"{path} has no row of the type Hyperlink between two full URLs. In Screaming "
                "Frog choose Bulk Export > Links > All Inlinks."
            )
        if all(known.status not in statuses.OK for known in self.known.values()):
            raise OptionError(
                f"{path} has no link to a URL that answered 200, so it is only a part of a crawl. "
                "In Screaming Frog choose Bulk Export > Links > All Inlinks."
            )
        for name, line in other_types.items():
            if not _NO_LINK.search(name.lower()):
                logger.warning("%s, line %d: rows of the type %r were left out.", path, line, name)
        return sources, targets, kinds

    def _kind(self, path: Path, line: int, row: dict[str, str]) -> int:
        position = row["Link Position"]
        if position and position.lower() not in _POSITIONS:
            position = _position_by_path(row["Link Path"])
        key = (row["Anchor"] or row["Alt Text"], row["Rel"], position, row["Follow"])
        if key not in self._kinds:
            anchor, rel, position, follow = key
            tokens = rel.lower().replace(",", " ").split()
            with _at(path, line, "Follow"):
                nofollow = as_flag(follow) is False or not NOFOLLOW.isdisjoint(tokens)
            self._kinds[key] = len(self._looks)
            self._looks.append(
                (
                    collapse(anchor)[: limits.ANCHOR_LENGTH],
                    " ".join(tokens),
                    _POSITIONS.get(position.lower(), Position.CONTENT),
                    nofollow,
                )
            )
        return self._kinds[key]

    def _read_urls(self, path: Path) -> None:
        lines = []
        for line, row in self._rows(path, url_columns(path), URLS_NEED):
            if known := self._known(row["Address"]):
                known.row = {name: cell for name, cell in row.items() if cell}
                lines.append((line, known))
        if not lines:
            raise OptionError(f"{path} has no row with a full URL in its Address column.")
        counts = ("Word Count", "Size (bytes)")
        thousands = thousands_mark((it.row.get(name, "") for _, it in lines for name in counts), ())
        for line, known in lines:
            cell = known.row.get
            with _at(path, line, "Status Code"):
                if (status := _status(cell("Status Code", ""))) is not None:
                    known.status, known.status_text = status, cell("Status", "")
            with _at(path, line, "Word Count"):
                known.word_count = as_count(cell("Word Count", ""), thousands) or 0
            with _at(path, line, "Size (bytes)"):
                known.size = as_count(cell("Size (bytes)", ""), thousands)
            if href := cell("Redirect URL"):
                known.redirect_to = urls.try_resolve(href, known.url)
            if href := cell("Canonical Link Element 1") or cell("HTTP Canonical"):
                known.canonical, known.names_a_canonical = urls.try_resolve(href, known.url), True


def _position_by_path(path: str) -> str:
    """Screaming Frog looks for these words in a link's XPath, and translates only the result."""
    return next((it for it in ("nav", "header", "aside", "footer") if it in path.lower()), "")


def _status(cell: str) -> int | None:
    status = as_count(cell)
    if status and not 100 <= status <= 999:
        raise ValueError(f"{cell!r} is no HTTP status")
    return status


@contextmanager
def _at(path: Path, line: int, column: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise OptionError(f"{path}, line {line}, column {column!r}: {error}.") from None
