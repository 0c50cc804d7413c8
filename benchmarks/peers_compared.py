"""crawlgraph beside advertools and a stock CrawlSpider, on the OpenJDK docs. About ten minutes."""

import json
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.nginx import OPENJDK_DOCS, serving
from benchmarks.timing import timed

CONCURRENCY = 16
PEERS = Path(__file__).parent.resolve() / "peers"
OURS = Path(sys.executable).parent


@click.command()
@click.argument("advertools_environment", type=click.Path(exists=True, path_type=Path))
@click.option("--site", type=click.Path(path_type=Path), default=OPENJDK_DOCS, help="Static HTML.")
def main(advertools_environment: Path, site: Path) -> None:
    with serving(site) as url, tempfile.TemporaryDirectory() as scratch:
        db = Path(scratch, "site.db")
        crawl = timed(OURS, "crawlgraph", "crawl", url, "--db", db, "--concurrency", CONCURRENCY)
        analysis = timed(OURS, "crawlgraph", "analyze", db)
        pages = json.loads(Path(scratch, "site/summary.json").read_text())["pages"]
        click.echo(
            f"crawlgraph crawl    {crawl}, {pages:,} pages, a {db.stat().st_size >> 20} MB file"
        )
        click.echo(f"crawlgraph analyze  {analysis}")
        for name, programs, script in (
            ("stock CrawlSpider", OURS, "run_stock_spider.py"),
            ("advertools", advertools_environment.absolute() / "bin", "run_advertools.py"),
        ):
            rows = Path(scratch, f"{script}.jl")
            peer = timed(programs, "python", PEERS / script, url, rows, CONCURRENCY)
            with rows.open() as lines:
                click.echo(f"{name:19} {peer}, {sum(1 for _ in lines):,} rows")
            click.echo(
                f"  Our crawl is {peer.seconds / crawl.seconds:.1f} times as fast, and our "
                f"analysis takes {analysis.seconds / peer.seconds:.1%} of this time."
            )


if __name__ == "__main__":
    main()
