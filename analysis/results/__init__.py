"""The audit of a crawl, the store that keeps it, and the queries that read it."""
