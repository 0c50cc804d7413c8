"""The sentence of a page in which a phrase could become a link."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from analysis.fixes.suggestions.mentions import READ_CHARACTERS
from analysis.fixes.suggestions.names import Phrase
from crawlgraph.core import text

_END = re.compile(r"\n|(?<=[.!?])\s+(?=[^a-z\d])|(?<=[。！？])")
_CODE = re.compile(r"^(>>>|[$#] )|[;{]$| = ")
_FULL_STOP = re.compile(r"""[.!?:。！？]["”’)]?$""")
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
_UNBROKEN = re.compile(r"[!-~]*")
_AROUND = 200
_FEWEST_OTHER_WORDS = 3
"""With fewer it is a heading or a list item, which is no place for a link."""
_MOST_TRIES = 20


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
    """Searches one page's text for phrases, outside its code and the `anchors` that it has."""

    def __init__(self, main_text: str, anchors: Iterable[str]):
        self._text = main_text[:READ_CHARACTERS]
        self._lower = self._text.replace("İ", "i").lower()
        self._anchors = sorted(map(str.lower, anchors), key=lambda it: (-len(it), it))

    def find(self, phrase: Phrase) -> tuple[str, str] | None:
        """Return the phrase as the page spells it, and its sentence, if one suits."""
        for (start, end), _ in zip(self._unlinked(phrase), range(_MOST_TRIES), strict=False):
            first = max(start - _AROUND, 0)
            first = max(
                [
                    first,
                    *(
                        it.end()
                        for it in _END.finditer(self._text, first, start + 1)
                        if it.end() <= start
                    ),
                ]
            )
            after = _END.search(self._text, end, end + _AROUND)
            sentence = self._text[first : after.start() if after else end + _AROUND].strip()
            is_prose = (
                sum(map(str.isalpha, text.words(sentence))) >= len(phrase) + _FEWEST_OTHER_WORDS
            )
            if is_prose and not _is_code(sentence):
                return self._text[start:end], sentence
        return None

    def _unlinked(self, phrase: Phrase) -> Iterator[tuple[int, int]]:
        """The file does not say where a link stands, so all that reads like one is passed over."""
        pattern, lower = _pattern(phrase), self._lower
        for anchor in self._anchors:
            if phrase[0] in anchor and pattern.search(anchor):
                lower = lower.replace(anchor, "\n" * len(anchor))
        for found in pattern.finditer(lower):
            start, end = found.span()
            if not (
                _joins(lower[start - 1 : start], lower[start])
                or _joins(lower[end - 1], lower[end : end + 1])
                or _is_in_an_address(lower, start, end)
            ):
                yield start, end
