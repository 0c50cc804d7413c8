"""The types of structured data on a page: JSON-LD, microdata and RDFa."""

import json
import re
from collections.abc import Iterator

from turbohtml import Node

_VOCABULARY = re.compile(r"^(?:https?://schema\.org/|schema:)")


def structured_data(dom: Node) -> tuple[list[str], int]:
    """Return the types, sorted, and the number of JSON-LD scripts that do not parse."""
    types: list[str] = []
    invalid = 0
    for element in dom.select('script[type^="application/ld+json" i], [itemtype], [typeof]'):
        if element.tag != "script":
            types += (element.attr("itemtype") or element.attr("typeof") or "").split()
            continue
        try:
            types += _types(json.loads(element.text))
        except (ValueError, RecursionError):
            invalid += 1
    return sorted({_VOCABULARY.sub("", name) for name in types if name.isprintable()}), invalid


def _types(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        named = value.get("@type")
        for name in named if isinstance(named, list) else [named]:
            if isinstance(name, str):
                yield name
        value = list(value.values())
    if isinstance(value, list):
        for member in value:
            yield from _types(member)
