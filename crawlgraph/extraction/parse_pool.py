"""Pure work, such as parsing and hashing, done in child processes while this one fetches.

A child is only ever an aid: whatever it cannot take, or fails at, is done here instead. Unlike
those of `multiprocessing` it does not import the user's script again, and it ends with its pipe,
even when the parent is killed.
"""

import asyncio
import gc
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

from crawlgraph.core import platforms
from crawlgraph.core.subprocesses import allow_subprocesses

A = TypeVarTuple("A")
R = TypeVar("R")

MOST_CHILDREN = 4
"""One process can fetch and store no faster than these parse."""
_WORTH_STARTING = 100
"""A child starts once so many more calls have found all children busy than have not."""
_BUSY = 4
_BACKLOG = 16
_LARGEST = 2**23
_LENGTH_BYTES = 4


class _Child:
    """One process, which answers calls in their order."""

    def __init__(self) -> None:
        self.waiting: deque[asyncio.Future[list[Any]]] = deque()
        self.input: asyncio.StreamWriter | None = None
        """None until it has started, and after it has ended."""
        self.is_past_its_start = asyncio.Event()
        self.listener = asyncio.create_task(self._listen())
        self.listener.add_done_callback(lambda _: self.is_past_its_start.set())

    async def results(self, call: object) -> list[Any]:
        """Return a list of the call's result, or an empty one if there is none."""
        if self.input is None:
            return []
        self.input.write(_framed(call))
        self.waiting.append(asyncio.get_running_loop().create_future())
        return await self.waiting[-1]

    async def _listen(self) -> None:
        allow_subprocesses()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            **platforms.OWN_PROCESS_GROUP,
        )
        assert process.stdout is not None
        try:
            await process.stdout.readexactly(1)
            self.input = process.stdin
            self.is_past_its_start.set()
            while True:
                length = int.from_bytes(await process.stdout.readexactly(_LENGTH_BYTES))
                self._reply(pickle.loads(await process.stdout.readexactly(length)))
        except asyncio.IncompleteReadError:
            pass
        finally:
            self.input = None
            while self.waiting:
                self._reply([])
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")

    def _reply(self, results: list[Any]) -> None:
        if not (reply := self.waiting.popleft()).done():
            reply.set_result(results)

    async def close(self) -> None:
        self.listener.cancel()
        await asyncio.wait([self.listener])


class ParsePool:
    """Runs functions in child processes, and starts another while they cannot keep up."""

    def __init__(self, takes_all: bool = False, own_cores: int = 1):
        """With `takes_all`, a call waits for a child rather than hold up this process.

        `own_cores` are left to this process.
        """
        self._takes_all = takes_all
        self._most = min(platforms.cores() - own_cores, MOST_CHILDREN)
        self._children: list[_Child] = []
        self._pressure = 0

    async def call(self, size: int, function: Callable[[*A], R], *arguments: *A) -> R:
        """Return `function(*arguments)`, whose input is about `size` bytes."""
        self._children = [it for it in self._children if not it.listener.done()]
        if self._takes_all:
            self._children = self._children or [_Child()]
            await self._children[0].is_past_its_start.wait()
        ready = (it for it in self._children if it.input)
        child = min(ready, key=lambda it: len(it.waiting), default=None)
        self._grow_if_it_pays(child is None or len(child.waiting) >= _BUSY)
        if child and (self._takes_all or (len(child.waiting) < _BACKLOG and size < _LARGEST)):
            for result in await child.results((function, arguments)):
                return result  # type: ignore[no-any-return]
        return function(*arguments)

    def _grow_if_it_pays(self, all_are_busy: bool) -> None:
        if len(self._children) < self._most and all(it.input for it in self._children):
            self._pressure = max(self._pressure + (1 if all_are_busy else -1), 0)
            if self._pressure == _WORTH_STARTING:
                self._children.append(_Child())
                self._pressure = 0

    async def close(self) -> None:
        for child in self._children:
            await child.close()


async def in_child(function: Callable[[*A], R], *arguments: *A) -> R:
    """Return the result of one long call, made in a child so that its memory is given back."""
    pool = ParsePool(takes_all=True)
    try:
        return await pool.call(0, function, *arguments)
    finally:
        await pool.close()


def _framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def relax_collector() -> None:
    """Collect garbage less often: a page's thousands of objects are freed without the collector."""
    gc.freeze()
    gc.set_threshold(20_000)


def _serve() -> None:
    import crawlgraph.extraction.fetch_result
    import crawlgraph.extraction.fingerprint  # noqa: F401

    relax_collector()
    platforms.widen_standard_pipes()
    requests, reply = sys.stdin.buffer, b"!"
    parent_is_gone = suppress(OSError, EOFError, pickle.UnpicklingError)
    with parent_is_gone, open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        while True:
            replies.write(reply)
            replies.flush()
            length = int.from_bytes(requests.read(_LENGTH_BYTES))
            function, arguments = pickle.loads(requests.read(length))
            results = []
            with suppress(Exception):  # The parent will meet it again, and report it.
                results.append(function(*arguments))
            reply = _framed(results)


if __name__ == "__main__":
    _serve()
