"""Which column of a traffic table holds which measure: by the values first, and then by name."""

import re
from dataclasses import dataclass
from itertools import permutations
from math import inf, remainder

from crawlgraph.importers.cells import as_number, is_ratio, whole_numbers
from crawlgraph.importers.tables import heading

MEASURES = ("clicks", "impressions", "sessions", "views", "bot_hits")
"""All that can be counted for a page."""

_NAMES = {
    "query": r"^(?:(?:top|search) )?(?:quer(?:y|ies)|keywords?)$",
    "search_type": "^search type$",
    "sum_position": "^sum (?:top )?position$",
    "rate": r"%|ctr|rate|through|taux|tasa|taxa|\bper\b|differen|différence|change|率",
    "position": r"\bpo[sz]i[tcçz]|позици|掲載順位",
    # These two are whole names, since GA4 also has "Engaged sessions" and "Views per user".
    "sessions": r"^(?:sessions|sitzungen|sesiones|sessioni|sessões|sessies|sesje|sessioner|økter"
    r"|istunnot|relace|návštěvy|munkamenetek|sesiuni|oturum(?:lar| sayısı)|sesi|(?:số )?phiên"
    r"|περίοδοι σύνδεσης|сеанс[ыи]|сессии"
    r"|セッション数?|会话数?|工作階段|세션수?|เซสชัน|الجلسات|סשנים|सेशन)$",
    "views": r"^(?:(?:screen ?)?(?:page ?)?views|aufrufe|vues|vistas|visualizzazioni|просмотры)$",
    # A comparison puts its period in the same cell, as in "Last 28 days Clicks", the later first.
    "clicks": r"\b(?:clicks?|clics?|cliques|clicuri|kli(?:k|ck)\w*|kattintások|tıklama\w*|nhấp|κλικ"
    r"|кли?і?к\w*)\b|クリック数|点击次数|點擊|클릭수|คลิก|النقرات|קליקים|क्लिक",
    "impressions": r"\b(?:impress?i\w+|impressões|vertoningen|weergaven|wyświetlenia|exponeringar"
    r"|eksponeringer|visninger|näyttökerrat|zobrazení|megjelenítések|afișări|gösterim\w*|tayangan"
    r"|hiển thị|εμφανίσεις|показ\w*)\b"
    r"|表示回数|展示|曝光|노출|การแสดงผล|الظهور|הופעות|חשיפות|इंप्रेशन",
}
_LOOKALIKES = str.maketrans("abcehkmoptxy", "авсенкмортху")
_OTHER_DIMENSION = re.compile(
    r"[a-z]{3}|desktop|mobile|tablet|web|image|video|news|discover|true|false|[\d\W_t]*"
)
_SEARCH_CONSOLE = ("clicks", "impressions", "rate", "position")
_MANY_QUERIES = 20


@dataclass(frozen=True)
class TrafficColumns:
    """What the columns of a table hold."""

    places: dict[str, int]
    """The column of each measure, and of `query`, `search_type`, `position` or `sum_position`."""
    unplaced: dict[int, str]
    """The columns that could hold what the table seems to lack, each with what that is."""

    @property
    def has_counts(self) -> bool:
        return not self.places.keys().isdisjoint(MEASURES)


def traffic_columns(
    titles: list[str], rows: list[list[str]], page: int | None, has_paths: bool, is_ga4: bool
) -> TrafficColumns:
    """Return what the columns hold, judged from some rows. `is_ga4` means GA4's own heading."""
    names = [measure_named(title) for title in titles]
    if is_ga4 and "clicks" not in names:  # Several languages have one word for both.
        names = ["views" if name == "impressions" else name for name in names]
    values = {column: [row[column] for row in rows] for column, it in enumerate(titles) if it}
    numbers = {
        column: cells
        for column, cells in values.items()
        if column != page and 2 * sum(as_number(it) is not None for it in cells) > len(cells)
    }
    counts = {column: it for column, cells in numbers.items() if (it := whole_numbers(cells))}
    proofs = _ga4(numbers, counts) if is_ga4 else [] if has_paths else _console(numbers, counts)
    proofs = [it for it in proofs if all(names[at] in (name, None) for name, at in it.items())]
    places = {name: names.index(name) for name in filter(None, names)}
    if len({tuple(tuple(values[at]) for at in proof.values()) for proof in proofs}) == 1:
        places |= proofs[0]
    free = [it for it in numbers if names[it] is None and it not in places.values()]
    unplaced = _unplaced(places, free, numbers, counts)
    if "impressions" in places and "query" not in places:
        queries = [it for it in values if it not in (page, *numbers) and _are_queries(values[it])]
        # Exports put them before the counts. After those, notes are likelier, unless pages repeat.
        has_repeats = page is not None and len(set(values.get(page, ()))) < len(rows)
        queries = [it for it in queries if it < places["impressions"]] or queries * has_repeats
        places |= {"query": queries[0]} if len(queries) == 1 else {}
        unplaced |= dict.fromkeys(queries if queries[1:] else (), "Query")
    places.pop("rate", None)
    return TrafficColumns(places, unplaced)


def measure_named(title: str) -> str | None:
    """Return what a title names, if anything. A Cyrillic word may hold a Latin lookalike."""
    words = (
        it.translate(_LOOKALIKES) if re.search("[а-я]", it) else it for it in heading(title).split()
    )
    name = " ".join(words)
    return next((ours for ours, pattern in _NAMES.items() if re.search(pattern, name)), None)


def _console(numbers: dict[int, list[str]], counts: dict[int, list[int]]) -> list[dict[str, int]]:
    """Each way in which four columns are clicks, impressions, their ratio and a position.

    Search Console's own order settles a tie. A comparison has each column twice, or thrice.
    """

    def fits(clicks: int, impressions: int, rate: int, position: int) -> bool:
        if not ({clicks, impressions} <= counts.keys() and any(counts[impressions])):
            return False
        cells = counts[clicks], counts[impressions], numbers[rate], numbers[position]
        return all(
            top <= shown and (not shown or (is_ratio(ratio, top, shown) and _is_a_position(place)))
            for top, shown, ratio, place in zip(*cells, strict=True)
        )

    columns = list(numbers)
    periods, rest = divmod(len(columns), 4)
    if periods and not rest and fits(*columns[::periods]):
        orders = [tuple(columns[::periods])]
    else:
        orders = [it for it in permutations(columns[:8], 4) if fits(*it)]
    return [dict(zip(_SEARCH_CONSOLE, order, strict=True)) for order in orders]


def _ga4(numbers: dict[int, list[str]], counts: dict[int, list[int]]) -> list[dict[str, int]]:
    """The first measure of GA4's two reports by page, where the columns after it bear it out.

    Pages and screens goes on with users, views per user, a time, and events, of which a view is
    one. Landing page goes on with users, new users, a time, key events, revenue and, in later
    versions, a rate. That time and that rate are whole totals divided by the sessions alone.
    """
    if len(numbers) not in (6, 7) or not counts.keys() >= set(list(numbers)[:2]):
        return []
    first, users, third, time, fifth, _, *rate = numbers
    total = {column: sum(it) for column, it in counts.items()}
    per_user = zip(numbers[third], counts[first], counts[users], strict=True)
    if total[users] and all(is_ratio(*row) for row in per_user if row[2]):
        return [{"views": first}] * (total.get(fifth, 0) >= total[first] >= total[users])

    def is_the_divisor(count: list[int]) -> bool:
        rows = (row for at in (time, *rate) for row in zip(numbers[at], count, strict=True))
        return all(abs(remainder((as_number(it) or 0) * n, 1)) <= n * 1e-7 for it, n in rows)

    divisors = {tuple(it) for it in counts.values() if any(it) and is_the_divisor(it)}
    is_landing = (
        divisors == {tuple(counts[first])}
        and total[first] >= total[users] >= total.get(third, inf) / 2
        and all((as_number(it) or 0) <= 1 for at in rate for it in numbers[at])
    )
    return [{"sessions": first}] * is_landing


def _unplaced(
    places: dict[str, int],
    free: list[int],
    numbers: dict[int, list[str]],
    counts: dict[int, list[int]],
) -> dict[int, str]:
    if places.keys().isdisjoint(MEASURES):
        return dict.fromkeys(free, "Clicks, Impressions, Sessions or Views")
    found: dict[int, str] = {}
    for known, other, sign in (("clicks", "impressions", 1), ("impressions", "clicks", -1)):
        if places.get(known) in counts and other not in places:
            total = sum(counts[places[known]])
            found |= {
                it: other.title()
                for it in free
                if it in counts and sign * sum(counts[it]) >= sign * total
            }
    if "impressions" in places and places.keys().isdisjoint(("position", "sum_position")):
        for column in (it for it in free if it not in counts):
            if all(map(_is_a_position, filter(None, numbers[column]))):
                found[column] = "Position"
    return found


def _is_a_position(cell: str) -> bool:
    return 1 <= (as_number(cell) or 0) <= 1000 and "%" not in cell


def _are_queries(cells: list[str]) -> bool:
    """Queries vary, and are in lower case. Other dimensions are names, codes, dates or URLs."""
    words = [cell for cell in filter(None, cells) if cell == cell.lower() and "://" not in cell]
    return (
        2 * len(words) > len(cells)
        and any(cell.islower() or " " in cell for cell in words)
        and len(set(words)) >= min(len(cells) / 3, _MANY_QUERIES)
        and not all(map(_OTHER_DIMENSION.fullmatch, words))
    )
