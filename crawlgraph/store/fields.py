"""The tables that hold items. Their columns follow from the fields of `crawlgraph.core.items`."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, get_args, get_origin, get_type_hints

from msgspec import msgpack

from crawlgraph.core.compression import zstd
from crawlgraph.core.items import Document, Fingerprint, PageItem, RawPage, ResourceAnswer, Stored


@dataclass(frozen=True)
class Kind:
    """How values of one type are stored. An empty value is NULL or 0, and is not converted."""

    sql_type: str
    array_type: str
    """The numpy type in which the analysis loads the column."""
    encode: Callable[[Any], Any] | None = None
    decode: Callable[[Any], Any] | None = None


URL_ID = Kind("INTEGER REFERENCES urls", "int32")
JSON = Kind("TEXT", "object", json.JSONEncoder(ensure_ascii=False).encode, json.loads)
PACKED = Kind(
    "BLOB",
    "object",
    lambda value: zstd.compress(msgpack.encode(value), 1),
    lambda stored: msgpack.decode(zstd.decompress(stored)),
)
_KINDS: dict[object, Kind] = {
    Stored.AS_URL_ID: URL_ID,
    Stored.PACKED: PACKED,
    Stored.AS_BYTES: Kind("BLOB", "object", bytes.fromhex, bytes.hex),
    **dict.fromkeys((str, str | None), Kind("TEXT", "object")),
    **dict.fromkeys((float, float | None), Kind("REAL", "float64")),
    **dict.fromkeys((list, dict), JSON),
    int: Kind("INTEGER", "int32"),
    int | None: Kind("INTEGER", "float64"),
    bool: Kind("INTEGER", "bool", decode=bool),
}


@dataclass(frozen=True)
class Column:
    """One stored field of an item."""

    name: str
    kind: Kind
    in_graph: bool


def _columns_of(item: type[Any]) -> Iterator[Column]:
    for name, hint in get_type_hints(item).items():
        marks = get_args(item.__annotations__[name])
        if Stored.ELSEWHERE not in marks:
            keys = [it for it in marks if isinstance(it, Stored)] + [hint, get_origin(hint)]
            if not (kinds := [_KINDS[key] for key in keys if key in _KINDS]):
                raise TypeError(f"{item.__name__}.{name} has a type that cannot be stored: {hint}")
            yield Column(name, kinds[0], Stored.NOT_IN_GRAPH not in marks)


class Table:
    """A table with a row for each URL id, and a column for each field of some item classes."""

    def __init__(self, name: str, *items: type[Any], **more: Kind):
        """`more` are columns of the store's own, which no item has."""
        self.name = name
        self.columns_of = {item: list(_columns_of(item)) for item in items}
        self.columns = [column for columns in self.columns_of.values() for column in columns]
        self.columns += [Column(name, kind, in_graph=False) for name, kind in more.items()]
        names = ", ".join(f"[{column.name}]" for column in self.columns)
        self._insert = f"REPLACE INTO {name} (id, {names}) VALUES (?{', ?' * len(self.columns)})"

    def save(
        self, sql: sqlite3.Connection, id_of: Callable[[str], int], url_id: int, *values: object
    ) -> None:
        """Write a row. `values` are an item of each class, and then the store's own values."""
        row: list[object] = [url_id]
        for item, columns in zip(values, self.columns_of.values(), strict=False):
            for column in columns:
                value = getattr(item, column.name)
                encode = id_of if column.kind is URL_ID else column.kind.encode
                row.append((encode(value) if value else None) if encode else value)
        sql.execute(self._insert, [*row, *values[len(self.columns_of) :]])

    def load(
        self, item: type[Any], row: Mapping[str, Any], url_of: Callable[[int], str]
    ) -> dict[str, Any]:
        """Return the keyword arguments that make an item of this class from its row."""
        arguments = {}
        for column in self.columns_of[item]:
            if (value := row[column.name]) is not None:
                decode = url_of if column.kind is URL_ID else column.kind.decode
                arguments[column.name] = decode(value) if decode else value
        return arguments


ANSWERS = Table("answers", PageItem)
"""A row for each URL that was requested."""
DOCUMENTS = Table("documents", Document, Fingerprint, blocks=JSON, uses=JSON)
"""A row for each page. `blocks` holds its links and `uses` its resources, each as a list of ids."""
RAW_PAGES = Table("raw_pages", RawPage)
"""A row for each rendered URL."""
RESOURCE_ANSWERS = Table("resource_answers", ResourceAnswer)
"""A row for each resource that has had its turn, under its id in `resources`."""
TABLES = (ANSWERS, DOCUMENTS, RAW_PAGES, RESOURCE_ANSWERS)

LINKS = "links"
SITEMAPS = "sitemaps"
SITEMAP_FAULTS = "sitemap_faults"
RESOURCE_CHECKS = "resource_checks"
ROBOTS_FILES = "robots_files"
TWINS = "twins"
FIELDS = (
    *(column.name for column in ANSWERS.columns),
    *(field.name for item in (Document, Fingerprint) for field in fields(item)),
    *(f"raw.{column.name}" for column in RAW_PAGES.columns),
    LINKS,
    SITEMAPS,
    SITEMAP_FAULTS,
    RESOURCE_CHECKS,
    ROBOTS_FILES,
    TWINS,
)
"""The names of all that a crawl records today. An older or an imported file has only some."""
