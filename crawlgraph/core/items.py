"""What the spider emits. Items are plain data that carry URLs; only the store gives ids.

A field of `Document`, `Fingerprint`, `RawPage` or `PageItem` is declared here and nowhere else. Its
column, its migration, and its way through recrawls and workers follow from its type.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, IntFlag, StrEnum, auto
from functools import partial
from typing import Annotated, NamedTuple, cast

REFUSALS = (401, 403, 429)
"""The statuses by which a server turns a crawler away."""


def is_trouble(status: int) -> bool:
    """Return whether this is how a site answers when it is down or is turning us away."""
    return status in REFUSALS or status >= 500


class Stored(Enum):
    """Marks in a field's annotation, for what its type does not tell the store."""

    AS_URL_ID = auto()
    """The value is a URL that the frontier has queued, and its id is stored."""
    AS_BYTES = auto()
    """The value is hexadecimal."""
    PACKED = auto()
    """The value is a long list, and is compressed."""
    ELSEWHERE = auto()
    """The value has no column in its item's table."""
    NOT_IN_GRAPH = auto()
    """The analysis does not load this column with the others."""


class State(StrEnum):
    """How far the crawl got with a URL. `Reason` says why."""

    QUEUED = "queued"
    FETCHED = "fetched"
    FAILED = "failed"
    BLOCKED = "blocked"
    SKIPPED = "skipped"


class Reason(StrEnum):
    """Why a URL was not read, or not in the usual way."""

    # Blocked
    ROBOTS = "robots"
    # Skipped by a budget or a rule
    MAX_PAGES = "max_pages"
    MAX_DEPTH = "max_depth"
    MAX_RESOURCES = "max_resources"
    TRAP = "trap"
    SAMPLED = "sampled"
    INCLUDE = "include"
    EXCLUDE = "exclude"
    ACTION = "action"
    OUTSIDE = "outside"
    HOST_UNAVAILABLE = "host_unavailable"
    NOT_IMPORTED = "not_imported"
    # Skipped by a Scrapy component of the user's
    DROPPED = "dropped"
    IGNORED = "ignored"
    # Skipped by a limit
    URL_TOO_LONG = "url_too_long"
    TOO_MANY_REDIRECTS = "too_many_redirects"
    TOO_LARGE = "too_large"
    TOO_MANY_LINKS = "too_many_links"
    PRIVATE_ADDRESS = "private_address"
    # Failed
    DNS = "dns"
    CONNECTION = "connection"
    TIMEOUT = "timeout"
    CERTIFICATE = "certificate"
    BAD_RESPONSE = "bad_response"
    ROBOTS_UNAVAILABLE = "robots_unavailable"
    ERROR = "error"
    RENDER_TIMEOUT = "render_timeout"
    BROWSER_CRASH = "browser_crash"
    RESOURCE_UNAVAILABLE = "resource_unavailable"
    WORKER_LOST = "worker_lost"
    # Fetched only with the cookie that a redirect set
    COOKIE = "cookie"
    # Rendered
    SCRIPT_REDIRECT = "script_redirect"
    UNSETTLED = "unsettled"
    # Fetched, but the answer is of no use
    CHALLENGE = "challenge"
    BAD_LOCATION = "bad_location"
    RANDOM_REDIRECT = "random_redirect"
    RETRY_LATER = "retry_later"


class Revisit(StrEnum):
    """Why an answer is not final until the end of the crawl."""

    LAST_TRY = "last_try"
    COOKIE = "cookie"


class FoundBy(IntFlag):
    """The ways in which a URL became known. The values are stored, so they must not change."""

    START = 1
    LINK = 2
    SITEMAP = 4
    REDIRECT = 8
    CANONICAL = 16
    HREFLANG = 32
    NEXT = 64
    LIST = 128

    @property
    def names(self) -> list[str]:
        """The ways that are set, as the reports spell and order them."""
        return sorted(str(way.name).lower() for way in self)


class Position(StrEnum):
    """The part of a page that a link stands in."""

    CONTENT = "content"
    NAV = "nav"
    HEADER = "header"
    ASIDE = "aside"
    FOOTER = "footer"


FRAME = "frame"
"""The `rel` of a link that is a `frame` or an `iframe`."""


class Link(NamedTuple):
    """One link of a page, or one frame that shows its own site. `anchor` is its accessible name."""

    target: str
    anchor: str
    rel: str
    position: Position
    nofollow: bool
    scripted: bool = False
    """Without JavaScript, the page has no link to this target."""


make_link = cast(Callable[[Iterable[object]], Link], partial(tuple.__new__, Link))
"""From all its fields. A site has millions, and a named tuple's own constructor is slow."""


class ResourceKind(StrEnum):
    """What a page uses a URL for. They are checked in this order."""

    STYLE = "style"
    SCRIPT = "script"
    FONT = "font"
    ICON = "icon"
    IMAGE = "image"
    OG_IMAGE = "og_image"
    MEDIA = "media"
    STRUCTURED_FILE = "structured_data"
    STRUCTURED_LINK = "structured_link"
    """A page that structured data names, such as a breadcrumb's."""


class ResourceUse(NamedTuple):
    """A URL that a page loads, or names in its markup."""

    url: str
    kind: ResourceKind
    label: str | None = None
    """An image's `alt`, or the type and property in structured data, as in `Product.image`."""
    is_undescribed: bool = False
    """It is an image with an empty `alt` that stands alone in the content, and is not small."""


@dataclass(slots=True)
class ResourceAnswer:
    """What became of a resource. All but `status` describe the end of its redirects."""

    state: str
    reason: str | None = None
    detail: str | None = None
    status: int | None = None
    final_url: str | None = None
    final_status: int | None = None
    content_type: str | None = None
    size: int | None = None
    is_web_page: bool = False
    etag: Annotated[str | None, Stored.NOT_IN_GRAPH] = None
    last_modified: Annotated[str | None, Stored.NOT_IN_GRAPH] = None


class MarkupFault(StrEnum):
    """What is wrong with a property in structured data."""

    MISSING = "missing"
    ZERO = "zero"
    NO_NUMBER = "no_number"


class Validators(NamedTuple):
    """What tells whether a page is still as an earlier crawl saw it."""

    etag: str | None
    last_modified: str | None
    header_directives: str | None


@dataclass(slots=True)
class Fingerprint:
    """Hashes of the main text, in hexadecimal. A text without words has none."""

    word_count: int
    content_hash: Annotated[str | None, Stored.AS_BYTES] = None
    simhash: Annotated[str | None, Stored.AS_BYTES, Stored.NOT_IN_GRAPH] = None
    minhash: Annotated[str | None, Stored.AS_BYTES, Stored.NOT_IN_GRAPH] = None


@dataclass(slots=True)
class Document:
    """What a page says. Only a 200 answer with HTML that is not a redirect has one."""

    text: Annotated[str, Stored.ELSEWHERE]
    title: str | None = None
    description: str | None = None
    h1: str | None = None
    h1_count: int = 0
    language: str | None = None
    canonical: Annotated[str | None, Stored.AS_URL_ID] = None
    canonical_count: int = 0
    robots: str | None = None
    noindex: bool = False
    hreflang: Annotated[list[tuple[str, str]], Stored.ELSEWHERE] = field(default_factory=list)
    next: Annotated[str | None, Stored.AS_URL_ID] = None
    prev: str | None = None
    structured_data: list[str] = field(default_factory=list)
    invalid_json_ld: int = 0
    images_without_alt: list[str] = field(default_factory=list)
    mixed_content: list[str] = field(default_factory=list)
    bad_hrefs: list[str] = field(default_factory=list)
    pictures: Annotated[list[str], Stored.ELSEWHERE] = field(default_factory=list)
    """The first images of the content, each as its `alt` and path. Only sampling looks at them."""
    hash_route: str | None = None
    """The first link to a route that is only a fragment, such as `/#/about`."""
    layout: str | None = None
    """A hash of the elements around the H1."""
    form_fields: str | None = None
    """The kinds of field that the content has, such as "password text"."""
    extracted: dict[str, str] = field(default_factory=dict)
    resources: Annotated[list[ResourceUse], Stored.ELSEWHERE] = field(default_factory=list)
    markup_faults: list[tuple[str, str, MarkupFault, str]] = field(default_factory=list)
    """Each is a type of structured data, its property, the fault, and the value."""
    identifiers: list[str] = field(default_factory=list)
    """The SKUs and the like of what the page is about, by its structured data."""
    published: str | None = None
    """This and the next are days, such as 2024-05-01."""
    modified: str | None = None
    has_scripts: bool = False
    has_viewport: bool = False
    open_graph: str | None = None
    """Which of `title`, `image` and `url` it has, as in "image title"."""
    relative_open_graph: str | None = None
    relative_hreflang: str | None = None
    other_title: str | None = None
    """That of a second `title` element."""
    ignored_canonical: str | None = None
    """The attribute, such as `media`, for which search engines ignore its only canonical."""
    only_in_body: str | None = None
    """Which of `canonical` and `hreflang` stand in the body and not in the head."""
    head_ended_by: str | None = None
    """The tag, or the text, at which the head ends before its `</head>`, if that loses anything."""
    lost_from_head: str | None = None
    slow_refresh: str | None = None
    """A refresh to another URL that is too late to be a redirect, as in "10 s to <URL>"."""
    words_past_limit: int = 0
    """In the part of the body that Googlebot does not read."""
    links_past_limit: int = 0
    ids: Annotated[list[str], Stored.PACKED, Stored.NOT_IN_GRAPH] = field(default_factory=list)
    """The places that a fragment can name."""
    fragment_links: Annotated[list[tuple[str, str, str]], Stored.PACKED, Stored.NOT_IN_GRAPH] = (
        field(default_factory=list)
    )
    """Target, fragment and anchor of each link to a place on another page of the site, and to one
    that this page lacks. The target of the latter is empty."""


@dataclass(slots=True)
class RawPage:
    """What a rendered URL said before its scripts ran."""

    title: str | None
    canonical: str | None
    noindex: bool
    word_count: int
    similarity: float
    """Of the main text, to the rendered one."""
    removed_links: list[str]
    """The internal targets that the rendered page no longer links to."""
    unloaded: list[tuple[str, str]]
    """Resources that the page had to do without, each with a reason or a status."""


@dataclass(slots=True)
class PageItem:
    """What became of one requested URL, whether or not it turned out to be a page."""

    url: Annotated[str, Stored.ELSEWHERE]
    state: Annotated[State, Stored.ELSEWHERE]
    reason: Annotated[Reason | None, Stored.ELSEWHERE] = None
    detail: Annotated[str | None, Stored.ELSEWHERE] = None
    revisit: Annotated[Revisit | None, Stored.ELSEWHERE] = None
    status: int | None = None
    content_type: str | None = None
    size: int | None = None
    response_time: float | None = None
    etag: Annotated[str | None, Stored.NOT_IN_GRAPH] = None
    last_modified: Annotated[str | None, Stored.NOT_IN_GRAPH] = None
    header_directives: Annotated[str | None, Stored.NOT_IN_GRAPH] = None
    redirect_to: Annotated[str | None, Stored.AS_URL_ID] = None
    document: Annotated[Document | None, Stored.ELSEWHERE] = None
    fingerprint: Annotated[Fingerprint | None, Stored.ELSEWHERE] = None
    raw: Annotated[RawPage | None, Stored.ELSEWHERE] = None

    @property
    def in_trouble(self) -> bool:
        has_no_answer = self.state is State.FAILED or self.reason is Reason.CHALLENGE
        return has_no_answer or is_trouble(self.status or 0)


@dataclass(slots=True)
class LinksItem:
    """All links of one page, in the page's order. Every PageItem has one, though it be empty."""

    source: str
    links: list[Link] = field(default_factory=list)

    def __reduce__(self) -> tuple[object, ...]:
        """As columns, links cross a pipe in under half the time."""
        return _from_columns, (self.source, list(zip(*self.links, strict=True)))


ItemPair = tuple[PageItem, LinksItem]


def _from_columns(source: str, columns: list[tuple[object, ...]]) -> LinksItem:
    return LinksItem(source, list(map(make_link, zip(*columns, strict=True))))
