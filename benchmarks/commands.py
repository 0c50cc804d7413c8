"""The crawl, and every command that reads its file, on generated sites of growing size."""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.generated_crawl import serving
from benchmarks.shapes import ROOT, SHAPES, built
from benchmarks.timing import Cost, pages_in, timed

OURS = Path(sys.executable).parent
PEER = Path(__file__).parent.resolve() / "peers/run_plain_analysis.py"
FROM_NOTHING = ("explain, before analyze", "analyze")
"""These start without stored results. The commands after them read what `analyze` stored."""


def commands(db: Path, url: str, scratch: Path) -> dict[str, list[object]]:
    (plan := scratch / "plan.csv").write_text("action,source,target\nadd-link,*,/part1/1\n")
    (folder := scratch / "crawls").mkdir()
    (folder / db.name).symlink_to(db)
    out = ["--out", scratch / "out"]
    return {
        "crawl": [url, "--db", scratch / "crawled.db", "--concurrency", 16],
        "explain, before analyze": [db, f"{ROOT}part5/505"],
        "analyze": [db, *out],
        "compare": [db, db, *out],
        "simulate": [db, plan, *out],
        "explain": [db, f"{ROOT}part5/505"],
        "history": [folder, *out],
        "depth": [db, *out],
        "top": [db],
        "export": [db, "--format", "csv", "--out", scratch / "links.csv"],
    }


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--pages", "sizes", multiple=True, type=int, default=[1_000, 10_000, 100_000])
@click.option("--shape", "shapes", multiple=True, type=click.Choice(SHAPES), default=list(SHAPES))
@click.option("--only", multiple=True, metavar="COMMAND")
@click.option("--peer", is_flag=True, help="Also time a plain networkx script on each file.")
def main(folder: Path, sizes: list[int], shapes: list[str], only: list[str], peer: bool) -> None:
    """The generated files are kept in FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    click.echo(f"{'--help':40} {timed(OURS, 'crawlgraph', '--help')}")
    for shape in shapes:
        before: dict[str, Cost] = {}
        for count in sizes:
            db = built(shape, count, folder)
            click.echo(f"{shape}, {count:,} pages, a {db.stat().st_size / 10**6:,.0f} MB file")
            with tempfile.TemporaryDirectory() as scratch, serving(shape, count) as url:
                for name, arguments in commands(db, url, Path(scratch)).items():
                    if (command := name.partition(",")[0]) in only or not only:
                        if name in FROM_NOTHING:
                            shutil.rmtree(f"{db}-results", ignore_errors=True)
                        cost = timed(OURS, "crawlgraph", command, *arguments)
                        click.echo(f"  {name:38} {cost}{_growth(before.get(name), cost)}")
                        before[name] = cost
                if "crawl" in before and (got := pages_in(Path(scratch, "crawled.db"))) != count:
                    raise SystemExit(f"The crawl got {got:,} of {count:,} pages.")
            if peer:
                click.echo(f"  {'plain script':38} {timed(OURS, 'python', PEER, db, ROOT)}")


def _growth(smaller: Cost | None, cost: Cost) -> str:
    if smaller is None:
        return ""
    time, memory = cost.seconds / smaller.seconds, cost.megabytes / smaller.megabytes
    return f"  ({time:.1f} times the time, {memory:.1f} times the memory)"


if __name__ == "__main__":
    main()
