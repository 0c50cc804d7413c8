"""Sitemaps: XML, an index, RSS, Atom or plain text, gzipped or not."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass, field

from lxml import etree

from crawlgraph.core import limits
from crawlgraph.extraction.dates import as_day

_ENTRIES = {
    "urlset": ("url", "sitemap"),
    "sitemapindex": ("sitemap", "url"),
    "rss": ("item",),
    "RDF": ("item",),
    "feed": ("entry",),
}
# Many generators forget to escape the ampersands of a query. An entity of the file's own is
# escaped with them, so that none is ever expanded.
_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_ASIDE = re.compile(rb"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_CHUNK = 2**16
NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_OLDER_NAMESPACE = "http://www.google.com/schemas/sitemap/0.84"


class SitemapError(Exception):
    """The body is no sitemap; the message says what it is instead."""


class SitemapTooLargeError(SitemapError):
    """The sitemap unpacks to more than the protocol allows."""


@dataclass
class Sitemap:
    """What one sitemap or index lists."""

    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    alternates: list[tuple[str, str, str]] = field(default_factory=list)
    """A page, an hreflang code and the alternate."""
    dates: dict[str, str] = field(default_factory=dict)
    """The day of each page's `lastmod`."""
    problem: str | None = None
    faults: list[str] = field(default_factory=list)
    """What search engines reject in it, and we read all the same."""


def read_sitemap(body: bytes) -> Sitemap:
    """Return the URLs that a sitemap lists, trimmed but as written. Raises SitemapError."""
    if body.startswith(b"\x1f\x8b"):
        body = _gunzip(body)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not body:
        raise SitemapError("empty")
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = re.sub(r"^\s*<\?xml.*?\?>", "", body.decode("utf-16", "replace")).encode().lstrip()
    sitemap = _read_xml(body) if body.startswith(b"<") else _read_text(body)
    listed = sitemap.pages + sitemap.sitemaps
    if len(listed) > limits.SITEMAP_ENTRIES:
        sitemap.faults.append(f"it lists {len(listed):,} URLs, and may list 50,000")
    if relative := next((it for it in listed if "://" not in it.partition("?")[0]), None):
        sitemap.faults.append(f"it lists URLs without scheme and host, such as {relative[:200]}")
    return sitemap


def _read_text(body: bytes) -> Sitemap:
    lines = re.findall(rb"(?im)(?:^|\r)[ \t]*(https?://[^\r\n]+)", body)
    if not lines:
        raise SitemapError("not a sitemap")
    return Sitemap([line.decode(errors="replace").strip() for line in lines])


def _gunzip(body: bytes) -> bytes:
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise SitemapError("damaged gzip") from None
    if len(body) > limits.SITEMAP_BYTES:
        raise SitemapTooLargeError(f"too large: over {limits.SITEMAP_BYTES >> 20} MB")
    return body


def _read_xml(body: bytes) -> Sitemap:
    reader = _Reader()
    parser = etree.XMLParser(target=reader, recover=True, resolve_entities=False, no_network=True)  # type: ignore[arg-type]
    written, body = body, _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    for offset in range(0, len(body), _CHUNK):
        parser.feed(body[offset : offset + _CHUNK])
    parser.close()
    if reader.root not in _ENTRIES:
        raise SitemapError("not a sitemap")
    if fatal := parser.feed_error_log.filter_from_fatals():
        reader.sitemap.problem = f"not well-formed XML, from line {fatal[0].line}"
    if len(body) > len(written) and _has_a_bare_ampersand(written):
        reader.sitemap.faults.append("it has an & that is not written as &amp;")
    if reader.root in ("urlset", "sitemapindex") and not reader.has_the_namespace:
        reader.sitemap.faults.append(f'its {reader.root} lacks xmlns="{NAMESPACE}"')
    return reader.sitemap


def _has_a_bare_ampersand(body: bytes) -> bool:
    """One in a comment, or in an instruction such as that for a style sheet, is allowed."""
    return any(not it[1] for it in _BARE_AMPERSAND.finditer(_ASIDE.sub(b"", body)))


class _Reader:
    """An lxml parser target that builds no tree, so memory follows the URLs alone."""

    def __init__(self) -> None:
        self.sitemap = Sitemap()
        self.root = ""
        self.has_the_namespace = False
        self._open: list[str] = []
        self._text: list[str] = []
        self._entry_tag = ""
        self._entry: dict[str, str] = {}
        self._attributes: dict[str, str] = {}
        self._alternates: list[tuple[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self.root:
            self.root = _local(tag)
            self.has_the_namespace = tag[1:].partition("}")[0] in (NAMESPACE, _OLDER_NAMESPACE)
        if self._is_entry(tag):
            self._end_entry()  # After an unclosed tag, entries nest.
            self._entry_tag = tag
        self._open.append(tag)
        self._text.clear()
        self._attributes = attributes

    def _is_entry(self, tag: str) -> bool:
        is_on_top = len(self._open) == (2 if self.root == "rss" else 1)
        return tag == self._entry_tag or (is_on_top and _local(tag) in _ENTRIES.get(self.root, ()))

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        self._open.pop()
        name, text = _local(tag), "".join(self._text).strip()
        self._text.clear()
        if tag == self._entry_tag:
            if text.startswith("http"):  # Some leave out the loc.
                self._entry.setdefault("loc", text)
            self._end_entry()
        elif self._open and self._open[-1] == self._entry_tag:
            if name == "link" and "hreflang" in self._attributes and self.root == "urlset":
                href = self._attributes.get("href", "")
                self._alternates.append((self._attributes["hreflang"].strip(), href))
            # Image and video URLs are in other namespaces than their entry.
            elif tag.removesuffix(name) == self._entry_tag.removesuffix(_local(self._entry_tag)):
                self._note(name, text)

    def _end_entry(self) -> None:
        entry, alternates, self._entry, self._alternates = self._entry, self._alternates, {}, []
        if url := entry.get("loc") or entry.get("link") or entry.get("guid"):
            is_index = _local(self._entry_tag) == "sitemap"
            (self.sitemap.sitemaps if is_index else self.sitemap.pages).append(url)
            self.sitemap.alternates += [(url, *alternate) for alternate in alternates]
            if not is_index and (day := as_day(entry.get("lastmod"))):
                self.sitemap.dates[url] = day

    def _note(self, name: str, text: str) -> None:
        if name == "link" and self.root == "feed":
            is_page = self._attributes.get("rel", "alternate") == "alternate"
            text = self._attributes.get("href", "").strip() if is_page else ""
        elif name == "guid" and not text.startswith("http"):
            text = ""
        if text and name in ("loc", "link", "guid", "lastmod"):
            self._entry.setdefault(name, text)

    def close(self) -> None:
        self._end_entry()


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]
