"""The days on which a page says that it was published and last changed."""

from contextlib import suppress
from datetime import date

from turbohtml import Document

from crawlgraph.extraction.structured_data import StructuredData, texts_in

_FIRST_YEAR = 1990
"""An earlier date is a placeholder, such as 1970-01-01."""
_METAS = {
    "article:published_time": "published",
    "article:modified_time": "modified",
    "og:updated_time": "modified",
    "dcterms.created": "published",
    "dcterms.issued": "published",
    "dcterms.modified": "modified",
}
_CLASSES = {"published": "published", "updated": "modified"}
"""Those of the hAtom and h-entry microformats, which many themes use."""


def as_day(text: str | None) -> str | None:
    """Return the day with which a time in ISO 8601 begins, if it is one."""
    with suppress(ValueError):
        if (day := date.fromisoformat((text or "").strip()[:10])).year >= _FIRST_YEAR:
            return day.isoformat()
    return None


def read_dates(dom: Document, data: StructuredData) -> tuple[str | None, str | None]:
    """Return both days. Where a page gives several, the latest counts: none must seem too old."""
    found: dict[str, list[str | None]] = {
        "published": [it for thing in data.top_level for it in texts_in(thing, "datePublished")],
        "modified": [it for thing in data.top_level for it in texts_in(thing, "dateModified")],
    }
    for meta in dom.select("meta"):
        if kind := _METAS.get((meta.attr("property") or meta.attr("name") or "").lower()):
            found[kind].append(meta.attr("content"))
    if not found["published"]:
        times = [it for it in dom.select("time") if it.closest("article") and it.attr("datetime")]
        for time in times:
            names = (it.removeprefix("dt-") for it in (time.attr("class") or "").split())
            for kind in filter(None, map(_CLASSES.get, names)):
                found[kind].append(time.attr("datetime"))
        if len(times) == 1:
            found["published"].append(times[0].attr("datetime"))
    published, modified = (
        max(filter(None, map(as_day, it)), default=None) for it in found.values()
    )
    return published, modified
