"""A page's structured data, held against the table in rich_results.toml."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

from crawlgraph.core.items import MarkupFault, ResourceKind, ResourceUse
from crawlgraph.extraction.structured_data import StructuredData, Thing, texts_in, things_in

Fault = tuple[str, str, MarkupFault, str]


@dataclass(frozen=True)
class Rule:
    """One entry of the table, which explains the fields."""

    name: str
    source: str
    required: Sequence[str] = ()
    alone: Sequence[str] = ()
    not_last: Sequence[str] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    prices: Sequence[str] = ()
    subtypes: Sequence[str] = ()
    called: str = ""
    is_a_part: bool = False


_TABLE = tomllib.loads((resources.files(__package__) / "rich_results.toml").read_text("utf-8"))
RULES = {
    it: Rule(name, **entry)
    for name, entry in _TABLE.items()
    for it in (name, *entry.get("subtypes", ()))
}

_NAME_THE_SUBJECT = ("mainEntity", "breadcrumb", "video")
"""A thing in any other property, such as `isRelatedTo`, is only mentioned."""
_HOLD_PARTS = ("itemReviewed", *{name for rule in RULES.values() for name in rule.parts})
_URL_PROPERTIES = {
    **dict.fromkeys(("image", "logo", "thumbnailUrl", "contentUrl"), ResourceKind.STRUCTURED_FILE),
    **dict.fromkeys(("url", "item"), ResourceKind.STRUCTURED_LINK),
}
_URL = re.compile(r"https?://|/")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+")
_QUOTED = 60


def markup_faults(data: StructuredData) -> list[Fault]:
    """Return each type, property, fault and value for which a rich result is lost or is wrong."""
    things = data.things
    parts = {id(it) for thing in things for name in _HOLD_PARTS for it in things_in(thing, name)}
    subjects = [it for it in data.top_level if id(it) not in parts or _has_reviews(it)]
    subjects += [
        it for thing in things for key in _NAME_THE_SUBJECT for it in things_in(thing, key)
    ]
    faults: list[Fault] = []
    seen: set[int] = set()
    for subject in subjects:
        if (rule := _rule_of(subject)) and not rule.is_a_part:
            faults += _faults(subject, rule, rule.alone, seen)
    return list(dict.fromkeys(faults))


def _has_reviews(thing: Thing) -> bool:
    """A product stays the subject when its own reviews name it in turn."""
    return "review" in thing or "aggregateRating" in thing


def _rule_of(thing: Thing) -> Rule | None:
    return next(filter(None, map(RULES.get, texts_in(thing, "@type"))), None)


def _faults(thing: Thing, rule: Rule, also: Sequence[str], seen: set[int]) -> Iterator[Fault]:
    if id(thing) in seen:
        return
    seen.add(id(thing))
    name = next((it for it in texts_in(thing, "@type") if it in RULES), rule.name)
    for choices in (it.split("|") for it in (*rule.required, *also)):
        if not any(_values(thing, path) for path in choices):
            yield name, choices[0], MarkupFault.MISSING, " or ".join(choices)
    for path in rule.prices:
        if prices := [it for it in _values(thing, path) if isinstance(it, str)]:
            if not _NUMBER.fullmatch(prices[0]):
                yield name, path, MarkupFault.NO_NUMBER, prices[0][:_QUOTED]
            elif not float(prices[0]):
                yield name, path, MarkupFault.ZERO, prices[0][:_QUOTED]
            break
    for key, usual in rule.parts.items():
        # What has only an `@id` is described on another page.
        parts = [it for it in things_in(thing, key) if it.keys() != {"@id"}]
        last = max(reversed(parts), key=_position, default=None)
        for part in parts:
            own = _rule_of(part)
            its = own if own and own.is_a_part else RULES[usual]
            yield from _faults(part, its, () if part is last else its.not_last, seen)


def _position(thing: Thing) -> float:
    return next((float(it) for it in texts_in(thing, "position") if _NUMBER.fullmatch(it)), 0)


def _values(thing: Thing, path: str) -> list[Any]:
    name, _, rest = path.partition(".")
    if not rest:
        return thing.get(name, [])
    return [value for it in things_in(thing, name) for value in _values(it, rest)]


def named_urls(data: StructuredData) -> Iterator[ResourceUse]:
    """Yield the files and pages that the structured data names, as they are written."""
    for thing in data.things:
        types = texts_in(thing, "@type")
        if not types or not types[0].isalnum():  # It is of another vocabulary.
            continue
        for name in filter(thing.__contains__, _URL_PROPERTIES):
            hrefs = texts_in(thing, name)
            if name == "item":
                hrefs += [href for it in things_in(thing, name) for href in texts_in(it, "@id")]
            kind = _URL_PROPERTIES["image" if types[0] == "ImageObject" else name]
            for href in filter(_URL.match, hrefs):
                yield ResourceUse(href, kind, f"{types[0][:_QUOTED]}.{name}")
