"""Pure work, such as parsing and hashing, done in a child process while this one fetches.

The child is only ever an aid: whatever it cannot take, or fails at, is done here instead. Unlike
a process pool it needs no thread, and it ends with its pipe, even when the parent is killed.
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

A = TypeVarTuple("A")
R = TypeVar("R")

_WORTH_STARTING = 100
"""Calls after which a crawl is long enough to repay the child's start."""
_BACKLOG = 16
_LARGEST = 2**23
_LENGTH_BYTES = 4
_PIPE_BYTES = 2**20
"""The usual 64 KB hold about two pages, and each side would wait for the other."""


class ParsePool:
    """Runs functions in one child process, which starts once the crawl proves to be long."""

    def __init__(self, takes_all: bool = False):
        """With `takes_all`, a call waits for the child rather than hold up this process."""
        self._takes_all = takes_all
        self._has_started = asyncio.Event()
        self._calls = 0
        self._waiting: deque[asyncio.Future[list[Any]]] = deque()
        self._child: asyncio.StreamWriter | None = None
        self._listener: asyncio.Task[None] | None = None

    async def call(self, size: int, function: Callable[[*A], R], *arguments: *A) -> R:
        """Return `function(*arguments)`, whose input is about `size` bytes."""
        self._calls += 1
        if self._takes_all:
            if self._listener is None or self._listener.done():
                self._has_started.clear()
                self._listener = asyncio.create_task(self._listen())
                self._listener.add_done_callback(lambda _: self._has_started.set())
            await self._has_started.wait()
        elif self._calls == _WORTH_STARTING and (os.cpu_count() or 1) > 1:
            self._listener = asyncio.create_task(self._listen())
        if self._child and (self._takes_all or (len(self._waiting) < _BACKLOG and size < _LARGEST)):
            self._waiting.append(reply := asyncio.get_running_loop().create_future())
            self._child.write(_framed((function, arguments)))
            for result in await reply:
                return result  # type: ignore[no-any-return]
        return function(*arguments)

    async def _listen(self) -> None:
        child = await _start_child()
        assert child.stdin is not None
        assert child.stdout is not None
        try:
            await child.stdout.readexactly(1)
            self._child = child.stdin
            self._has_started.set()
            while True:
                length = int.from_bytes(await child.stdout.readexactly(_LENGTH_BYTES))
                self._reply(pickle.loads(await child.stdout.readexactly(length)))
        except asyncio.IncompleteReadError:
            pass
        finally:
            self._child = None
            while self._waiting:
                self._reply([])
            with suppress(ProcessLookupError):
                child.kill()
            await child.communicate(b"")

    def _reply(self, results: list[Any]) -> None:
        if not (reply := self._waiting.popleft()).done():
            reply.set_result(results)

    async def close(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])


async def in_child(function: Callable[[*A], R], *arguments: *A) -> R:
    """Return the result of one long call, made in a child so that its memory is given back."""
    child = await _start_child()
    try:
        output, _ = await child.communicate(_framed((function, arguments)))
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
    with suppress(EOFError, pickle.UnpicklingError):
        for result in pickle.loads(output[1 + _LENGTH_BYTES :]):
            return result  # type: ignore[no-any-return]
    return function(*arguments)


async def _start_child() -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent to handle.
    )


def _framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def relax_collector() -> None:
    """Collect garbage less often: a page's thousands of objects are freed without the collector."""
    gc.freeze()
    gc.set_threshold(20_000)


def _widen_pipes() -> None:
    if sys.platform == "linux":
        import fcntl

        for pipe in (sys.stdin, sys.stdout):
            with suppress(OSError):  # The system may allow no more.
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _serve() -> None:
    import crawlgraph.extraction.fetch_result
    import crawlgraph.extraction.fingerprint  # noqa: F401

    relax_collector()
    _widen_pipes()
    requests, reply = sys.stdin.buffer, b"!"
    parent_is_gone = suppress(BrokenPipeError, EOFError, pickle.UnpicklingError)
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
