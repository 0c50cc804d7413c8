"""The site as a tree of folders or of templates. Each `open` in the address is an open branch."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.output.explorer.request import Page, Request
from analysis.output.html.display import readable
from analysis.results.tree import Children, Node

_MOST_OPEN = 40


class Line(NamedTuple):
    """A line of the tree: a node, or without one the `more` nodes that its branch has."""

    level: int
    label: str
    address: str
    """Of its URL, or of all the pages of its branch."""
    node: Node | None = None
    is_open: bool = False
    toggle: str | None = None


def tree(request: Request) -> Page:
    """Return the tree, with the site's own host open at first."""
    by_template, found = request["by"] == "template", request.results.tree
    opened = request.query.getall("open", [] if by_template else [f"{request.reports.origin}/"])
    opened = opened[-_MOST_OPEN:]

    def all_pages(branch: str) -> str:
        filters = {"template": f"={branch}"} if by_template else {"url": f"^{branch}"}
        return request.to("table", filters if branch else {}, name="pages", sort="-pagerank")

    def lines(branch: str, children: Children, level: int) -> Iterator[Line]:
        for node in children.nodes:
            label = (
                request.display.name(node.name)
                if by_template
                else readable(node.name[len(branch) :])
            )
            if not node.is_a_branch:
                yield Line(level, label or "its own page", request.to("url", u=node.name), node)
                continue
            is_open = node.name in opened
            others = [it for it in opened if it != node.name] if is_open else [*opened, node.name]
            toggle = request.but(open=others or [""])
            yield Line(level, label, all_pages(node.name), node, is_open, toggle)
            if is_open:
                below = found.of_template(node.name) if by_template else found.in_folder(node.name)
                yield from lines(node.name, below, level + 1)
        if more := children.total - len(children.nodes):
            rest = (
                all_pages(branch)
                if branch or not by_template
                else request.to("table", name="templates")
            )
            yield Line(level, f"and {more:,} more", rest)

    shown = list(lines("", found.templates() if by_template else found.in_folder(""), 0))
    return Page("tree.html", "Tree", "tree", {"lines": shown, "by_template": by_template})
