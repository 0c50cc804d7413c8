"""The options of a depth analysis."""

from dataclasses import dataclass

from crawlgraph.core.declarations import choice, number, option, text
from crawlgraph.errors import OptionError

_HTML = r"text/html|application/xhtml\+xml"
MEDIA_TYPES = {
    "html": _HTML,
    "html+css+js": rf"{_HTML}|text/css|(text|application)/(x-)?(java|ecma)script",
    "html+json+xml": rf"{_HTML}|(text|application)/(.*\+)?(json|xml)",
    "media": r"(image|audio|video)/.*|application/pdf",
    "all": r".*",
}


def _labelled(value: str) -> tuple[str, str]:
    glob, _, name = value.rpartition("=")
    if not (glob and name.strip()):
        raise ValueError("GLOB=NAME")
    return glob.strip(), text(name.strip())


def _mime(value: str) -> str:
    return choice(*MEDIA_TYPES)("+".join(value.replace(",", " ").replace("-", " ").split()))


@dataclass(frozen=True)
class DepthOptions:
    """The options of `crawlgraph depth`, parsed and checked."""

    label: tuple[tuple[str, str], ...] = option(
        _labelled,
        "GLOB=NAME",
        "The crawl type of the sources whose name or path matches; the first match wins.",
        many=True,
    )
    a: str | None = option(
        text, "SOURCE|LABEL", "Side A of the delta. By default, the oldest source."
    )
    b: str | None = option(
        text, "SOURCE|LABEL", "Side B of the delta. By default, the newest source."
    )
    mime: str = option(_mime, "|".join(MEDIA_TYPES), "The records that the delta counts.", "all")
    min_depth: int = option(number(int, 0), "N", "Leave shallower paths out of the delta.", 0)
    top_folders: int | None = option(
        number(int, 1), "N", "Keep the folders of the delta with the most absolute difference."
    )
    show: str = option(
        choice("added", "missing", "net"),
        "added|missing|net",
        "The rows of the delta where B has more, where it has fewer, or all.",
        "net",
    )

    def __post_init__(self) -> None:
        if (self.a is None) != (self.b is None):
            raise OptionError("Give both --a and --b, or neither.")
