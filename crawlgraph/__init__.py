"""From a site to a crawl file."""

__version__ = "0.1.0"
