"""What an owner and its workers tell each other: MessagePack, checked against these types."""

import math
import re
from collections.abc import Iterable
from typing import Annotated, Generic, TypeVar

import msgspec
import xxhash
from msgspec import Meta, Raw, Struct, msgpack

from crawlgraph.core import statuses
from crawlgraph.core.compression import zstd
from crawlgraph.core.items import LinksItem, PageItem, State, Validators
from crawlgraph.extraction import EXTRACTOR
from crawlgraph.extraction.fingerprint import MINHASH_SIZE, MINHASH_TYPE
from crawlgraph.fetching.request_options import RequestOptions
from crawlgraph.fetching.throttle import Outcome
from crawlgraph.store.fields import FIELDS

VERSION = f"{EXTRACTOR}, messages 2, fields {xxhash.xxh32_hexdigest(str(FIELDS).encode())}"
"""It travels beside each message as plain text, so that any other version can read it."""

T = TypeVar("T")
Seconds = Annotated[float, Meta(ge=0, le=1e12)]
_URL = re.compile(r"https?://[^/\s]+/[^\n]*\Z")
Url = Annotated[str, Meta(pattern=f"^{_URL.pattern}")]

_LARGEST = 2**29
_HASHES = re.compile(
    rf"[0-9a-f]{{64}} [0-9a-f]{{16}} [0-9a-f]{{{2 * MINHASH_SIZE * MINHASH_TYPE.itemsize}}}"
    "|None None None"
)
_SOUND_URLS = 50_000


class MessageError(ValueError):
    """A message is malformed, or says what cannot be so."""


class Message(Struct, tag=True, array_like=True):
    """The base of all messages. Each is encoded as its class name and its fields in order."""


class CrawlConfig(Message):
    """All that a worker needs to know of a crawl."""

    root: Url
    public: bool
    options: dict[str, str]
    certificates: str
    seal: bytes | None
    """By this, a worker recognises the credentials that the owner crawls with."""
    good_pages: list[Url]
    lease: Annotated[float, Meta(ge=0.1, le=86_400)]


class Order(Message):
    """One URL to fetch and read. The id of its stream entry is its ticket."""

    url: Url
    validators: Validators | None
    permit: str | None
    """The permit for the first request, given in advance while the host is not throttled."""
    alone: bool


class Permit(Message):
    """The answer to a `PermitRequest`, with the interval that the host's throttle has now."""

    permit: str
    interval: Seconds


class PermitRequest(Message):
    """A worker asks for the permit to make one request."""

    permit: str
    url: Url
    options: RequestOptions

    def __post_init__(self) -> None:
        if not 0 <= self.options.delay < math.inf:
            raise ValueError("a delay is out of range")


class PermitReturn(Message):
    """A permit has been used. Without an outcome, the throttle learns nothing from it."""

    permit: str
    outcome: Outcome | None


class TaskResult(Message):
    """The items for the order with this ticket."""

    ticket: str
    page: PageItem
    links: LinksItem


class Alone(Message):
    """The worker does nothing else until this order is done."""

    ticket: str


class Heartbeat(Message):
    """The worker is still there."""


class Leaving(Message):
    """The worker takes no more part in the crawl, and says why if something is wrong."""

    problem: str | None


FromWorker = PermitRequest | PermitReturn | TaskResult | Alone | Heartbeat | Leaving

encode = msgpack.Encoder().encode


class Reader(Generic[T]):
    """Decodes messages of one type, or of a union of types."""

    def __init__(self, kind: object):
        self._decoder: msgpack.Decoder[T] = msgpack.Decoder(kind)

    def read(self, data: bytes | Raw) -> T:
        try:
            return self._decoder.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise MessageError(str(error)) from None


_BUNDLE = Reader[list[Raw]](list[Raw])


def bundle(encoded: Iterable[bytes]) -> bytes:
    """Return encoded messages as one compressed body."""
    return zstd.compress(encode(list(map(Raw, encoded))), 1)


def unbundle(data: bytes) -> list[Raw]:
    """Return the messages of a bundle, still encoded, so that a faulty one spoils no other."""
    try:
        size = zstd.get_frame_info(data).decompressed_size
        if size is None or size > _LARGEST:
            raise MessageError("it is too large")
        return _BUNDLE.read(zstd.ZstdDecompressor().decompress(data, size))
    except zstd.ZstdError:
        raise MessageError("it is not compressed as messages are") from None


class ResultValidator:
    """Checks what types cannot say of a result, and what the store takes for granted."""

    def __init__(self) -> None:
        self._sound: set[str | None] = set()

    def check(self, result: TaskResult, url: str) -> None:
        page, document, hashes = result.page, result.page.document, result.page.fingerprint
        if not url == page.url == result.links.source:
            raise MessageError("it is about another URL")
        if page.state in (State.QUEUED, State.BLOCKED):
            raise MessageError("only the owner queues and blocks")
        named: set[str | None] = {link.target for link in result.links.links}
        named.add(page.redirect_to)
        if document:
            if (
                page.state is not State.FETCHED
                or page.status not in statuses.OK
                or page.redirect_to
            ):
                raise MessageError("it has a text, but is no page")
            if not hashes or not _HASHES.fullmatch(
                f"{hashes.content_hash} {hashes.simhash} {hashes.minhash}"
            ):
                raise MessageError("its fingerprint is malformed")
            named.update([document.canonical, document.next], [it for _, it in document.hreflang])
            named.update(use.url for use in document.resources)
        items = filter(None, [page, document, hashes, page.raw])
        values = (getattr(item, name) for item in items for name in type(item).__annotations__)
        if not all(0 <= it < 2**63 for it in values if isinstance(it, int | float)):
            raise MessageError("a number is out of range")
        if len(self._sound) > _SOUND_URLS:
            self._sound.clear()
        named -= self._sound
        if not all(it is None or _URL.match(it) for it in named):
            raise MessageError("it names what is no URL")
        self._sound.update(it for it in named if it is None or len(it) < 256)
