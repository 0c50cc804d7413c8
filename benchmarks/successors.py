"""How many pages of one release of a manual get their successor in another.

The newer release is served with opaque URLs, and without a tenth of its pages. A page's true
successor is the one that had its path.
"""

import hashlib
import posixpath
import random
import re
import sys
import tempfile
from pathlib import Path

import click
import pandas as pd

from benchmarks.nginx import serving
from benchmarks.timing import timed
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


def scored(table: pd.DataFrame, truth: dict[str, str]) -> pd.DataFrame:
    """Return the rows of the pages in a map, with the path that each has and should have."""
    rows = table[table["old_url"].str.endswith(".html")]
    rows = rows.assign(
        old=rows["old_url"].map(urls.path), got=rows["new_url"].map(urls.path, na_action="ignore")
    )
    rows = rows[rows["old"] != "/index.html"]
    return rows.assign(right=rows["old"].map(truth))


@click.command()
@click.argument("old", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.argument("new", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--rounds", default=5, help="Each drops other pages.")
@click.option("--show", is_flag=True, help="Print each row that is not right.")
def main(old: Path, new: Path, rounds: int, show: bool) -> None:
    """OLD and NEW are folders of HTML."""
    parts = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        scratch.chmod(0o755)
        _crawl(old, scratch / "old.db")
        for seed in range(rounds):
            site, db, out = (scratch / f"{seed}{it}" for it in ("", ".db", "-map"))
            truth = disguise(new, site, seed)
            _crawl(site, db, "--urls", site / "urls.txt")
            cost = timed(
                OURS, "crawlgraph", "redirects", "plan", scratch / "old.db", db, "--out", out
            )
            parts.append(scored(pd.read_csv(out / "redirect_map.csv"), truth))
    rows = pd.concat(parts)
    is_right, survives = rows["got"].fillna("") == rows["right"].fillna(""), rows["right"].notna()
    click.echo(f"The last plan: {cost}")
    click.echo(
        f"Survivors with their successor: {is_right[survives].sum():,} of {survives.sum():,}"
    )
    click.echo(f"Others with none: {is_right[~survives].sum():,} of {(~survives).sum():,}")
    for confidence in ("sure", "likely"):
        its = is_right[rows["confidence"] == confidence]
        click.echo(f"Wrong among the {confidence} rows: {(~its).sum():,} of {len(its):,}")
    if show:
        columns = ["old", "right", "confidence", "evidence", "new_title"]
        click.echo(rows.loc[~is_right, columns].to_csv(sep="\t", index=False))


if __name__ == "__main__":
    main()
