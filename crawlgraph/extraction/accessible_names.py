"""An element's accessible name: what a screen reader, or a search engine, calls it."""

from functools import cached_property

from turbohtml import Element, Node, Text

from crawlgraph.core import limits
from crawlgraph.core.text import collapse

_INLINE = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "ins", "kbd", "mark", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup",
    "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_MOST_PIECES = 500
"""An element that was never closed holds the rest of the page."""
_SILENT = frozenset({"script", "style", "noscript", "desc"})

NEEDS_NAMING = (
    ":is([aria-label], [aria-labelledby], area,"
    " :has(:not(span, code, b, i, em, strong, wbr), [aria-label], [aria-hidden]))"
)
"""Matches the elements whose name may differ from their text."""


class Names:
    """Computes accessible names within one page."""

    def __init__(self, dom: Node):
        self._dom = dom
        self._labels: dict[str, str] = {}

    def of(self, element: Element) -> str:
        """Return the element's name, from `aria-labelledby`, `aria-label`, its text and alts."""
        referred = " ".join(map(self._label, (element.attr("aria-labelledby") or "").split()))
        return collapse(referred) or collapse(_name(element))

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {element.attr("id"): element for element in reversed(self._dom.select("[id]"))}

    def _label(self, identifier: str) -> str:
        if identifier not in self._labels:
            label = self._by_id.get(identifier)
            name = "" if label is None else collapse(_name(label))
            self._labels[identifier] = name[: limits.ANCHOR_LENGTH]
        return self._labels[identifier]


def _name(root: Element) -> str:
    pieces: list[str] = []
    ahead: list[Node | str] = [root]
    while ahead and len(pieces) < _MOST_PIECES:
        node = ahead.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif isinstance(node, Text):
            pieces.append(node.data)
        elif isinstance(node, Element) and node.tag not in _SILENT:
            if node is not root and node.attr("aria-hidden") == "true":
                continue
            if label := (node.attr("aria-label") or "").strip():
                pieces.append(f" {label} ")
            elif node.tag in ("img", "area"):
                pieces.append(f" {node.attr('alt') or node.attr('title') or ''} ")
            else:
                gap = "" if node.tag in _INLINE else " "
                ahead += [gap, *reversed(node.children), gap]
    return "".join(pieces)
