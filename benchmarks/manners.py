"""What politeness and `order=pagerank` cost and gain. About three minutes."""

import sys
import tempfile
from pathlib import Path

import click
import pandas as pd

from analysis import analyze
from benchmarks.nginx import OPENJDK_DOCS, POSTGRESQL_DOCS, serving
from benchmarks.timing import timed

OURS = Path(sys.executable).parent
ALLOWED_RATE = 50


def rate_limit(scratch: Path) -> None:
    log, db = scratch / "access.log", scratch / "limited.db"
    limit = f"limit_req zone=fifty; limit_req_status 429; access_log {log};"
    with serving(POSTGRESQL_DOCS, limit) as url:
        cost = timed(OURS, "crawlgraph", "crawl", url, "--db", db)
    statuses = [line.split()[8] for line in log.read_text().splitlines()]
    refused = statuses.count("429")
    click.echo(
        f"Limited to {ALLOWED_RATE} a second: {len(_ranks(db)):,} pages, "
        f"{(len(statuses) - refused) / cost.seconds / ALLOWED_RATE:.0%} of the allowed rate, "
        f"{refused / len(statuses):.1%} refusals"
    )


def orders(scratch: Path) -> None:
    with serving(OPENJDK_DOCS) as url:

        def crawl(order: str, *more: object) -> tuple[float, "pd.Series[float]"]:
            db = scratch / f"{order}{len(more)}.db"
            cost = timed(OURS, "crawlgraph", "crawl", url, "--db", db, "--order", order, *more)
            return cost.seconds, _ranks(db)

        (seconds, rank), (by_rank_seconds, _) = crawl("bfs"), crawl("pagerank")
        click.echo(f"Whole site: pagerank takes {by_rank_seconds / seconds:.2f} times bfs's time")
        budget = len(rank) // 10
        tenth = {order: crawl(order, "--max-pages", budget) for order in ("bfs", "pagerank")}
    for order, (seconds, fetched) in tenth.items():
        captured = rank[fetched.index].sum() / rank.nlargest(budget).sum()
        click.echo(
            f"A tenth of it, {order}: {captured:.0%} of the rank that a perfect choice holds, "
            f"in {seconds / tenth['bfs'][0]:.2f} times bfs's time"
        )


def _ranks(db: Path) -> "pd.Series[float]":
    with analyze(db, rank_model="plain") as audit:
        return audit.pages.set_index("url")["pagerank"].dropna()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rate_limit(Path(folder))
        orders(Path(folder))
