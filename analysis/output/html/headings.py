"""What a column is called on a page, and what it means. The CSV files keep the column's name."""

from collections.abc import Set
from typing import NamedTuple

from analysis.model.wording import in_plain_words

SHARES = {
    *("pagerank", "wasted_rank", "rank", "rank_in", "rank_out", "rank_share", "gain", "share"),
    *("similarity", "hits_hub", "hits_authority", "pagerank_before", "pagerank_after", "change"),
    "linked_share",
}
"""The columns whose numbers are shown as percentages."""
CODES = {"status", "final_status", "fix", "group", "cluster"}
"""The columns whose numbers count nothing."""

_RANK = "Its share of the weight that the site's own links pass from page to page"
_HEADINGS = {
    "source": ("On the page", "The page that holds the link, or loads the file"),
    "target": ("Leads to", "The URL that is linked, loaded or named"),
    "anchor": ("Link text", "The words of the link"),
    "position": ("Part of the page", "Content, nav, header, aside or footer"),
    "through": ("By way of", "The redirect or variant that the link names"),
    "final_url": ("Ends at", "Where its redirects end"),
    "final_status": ("Status at the end", "The answer where its redirects end"),
    "status": ("Status", "The server's answer: 200 is a page, 3xx a redirect, 4xx or 5xx an error"),
    "pagerank": ("Rank", _RANK),
    "pagerank_before": ("Rank before", _RANK),
    "pagerank_after": ("Rank after", _RANK),
    "rank_share": ("Share of rank", _RANK),
    "pagerank_score": ("Rank, 0–100", "From the page with least rank to the one with most"),
    "link_score": ("Link score, 0–100", "The logarithm of rank, from the least to the most"),
    "authority": ("Authority, 0–1", "The logarithm of its inlinks, against the most linked page"),
    "wasted_rank": ("Wasted rank", "What it passes to errors, hidden pages and nofollow links"),
    "rank_excluded": ("Why not ranked", ""),
    "gain": ("Rank at stake", _RANK),
    "click_depth": ("Clicks deep", "The fewest clicks from the home page; empty without a path"),
    "average_depth": ("Clicks deep, on average", "The fewest clicks from the home page"),
    "max_depth": ("Clicks deep, at most", "The fewest clicks from the home page"),
    "depth_before": ("Clicks deep before", ""),
    "depth_after": ("Clicks deep after", ""),
    "path_depth": ("Folders deep", "The parts of the URL's path"),
    "inlinks": ("Inlinks", "The other pages that link to it"),
    "outlinks": ("Outlinks", "The other pages of the site that it links to"),
    "indexable": ("Indexable", "Whether a search engine may show it"),
    "indexability_reason": ("Why not indexable", ""),
    "canonical": ("Canonical", "The URL that the page asks search engines to show"),
    "honoured_canonical": ("Variant of", "Its canonical, where a search engine would accept that"),
    "role": ("Role", "Content, a listing, a later page, another view of a page, or a utility"),
    "template": ("Template", "The pages that are built like it"),
    "word_count": ("Words", "In its main text"),
    "own_words": ("Own words", "Its words, less what its template repeats or it borrows"),
    "size": ("Size in bytes", ""),
    "response_time": ("Seconds to answer", ""),
    "h1": ("Main heading", "Its H1"),
    "keep": ("Page to keep", ""),
    "replacement": ("Other URL", "What the ticket says to link from, link to, redirect to or name"),
    "hops": ("Redirects", ""),
    "score": ("Score, 0–1", ""),
    "certainty": ("Certainty", "A candidate could be overturned by a URL that was not read"),
    "dominated": ("Pages behind it", "Those that can be reached only through it"),
    "points_lost": ("Health points lost", ""),
    "fix": ("Ticket", ""),
    "urls": ("URLs", ""),
    "views": ("Page views", "How often it was shown in a browser; one session may have several"),
    "bot_hits": ("Googlebot's requests", ""),
    "bot_pages": ("Pages that Googlebot asked for", ""),
    "last_bot_visit": ("Googlebot last came", "In UTC"),
    "other": ("Competes with", "The stronger of the two"),
    "other_clicks": ("Its clicks", ""),
    "links_within": ("Links within", "In the content, from one of its pages to another"),
    "linked_share": ("Pages linked", "The share of its pages that another of them links to"),
    "off_topic": ("Off topic", "Whether it is far from every topic in meaning"),
    "example": ("For example", ""),
}


class Heading(NamedTuple):
    """A column's label, and a longer meaning that may be empty."""

    label: str
    meaning: str = ""


def heading(column: str, beside: Set[str] = frozenset()) -> Heading:
    """Return the heading of a column in a table that has the columns `beside` too."""
    is_in_another_sense = (
        (column in ("source", "target") and not beside & {"anchor", "kind", "pages"})
        or (
            column == "position"
            and not beside.isdisjoint(("query", "title", "verdict"))
            and "fix" not in beside
        )
        or (column == "size" and "cluster" in beside)
        or (column == "status" and "fix" in beside)
    )
    if column in _HEADINGS and not is_in_another_sense:
        return Heading(*_HEADINGS[column])
    words = in_plain_words(column)
    return Heading(words[:1].upper() + words[1:])
