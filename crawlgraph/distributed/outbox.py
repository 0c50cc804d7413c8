"""What a worker has to say. All that gathers while one bundle travels goes in the next."""

import asyncio

from crawlgraph.distributed.messages import FromWorker, encode
from crawlgraph.distributed.streams import WorkerStreams


class Outbox:
    """Sends a worker's messages to the owner, in bundles and in order."""

    def __init__(self, streams: WorkerStreams):
        self._streams = streams
        self._messages: list[bytes] = []
        self._is_due, self._is_sent = asyncio.Event(), asyncio.Event()

    def post(self, message: FromWorker, can_wait: bool = False) -> None:
        """Queue a message. One that `can_wait` goes with the next that cannot."""
        self._messages.append(encode(message))
        if not can_wait:
            self._is_due.set()

    async def send(self, message: FromWorker) -> None:
        """Queue a message, and return when Redis has it."""
        self.post(message)
        await self._is_sent.wait()

    async def run(self) -> None:
        while True:
            await self._is_due.wait()
            self._is_due.clear()
            messages, is_sent = self._messages, self._is_sent
            self._messages, self._is_sent = [], asyncio.Event()
            await self._streams.send(messages)
            is_sent.set()
