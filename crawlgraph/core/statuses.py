"""The HTTP statuses with which a server sends what was asked for."""

OK = (200, 203)
"""203 is a 200 that a proxy may have changed. Browsers and search engines treat the two alike."""

OK_SQL = f"({', '.join(map(str, OK))})"
"""The same, to follow `status IN`."""

PERMANENT = (301, 308)
"""The redirects that pass a URL's place in search results on to their target."""
