"""One line of an access log: in the combined format, W3C's extended format, or Caddy's JSON."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

_QUOTED = r'"([^"\\]*(?:\\.[^"\\]*)*)"'
# What comes before the date and after the agent varies: a virtual host, a proxy, a duration.
_COMBINED = re.compile(
    rf"[^\"\[]*(?:\[[\w:]*\][^\"\[]*)?\[(\d[^\]]*)\]"
    rf" +{_QUOTED} +(\d{{3}}) +\S+(?: +{_QUOTED} +{_QUOTED})?"
)
_REQUEST_LINE = re.compile(r"(\S*) ?(.*?)(?: HTTP/[\d.]+)?")
_ESCAPE = re.compile(r'\\x([0-9a-fA-F]{2})|\\(["\\])')
_AGENT = "cs(user-agent)"
_LATEST = 1e10
"""In seconds since 1970. A greater number counts thousandths of them, or less."""


class Request(NamedTuple):
    """One request, as the log spells it."""

    time: str | float
    method: str
    target: str
    status: int
    agent: str | None
    """None if the log does not record it."""
    host: str = ""

    @property
    def is_googlebot(self) -> bool:
        """Whether its user agent says so, which shows however the spaces are encoded."""
        return "googlebot" in (self.agent or "").lower()


class _CaddyRequest(msgspec.Struct):
    method: str
    uri: str
    host: str = ""
    headers: dict[str, list[str]] | None = None


class _CaddyEntry(msgspec.Struct):
    request: _CaddyRequest
    size: int
    """An entry of the error log, which repeats a request, has none."""
    status: int
    ts: str | float = ""


class LogParser:
    """Reads the lines of one file in their order, since `#Fields:` sets the columns of the next."""

    def __init__(self) -> None:
        self._fields: list[str] = []

    def parse(self, line: str) -> Request | None:
        """Return the request in this line, or None if it holds none."""
        line = line.removeprefix("\ufeff")  # Files may have been joined.
        if line.startswith("#"):
            if line.startswith("#Fields:"):
                self._fields = line.lower().split()[1:]
            return None
        if line.startswith("{"):
            return _caddy(line)
        return self._w3c(line) if self._fields else _combined(line)

    def is_a_loss(self, line: str) -> bool:
        """Return whether a line without a request means that some of Googlebot's go uncounted."""
        if "#Fields:" in line:
            return _AGENT not in self._fields
        return not line.startswith("#") and '"http.log.error' not in line

    def _w3c(self, line: str) -> Request | None:
        cells = line.strip().split("\t" if "\t" in line else None)
        if len(cells) != len(self._fields):
            return None
        row = {name: "" if it == "-" else it for name, it in zip(self._fields, cells, strict=True)}
        target, query = row.get("cs-uri-stem") or row.get("cs-uri", ""), row.get("cs-uri-query")
        target += f"?{query}" if query else ""
        status = row.get("sc-status", "")
        return Request(
            f"{row.get('date')} {row.get('time', '00:00')}",
            row.get("cs-method", "GET"),
            # CloudFront escapes the target once more, and its cs(Host) is the distribution's.
            unquote(target) if "x-edge-location" in row else target,
            int(status) if status.isdecimal() else 0,
            row.get(_AGENT),
            row.get("x-host-header") or row.get("cs-host", ""),
        )


def _combined(line: str) -> Request | None:
    if not (found := _COMBINED.match(line)) or not (asked := _REQUEST_LINE.fullmatch(found[2])):
        return None
    target = _ESCAPE.sub(lambda escape: escape[2] or f"%{escape[1].upper()}", asked[2])
    return Request(found[1], asked[1], target, int(found[3]), found[5])


def _caddy(line: str) -> Request | None:
    try:
        entry = msgspec.json.decode(line, type=_CaddyEntry)
    except msgspec.DecodeError:
        return None
    asked = entry.request
    agent = None if asked.headers is None else " ".join(asked.headers.get("User-Agent", ()))
    return Request(entry.ts, asked.method, asked.uri, entry.status, agent, asked.host)


def timestamp(time: str | float) -> float:
    """Return a log's time in seconds since 1970, or 0 if it is none. Without a zone it is UTC."""
    if not isinstance(time, str):
        return next((it for power in (0, 3, 6, 9) if 0 < (it := time / 10**power) < _LATEST), 0)
    try:
        if time[2:3] == "/":  # 10/Nov/2026:13:55:36 +0100
            date = parsedate_to_datetime(time.replace("/", " ").replace(":", " ", 1))
        else:
            date = datetime.fromisoformat(time.replace("/", "-"))
    except ValueError:
        return 0
    return timestamp(date.replace(tzinfo=date.tzinfo or UTC).timestamp())
