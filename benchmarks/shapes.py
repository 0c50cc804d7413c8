"""Analysis of generated sites of awkward shapes, at one size and at ten times that.

The files are built once, through the real store, and kept in the folder that is named.
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.timing import timed
from crawlgraph.fingerprint import fingerprint
from crawlgraph.items import Document, FoundBy, Link, LinksItem, PageItem, Position, State
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.urls import Claim, UrlTable
from crawlgraph.store.writer import Writer

OURS = Path(sys.executable).parent
ROOT = "http://site.test/"

Shape = Callable[[int, int], tuple[str, list[int], list[int]]]
"""From a page's number and the number of pages to its text, its menu and its own links."""

_WORDS = ["".join(random.Random(seed).choices("abcdefghijklmnop", k=6)) for seed in range(20_000)]


def _prose(seed: int, words: int) -> str:
    return " ".join(random.Random(seed).choices(_WORDS, k=words))


def _shop(page: int, count: int) -> tuple[str, list[int], list[int]]:
    return _prose(page, 400), list(range(300)), random.Random(page).sample(range(count), 30)


def _chain(page: int, count: int) -> tuple[str, list[int], list[int]]:
    return _prose(page, 100), [0], [max(page - 1, 0), min(page + 1, count - 1)]


def _look_alikes(page: int, count: int) -> tuple[str, list[int], list[int]]:
    text = f"{_prose(-1, 300)} {_prose(page, 5 + page % 20)}"
    return text, [0], list(range(count)) if page == 0 else []


SHAPES: dict[str, Shape] = {"shop": _shop, "chain": _chain, "look-alikes": _look_alikes}


def build(shape: Shape, count: int, path: Path) -> None:
    urls = [ROOT, *(f"{ROOT}part{page % 20}/{page}" for page in range(1, count))]
    file = CrawlFile(path)
    table = UrlTable(file.connection, lambda _: True, check_outside=False)
    table.claim(urls, Claim(FoundBy.LINK, None, 0))
    writer = Writer(file.connection, table)
    for page, url in enumerate(urls):
        text, menu, own = shape(page, count)
        links = [
            Link(urls[target], f"Page {target}", "", position, False)
            for position, targets in ((Position.NAV, menu), (Position.CONTENT, own))
            for target in targets
        ]
        item = PageItem(url, State.FETCHED, status=200, fingerprint=fingerprint(text))
        item.document = Document(text, title=f"Page {page}")
        writer.save(item, LinksItem(url, links))
    file.facts.root, file.facts.surveyed, file.facts.finished = ROOT, True, "generated"
    file.save_facts()
    file.close()


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--pages", default=5_000, help="The smaller size.")
def main(folder: Path, pages: int) -> None:
    for name, shape in SHAPES.items():
        costs = []
        for count in (pages, 10 * pages):
            path = folder / f"{name}-{count}.db"
            if not path.exists():
                build(shape, count, path)
            costs.append(timed(OURS, "crawlgraph", "analyze", path))
            click.echo(f"{name:12} {count:9,} pages {costs[-1]}")
        click.echo(f"  {costs[1].seconds / costs[0].seconds:.1f} times the time")


if __name__ == "__main__":
    main()
