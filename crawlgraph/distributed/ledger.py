"""The URLs that an owner has handed to workers, and those that wait to be."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from crawlgraph.fetching.request_options import RequestOptions

_LOSSES_BEFORE_ISOLATION = 2


@dataclass(slots=True)
class Task:
    """A URL for workers to fetch. `losses` counts the workers that went silent with it."""

    url: str
    options: RequestOptions
    losses: int = 0
    was_alone: bool = False
    """Its worker has said that it does nothing else."""

    @property
    def is_suspect(self) -> bool:
        return self.losses >= _LOSSES_BEFORE_ISOLATION


class TaskLedger:
    """Gives a task a new ticket each time it goes out, so that a late or second result is void."""

    def __init__(self, concurrency: int):
        self._concurrency = concurrency
        self._tickets = (f"{number}-0" for number in itertools.count(1))
        self.waiting: deque[Task] = deque()
        self.out: dict[str, Task] = {}

    def __bool__(self) -> bool:
        return bool(self.waiting or self.out)

    @property
    def has_room(self) -> bool:
        return len(self.out) < self._concurrency

    def hand_out(self) -> Iterator[tuple[str, Task]]:
        """Yield waiting tasks with their tickets, as long as the concurrency allows."""
        while self.waiting and self.has_room:
            ticket, task = next(self._tickets), self.waiting.popleft()
            self.out[ticket] = task
            task.was_alone = False
            yield ticket, task
