"""Generated sites of awkward shapes: as HTML, or built through the real fingerprint and store."""

import random
from collections.abc import Callable
from pathlib import Path

from crawlgraph.core.items import Document, FoundBy, Link, LinksItem, PageItem, Position, State
from crawlgraph.core.limits import LINKS_PER_PAGE
from crawlgraph.extraction.fingerprint import fingerprint
from crawlgraph.extraction.parse_pool import relax_collector
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.urls import Claim, UrlTable
from crawlgraph.store.writer import Writer

ROOT = "http://site.test/"

Shape = Callable[[int, int], tuple[str, list[int], list[int]]]
"""From a page's number and the number of pages to its text, its menu and its own links."""

_WORDS = ["".join(random.Random(seed).choices("abcdefghijklmnop", k=6)) for seed in range(20_000)]
_HAN = list(map(chr, range(0x4E00, 0x5E00)))


def prose(seed: int, words: int) -> str:
    return " ".join(random.Random(seed).choices(_WORDS, k=words))


def _some(page: int, count: int) -> list[int]:
    return random.Random(page).sample(range(count), 30)


def _shop(page: int, count: int) -> tuple[str, list[int], list[int]]:
    return prose(page, 400), list(range(300)), _some(page, count)


def _magazine(page: int, count: int) -> tuple[str, list[int], list[int]]:
    """Fifty links a page."""
    return prose(page, 150), list(range(20)), _some(page, count)


def _chain(page: int, count: int) -> tuple[str, list[int], list[int]]:
    return prose(page, 100), [0], [max(page - 1, 0), min(page + 1, count - 1)]


def _look_alikes(page: int, count: int) -> tuple[str, list[int], list[int]]:
    """All near-identical, and linked from as few pages as the limit on links allows."""
    text = f"{prose(-1, 300)} {prose(page, 5 + page % 20)}"
    most = LINKS_PER_PAGE - 1
    return text, [0], list(range(1, count)[page * most : (page + 1) * most])


def _chinese(page: int, count: int) -> tuple[str, list[int], list[int]]:
    text = "".join(random.Random(page).choices(_HAN, k=600))
    return text, [0], [(page + 1) % count, *_some(page, count)[:9]]


SHAPES: dict[str, Shape] = {
    "shop": _shop,
    "magazine": _magazine,
    "chain": _chain,
    "look-alikes": _look_alikes,
    "chinese": _chinese,
}


def path_of(page: int) -> str:
    return f"/part{page % 20}/{page}" if page else "/"


def html_of(shape: Shape, page: int, count: int) -> str:
    text, *links = shape(page, count)
    menu, own = ("".join(f'<a href="{path_of(to)}">Page {to}</a>' for to in it) for it in links)
    return f"<title>Page {page}</title><nav>{menu}</nav><main><p>{text}</p>{own}</main>"


def opaque_path_of(page: int) -> str:
    return f"/{''.join(random.Random(-page).choices('qrstuvwxyz', k=16))}" if page else "/"


def is_replaced(page: int) -> bool:
    return page % 10 == 9


def _relaunched(shape: Shape) -> Shape:
    """Each page has a new first tenth of its text, and every tenth page a new text altogether."""

    def edited(page: int, count: int) -> tuple[str, list[int], list[int]]:
        text, menu, own = shape(page, count)
        new = shape(count + page, count)[0]
        cut = len(text) // (1 if is_replaced(page) else 10)
        return new[:cut] + text[cut:], menu, own

    return edited


def built(name: str, count: int, folder: Path, is_relaunched: bool = False) -> Path:
    """The file is kept, since building it takes about a second for each thousand pages.

    A relaunched site has other URLs and titles, and edited texts.
    """
    path = folder / f"{name}-{count}{'-relaunched' * is_relaunched}.db"
    if not path.exists():
        (draft := path.with_suffix(".draft")).unlink(missing_ok=True)
        _build(SHAPES[name], count, draft, is_relaunched)
        draft.replace(path)
    return path


def _build(shape: Shape, count: int, path: Path, is_relaunched: bool) -> None:
    relax_collector()
    paths = list(map(opaque_path_of if is_relaunched else path_of, range(count)))
    urls = [ROOT + it[1:] for it in paths]
    names = [it[1:] if is_relaunched else f"Page {page}" for page, it in enumerate(paths)]
    shape = _relaunched(shape) if is_relaunched else shape
    file = CrawlFile(path)
    file.begin()
    table = UrlTable(file.connection, lambda _: True, check_external=False)
    table.claim(urls, Claim(FoundBy.LINK, None, 0))
    writer = Writer(file.connection, table)
    for page, url in enumerate(urls):
        text, menu, own = shape(page, count)
        links = [
            Link(urls[target], names[target], "", position, False)
            for position, targets in ((Position.NAV, menu), (Position.CONTENT, own))
            for target in targets
        ]
        item = PageItem(url, State.FETCHED, status=200, fingerprint=fingerprint(text))
        item.document = Document(text, title=names[page], h1=names[page], h1_count=1)
        writer.save(item, LinksItem(url, links))
        if page % 10_000 == 0:
            file.commit()
    file.metadata.root, file.metadata.preflight_done = ROOT, True
    file.metadata.started = file.metadata.finished = "2020-01-01T00:00:00+00:00"
    file.save_metadata()
    file.close()
