"""Endless URL spaces: calendars, growing paths, session IDs and facets that multiply.

A page is *barren* when it brings no new text and no new URL of another pattern that is still
worth having. Only a URL that nothing but barren pages led to can be caught, and only after a
long run of them. So a catalogue, whose listing finds its products, is never cut short.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

from crawlgraph.core import text, urls
from crawlgraph.core.items import FoundBy, PageItem
from crawlgraph.store.urls import Entry

LONG_RUN = 200
_GRACE = 10
"""Pages of a pattern that are taken on trust, which spares most sites the cost of looking."""
_SPENT = 10_000
"""Pages without new text after which a pattern's URLs are no longer worth finding."""
_SELF_FEEDING = _SPENT // 50
"""What such a page counts for when it is a copy, or finds more of its own pattern."""
_NOT_A_PAGE = _SPENT // 500
_MANY_COPIES = 25
"""A site may well have each page in a few regions, or on two hosts."""
_NEW_SHINGLES = 0.1
_REMEMBERED = 300_000

_ID = re.compile(
    r"(?=[a-z]*\d)[a-z0-9]{12,}|[0-9a-f-]{32,}|(?<==)[^/]*|\d+|(?<![a-z])(?:jan(?:uary)?"
    r"|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)(?![a-z])",
    re.IGNORECASE,
)
_RUN_OF_IDS = re.compile(r"\*(?:[-/_.]\*)+")
_ESCAPE = re.compile("%[0-9A-F]{2}")
_NO_DIGITS = str.maketrans("0123456789", "GHIJKLMNOP")
_NUMBER_OR_ID = re.compile(r"\d|(?=.*\d).{8}")
_NAMED = FoundBy.START | FoundBy.SITEMAP | FoundBy.LIST


def pattern_of(url: str) -> str:
    """Return the path and query with what varies masked: `/day/*?*` for `/day/31?view=list`."""
    path, query, _ = urls.path_and_query(url).partition("?")
    if "%" in path:  # The digits of an escape are part of a letter.
        path = _ESCAPE.sub(lambda escape: escape[0].translate(_NO_DIGITS), path)
    return _RUN_OF_IDS.sub("*", _ID.sub("*", path)) + ("?*" if query else "")


def repeats_itself(url: str) -> str | None:
    """Return the beginning of a path in which one name comes back a fourth time, or else None."""
    seen: Counter[str] = Counter()
    segments = urls.segments(url)
    for end, segment in enumerate(segments if len(segments) > 3 else (), 1):
        seen[segment] += len(segment) > 2 or not segment.isalnum() or end > 8
        if seen[segment] > 3:
            return f"/{'/'.join(segments[:end])}…"
    return None


@dataclass(slots=True)
class _Record:
    pages: int = 0
    barren_run: int = 0
    staleness: int = 0


class _Seen:
    """A set that forgets everything when it is full, which at worst delays a catch."""

    def __init__(self) -> None:
        self._hashes: set[int] = set()

    def add(self, values: Iterable[object]) -> int:
        """Returns how many of the values are new."""
        if len(self._hashes) > _REMEMBERED:
            self._hashes.clear()
        before = len(self._hashes)
        self._hashes.update(map(hash, values))
        return len(self._hashes) - before


class Traps:
    """Learns from each answer which URL patterns have stopped giving anything new."""

    def __init__(self, enabled: bool):
        self._enabled = enabled
        self._records: dict[str, _Record] = {}
        self._words, self._shingles, self._segments = _Seen(), _Seen(), _Seen()
        self._copies: Counter[int] = Counter()
        # An ID in every URL or a growing path makes many patterns, so copies are counted as one.
        self._run_of_copies = 0

    def catches(self, entry: Entry) -> str | None:
        """Return the pattern that makes this URL a trap, if one does."""
        if not self._enabled or entry.found_by & _NAMED:
            return None
        if not entry.vouched:
            pattern = pattern_of(entry.url)
            record = self._records.get(pattern)
            is_barren = record and record.staleness >= _SPENT and record.barren_run >= LONG_RUN
            is_familiar = not self._segments.add(pattern.split("/"))
            if is_barren or (is_familiar and self._run_of_copies >= LONG_RUN):
                shown = pattern if "*" in pattern else f"{urls.first_folder(entry.url)}…"
                return re.sub("%[A-P]{2}", _restore_escape, shown)
        return repeats_itself(entry.url)

    def note_barred(self, url: str) -> None:
        """Learn that URLs like this one are not even requested."""
        if self._enabled and "*" in (pattern := pattern_of(url)):
            self._record(pattern).staleness += _SELF_FEEDING

    def is_fruitful(self, entry: Entry, page: PageItem, new_urls: Callable[[], Set[str]]) -> bool:
        """Learn from an answer, and say whether it vouches for the URLs that it found."""
        if not self._enabled:
            return True
        pattern, is_copy = pattern_of(page.url), self._is_copy(entry, page)
        if "*" not in pattern:
            return not is_copy
        record = self._record(pattern)
        if page.document is None:
            record.staleness += 0 if self._leads_on(pattern, new_urls()) else _NOT_A_PAGE
            record.barren_run += 1
            return entry.vouched
        record.pages += 1
        if not is_copy and (record.pages <= _GRACE or self._has_new_text(page.document.text)):
            record.barren_run = record.staleness = 0
            return True
        found = new_urls()
        feeds_itself = any(pattern_of(url) == pattern for url in found)
        record.staleness += _SELF_FEEDING if is_copy or feeds_itself else 1
        leads_on = self._leads_on(pattern, found)
        record.barren_run = 0 if leads_on else record.barren_run + 1
        return leads_on and not is_copy

    def _record(self, pattern: str) -> _Record:
        if len(self._records) > _REMEMBERED // 3:
            self._records.clear()
        return self._records.setdefault(pattern, _Record())

    def _is_copy(self, entry: Entry, page: PageItem) -> bool:
        """Whether this very text has come many times."""
        if page.fingerprint is None or page.fingerprint.content_hash is None:
            return False
        if len(self._copies) > _REMEMBERED:
            self._copies.clear()
        self._copies[key := hash(page.fingerprint.content_hash)] += 1
        is_copy = self._copies[key] > _MANY_COPIES
        if not entry.vouched:
            self._run_of_copies = self._run_of_copies + 1 if is_copy else 0
        return is_copy

    def _leads_on(self, pattern: str, found: Set[str]) -> bool:
        return any(map(self._is_worth_finding, set(map(pattern_of, found)) - {pattern}))

    def _is_worth_finding(self, pattern: str) -> bool:
        record = self._records.get(pattern)
        return record is None or record.staleness < _SPENT

    def _has_new_text(self, main_text: str) -> bool:
        """Numbers do not count: they are all that changes from one empty month to the next."""
        words = [
            word
            for word in text.words(main_text)
            if word.isalpha() or not _NUMBER_OR_ID.match(word)
        ]
        if self._words.add(words):
            return True
        shingles = text.shingles(words)
        return self._shingles.add(shingles) > _NEW_SHINGLES * len(shingles)


def _restore_escape(escape: re.Match[str]) -> str:
    return escape[0].translate({letter: digit for digit, letter in _NO_DIGITS.items()})
