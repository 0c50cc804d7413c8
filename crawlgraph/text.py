"""Words and shingles, in any script."""

import unicodedata
from collections.abc import Sequence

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


def collapse(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> list[str]:
    """Runs of letters, marks and digits, lower-cased; each Han, kana or Thai character is one."""
    return text.lower().translate(_BOUNDARIES).split()


def shingles(words: Sequence[str]) -> set[str]:
    """Every three consecutive words, or the whole of a shorter text."""
    if len(words) < 3:
        return {" ".join(words)} if words else set()
    return set(map(" ".join, zip(words, words[1:], words[2:], strict=False)))
