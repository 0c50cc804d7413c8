"""Heavy work in processes of its own, so that a server keeps answering and gets the memory back."""

import logging
import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable, Hashable
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from crawlgraph.errors import CrawlgraphError

R = TypeVar("R")

_AT_ONCE = 2
_KEPT = 8
_SECONDS_TO_KEEP_AN_ERROR = 20
_SECONDS_TO_END = 3
_NO_RESULT = "It ended without a result. The machine may be short of memory; else see the terminal."


class NotReady(Exception):  # noqa: N818
    """The answer is being worked out. Ask again in a moment."""

    def __init__(self, doing: str, seconds: float):
        super().__init__(doing)
        self.doing, self.seconds = doing, seconds


class _Task:
    def __init__(self, permits: threading.Semaphore, work: Callable[..., Any], arguments: Any):
        self.began = time.monotonic()
        self.ended: float | None = None
        self.outcome: Any = CrawlgraphError(_NO_RESULT)
        context = multiprocessing.get_context("spawn")
        self._receiver, self._sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(self._sender, work, arguments))
        self._starting, self._is_cancelled = threading.Lock(), False
        threading.Thread(target=self._wait, args=(permits,), daemon=True).start()

    def _wait(self, permits: threading.Semaphore) -> None:
        try:
            with permits, self._receiver:
                with self._starting, self._sender:
                    if self._is_cancelled:
                        return
                    self._process.start()
                self.outcome = self._receiver.recv()
        except (EOFError, OSError):
            pass
        finally:
            self.ended = time.monotonic()

    def cancel(self) -> None:
        with self._starting:
            self._is_cancelled = True
        if self._process.is_alive():
            self._process.terminate()
            self._process.join(_SECONDS_TO_END)
            self._process.kill()


def _run(sender: Connection, work: Callable[..., Any], arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server hears Ctrl-C too, and ends its tasks.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # This way, drafts are removed.
    logging.disable(logging.WARNING)
    try:
        outcome = work(*arguments)
    except CrawlgraphError as error:
        outcome = error
    finally:
        # An exit raised while Python shuts down would print a traceback.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sender.send(outcome)


class Tasks:
    """The tasks of one server, each known by a key, with the results of the last few."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, _Task] = {}
        self._permits = threading.Semaphore(_AT_ONCE)

    def result(self, key: Hashable, doing: str, work: Callable[..., R], *arguments: object) -> R:
        """Return what `work` returns, or raise its error. Until it has, raise NotReady."""
        task = self._tasks.pop(key, None)
        if task and task.ended and isinstance(task.outcome, CrawlgraphError):
            task = task if time.monotonic() - task.ended < _SECONDS_TO_KEEP_AN_ERROR else None
        self._tasks[key] = task = task or _Task(self._permits, work, arguments)
        for unused in list(self._tasks)[:-_KEPT]:
            self.forget(unused)
        if task.ended is None:
            raise NotReady(doing, time.monotonic() - task.began)
        if isinstance(task.outcome, CrawlgraphError):
            raise task.outcome
        return cast(R, task.outcome)

    def forget(self, key: Hashable) -> None:
        """End a task, or drop its result."""
        if task := self._tasks.pop(key, None):
            task.cancel()

    def close(self) -> None:
        for key in list(self._tasks):
            self.forget(key)
