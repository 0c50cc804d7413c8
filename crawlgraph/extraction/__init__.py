"""Bytes in, page and links out. Nothing here touches the network or the crawl file."""
