"""What the search for a successor returns."""

from enum import StrEnum
from typing import NamedTuple


class Confidence(StrEnum):
    """The `confidence` column of redirect_map.csv."""

    SURE = "sure"
    LIKELY = "likely"
    NONE = "none"


class Match(NamedTuple):
    """A successor, as a URL number of the newer crawl, and a phrase that says what shows it."""

    successor: int
    confidence: Confidence
    evidence: str
