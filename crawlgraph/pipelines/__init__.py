"""Pipelines: one hashes a page's main text, the next stores the page with its links."""
