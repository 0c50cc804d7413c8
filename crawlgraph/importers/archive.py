"""Some WARC files as one archive, which answers for a URL with its latest capture."""

import logging
import pickle
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from fastwarc.warc import WarcRecord, WarcRecordType

from crawlgraph.core import limits, statuses, urls
from crawlgraph.core.items import Reason
from crawlgraph.core.site import Site
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.extraction.headers import Headers
from crawlgraph.fetching.body import ERROR_PAGE_BYTES
from crawlgraph.fetching.decoding import too_large
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.importers.payload import decode, is_short, read_up_to
from crawlgraph.importers.warc import date_of, scan, status_of, target_of
from crawlgraph.store.captures import CaptureIndex, Held, Record

logger = logging.getLogger(__name__)

_LEFT_RAW_BY_BROWSERS = re.compile("%(?:27|5B|5D|5E|60|7B|7C|7D|7E)")
_MAY_LIST_URLS = re.compile(r"/robots\.txt$|sitemap|\.xml(?:\.gz)?$", re.IGNORECASE)
_PAYLOAD_BYTES = limits.SITEMAP_BYTES + 2**20
"""Room for the longest body that is ever read, in chunks."""


def respelled(url: str) -> str:
    """Return the URL without the escapes that archivers add, such as `%7C` for `|`."""
    return _LEFT_RAW_BY_BROWSERS.sub(lambda escape: unquote(escape[0]), url)


class Archive:
    """Answers for URLs from WARC files.

    A compressed file can only be read from its start. So a first pass indexes the records and keeps
    the few bodies that are wanted singly, and pages are then read in the files' order.
    """

    def __init__(self, paths: Sequence[Path], index: CaptureIndex):
        self._paths = paths
        self.index = index
        self._site: Site | None = None
        for number, path in enumerate(paths):
            for entry in scan(path, partial(_entry, number, path.stat().st_mtime)):
                if isinstance(entry, Record):
                    index.add(entry)
                else:
                    index.add_other_method(entry)
        index.settle()
        if lost := index.count_without_original():
            logger.warning(
                "%d revisit records stand for pages that are not in these files. Give the WARC "
                "files of the earlier crawl too.",
                lost,
            )

    def use_site(self, site: Site) -> list[str]:
        """Let a URL stand for all that the site cleans to it, and return the site's origins."""
        self._site = site
        origins = [origin for origin in self.index.origins() if f"{origin}/" in site]
        self.index.rekey(origins, self._key)
        return origins

    def _key(self, url: str) -> str:
        return respelled(self._site.clean(url) if self._site else url)

    def held(self, url: str) -> Held | None:
        return self.index.held(url, self._key(url))

    def result(self, held: Held, request_options: RequestOptions) -> FetchResult:
        ((_, outcome),) = self._outcomes([held], request_options)
        if isinstance(outcome, FetchError):
            raise outcome
        return outcome

    def answers(self, wanted: Iterable[str]) -> Iterator[tuple[Held, FetchResult | FetchError]]:
        """Yield the answer for each of the URLs that it holds, in one pass over the files."""
        return self._outcomes(
            self.index.in_file_order((it, self._key(it)) for it in wanted), RequestOptions()
        )

    def _outcomes(
        self, wanted: Iterable[Held], request_options: RequestOptions
    ) -> Iterator[tuple[Held, FetchResult | FetchError]]:
        bookmark = _Bookmark(self._paths)
        for held in wanted:
            try:
                yield held, _answer(held, request_options, bookmark)
            except FetchError as error:
                yield held, error


def bodiless(held: Held) -> FetchResult:
    """Return the archived status and headers, without reading the body."""
    speaker = held.latest if held.latest.status else held.original
    return FetchResult(held.url, speaker.status or 0, Headers(pickle.loads(speaker.headers)), b"")


def _answer(held: Held, request_options: RequestOptions, bookmark: "_Bookmark") -> FetchResult:
    result, original = bodiless(held), held.original
    needs_its_body = result.headers.may_be_html or request_options.any_type
    if request_options.probe or original.is_revisit or not needs_its_body:
        return result
    sent_with, body = Headers(pickle.loads(original.headers)), b""
    if result.status >= 400:
        try:
            body = decode(original.payload or b"", sent_with, ERROR_PAGE_BYTES)
        except FetchError:
            return result
    elif result.status in statuses.OK:
        kept = original.payload if original.status in statuses.OK else None
        payload = bookmark.read(original) if kept is None else kept
        body = decode(payload, sent_with, request_options.limit)
        if not (
            request_options.any_type or FetchResult(held.url, 200, result.headers, body).is_html
        ):
            return result
        if len(body) > request_options.limit:
            if not request_options.truncate:
                raise too_large(request_options.limit)
        elif original.is_cut or is_short(payload, sent_with):
            raise FetchError(Reason.BAD_RESPONSE, "the archive holds only a part of the body")
    return FetchResult(held.url, result.status, result.headers, body)


class _Bookmark:
    """Reads payloads in the order of the files, going on from where it last stopped."""

    def __init__(self, paths: Sequence[Path]):
        self._paths = paths
        self._file = self._number = -1
        self._payloads: Iterator[bytes] = iter(())
        self._payload = b""

    def read(self, record: Record) -> bytes:
        path = self._paths[record.file]
        if record.file != self._file:
            self._payloads = scan(path, self._if_wanted, warn=lambda _: None)
        elif record.number == self._number:
            return self._payload
        self._file, self._number = record.file, record.number
        if (payload := next(self._payloads, None)) is None:
            raise CrawlgraphError(f"{path} changed while it was being imported.")
        self._payload = payload
        return payload

    def _if_wanted(self, number: int, record: WarcRecord) -> bytes | None:
        if number != self._number:
            return None
        _head(record)
        return read_up_to(record.reader, _PAYLOAD_BYTES)


def _head(record: WarcRecord) -> tuple[int | None, Sequence[tuple[bytes, bytes]]]:
    if record.record_type == WarcRecordType.resource:
        return 200, [(b"content-type", record.headers.get_bytes(b"Content-Type") or b"")]
    status = status_of(record)
    return status, record.http_headers.items_bytes() if status else ()


def _entry(
    file: int, undated: float, number: int, record: WarcRecord
) -> Record | tuple[str, ...] | None:
    """A record to index, or the ids that belong to a request whose answer no link would get."""
    kind, field = record.record_type, record.headers.get
    if kind == WarcRecordType.request:
        if read_up_to(record.reader, 4) in (b"GET ", b""):
            return None
        return record.record_id or "", *record.headers.get_multiple("WARC-Concurrent-To")
    is_revisit = kind == WarcRecordType.revisit
    if not (is_revisit or kind in (WarcRecordType.response, WarcRecordType.resource)):
        return None
    if (url := target_of(record)) is None:
        return None
    status, headers = _head(record)
    if status is None or status < 200 or status in (206, 304):
        if not is_revisit:
            return None  # It says nothing of what a plain request would get.
        status = None
    is_html, payload = Headers(headers).may_be_html, None
    if is_html and (status or 0) >= 400:
        payload = read_up_to(record.reader, 2 * ERROR_PAGE_BYTES)  # with room for chunk sizes
    elif _MAY_LIST_URLS.search(url) or (is_html and respelled(url) != url):
        payload = read_up_to(record.reader, _PAYLOAD_BYTES)
    date, referred = date_of(record), date_of(record, "WARC-Refers-To-Date")
    return Record(
        *(file, number, url, respelled(url), urls.origin(url)),
        date=date.timestamp() if date else undated,
        status=status,
        is_html=is_html,
        headers=pickle.dumps(headers),
        payload=payload,
        is_cut=bool(field("WARC-Truncated") or field("WARC-Segment-Number")),
        record_id=record.record_id,
        concurrent_to=field("WARC-Concurrent-To"),
        digest=field("WARC-Payload-Digest"),
        is_revisit=is_revisit,
        refers_to=field("WARC-Refers-To"),
        refers_to_url=target_of(record, "WARC-Refers-To-Target-URI"),
        refers_to_date=referred.timestamp() if referred else None,
    )
