"""A page's JSON-LD, Microdata and RDFa, all in the shape of JSON-LD."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from turbohtml import Document, MicrodataItem, RdfaItem

Thing = dict[str, list[Any]]
"""The values of each property. A value is a `Thing` or a text, and is never empty."""

_VOCABULARY = re.compile(r"^(?:https?://(?:www\.)?schema\.org/|schema:)")
_MARKED_UP = 'script[type^="application/ld+json" i], [itemtype], [typeof]'
_IDENTIFIERS = frozenset(
    ["sku", "mpn", "isbn", "productID", "productGroupID", "gtin"]
    + [f"gtin{digits}" for digits in (8, 12, 13, 14)]
)
_LONGEST_IDENTIFIER = 100


@dataclass
class StructuredData:
    """All that a page's structured data says. Things with one `@id` are one object."""

    types: list[str] = field(default_factory=list)
    invalid_json_ld: int = 0
    """The number of scripts that do not parse."""
    top_level: list[Thing] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)


def read_structured_data(dom: Document) -> StructuredData:
    """Return the page's structured data, with types and properties named without a vocabulary."""
    data, types, written = StructuredData(), [], []
    for element in dom.select(_MARKED_UP):
        if element.tag != "script":
            types += (element.attr("itemtype") or element.attr("typeof") or "").split()
            continue
        try:
            written.append(json.loads(element.text))
        except (ValueError, RecursionError):
            data.invalid_json_ld += 1
    merger = _Merger(data.things)
    with suppress(RecursionError):  # Nothing that nests so deeply earns a rich result.
        for items in (_microdata(dom), dom.rdfa()) if types else ():
            written += [_as_json_ld(it) for it in items]
        for value in merger.values(written):
            if isinstance(value, dict):
                data.top_level += [value, *things_in(value, "@graph")]
    types += [it for thing in data.things for it in texts_in(thing, "@type")]
    data.types = sorted({_VOCABULARY.sub("", name) for name in types if name.isprintable()})
    return data


def things_in(thing: Thing, name: str) -> list[Thing]:
    """Return the values of a property that are things."""
    return [value for value in thing.get(name, ()) if isinstance(value, dict)]


def texts_in(thing: Thing, name: str) -> list[str]:
    """Return the values of a property that are texts or numbers."""
    return [value for value in thing.get(name, ()) if isinstance(value, str)]


def identifiers(data: StructuredData) -> list[str]:
    """Return the codes of the page's subject. A page of several such things is a list of them."""
    subjects = [it for it in data.top_level if it.keys() & _IDENTIFIERS]
    codes = {code for it in subjects for name in _IDENTIFIERS for code in texts_in(it, name)}
    is_a_list = len({name for it in subjects for name in texts_in(it, "name")}) > 1
    return [] if is_a_list else sorted(it[:_LONGEST_IDENTIFIER] for it in codes)


def _microdata(dom: Document) -> list[MicrodataItem]:
    """Search engines read `content` on any element, where the standard does so only on `meta`."""
    tags = {element: element.tag for element in dom.select("[itemprop][content]")}
    try:
        for element in tags:
            element.tag = "meta"
        return dom.microdata()
    finally:
        for element, tag in tags.items():
            element.tag = tag


def _as_json_ld(value: MicrodataItem | RdfaItem | str) -> object:
    if isinstance(value, str):
        return value
    properties = {name: list(map(_as_json_ld, it)) for name, it in value.properties.items()}
    if isinstance(value, RdfaItem):
        return {**properties, "@type": value.type, "@id": value.resource}
    return {**properties, "@type": (value.type or "").split(), "@id": value.id}


class _Merger:
    """Turns JSON-LD as it is written into things, and adds each to a list once."""

    def __init__(self, things: list[Thing]):
        self._things = things
        self._by_id: dict[str, Thing] = {}

    def values(self, written: object) -> Iterator[Thing | str]:
        if isinstance(written, list):
            for member in written:
                yield from self.values(member)
        elif isinstance(written, dict):
            if wrapped := [written[it] for it in ("@value", "@list", "@set") if it in written]:
                yield from self.values(wrapped)
            elif written:
                yield self._thing(written)
        elif written is not None and (text := str(written).strip()):
            yield text.encode(errors="replace").decode()  # JSON can spell half a character.

    def _thing(self, written: dict[str, Any]) -> Thing:
        identifier = written.get("@id")
        new: Thing = {}
        thing = self._by_id.setdefault(identifier, new) if isinstance(identifier, str) else new
        if thing is new:
            self._things.append(thing)
        for name, value in written.items():
            if name != "@context" and (values := list(self.values(value))):
                if name == "@type":
                    values = [_VOCABULARY.sub("", it) for it in values if isinstance(it, str)]
                thing.setdefault(_VOCABULARY.sub("", name), []).extend(values)
        return thing
