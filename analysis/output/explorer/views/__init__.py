"""The views. Each takes a `Request`, and returns a page, a download or an address to go to."""
