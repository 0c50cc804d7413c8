"""Undoing a body's `Content-Encoding`, whether it came over the network or from an archive."""

import re
import zlib
from collections.abc import Callable

import brotli

from crawlgraph.core.compression import zstd
from crawlgraph.core.items import Reason
from crawlgraph.extraction.headers import Headers
from crawlgraph.fetching.request_options import FetchError

_MOST_CODINGS = 5
_MOST_FRAMES = 4_096
_SLICE = 2**16
"""A decompressor copies the input that is left when its frame ends, so it gets little at once."""
_GZIP = b"\x1f\x8b"
_DEFLATE_WRAPPER = re.compile(rb"(?s)\x1f\x8b\x08(?:\0.{6}|\x08.{6}[^\0]*\0)|x.")
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_TEXT_TYPE = re.compile("^text/|xml|json|script")


def codings(headers: Headers) -> list[str]:
    """Return the names of the codings that the body has, in the order in which they were put on."""
    named = [*headers.tokens(b"content-encoding"), *headers.tokens(b"transfer-encoding")]
    return [name for name in named if name not in ("identity", "chunked")]


def decode(data: bytes, headers: Headers, limit: int) -> bytes:
    """Return the decoded body, cut after `limit + 1` bytes however far it would unpack.

    Raises FetchError if a compressed stream is damaged or ends early, or the coding is unknown.
    """
    if not (names := codings(headers)):
        return data[: limit + 1]
    if unknown := [name for name in names if name not in _DECODERS]:
        # Most are junk such as `none` or `utf-8`. Chromium then takes the body as it is.
        if _TEXT_TYPE.search(headers.media_type or "text/") and not is_text(data):
            raise _unreadable(f"has an unknown coding, {unknown[0][:40]!r}")
        return data[: limit + 1]
    if not data and headers.says_where_body_ends:
        return data
    if len(names) > _MOST_CODINGS:
        raise _unreadable(f"is compressed over {_MOST_CODINGS} times")
    for name in reversed(names):
        try:
            body, is_whole = _DECODERS[name](data, limit + 1)
        except (zlib.error, brotli.error, zstd.ZstdError):
            raise _unreadable("cannot be decompressed") from None
        if len(body) <= limit < len(data):
            raise too_large(limit)
        if len(body) <= limit and not is_whole:
            raise _unreadable("is cut short")
        data = body
    return data[: limit + 1]


def is_text(data: bytes) -> bool:
    """Return whether the bytes begin as text does, by the rule of the MIME Sniffing standard."""
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or not _BINARY.search(data, 0, 512)


def too_large(limit: int) -> FetchError:
    """Return the error for a body of more than `limit` bytes."""
    return FetchError(Reason.TOO_LARGE, f"over {limit >> 20} MB")


def _unreadable(why: str) -> FetchError:
    return FetchError(Reason.BAD_RESPONSE, f"the body {why}")


def _frames(
    new: Callable[[], "zlib._Decompress | zstd.ZstdDecompressor"],
    data: bytes,
    most: int,
    mark: bytes = b"",
) -> tuple[bytes, bool]:
    """Frames that follow each other make one body. A rest that lacks the `mark` is ignored."""
    parts, place = [], 0
    for _ in range(_MOST_FRAMES):
        frame = new()
        while most > 0 and place < len(data) and not frame.eof:
            piece = data[place : place + _SLICE]
            parts.append(frame.decompress(piece, most))
            most -= len(parts[-1])
            place += len(piece) - len(frame.unused_data)
        is_last = place == len(data) or not mark.startswith(data[place : place + len(mark)])
        if most <= 0 or is_last or not frame.eof:
            return b"".join(parts), frame.eof
    raise _unreadable(f"is compressed in over {_MOST_FRAMES:,} pieces")


def _gzip(data: bytes, most: int) -> tuple[bytes, bool]:
    """It reads the zlib format too. A stream that lacks only its checksum has lost no text."""
    body, is_whole = _frames(lambda: zlib.decompressobj(zlib.MAX_WBITS | 32), data, most, _GZIP)
    if not is_whole and len(body) < most and (wrapper := _DEFLATE_WRAPPER.match(data)):
        bare = zlib.decompressobj(-zlib.MAX_WBITS)
        bare.decompress(data[wrapper.end() :], most)
        is_whole = bare.eof and len(bare.unused_data) < 8
    return body, is_whole


def _deflate(data: bytes, most: int) -> tuple[bytes, bool]:
    """Servers send it both in the zlib format and bare."""
    if data.startswith(_GZIP) or (data and data[0] & 0xF == zlib.DEFLATED):
        return _gzip(data, most)
    bare = zlib.decompressobj(-zlib.MAX_WBITS)
    return bare.decompress(data, most), bare.eof


def _brotli(data: bytes, most: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=most)[:most], stream.is_finished()


def _zstd(data: bytes, most: int) -> tuple[bytes, bool]:
    return _frames(zstd.ZstdDecompressor, data, most)


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
"""Each returns at most so many bytes, and whether it came to the end of the stream."""
