"""Which parts of a page are navigation, header, aside or footer. The rest is content."""

from turbohtml import Element, Node

from crawlgraph.core.items import Position
from crawlgraph.extraction.tree import tokens

MAIN = "main, [role=main]"

TAGS = {position.value: position for position in Position if position is not Position.CONTENT}
ROLES = {
    "navigation": Position.NAV,
    "menubar": Position.NAV,
    "banner": Position.HEADER,
    "complementary": Position.ASIDE,
    "contentinfo": Position.FOOTER,
}
NAMES = {
    Position.NAV: (
        "nav",
        "navbar",
        "navigation",
        "main-nav",
        "site-nav",
        "topnav",
        "menu",
        "main-menu",
        "breadcrumb",
        "breadcrumbs",
        "navheader",
        "navfooter",
        "docnav",
    ),
    Position.HEADER: ("header", "site-header", "masthead"),
    Position.ASIDE: ("aside", "sidebar"),
    Position.FOOTER: ("footer", "site-footer", "page-footer"),
}
"""Whole class names or ids, in any letter case."""

_BY_NAME = {name: position for position, names in NAMES.items() for name in names}
_MARKED = ", ".join(
    [
        *TAGS,
        "[role]:is({})".format(", ".join(f"[role~={role} i]" for role in ROLES)),
        "[class]:is({})".format(", ".join(f"[class~={name} i]" for name in _BY_NAME)),
        "[id]:is({})".format(", ".join(f"[id={name} i]" for name in _BY_NAME)),
    ]
)
# A class on these describes a state or a look, as in <body class="sidebar"> or <h1 class="header">.
_NEVER_MARKED = frozenset({"html", "body", "a", "article", "h1", "h2", "h3", "h4", "p", "tr", "th"})


def marked_parts(dom: Node, content: str | None) -> list[tuple[Element, Position]]:
    """Return the outermost elements that are not content, each with its position."""
    holds_content: set[Node] = set()
    for main in dom.select(f"{MAIN}, {content}" if content else MAIN):
        holds_content.add(main)
        holds_content.update(main.ancestors)
    parts = []
    inner: set[Element] = set()
    for element in dom.select(_MARKED):
        if element in inner or element in holds_content or element.tag in _NEVER_MARKED:
            continue
        position = _position(element)
        is_edge = position in (Position.HEADER, Position.FOOTER)
        if not (is_edge and element.closest(f"{MAIN}, article") is not None):
            parts.append((element, position))
            inner.update(element.select(_MARKED))
    return parts


def _position(element: Element) -> Position:
    names = tokens(element.attr("id")) + tokens(element.attr("class"))
    marks = [
        *map(ROLES.get, tokens(element.attr("role"))),
        TAGS.get(element.tag),
        *map(_BY_NAME.get, names),
    ]
    return next(filter(None, marks))
