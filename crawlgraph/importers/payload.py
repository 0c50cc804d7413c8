"""From an HTTP body as it was archived to the bytes that a browser would have had."""

import io
import re
import zlib
from collections.abc import Callable

from fastwarc.stream_io import BrotliReader, ChunkedReader, WarcReader, ZstdReader

from crawlgraph.core.items import Reason
from crawlgraph.extraction.headers import Headers
from crawlgraph.fetching.request_options import FetchError

_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,16}[ \t]*(?:;[^\r\n]*)?\r?\n")
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_GZIP_TRAILER = 8
"""So many bytes may be missing at the end without any loss of text."""


def decode(payload: bytes, headers: Headers, limit: int) -> bytes:
    """Return the decoded body, cut after `limit + 1` bytes however far it would unpack."""
    codings = ",".join([*headers.all(b"content-encoding"), *headers.all(b"transfer-encoding")])
    for coding in reversed(re.findall(r"[\w-]+", codings.lower())):
        try:
            if coding == "chunked" and _CHUNK_SIZE.match(payload):
                payload = _read(ChunkedReader, payload, len(payload))
            elif coding in ("gzip", "x-gzip", "deflate"):
                payload = _inflate(payload, limit)
            elif coding in ("br", "zstd"):
                payload = _read(BrotliReader if coding == "br" else ZstdReader, payload, limit)
        except (OSError, zlib.error):
            # Some archivers store the body decoded, under the headers that it was sent with.
            if coding == "chunked" or _BINARY.search(payload[:512]):
                raise FetchError(Reason.BAD_RESPONSE, "the body cannot be decompressed") from None
    return payload[: limit + 1]


def is_short(payload: bytes, headers: Headers) -> bool:
    """Return whether the connection broke before all of the body had come."""
    if headers.first(b"transfer-encoding"):
        return bool(_CHUNK_SIZE.match(payload)) and not re.search(rb"(?m)^0+\r?$", payload[-4096:])
    length = headers.first(b"content-length") or ""
    return bool(re.fullmatch("[0-9]{1,18}", length)) and len(payload) < int(length) - _GZIP_TRAILER


def _inflate(payload: bytes, limit: int) -> bytes:
    has_header = payload.startswith((b"\x1f\x8b", b"\x78"))
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32 if has_header else -zlib.MAX_WBITS)
    body = stream.decompress(payload, limit + 1)
    if not (has_header or stream.eof or len(body) > limit):
        raise zlib.error  # The beginning of a plain text may pass for deflate.
    return body


def _read(decoder: Callable[[io.BytesIO], WarcReader], payload: bytes, limit: int) -> bytes:
    return read_up_to(decoder(io.BytesIO(payload)), limit + 1)


def read_up_to(reader: WarcReader, size: int) -> bytes:
    """Return the reader's next `size` bytes, or all that it has left."""
    parts = []
    while size > 0 and (part := reader.read(min(size, 2**18))):
        parts.append(part)
        size -= len(part)
    return b"".join(parts)
