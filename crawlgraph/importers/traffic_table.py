"""Finding the pages and their measures in an export of Search Console or GA4, in any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from crawlgraph.importers.cells import as_href
from crawlgraph.importers.tables import Row, heading

# A comparison puts its period in the same cell, as in "Last 28 days Clicks", and the later first.
_CLICKS = re.compile(
    r"\b(?:clicks?|clics?|cliques|clicuri|kli(?:k|ck)\w*|kattintások|tıklama\w*|nhấp|κλικ|кли?і?к\w*)\b"
    r"|クリック数|点击次数|點擊|클릭수|คลิก|النقرات|קליקים|क्लिक"
)
_IMPRESSIONS = re.compile(
    r"\b(?:impress?i\w+|impressões|vertoningen|weergaven|wyświetlenia|exponeringar|eksponeringer"
    r"|visninger|näyttökerrat|zobrazení|megjelenítések|afișări|gösterim\w*|tayangan|hiển thị"
    r"|εμφανίσεις|показ\w*)\b|表示回数|展示|曝光|노출|การแสดงผล|الظهور|הופעות|חשיפות|इंप्रेशन"
)
_NOT_A_COUNT = re.compile(
    r"%|ctr|rate|through|taux|tasa|taxa|\bper\b|differen|différence|change|率"
)
# Whole names, since GA4 also has "Engaged sessions" and "Engagement time per session".
_SESSIONS = re.compile(
    r"sessions|sitzungen|sesiones|sessioni|sessões|sessies|sesje|sessioner|økter|istunnot|relace"
    r"|návštěvy|munkamenetek|sesiuni|oturum(?:lar| sayısı)|sesi|(?:số )?phiên|περίοδοι σύνδεσης"
    r"|сеанс[ыи]|сессии|セッション数?|会话数?|工作階段|세션수?|เซสชัน|الجلسات|סשנים|सेशन"
)
_PAGE = re.compile(r"(?:top |landing )?pages?(?: \+ query string)?|url|address")
_HOST = re.compile("host ?name|nom d.hôte|nombre de host")
_SHARE = re.compile(r"%?\s?\d[\d.,٫]*\s?[%٪]|%\s?\d[\d.,]*|0[.,]\d+")
_TOP_ROWS = 50


@dataclass(frozen=True)
class TrafficTable:
    """One table of an export: its header, its rows, and which columns matter."""

    measures: dict[str, int]
    """The column of each."""
    titles: list[str]
    rows: list[Row]
    page_column: int | None
    """None if the rows are about something else, such as queries or countries."""

    def pages(self) -> Iterator[tuple[str, Row]]:
        """Yield each row that has an address, with that. Totals and `(not set)` have none."""
        hosts = [column for column, it in enumerate(self.titles) if _HOST.fullmatch(heading(it))]
        if self.page_column is not None:
            for row in self.rows:
                if href := as_href(row[1][self.page_column]):
                    host = row[1][hosts[0]] if hosts and href.startswith("/") else ""
                    yield f"//{host}{href}" if host and not href.startswith("//") else href, row


def traffic_tables(sheet: list[Row]) -> Iterator[TrafficTable]:
    """Yield each table of the sheet. GA4 writes several, with a comment before each."""
    rows = [row for row in sheet if any(row[1])]
    headers = []
    may_begin = True
    for place, (_, cells) in enumerate(rows):
        if _is_comment(cells):
            may_begin = True
        elif may_begin and not any(map(_is_data, cells)):
            if measures := _named(cells) or _by_position(cells, rows[place + 1 : place + 51]):
                headers.append((place, measures))
                may_begin = False
        elif place > _TOP_ROWS:
            may_begin = False
    for (place, measures), (end, _) in pairwise([*headers, (len(rows), {})]):
        titles = rows[place][1]
        body = [
            (line, cells + [""] * (len(titles) - len(cells)))
            for line, cells in rows[place + 1 : end]
            if not _is_comment(cells)
        ]
        yield TrafficTable(measures, titles, body, _page_column(titles, body))


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not any(cells[1:])


def _is_data(cell: str) -> bool:
    return cell.isdecimal() or cell.startswith(("/", "http://", "https://"))


def _named(titles: list[str]) -> dict[str, int]:
    measures: dict[str, int] = {}
    for column, name in enumerate(map(heading, titles)):
        if _SESSIONS.fullmatch(name):
            measures.setdefault("sessions", column)
        elif not _NOT_A_COUNT.search(name):
            if _CLICKS.search(name):
                measures.setdefault("clicks", column)
            elif _IMPRESSIONS.search(name):
                measures.setdefault("impressions", column)
    # One cell alone is a title, such as "Clicks in May".
    return measures if sum(map(bool, titles)) > 1 else {}


def _by_position(titles: list[str], rows: list[Row]) -> dict[str, int]:
    """Search Console's columns are the same in every language: clicks, impressions, CTR and
    position, each of them twice in a comparison."""
    filled = [column for column, title in enumerate(titles) if title]
    if len(filled) not in (5, 9):
        return {}
    periods = len(filled) // 4
    rate = filled[1 + 2 * periods]
    if "CTR" in titles[rate] or any(
        len(cells) > rate and cells[filled[0]].startswith("http") and _SHARE.fullmatch(cells[rate])
        for _, cells in rows
    ):
        return {"clicks": filled[1], "impressions": filled[1 + periods]}
    return {}


def _page_column(titles: list[str], rows: list[Row]) -> int | None:
    """Some queries look like addresses, but not most."""
    named = [column for column, title in enumerate(titles) if _PAGE.fullmatch(heading(title))]
    for column in [*named, *range(len(titles))]:
        cells = [cell for _, row in rows[:200] if (cell := row[column]) and cell[0] != "("]
        hrefs = sum(as_href(cell) is not None for cell in cells)
        if (column in named and (hrefs or not cells)) or (hrefs and 2 * hrefs >= len(cells)):
            return column
    return None
