"""A URL or a path as a user writes one, in which `*` matches anything."""

import re
from dataclasses import dataclass

from crawlgraph.core import urls

ANY = "*"
STAR = "%2A"
"""In a pattern, a URL's own `*`."""
ON, TO = "on:", "to:"
"""Before the pattern of an accepted finding, they keep it to one end of a link."""


@dataclass(frozen=True)
class Pattern:
    """A parsed pattern, spelled as the crawl spells URLs."""

    regex: re.Pattern[str]

    def covers(self, url: object) -> bool:
        """Return whether it matches the whole of the URL, or of its path and query."""
        if not isinstance(url, str):
            return False
        return bool(self.regex.fullmatch(url) or self.regex.fullmatch(urls.path_and_query(url)))


def parse_pattern(text: str, with_fragment: bool = False) -> Pattern:
    """Return the pattern, or raise ValueError with what the text must be."""
    if not text.lower().startswith(("/", ANY, "http://", "https://")):
        raise ValueError(f"the pattern {text!r} must start with /, * or http")
    text, mark, fragment = text.partition("#") if with_fragment else (text, "", "")
    # Spelled as the crawl spells URLs, so that /café matches /caf%C3%A9.
    if text.startswith(ANY):
        text = urls.path_and_query(urls.try_resolve(f"http://site/{text}") or "")[1:]
    elif text.startswith("/"):
        text = urls.path_and_query(urls.try_resolve(f"http://site{text}") or "")
    elif not urls.host(f"{text}/").endswith(ANY):
        text = urls.try_resolve(text) or text
    parts = map(re.escape, (text + mark + fragment).split(ANY))
    return Pattern(re.compile(".*".join(parts).replace(STAR, rf"(?:{STAR}|\*)")))
