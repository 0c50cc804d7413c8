"""Subprocesses for an event loop that has none, as the one that Scrapy needs on Windows."""

import asyncio
import subprocess
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

_READ_BYTES = 2**20


def allow_subprocesses() -> None:
    """Let `asyncio.create_subprocess_exec` work in this loop, with pipes as input and output."""
    loop = asyncio.get_running_loop()

    async def subprocess_exec(new_protocol: Any, *command: str, **options: Any) -> Any:
        try:
            return await type(loop).subprocess_exec(loop, new_protocol, *command, **options)
        except NotImplementedError:
            protocol = new_protocol()
            return _ThreadedProcess(subprocess.Popen(command, **options), protocol), protocol

    vars(loop)["subprocess_exec"] = subprocess_exec


class _ThreadedInput(asyncio.WriteTransport):
    """A child's input. A thread writes to it, so that a full pipe does not stop the loop."""

    def __init__(self, pipe: IO[bytes]):
        super().__init__()
        self._queue: SimpleQueue[bytes | None] = SimpleQueue()
        self._is_closing = False
        Thread(target=self._send, args=[pipe], daemon=True).start()

    def _send(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # That the child has gone is learned from its output.
            for data in iter(self._queue.get, None):
                pipe.write(data)
                pipe.flush()

    def write(self, data: "bytes | bytearray | memoryview[Any]") -> None:
        self._queue.put(bytes(data))

    def is_closing(self) -> bool:
        return self._is_closing

    def close(self) -> None:
        self._is_closing = True
        self._queue.put(None)


class _ThreadedOutput(asyncio.ReadTransport):
    """A child's output, which cannot be paused."""

    def close(self) -> None:
        """The thread that reads it closes it."""


class _ThreadedProcess(asyncio.SubprocessTransport):
    """A child whose output a thread reads, and hands to the protocol in the loop."""

    def __init__(self, child: "subprocess.Popen[bytes]", protocol: asyncio.SubprocessProtocol):
        super().__init__()
        assert child.stdin is not None
        self._child, self._protocol = child, protocol
        self._loop, self._has_ended = asyncio.get_running_loop(), asyncio.Event()
        self._pipes = {0: _ThreadedInput(child.stdin), 1: _ThreadedOutput()}
        protocol.connection_made(self)
        Thread(target=self._receive, args=[child.stdout], daemon=True).start()

    def _receive(self, pipe: Any) -> None:
        with pipe:
            while data := pipe.read1(_READ_BYTES):
                self._in_loop(self._protocol.pipe_data_received, 1, data)
        self._child.wait()
        self._in_loop(self._end)

    def _in_loop(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has been closed.
            self._loop.call_soon_threadsafe(function, *arguments)

    def _end(self) -> None:
        for number in self._pipes:
            self._protocol.pipe_connection_lost(number, None)
        self._protocol.process_exited()
        self._has_ended.set()

    async def _wait(self) -> int:
        """`asyncio.subprocess.Process.wait` calls this."""
        await self._has_ended.wait()
        return self._child.returncode

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport | None:
        return self._pipes.get(fd)

    def get_pid(self) -> int:
        return self._child.pid

    def get_returncode(self) -> int | None:
        return self._child.returncode

    def kill(self) -> None:
        self._child.kill()

    close = kill
