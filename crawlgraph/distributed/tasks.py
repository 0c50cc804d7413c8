"""Loops that run side by side, and stand or fall together."""

import asyncio
from collections.abc import Collection, Coroutine
from typing import Any


async def run_until_first_ends(*coroutines: Coroutine[Any, Any, object]) -> None:
    """Run until the first of them returns or raises, and end the rest."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel_all(tasks)
    for task in done:
        task.result()


async def cancel_all(tasks: Collection[asyncio.Task[Any]]) -> None:
    """Cancel the tasks, and wait until all have ended."""
    tasks = list(tasks)  # A task that ends may take itself out of the collection.
    ending = asyncio.gather(*tasks, return_exceptions=True)
    # Before Python 3.12, `wait_for` swallows a cancellation that coincides with its result.
    while not ending.done():
        for task in tasks:
            task.cancel()
        await asyncio.wait([ending], timeout=1)
