"""Phrases that all tickets share, in words that a client follows."""

from collections.abc import Sequence

from analysis.fixes.fix import Fix, Words
from analysis.metrics.locales import versions
from analysis.model.glossary import explanations
from analysis.model.graph import NONE, Graph, look_up
from crawlgraph.core.text import counted

WHERE_LISTED = " fix_urls.csv lists them all."
_LONGEST_QUOTE = 160
_MOST_VERSIONS = 100


def name_of(graph: Graph, url: str) -> str:
    """Return how a ticket names a URL: by its path, or as the home page."""
    return "the home page" if url == graph.metadata.root else graph.short(url)


def some_of(graph: Graph, listed: Sequence[str], noun: str = "page") -> str:
    """Return a phrase such as "/a", "/a and /b" or "/a and 12 other pages"."""
    first = name_of(graph, listed[0])
    if len(listed) == 2:
        return f"{first} and {name_of(graph, listed[1])}"
    return f"{first} and {counted(len(listed) - 1, f'other {noun}')}" if listed[1:] else first


def in_few_words(graph: Graph, listed: Sequence[str], noun: str = "page") -> str:
    """Return how a title names some URLs: "/a", "/en/a and its translations" or "12 pages"."""
    first, *others = look_up(versions(graph), graph.numbers_at(listed[:_MOST_VERSIONS]), NONE)
    if others and (first == NONE or set(others) != {first}):
        return counted(len(listed), noun)
    return name_of(graph, listed[0]) + " and its translations" * bool(others)


def where_listed(fix: Fix) -> str:
    """Return a sentence that points to the list of URLs, if the ticket cannot name them all."""
    return WHERE_LISTED if len(fix.urls) > 2 else ""


def shortened_quote(words: str) -> str:
    """Return a site's text, cut to a length that suits a sentence."""
    return words if len(words) <= _LONGEST_QUOTE else f"{words[: _LONGEST_QUOTE - 1]}…"


def not_reported(fix: Fix) -> str:
    """Return the check that suits any ticket."""
    these = "these URLs" if len(fix.urls) > 1 else "this URL"
    return f"A new crawl no longer has {these} under “{fix.issue.heading}” ({fix.issue.name})."


def with_terms_explained(words: Words) -> Words:
    """Return the words with a sentence added to `why` for each term of the trade in them."""
    meanings = explanations(f"{words.title} {words.edit} {words.why}")
    return words._replace(why=" ".join([words.why, *meanings]))
