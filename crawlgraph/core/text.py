"""Words and shingles, in any script."""

import re
import unicodedata
from collections.abc import Sequence

from crawlgraph.core import limits

# Scripts that are written without spaces, in which each character counts as a word.
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "THAI")


class _WordBoundaries(dict[int, str]):
    """A `str.translate` table, filled as characters are met, that puts spaces between words."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character)[0] not in "LMN":
            character = " "
        elif unicodedata.name(character, "").startswith(_UNSPACED):
            character = f" {character} "
        self[code] = character
        return character


_BOUNDARIES = _WordBoundaries()
# Translating bytes is several times as fast, so the table is kept for what is not ASCII.
_ASCII_BOUNDARIES = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_OTHER_SCRIPTS = re.compile(r"[^\0-\x7f][^!-~]*")


def collapse(text: str) -> str:
    """Return the text trimmed, with one space for each run of white space."""
    return " ".join(text.split())


def counted(number: int, noun: str) -> str:
    """Return a phrase such as "1 page" or "1,200 pages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def words(text: str) -> list[str]:
    """Return the runs of letters, marks and digits, in lower case.

    Each Han, kana or Thai character is a word. Only the first `COMPARED_CHARACTERS` are read.
    """
    return spaced_words(text).split()


def spaced_words(text: str) -> str:
    """Return the `words` of a text as one string, with one or more spaces between them."""
    spaced = (
        text[: limits.COMPARED_CHARACTERS].lower().encode().translate(_ASCII_BOUNDARIES).decode()
    )
    if not spaced.isascii():
        spaced = _OTHER_SCRIPTS.sub(lambda run: run[0].translate(_BOUNDARIES), spaced)
    return spaced


def count_words(text: str) -> int:
    """Return the number of words in a text of any length."""
    most = limits.COMPARED_CHARACTERS
    parts = re.finditer(rf"(?s).{{1,{most}}}(?:\s|\Z)|.{{1,{most}}}", text)
    return sum(len(words(part[0])) for part in parts)


def shingles(words: Sequence[str]) -> set[str]:
    """Return every three consecutive words, or the whole of a shorter text."""
    if len(words) < 3:
        return {" ".join(words)} if words else set()
    return set(map(" ".join, zip(words, words[1:], words[2:], strict=False)))
