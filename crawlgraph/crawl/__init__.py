"""One crawl from start to end: opening its file, the preflight, the session and recrawls."""
