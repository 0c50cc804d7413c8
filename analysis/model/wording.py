"""Numbers and a site's text, as people read them."""

import json
import re
from numbers import Number
from typing import Any, cast

_SPELLINGS = {it.lower(): it for it in ("URL", "URLs", "H1", "JSON", "LD", "HTTP", "JavaScript")}
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$!]|(?<![^\W_])_|_(?![^\W_])")
_CONTROL = re.compile(r"[\0-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def figure(value: Any, style: str = "") -> str:
    """Return a number as people read it. The style `%` shows a share to three digits."""
    if not isinstance(cast(object, value), Number) or value != value:
        return "n/a"
    if style == "%":
        return f"{figure(value * 100.0)}%" if abs(value) >= 1e-5 or value == 0 else "<0.001%"
    if isinstance(value, float) and not style:
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return format(value, style or ",")


def in_plain_words(name: str) -> str:
    """Return a column's or an issue's name as words, such as "missing H1"."""
    return " ".join(_SPELLINGS.get(word, word) for word in name.split("_"))


def printable(text: str) -> str:
    """Return the text with its control characters replaced, so that it cannot steer a terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def as_json(value: object, ascii_only: bool) -> str:
    """Return a line of JSON that cannot steer a terminal, nor be taken for several lines."""
    line = json.dumps(value, ensure_ascii=ascii_only)
    line = _CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def as_markdown(text: str) -> str:
    """Return the text so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", printable(text))
