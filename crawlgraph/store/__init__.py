"""The crawl file. All SQL lives in this package."""
