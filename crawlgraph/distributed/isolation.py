"""A URL that was in hand when workers died is fetched alone, so that the blame is its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Isolation:
    """A lock for the whole worker, which a suspect task holds `alone` and others hold `shared`."""

    def __init__(self) -> None:
        self._door = asyncio.Lock()
        self._inside = 0
        self._one_left = asyncio.Event()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        async with self._door:
            while self._inside:
                self._one_left.clear()
                await self._one_left.wait()
            yield

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        async with self._door:
            self._inside += 1
        try:
            yield
        finally:
            self._inside -= 1
            self._one_left.set()
