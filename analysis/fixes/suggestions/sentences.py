"""The sentence of a page in which a phrase could become a link."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from analysis.metrics.content.headings import Phrase
from analysis.metrics.content.words import READ_CHARACTERS
from crawlgraph.core import text

_END = re.compile(r"\n|(?<=[.!?])\s+(?=[^a-z\d])|(?<=[。！？])")
_CODE = re.compile(r"^(>>>|[$#] )|[;{]$| = ")
_FULL_STOP = re.compile(r"""[.!?:。！？؟।](?<!\.\.)["”’»“)]?$""", re.MULTILINE)
_CODE_UNLESS_A_SENTENCE = re.compile(
    r"""(?:^|\s)--?[a-z]                # an option
    | \w\([^)] | [,(\\]$               # a call, or a line that runs on
    | \s\|\s | := | → | ^(?:--|/\*|//)  # grammar, a signature or a comment
    | ^(?:from\ \S+\ )?import\s
    | ^(?:SELECT|FROM|WHERE|INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|GRANT|EXEC)\s
      (?!.*—|[A-Z\ ]+,[A-Z,\ ]+$)      # SQL, but not a summary or a list of commands""",
    re.VERBOSE,
)
"""The stored text does not say what was marked as code, and prose may name any of these."""
_ADDRESS_OR_OPTION = re.compile(r"^\W?--?\w|\w@\w|://|\\", re.ASCII)
_UNBROKEN = re.compile(r"^[!-~]*")
_AROUND = 300
"""Characters on either side. What runs on for longer is no sentence."""
_FEWEST_OTHER_WORDS = 3
"""With fewer it is a heading or a list item, which is no place for a link."""
_MOST_TRIES = 20


class Mention(NamedTuple):
    """A phrase as a page spells it, its sentence, and where in the sentence it starts."""

    anchor: str
    sentence: str
    start: int


@lru_cache(10_000)
def _pattern(phrase: Phrase) -> re.Pattern[str]:
    return re.compile(r"(?:[^\w\n,;!?()]|_){0,3}".join(map(re.escape, phrase)))


def _joins(one: str, other: str) -> bool:
    """Whether two characters are parts of one word or name."""
    pair = one + other
    return len(pair) == 2 and ("_" in pair or (pair.isalnum() and len(text.words(pair)) == 1))


def _is_code(sentence: str) -> bool:
    if _CODE.search(sentence):
        return True
    return not _FULL_STOP.search(sentence) and bool(_CODE_UNLESS_A_SENTENCE.search(sentence))


def _is_in_an_address(whole: str, start: int, end: int) -> bool:
    """Whether the words are only a part of an e-mail address, a URL, a path or an option."""
    before, after = whole[max(start - _AROUND, 0) : start][::-1], whole[end : end + _AROUND]
    head, tail = (_UNBROKEN.findall(it)[0] for it in (before, after))
    return bool(_ADDRESS_OR_OPTION.search(head[::-1] + whole[start:end] + tail))


class Sentences:
    """Searches a page's own text for phrases, outside its code and the words that are `taken`.

    Those are its anchors and its own heading.
    """

    def __init__(self, own_text: str, taken: Iterable[str]):
        self._text = own_text[:READ_CHARACTERS]
        self._lower = self._text.replace("İ", "i").lower()
        self._taken = sorted(map(str.lower, taken), key=lambda it: (-len(it), it))
        self._has_full_stops = bool(_FULL_STOP.search(self._text))

    def find(
        self,
        phrase: Phrase,
        suits: Callable[[Mention], object] = lambda _: True,
        others: Iterable[Phrase] = (),
    ) -> Mention | None:
        """Return the first mention of the phrase that stands in prose and `suits`, if any.

        Where it is a part of one of the `others`, the names of other pages, it is not mentioned.
        """
        for start, end in islice(self._unlinked(phrase, others), _MOST_TRIES):
            mention = self._mention(start, end)
            if mention and self._is_prose(mention.sentence, phrase) and suits(mention):
                return mention
        return None

    def _mention(self, start: int, end: int) -> Mention | None:
        earliest = max(start - _AROUND, 0)
        ends = [it.end() for it in _END.finditer(self._text, earliest, start + 1)]
        first = max((it for it in ends if it <= start), default=0)
        after = _END.search(self._text, end, end + _AROUND)
        last = after.start() if after else len(self._text)
        if first < earliest or last > end + _AROUND:
            return None
        return Mention(self._text[start:end], self._text[first:last].rstrip(), start - first)

    def _is_prose(self, sentence: str, phrase: Phrase) -> bool:
        """Where sentences end in a full stop, what has none is a heading, a label or code."""
        if self._has_full_stops and not _FULL_STOP.search(sentence):
            return False
        words = sum(map(str.isalpha, text.words(sentence)))
        return words >= len(phrase) + _FEWEST_OTHER_WORDS and not _is_code(sentence)

    def _unlinked(self, phrase: Phrase, others: Iterable[Phrase]) -> Iterator[tuple[int, int]]:
        """The file does not say where a link stands, so all that reads like one is passed over."""
        pattern, lower = _pattern(phrase), self._lower
        for anchor in self._taken:
            if phrase[0] in anchor and pattern.search(anchor):
                lower = lower.replace(anchor, "\n" * len(anchor))
        for name in others:
            if len(name) > len(phrase) and phrase[0] in name and pattern.search(" ".join(name)):
                lower = _pattern(name).sub(lambda it: "\n" * len(it[0]), lower)
        for found in pattern.finditer(lower):
            start, end = found.span()
            if not (
                _joins(lower[start - 1 : start], lower[start])
                or _joins(lower[end - 1], lower[end : end + 1])
                or _is_in_an_address(lower, start, end)
            ):
                yield start, end
