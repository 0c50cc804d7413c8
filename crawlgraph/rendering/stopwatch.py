"""The time that a page has had to render."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic


class Stopwatch:
    """Counts seconds, except while it is `held`, as it is while the throttle makes a page wait."""

    def __init__(self) -> None:
        self._began = monotonic()
        self._holds = 0
        self._held_at = 0.0

    @property
    def seconds(self) -> float:
        return (self._held_at if self._holds else monotonic()) - self._began

    @property
    def held_for(self) -> float:
        return monotonic() - self._held_at if self._holds else 0.0

    @contextmanager
    def held(self) -> Iterator[None]:
        if not self._holds:
            self._held_at = monotonic()
        self._holds += 1
        try:
            yield
        finally:
            self._holds -= 1
            if not self._holds:
                self._began += monotonic() - self._held_at
