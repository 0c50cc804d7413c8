"""The columns of Screaming Frog's exports: by name in English, and otherwise by their values."""

import re
from collections.abc import Callable
from itertools import islice, pairwise, takewhile
from pathlib import Path

from crawlgraph.importers.cells import as_number, is_ratio, whole_numbers
from crawlgraph.importers.containers import readable
from crawlgraph.importers.tables import Columns, find_columns, heading, stream_sheets, trimmed

LINKS_NEED = ("Type", "Source", "Destination", "Status Code")
URLS_NEED = ("Address", "Status Code")
HEAD_COLUMNS = (
    *("Title 1", "Meta Description 1", "H1-1"),
    *("Meta Robots 1", "Canonical Link Element 1"),
)

_LINK_COLUMNS: Columns = {
    "Source": ("From",),
    "Destination": ("To",),
    "Anchor": ("Anchor Text",),
    **dict.fromkeys(("Type", "Alt Text", "Status Code", "Status", "Follow", "Rel"), ()),
    **dict.fromkeys(("Link Path", "Link Position"), ()),
}
_URL_COLUMNS: Columns = {
    "Content Type": ("Content",),
    "Redirect URL": ("Redirect URI",),
    # The values of these prove nothing, or not in every export.
    "Size (bytes)": ("Taille (octets)", "Größe (Bytes)", "Tamaño (bytes)"),
    "Crawl Depth": ("Level", "Crawl profondeur", "Crawltiefe", "Nivel de profundidad"),
    "Word Count": ("Nombre de mots", "Wortanzahl", "Recuento de palabras"),
    **dict.fromkeys((*URLS_NEED, *HEAD_COLUMNS, "Status", "H1-2", "X-Robots-Tag 1"), ()),
    **dict.fromkeys(("HTTP Canonical", "Language", 'rel="next" 1', "Crawl Timestamp"), ()),
}
_URL = re.compile(r"https?://\S.*")
_STATUS = re.compile(r"(?:0|[1-9]\d\d)(?:[.,]0+)?")
_MEDIA_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(?:\s*;.*)?")
_DIRECTIVES = re.compile(r"(?i).*\b(?:(?:no)?(?:index|follow)|all|none|no\w+|max-\w+)\b.*")
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_SAMPLE_ROWS = 20_000

_Cells = list[tuple[str, ...]]
"""The cells of each column."""


def link_columns(path: Path) -> Columns:
    """Return the names that the columns of All Inlinks have in this file, if it is that export."""
    return _localised(path, _LINK_COLUMNS, LINKS_NEED, _of_links)


def url_columns(path: Path) -> Columns:
    """Return the names that the columns of the Internal export have in this file, if it is one."""
    return _localised(path, _URL_COLUMNS, URLS_NEED, _of_urls)


def _localised(
    path: Path,
    english: Columns,
    required: tuple[str, ...],
    place: Callable[[list[str], _Cells], dict[str, int]],
) -> Columns:
    if find_columns(path, english, required):
        return english
    with readable(path):
        for sheet in stream_sheets(path):
            rows = (list(map(trimmed, cells)) for _, cells in sheet if any(cells))
            top = list(islice(rows, _SAMPLE_ROWS))
            above = takewhile(lambda it: not _is_data(it), top[:50])
            titles = max(above, key=lambda it: sum(map(bool, it)), default=[])
            sample = filter(_is_data, top)
            cells = list(
                zip(*((it + [""] * len(titles))[: len(titles)] for it in sample), strict=True)
            )
            names = list(map(heading, titles))
            if len(cells) > 2 and (places := place(names, cells)):
                found = {
                    ours: titles[it] for ours, it in places.items() if names.count(names[it]) == 1
                }
                return {
                    ours: [*others, found[ours]] if ours in found else others
                    for ours, others in english.items()
                }
    return english


def _is_data(row: list[str]) -> bool:
    return any(map(_URL.match, row[:2])) and sum(map(bool, row)) > 2


def _fit(cells: tuple[str, ...], pattern: re.Pattern[str]) -> bool:
    """Whether most of the filled cells fit the pattern. Reading them names those that do not."""
    filled = list(filter(None, cells))
    return 2 * sum(map(bool, map(pattern.fullmatch, filled))) > len(filled)


def _of_links(names: list[str], cells: _Cells) -> dict[str, int]:
    """Only the export's own order tells a source from a destination, or an anchor from an alt."""
    order = ["Type", "Source", "Destination", "", "Alt Text", "Anchor", "Status Code", "Status"]
    order += ["Follow", "", "Rel", "", "Link Path", "Link Position"]
    proofs = (1, _URL), (3, re.compile(r"[\d.,\s]*")), (6, _STATUS), (12, re.compile("/.*"))
    if len(names) < len(order) or not all(_fit(cells[at], pattern) for at, pattern in proofs):
        return {}
    return {name: column for column, name in enumerate(order) if name}


def _of_urls(names: list[str], cells: _Cells) -> dict[str, int]:
    """The export begins with the address, its type and its status, in that order."""
    if not all(map(_fit, cells, (_URL, _MEDIA_TYPE, _STATUS))):
        return {}
    places = {"Address": 0, "Content Type": 1, "Status Code": 2}
    if len(names) > 3 and not whole_numbers([it for it in cells[3] if it]):
        places["Status"] = 3
    later = range(4, len(names))
    moved = [status.startswith("3") for status in cells[2]]
    evidence = {
        "Redirect URL": [it for it in later if _are_redirects(cells[it], cells[0], moved)],
        "Crawl Timestamp": [it for it in later if all(map(_TIME.fullmatch, cells[it]))],
        "Word Count": [it for it in later[:-2] if _are_words(*cells[it : it + 3])],
    }
    places |= {name: found[0] for name, found in evidence.items() if len(found) == 1}
    return places | _of_the_head(names, cells)


def _are_redirects(cells: tuple[str, ...], own: tuple[str, ...], moved: list[bool]) -> bool:
    """A page with a meta refresh has a target too. Only a loop has itself."""
    targets = [(it, url) for it, url, is_moved in zip(cells, own, moved, strict=True) if is_moved]
    return (
        _fit(cells, _URL)
        and 2 * sum(it not in ("", url) for it, url in targets) > len(targets)
        and (2 * sum(it == url for it, url in zip(cells, own, strict=True)) < sum(map(bool, cells)))
    )


def _are_words(words: tuple[str, ...], sentences: tuple[str, ...], ratio: tuple[str, ...]) -> bool:
    """Sentences, and words per sentence, come next."""
    tops, bottoms = whole_numbers(list(words)), whole_numbers(list(sentences))
    rows = [it for it in zip(ratio, tops or (), bottoms or (), strict=False) if it[2]]
    return any(top > bottom > 1 for _, top, bottom in rows) and all(is_ratio(*it) for it in rows)


def _of_the_head(names: list[str], cells: _Cells) -> dict[str, int]:
    """No language translates `H1-1`, or the 1 in `Title 1`. Lengths and widths are numbers.

    The title and the description come before the headings, and the directives and the canonical
    after them. The first two have a length and a width each, which keywords have not. Without
    those, the description must be the longer of the two, and the more often missing.
    """
    if "h1 1" not in names:
        return {}
    firsts = [
        column
        for column, name in enumerate(names)
        if re.search(r"(?<!\d)1(?!\d)", name) and not re.search(r"h\d|rel=|refresh", name)
    ]
    texts = [it for it in firsts if not all(as_number(cell) is not None for cell in cells[it])]
    places, h1 = {}, names.index("h1 1")
    if len(before := [it for it in texts if it < h1]) in (2, 3):
        title, description, end, *_ = *before, h1
        sizes = {sum(a <= it < b for it in firsts) for a, b in pairwise((title, description, end))}
        titles, descriptions = ([len(it) for it in cells[at] if it] for at in before[:2])
        is_usual = sum(descriptions) * len(titles) >= sum(titles) * len(descriptions)
        is_usual &= len(titles) >= len(descriptions) and len(sizes) == 1
        if title == firsts[0] and (sizes == {3} or is_usual):
            places = {"Title 1": title, "Meta Description 1": description}
    after = [it for it in texts if it > h1]
    robots = [it for it in after if "robots" in names[it] or _fit(cells[it], _DIRECTIVES)]
    robots = [it for it in robots if not _fit(cells[it], _URL)]
    places |= zip(("Meta Robots 1", "X-Robots-Tag 1"), robots, strict=False)
    for column in (it for it in after if it not in robots):
        is_named = re.search("[ck]an[oó]n", names[column])
        if is_named or any(map(str.__eq__, cells[column], cells[0])):
            places.setdefault("Canonical Link Element 1", column)
    return places
