"""A URL's text in a server's regular expression."""

import re

_SPECIAL = re.compile(r"[^A-Za-z0-9/_~,=&:@%-]")
_ESCAPES_WITH_A_LETTER = re.compile(
    r"(?:%[0-9A-F]{2})*%(?:[A-F][0-9A-F]|[0-9][A-F])(?:%[0-9A-F]{2})*"
)

REST_OF_THE_PATH = r"(?![/\x5c])"
"""After a folder. A second slash, or a backslash, could make a target into another host's URL."""


def literal(text: str) -> str:
    """Return an expression that matches this text alone, with no space, quote or variable in it."""

    def escaped(found: re.Match[str]) -> str:
        if found[0] in ".+()?":
            return f"\\{found[0]}"
        if not found[0].isascii() and found[0].isprintable():
            return found[0]
        return "".join(f"\\x{byte:02x}" for byte in found[0].encode(errors="surrogateescape"))

    return _SPECIAL.sub(escaped, text)


def literal_query(query: str) -> str:
    """Return the same for a query, which is not decoded, and may have its escapes in lower case."""
    return _ESCAPES_WITH_A_LETTER.sub(r"(?i:\g<0>)", literal(query))
