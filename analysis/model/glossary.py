"""The terms of the trade, each explained in a sentence."""

import re

_TERMS = {
    "canonical": "A canonical is a line in a page's source that names the URL to show in searches.",
    "noindex": "Noindex tells search engines not to show a page.",
    "hreflang": "Hreflang links name a page's versions in other languages.",
    "nofollow": "Nofollow tells search engines not to follow a link.",
    "robots.txt": "Robots.txt is the file that tells search engines which URLs to leave alone.",
    "meta description": "A meta description is the summary below a page's title in search results.",
    "variant": "A variant is a second URL for the same page.",
    "soft 404": "A soft 404 says that there is no page, while its status says that all is well.",
    "structured data": "Structured data tells search engines facts such as a price or a date.",
    "open graph": "Open Graph tags give the title and image that are shown when a link is shared.",
    "viewport": "The viewport tag tells a phone to fit the page to its screen.",
    "h1": "The H1 is a page's main heading.",
    "alt": "An image's alt is the text that stands in for it.",
    "href": "A link's href is the address that it leads to.",
    "sitemap": "The sitemap is the list of pages that the site gives to search engines.",
    "rank": "Rank is the weight that a site's links pass from page to page.",
}
_PATTERNS = {term: re.compile(rf"(?<![/\w-]){re.escape(term)}s?\b(?![/-])") for term in _TERMS}


def explanations(text: str) -> list[str]:
    """Return a sentence for each term in the text."""
    said = text.lower()
    return [_TERMS[it] for it in _TERMS if it in said and _PATTERNS[it].search(said)]
