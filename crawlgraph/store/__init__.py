"""The crawl file. All SQL for it lives in this package."""
