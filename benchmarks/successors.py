"""How many pages get their successor: between two releases of a manual, or on a generated site.

The newer site has opaque URLs, and lacks a tenth of the pages. A page's true successor is the one
that had its path.
"""

import hashlib
import itertools
import posixpath
import random
import re
import sys
import tempfile
from pathlib import Path

import click
import pandas as pd

from benchmarks import shapes
from benchmarks.nginx import serving
from benchmarks.timing import Cost, timed
from crawlgraph.core import urls

OURS = Path(sys.executable).parent
_HREF = re.compile(r'href="([^"#:]+\.html)(#[^"]*)?"', re.IGNORECASE)
_CANONICAL = re.compile(r'<link rel="canonical"[^>]*>')


def disguise(source: Path, target: Path, seed: int) -> dict[str, str]:
    """Copy the pages that survive, and return the new path of each by its old one."""
    pages = sorted(it.relative_to(source).as_posix() for it in source.rglob("*.html"))
    dropped = set(random.Random(seed).sample(pages, len(pages) // 10)) - {"index.html"}
    opaque = {it: f"{hashlib.sha256(f'{seed}{it}'.encode()).hexdigest()[:12]}.html" for it in pages}
    opaque["index.html"] = "index.html"
    target.mkdir()
    for page in set(pages) - dropped:

        def relinked(link: re.Match[str], folder: str = posixpath.dirname(page)) -> str:
            path = posixpath.normpath(posixpath.join(folder, link[1]))
            return f'href="/{opaque[path]}{link[2] or ""}"' if path in opaque else ""

        markup = _CANONICAL.sub("", (source / page).read_text("latin-1"))
        (target / opaque[page]).write_text(_HREF.sub(relinked, markup), "latin-1")
    # A page whose only link stood on a dropped one still has to be found.
    survivors = {f"/{it}": f"/{opaque[it]}" for it in pages if it not in dropped}
    (target / "urls.txt").write_text("\n".join(survivors.values()))
    return survivors


def _crawl(site: Path, db: Path, *options: object) -> None:
    with serving(site) as url:
        timed(OURS, "crawlgraph", "crawl", url, "--db", db, "--resources", "off", *options)


def _report(rows: pd.DataFrame, cost: Cost, show: bool) -> None:
    is_right, survives = rows["got"].fillna("") == rows["right"].fillna(""), rows["right"].notna()
    click.echo(f"One plan: {cost}")
    for what, chosen in (
        ("Survivors with their successor", survives),
        ("Others with none", ~survives),
    ):
        click.echo(f"{what}: {is_right[chosen].sum():,} of {chosen.sum():,}")
    for confidence in ("sure", "likely"):
        its = is_right[rows["confidence"] == confidence]
        click.echo(f"Wrong among the {confidence} rows: {(~its).sum():,} of {len(its):,}")
    if show:
        columns = ["old", "right", "confidence", "evidence", "new_title"]
        click.echo(rows.loc[~is_right, columns].to_csv(sep="\t", index=False))


def _plan(old: Path, new: Path, truth: dict[str, str]) -> tuple[pd.DataFrame, Cost]:
    """Return the rows of the pages in the map, with the path that each has and should have."""
    with tempfile.TemporaryDirectory() as out:
        cost = timed(OURS, "crawlgraph", "redirects", "plan", old, new, "--out", out)
        rows = pd.read_csv(Path(out, "redirect_map.csv"), low_memory=False)
    rows = rows.assign(
        old=rows["old_url"].map(urls.path), got=rows["new_url"].map(urls.path, na_action="ignore")
    )
    rows = rows[rows["old_title"].notna() & ~rows["old"].isin(["/", "/index.html"])]
    return rows.assign(right=rows["old"].map(truth)), cost


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("old", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("new", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--rounds", default=5, help="Each drops other pages.")
@click.option("--show", is_flag=True, help="Print each row that is not right.")
def manual(old: Path, new: Path, rounds: int, show: bool) -> None:
    """OLD and NEW are folders of HTML."""
    plans = []
    with tempfile.TemporaryDirectory() as name:
        _crawl(old, before := Path(name, "old.db"))
        for seed in range(rounds):
            truth = disguise(new, site := Path(name, str(seed)), seed)
            _crawl(site, after := site.with_suffix(".db"), "--urls", site / "urls.txt")
            plans.append(_plan(before, after, truth))
    _report(pd.concat([rows for rows, _ in plans]), plans[-1][1], show)


@main.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--shape", type=click.Choice(shapes.SHAPES), default="shop")
@click.option("--pages", default=100_000)
def generated(folder: Path, shape: str, pages: int) -> None:
    """The two crawl files are kept in FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    old, new = (shapes.built(shape, pages, folder, it) for it in (False, True))
    kept = itertools.filterfalse(shapes.is_replaced, range(pages))
    _report(*_plan(old, new, {shapes.path_of(it): shapes.opaque_path_of(it) for it in kept}), False)


if __name__ == "__main__":
    main()
