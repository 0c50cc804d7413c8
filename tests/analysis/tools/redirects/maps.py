"""Writing a map, and reading what the `redirects` commands leave."""

import csv


def write_map(path, pairs):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("old_url", "new_url"), *pairs.items()])
    return path


def read_rows(path, *origins):
    """By old URL, with these origins taken off."""
    text = path.read_text(encoding="utf-8-sig")
    for origin in origins:
        text = text.replace(f"{origin}/", "/")
    return {row["old_url"]: row for row in csv.DictReader(text.splitlines())}
