"""The records of a WARC file, as a stream."""

import gzip
import itertools
import logging
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, TypeVar

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from crawlgraph.core import urls
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.headers import Headers

logger = logging.getLogger(__name__)

T = TypeVar("T")

_HEADER_BYTES = 2**18


@dataclass(frozen=True, slots=True)
class Capture:
    """One HTTP response in an archive."""

    url: str
    date: datetime | None
    status: int
    media_type: str | None


def check_warc(path: Path) -> None:
    """Raise CrawlgraphError unless the file begins as a WARC does."""
    try:
        with path.open("rb") as file, suppress(OSError):
            if next(_records(file), None) is not None:
                return
    except OSError as error:
        raise CrawlgraphError(f"Cannot read {path}: {error.strerror}.") from None
    raise CrawlgraphError(f"{path} is not a WARC file, or ends within its first record.")


def is_warc(path: Path) -> bool:
    """Return whether the file begins as a WARC does."""
    try:
        check_warc(path)
    except CrawlgraphError:
        return False
    return True


def responses(path: Path, warn: Callable[[str], object] = logger.warning) -> Iterator[Capture]:
    """Yield every whole response record of an http or https URL. `warn` is told of damage."""

    def capture(_: int, record: WarcRecord) -> Capture | None:
        url = target_of(record) if record.record_type == WarcRecordType.response else None
        status = url and status_of(record)
        if not (url and status):
            return None
        media_type = Headers(record.http_headers.items_bytes()).media_type
        return Capture(url, date_of(record), status, media_type)

    return scan(path, capture, warn)


def scan(
    path: Path,
    read: Callable[[int, WarcRecord], T | None],
    warn: Callable[[str], object] = logger.warning,
) -> Iterator[T]:
    """Yield what `read` makes of each record's number and the record, if the record is whole."""
    check_warc(path)
    progress = _Progress()
    with path.open("rb") as file:
        yield from progress.follow(_records(file), read)
        if not (progress.is_whole or progress.is_at_end):
            # Looking for the next record hides damage, so it is done only once some is known.
            place, before = progress.place, progress.count
            rest = itertools.islice(_records(file, past_damage=True), before, None)
            yield from progress.follow(rest, read)
            if progress.count == before:
                progress.is_whole = False
            else:
                warn(f"{path} is damaged {place}; the records past that were read.")
        if not (progress.is_whole and _ends_well(file, progress.offset)):
            ends = f"it ends {progress.place}"
            warn(f"{path} is cut off or damaged: {ends}. The whole records before were read.")


class _Progress:
    """How far a file has been read."""

    def __init__(self) -> None:
        self.count = self.offset = 0
        self.is_whole = self.is_at_end = False
        self._name: str | None = None
        self._is_within = False

    @property
    def place(self) -> str:
        record = f"after record {self.count}"
        if self._is_within:
            record = f"within record {self.count + 1}"
        url = _url(self._name)
        return f"{record} ({url})" if url else record

    def follow(
        self, records: Iterator[WarcRecord], read: Callable[[int, WarcRecord], T | None]
    ) -> Iterator[T]:
        with suppress(OSError):
            for record in records:
                self._is_within, self._name = True, record.headers.get("WARC-Target-URI")
                if not record.headers.get("Content-Length"):
                    return
                result = read(self.count, record)
                record.consume()
                if record.reader.tell() < record.content_length:
                    self.is_at_end = True
                    return
                self.count, self.offset, self._is_within = self.count + 1, record.stream_pos, False
                if result is not None:
                    yield result
            self.is_whole = True


def _records(file: BinaryIO, past_damage: bool = False) -> Iterator[WarcRecord]:
    file.seek(0)
    return ArchiveIterator(
        file, parse_http=False, quirks_mode=past_damage, max_header_len=_HEADER_BYTES
    )


def _ends_well(file: BinaryIO, last_record: int) -> bool:
    """fastwarc takes a gzip member that is cut before its first byte of data for the end."""
    file.seek(last_record)
    if file.read(3) != b"\x1f\x8b\x08":
        return True
    file.seek(last_record)
    try:
        with gzip.open(file) as tail:
            while tail.read(2**20):
                pass
    except (EOFError, OSError, zlib.error):
        return False
    return True


def target_of(record: WarcRecord, header: str = "WARC-Target-URI") -> str | None:
    """Return the http or https URL in this header of the record, if it has one."""
    return _url(record.headers.get(header))


def _url(field: str | None) -> str | None:
    """wget writes it in angle brackets."""
    return urls.try_resolve((field or "").strip("<> "))


def date_of(record: WarcRecord, header: str = "WARC-Date") -> datetime | None:
    """Return the UTC time in this header of the record, if it has one."""
    try:
        date = datetime.fromisoformat(record.headers.get(header) or "")
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def status_of(record: WarcRecord) -> int | None:
    """Return the record's HTTP status, if any. This reads its headers, but not its body."""
    record.is_http = True  # Not every writer says so.
    try:
        record.parse_http(auto_decode="none", max_header_len=_HEADER_BYTES, quirks_mode=True)
    except OSError:
        return None
    return record.http_headers.status_code if record.is_http_parsed else None
