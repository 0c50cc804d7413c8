"""Rendering beside stock scrapy-playwright, and its memory over 1,000 pages. About six minutes."""

import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click
from scrapy.settings import Settings

from benchmarks import nginx
from benchmarks.timing import timed
from benchmarks.twin import client_rendered
from crawlgraph.core import urls
from crawlgraph.demo import server
from crawlgraph.demo.layout import link, listing, page
from crawlgraph.rendering.chromium import find_chromium

CONCURRENCY = 8
PEER = Path(__file__).parent.resolve() / "peers/run_stock_playwright.py"
OURS = Path(sys.executable).parent

Links = set[tuple[str, str]]


@contextmanager
def app(count: int) -> Iterator[list[str]]:
    """Pages whose markup arrives by `fetch` after load; yields their URLs."""
    paths = ["/", *(f"/p/{number}" for number in range(1, count))]
    site = {
        path: page(path, listing([link(it, it) for it in paths[place * 8 + 1 : place * 8 + 9]]))
        for place, path in enumerate(paths)
    }
    with server.serving(lambda _: client_rendered(site)) as home:
        yield [urls.origin(home) + path for path in paths]


@contextmanager
def openjdk(count: int) -> Iterator[list[str]]:
    """Real pages, each of which loads jQuery and 5 MB of search index."""
    files = sorted(nginx.OPENJDK_DOCS.glob("java.base/java/util/*.html"))[: count - 1]
    with nginx.serving(nginx.OPENJDK_DOCS) as home:
        yield [home, *(f"{home}{file.relative_to(nginx.OPENJDK_DOCS)}" for file in files)]


def crawl_arguments(pages: list[str], folder: Path) -> list[str]:
    (folder / "urls.txt").write_text("\n".join(pages))
    options = ["--db", folder / "site.db", "--urls", folder / "urls.txt", "--max-depth", 0]
    return ["crawl", pages[0], "--render", *map(str, [*options, "--concurrency", CONCURRENCY])]


def our_links(db: Path) -> Links:
    with closing(sqlite3.connect(db)) as connection:
        return set(connection.execute("SELECT source, target FROM links WHERE source != target"))


def their_links(rows: Path) -> Links:
    return {
        (row["url"], target)
        for row in map(json.loads, rows.read_text().splitlines())
        for href in row["hrefs"]
        if (target := urls.try_resolve(href, row["url"])) and target != row["url"]
    }


def compare(name: str, pages: list[str], folder: Path) -> None:
    rows, browser = folder / "peer.jl", find_chromium(Settings())
    ours = timed(OURS, "crawlgraph", *crawl_arguments(pages, folder))
    peer = timed(OURS, "python", PEER, folder / "urls.txt", rows, CONCURRENCY, browser)
    found, expected = our_links(folder / "site.db"), their_links(rows)
    click.echo(
        f"{name}, {len(pages)} pages: {ours.seconds:.1f} s against {peer.seconds:.1f} s, "
        f"{peer.seconds / ours.seconds:.1f} times as fast. {len(found & expected):,} links in "
        f"common, {len(found - expected)} only ours, {len(expected - found)} only the peer's."
    )


def megabytes(pid: int) -> float:
    """The proportional set size of a process and its descendants. Linux only."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]
        lists = (it.read_text() for it in Path(f"/proc/{pid}/task").glob("*/children"))
        return int(own) / 1024 + sum(megabytes(int(child)) for child in " ".join(lists).split())
    return 0.0


def watch_memory(pages: list[str], folder: Path) -> None:
    samples = []
    command = [str(OURS / "crawlgraph"), *crawl_arguments(pages, folder)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            samples.append(megabytes(process.pid))
            time.sleep(1)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed.")
    fifths = (samples[n * len(samples) // 5 : (n + 1) * len(samples) // 5] for n in range(5))
    peaks = ", ".join(f"{max(fifth):.0f}" for fifth in fifths)
    click.echo(f"Peak MB of all processes in each fifth of {len(pages):,} pages: {peaks}.")


@click.command()
def main() -> None:
    for name, site, count in (("Client-rendered", app, 200), ("OpenJDK docs", openjdk, 60)):
        with site(count) as pages, tempfile.TemporaryDirectory() as folder:
            compare(name, pages, Path(folder))
    with app(1_000) as pages, tempfile.TemporaryDirectory() as folder:
        watch_memory(pages, Path(folder))


if __name__ == "__main__":
    main()
