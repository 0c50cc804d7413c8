"""Links that a page could have, from words that are on it already."""
