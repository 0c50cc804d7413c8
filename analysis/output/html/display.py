"""A site's URLs, figures and words as a page shows them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl
from markupsafe import Markup, escape

from analysis.model.wording import figure, printable
from analysis.output.html.headings import CODES, SHARES

_LONGEST_TEXT = 600
_HOLD_URLS = {
    *("other", "merge_into", "competes_with", "main_page"),
    *("url", "source", "target", "final_url", "keep", "closest", "replacement", "alternate"),
    *("example", "link", "old_url", "expected", "canonical", "honoured_canonical", "redirect_to"),
    *("original", "through", "moved_to"),
}
_NAME_URLS = {"detail", "chain", "old", "new", "raw", "rendered"}
"""The columns of sentences or lists that may have URLs in them."""
_LISTS = {"structured_data", "found_by", "also_mends"}
_LEVELS = {"severity", "priority", "risk", "harm"}
_SHARE = re.compile(r"0\.\d{6,}|\d\.\d+e-\d+")
"""A rank, in a column of changes.csv that holds texts too."""
_NOT_ASCII = re.compile(r"(?:%[89A-F][0-9A-F])+")
_QUOTE_OR_URL = re.compile(r"“([^”]*)”|(?<![^\s(])((?:https?:/)?/[^\s“”<>]*?)(?=[.,;:)?]*(?:\s|$))")


class Cell(NamedTuple):
    """One value as it is shown. `style` is `url`, `number` or `text`, and `tone` colours it."""

    text: str
    style: str = "text"
    href: str | None = None
    tone: str = ""


def holds_urls(column: str) -> bool:
    """Return whether a cell of this column is a URL if it looks like one."""
    return column in _HOLD_URLS


def readable(url: str) -> str:
    """Return the URL with the letters of other scripts in place of their percent codes."""

    def letters(codes: re.Match[str]) -> str:
        text = unquote(codes[0])
        return text if text.isprintable() and "\N{REPLACEMENT CHARACTER}" not in text else codes[0]

    return _NOT_ASCII.sub(letters, url) if "%" in url else url


@dataclass(frozen=True)
class Display:
    """URLs on `origin` are shown as paths."""

    origin: str = ""
    link: Callable[[str], str] = lambda url: url
    """Where a click on a URL leads."""
    knows: Callable[[str], bool] = lambda _: False
    """Whether what looks like a URL in a sentence, or like a pattern, is one to link."""

    def name(self, url: str) -> str:
        """Return how a URL is shown."""
        is_on_site = url.startswith(f"{self.origin}/") and not url.startswith(
            "//", len(self.origin)
        )
        return readable(url[len(self.origin) :] if is_on_site else url)

    def url(self, url: str) -> Cell:
        """Return the cell of a URL, or of a pattern with `*`."""
        is_real = "*" not in url or self.knows(url)
        return Cell(self.name(url), "url", self.link(url) if is_real else None)

    def cell(self, column: str, value: object) -> Cell:
        """Return a value of this column as it is shown."""
        if value is None or isinstance(value, bool):
            return Cell("" if value is None else "yes" if value else "no")
        if not isinstance(value, str):
            text = figure(value, "%" if column in SHARES else ".0f" if column in CODES else "")
            is_a_status = column in ("status", "final_status")
            return Cell(text, "number", tone=f"status-{text[0]}" * is_a_status)
        if holds_urls(column) and value.startswith(("http://", "https://")):
            return self.url(value)
        if column in ("old", "new") and _SHARE.fullmatch(value):
            return Cell(figure(float(value), "%"))
        if column in _NAME_URLS:
            value = readable(value.replace(f"{self.origin}/", "/"))
        elif column in _LISTS:
            value = value.replace(",", ", ")
        is_a_level = column in _LEVELS and value in ("high", "medium", "low")
        text = printable(value[:_LONGEST_TEXT]) + "…" * (len(value) > _LONGEST_TEXT)
        return Cell(text, tone=value * is_a_level)

    def prose(self, sentence: str, linked: bool = True) -> Markup:
        """Return a sentence of ours in which the site's URLs and words cannot turn ours round."""
        parts, end = [], 0
        sentence = printable(sentence)
        for found in _QUOTE_OR_URL.finditer(sentence):
            parts.append(escape(sentence[end : found.start()]))
            end = found.end()
            if (written := found[2]) is None:
                parts.append(Markup("“<bdi>{}</bdi>”").format(found[1]))
            elif linked and self.knows(url := self.origin * written.startswith("/") + written):
                link = Markup('<a class="url" href="{}">{}</a>')
                parts.append(link.format(self.link(url), readable(written)))
            else:
                parts.append(Markup('<span class="url">{}</span>').format(readable(written)))
        return Markup().join([*parts, escape(sentence[end:])])


def worth_showing(frame: pl.DataFrame) -> list[str]:
    """Return the columns that are not empty, and do not repeat the URLs of an earlier one."""
    kept: list[pl.Series] = []
    for cells in frame.iter_columns():
        if cells.count() and not (holds_urls(cells.name) and any(map(cells.equals, kept))):
            kept.append(cells)
    return [it.name for it in kept]
