"""When a crontab's five fields say that a command runs, and the line that runs it."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from crawlgraph.errors import OptionError

_FIELDS = {
    "minute": (0, 59, ""),
    "hour": (0, 23, ""),
    "day": (1, 31, ""),
    "month": (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    "weekday": (0, 7, "sun mon tue wed thu fri sat"),
}
_NICKNAMES = {
    "@hourly": "0 * * * *",
    **dict.fromkeys(("@daily", "@midnight"), "0 0 * * *"),
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    **dict.fromkeys(("@yearly", "@annually"), "0 0 1 1 *"),
}
_RANGE = re.compile(r"(?:\*|(?P<first>\w+)-(?P<last>\w+))(?:/(?P<step>[1-9]\d*))?|(?P<only>\w+)")


@dataclass(frozen=True)
class Times:
    """The values of each field. If both days and weekdays are chosen, either is enough."""

    text: str
    minutes: list[int]
    hours: list[int]
    days: list[int]
    months: list[int]
    weekdays: list[int]
    """Sunday is 0."""


def parse_times(when: str) -> Times:
    """Return the times that five fields or a nickname such as @weekly give."""
    text = " ".join(when.lower().split())
    fields = _NICKNAMES.get(text, text).split()
    if len(fields) != len(_FIELDS):
        raise OptionError(f"Option cron must be five fields, such as '0 3 * * 1', not {when!r}.")
    minutes, hours, days, months, weekdays = map(_values, _FIELDS, fields)
    return Times(text, minutes, hours, days, months, sorted({it % 7 for it in weekdays}))


def _values(name: str, field: str) -> list[int]:
    low, high, names = _FIELDS[name]
    known = {format(it, style): it for it in range(low, high + 1) for style in ("", "02")}
    known |= {word: it for it, word in enumerate(names.split(), low)}
    values: set[int] = set()
    for part in map(_RANGE.fullmatch, field.split(",")):
        ends = [part["only"] or part[it] for it in ("first", "last")] if part else []
        if not (part and known.keys() >= set(filter(None, ends))):
            raise OptionError(f"Option cron: {field!r} is no {name}, which is {low} to {high}.")
        first, last = known.get(ends[0], low), known.get(ends[1], high)
        if name == "weekday" and last == 0 < first:
            last = 7
        if first > last:
            raise OptionError(f"Option cron: the range {part[0]!r} ends before it begins.")
        values.update(range(first, last + 1, int(part["step"] or 1)))
    return sorted(values)


def crontab_line(times: Times, command: Sequence[str]) -> str:
    """Return the line of a crontab that runs the command at these times."""
    return " ".join([times.text, *map(_quoted, command)])


def _quoted(word: str) -> str:
    """cron ends a command at a bare %, and some crons halve two backslashes in a row."""
    quoted = shlex.quote(word)
    if not quoted.startswith("'"):
        return quoted.replace("%", r"\%")
    return re.sub(r"\\(?=\\)", r"\\''", quoted).replace("%", r"'\%'")
