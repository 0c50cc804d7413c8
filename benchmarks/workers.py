"""The owner's CPU for each URL when workers fetch, against a local crawl's. About three minutes."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import click

from benchmarks.nginx import OPENJDK_DOCS, serving
from benchmarks.timing import pages_in, timed

OURS = Path(sys.executable).parent
TARGET = 0.4


@contextmanager
def _running(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def cluster(workers: int) -> Iterator[str]:
    """Yields the URL of a Redis that has so many workers."""
    if shutil.which("redis-server") is None:
        raise SystemExit("This needs redis-server.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    url = f"redis://127.0.0.1:{address[1]}"
    with ExitStack() as stack:
        server = ("redis-server", "--bind", address[0], "--port", address[1], "--save", "")
        redis = stack.enter_context(_running(*server))
        while redis.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(address) == 0:
                    break
            time.sleep(0.02)
        for _ in range(workers):
            worker = (sys.executable, "-m", "analysis.cli", "worker", "--redis", url)
            stack.enter_context(_running(*worker))
        yield url


@click.command()
@click.option("--rounds", default=3, help="The median of so many runs is compared.")
@click.option("--workers", default=1)
@click.option("--concurrency", default=16)
def main(rounds: int, workers: int, concurrency: int) -> None:
    seconds: dict[str, list[float]] = {"local": [], "owner": []}
    pages = set()
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(OPENJDK_DOCS) as url,
        cluster(workers) as redis,
    ):
        crawl = ("-m", "analysis.cli", "crawl", url, "--concurrency", concurrency)
        for number in range(rounds):
            for kind, more in (("local", ()), ("owner", ("--redis", redis))):
                db = Path(folder, f"{kind}{number}.db")
                cost = timed(OURS, "python", *crawl, "--db", db, *more)
                seconds[kind].append(cost.cpu_seconds)
                pages.add(pages_in(db))
                click.echo(f"{kind:6}{cost}")
    if len(pages) > 1:
        raise SystemExit(f"The crawls differ in their number of pages: {sorted(pages)}")
    count = pages.pop()
    local, owner = (median(runs) / count for runs in seconds.values())
    click.echo(
        f"CPU for each of {count:,} pages: {owner * 1000:.2f} ms for the owner, against "
        f"{local * 1000:.2f} ms for a local crawl. That is {owner / local:.0%}; the target is at "
        f"most {TARGET:.0%}.\nEstimated ceiling, with one core for the owner: {1 / owner:,.0f} "
        "pages a second."
    )
    sys.exit(owner / local > TARGET)


if __name__ == "__main__":
    main()
