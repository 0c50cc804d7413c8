"""A crawl of a site that is made up as it is asked for: a slow server's, or a very large one."""

import asyncio
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import Process
from pathlib import Path

import click
from aiohttp import web

from benchmarks.shapes import SHAPES, html_of, path_of
from benchmarks.timing import pages_in, timed

OURS = Path(sys.executable).parent


def _serve(
    listener: socket.socket, shape: str, pages: int, seconds: float, says_pace: bool
) -> None:
    served, began = 0, 0.0

    def note_pace() -> None:
        nonlocal served, began
        served, began = served + 1, began or time.monotonic()
        if says_pace and served % (tenth := pages // 10) == 0:
            click.echo(f"  up to {served:,}: {tenth / (time.monotonic() - began):.0f} a second")
            began = time.monotonic()

    async def page(request: web.Request) -> web.Response:
        number = int(request.match_info.get("number", 0))
        if request.path != path_of(number):
            raise web.HTTPNotFound
        await asyncio.sleep(seconds)
        note_pace()
        return web.Response(text=html_of(SHAPES[shape], number, pages), content_type="text/html")

    site = web.Application()
    site.add_routes([web.get("/", page), web.get(r"/{part}/{number:\d+}", page)])
    web.run_app(site, sock=listener, print=None, access_log=None)


@contextmanager
def serving(shape: str, pages: int, seconds: float = 0, says_pace: bool = False) -> Iterator[str]:
    """Yields the URL of the home page."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = Process(target=_serve, args=(listener, shape, pages, seconds, says_pace))
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.terminate()
            server.join()


@click.command()
@click.option("--shape", type=click.Choice(SHAPES), default="magazine")
@click.option("--pages", default=10_000)
@click.option("--seconds", default=0.1, help="What the server takes to answer.")
@click.option("--concurrency", default=32)
@click.option("--db", type=click.Path(path_type=Path, resolve_path=True), help="Keep the file.")
def main(shape: str, pages: int, seconds: float, concurrency: int, db: Path | None) -> None:
    with (
        serving(shape, pages, seconds, says_pace=True) as url,
        tempfile.TemporaryDirectory() as scratch,
    ):
        db = db or Path(scratch, "site.db")
        cost = timed(OURS, "crawlgraph", "crawl", url, "--db", db, "--concurrency", concurrency)
        got, size = pages_in(db), db.stat().st_size
    rate = got / cost.seconds
    share = f", {rate * seconds / concurrency:.0%} of what the server allows" if seconds else ""
    click.echo(f"{cost}: {got:,} pages in {size / 10**6:,.0f} MB, {rate:.0f} a second{share}")


if __name__ == "__main__":
    main()
