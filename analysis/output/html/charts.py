"""The data of the charts that charts.html draws. Places are percentages, to fit any width."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from analysis.model.wording import figure

COLOURS = 7
"""So many series have a colour of their own."""
_MOST_DATES = 4


class Bar(NamedTuple):
    """One bar. `tone` is `good`, `plain`, `warning` or `bad`, and `before` an earlier count."""

    label: str
    size: int
    tone: str = "good"
    href: str | None = None
    before: int | None = None


class Point(NamedTuple):
    """A value at a time, with the words that show over it."""

    time: datetime
    value: float
    words: str
    radius: float = 4.5
    is_hollow: bool = False
    date: datetime | None = None
    """Its own, where `time` only sets it beside the other points of that day."""


class Plot(NamedTuple):
    """Series of points, each with its place from the left and from the top."""

    series: dict[str, list[tuple[float, float, Point]]]
    dates: list[tuple[float, str]]
    levels: list[tuple[float, str]]
    is_joined: bool


def plot(series: Mapping[str, Sequence[Point]], is_joined: bool, top: float = 0) -> Plot | None:
    """Return a plot of values from 0 up to `top` at least, or None if there is no point."""
    if not (points := [it for each in series.values() for it in each]):
        return None
    times = sorted({it.time for it in points})
    top = max(top, 1, *(it.value for it in points))
    step = next(
        step for power in range(19) for it in (1, 2, 5) if top / (step := it * 10**power) <= 5
    )
    levels = range(0, math.ceil(top / step) * step + 1, step)

    def left(time: datetime) -> float:
        return round(12 + 76 * ((time - times[0]) / (times[-1] - times[0])) if times[1:] else 50, 2)

    def below(value: float) -> float:
        return round(92 - 84 * value / levels[-1], 2)

    dates: list[tuple[float, str]] = []
    for time in sorted({it.date or it.time for it in points}, reverse=True):
        label = f"{time.day} {time:%b %Y}"
        if not dates or (dates[-1][0] - left(time) >= 100 / _MOST_DATES and label != dates[-1][1]):
            dates.append((left(time), label))
    placed = {
        name: [(left(it.time), below(it.value), it) for it in each] for name, each in series.items()
    }
    return Plot(placed, dates, [(below(it), figure(it)) for it in levels], is_joined)
