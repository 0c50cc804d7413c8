"""Bytes in, page and links out. Nothing here touches the network or the crawl file."""

import turbohtml

from crawlgraph import __version__

_RULES = 6
"""Raise it when the same bytes come to give another page."""

EXTRACTOR = f"crawlgraph {__version__}, rules {_RULES}, turbohtml {turbohtml.__version__}"
"""Pages that another version read may have other text or links."""
