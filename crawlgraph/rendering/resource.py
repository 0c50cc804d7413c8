"""A request of a page, as the crawler relays it."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """What a page wants a resource for."""

    CODE = "code"
    """A script or a style sheet."""
    DATA = "data"
    DOCUMENT = "document"


@dataclass(frozen=True)
class Resource:
    """A request that the browser wants made."""

    url: str
    kind: Kind
    method: str
    headers: dict[str, str]
    body: bytes
    public_only: bool = False
    """A public host redirected to it."""
