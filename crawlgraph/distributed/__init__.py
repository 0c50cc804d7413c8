"""Crawling from several machines. One owner keeps the crawl file, and workers fetch for it."""
