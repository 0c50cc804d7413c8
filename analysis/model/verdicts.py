"""What to do with a content page."""

from enum import StrEnum


class Verdict(StrEnum):
    """The `verdict` column of content.csv, in the order of its rows."""

    LINK = "link"
    IMPROVE = "improve"
    MERGE = "merge"
    PRUNE = "prune"
    KEEP = "keep"
    UNKNOWN = "unknown"
