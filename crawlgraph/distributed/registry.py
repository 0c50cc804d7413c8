"""Which workers an owner has, and what it says when it has none."""

import logging
import math
import time

from crawlgraph.core.text import collapse
from crawlgraph.errors import CrawlgraphError

logger = logging.getLogger(__name__)

_FIRST_WARNING = 3.0
_REMEMBERED = 1_000


class WorkerRegistry:
    """The workers that have been heard from within a lease."""

    def __init__(self, redis_url: str, lease: float, patience: float):
        self._redis_url, self._lease, self._patience = redis_url, lease, patience
        self._heard: dict[str, float] = {}
        self._said: set[str] = set()
        self._problem: str | None = None
        self._helped = time.monotonic()
        self._next_warning = _FIRST_WARNING

    def __contains__(self, worker: object) -> bool:
        return worker in self._heard

    def hear(self, worker: str) -> None:
        if worker not in self._heard:
            logger.info("Worker %s has joined.", worker)
        self._heard[worker], self._problem = time.monotonic(), None

    def remove(self, worker: str, problem: str | None) -> None:
        if problem:
            problem = "".join(filter(str.isprintable, collapse(problem[:500])))
            self.warn_once(f"Worker {worker} cannot take part. {problem}")
        if self._heard.pop(worker, None) and not problem:
            logger.info("Worker %s has left.", worker)

    def warn_once(self, problem: str) -> None:
        """Log a problem unless it has been logged. The last is the reason given for stopping."""
        self._problem = problem
        if len(self._said) > _REMEMBERED:
            self._said.clear()
        if problem not in self._said:
            self._said.add(problem)
            logger.warning("%s", problem)

    def lose_redis(self, problem: str) -> None:
        if self._heard:
            self._said.clear()
        self._heard.clear()
        self.warn_once(problem)

    def check(self, has_work: bool) -> None:
        """Drop silent workers, and raise CrawlgraphError if work has had none for too long.

        Call it after reading all that has come.
        """
        now = time.monotonic()
        for worker in [it for it, heard in self._heard.items() if now - heard > self._lease]:
            logger.warning("Worker %s has gone silent. Its URLs go to the others.", worker)
            del self._heard[worker]
        if self._heard or not has_work:
            self._helped, self._next_warning = now, _FIRST_WARNING
            return
        advice = self._problem or f"Start one with: crawlgraph worker --redis {self._redis_url}"
        waited = now - self._helped
        if waited >= self._patience:
            raise CrawlgraphError(
                f"The crawl stopped, since it had no worker for {self._patience:g} s. {advice}"
            )
        if waited >= self._next_warning:
            self._next_warning = waited + 60
            left = math.ceil(self._patience - waited)
            logger.warning("No worker is serving this crawl. Waiting up to %d s. %s", left, advice)
