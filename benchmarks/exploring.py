"""How soon the explorer is up on a crawl file, and how fast each kind of view answers.

The peer is what one would do without it: load pages.csv into pandas, and search it.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import click
import pandas as pd

from benchmarks.timing import timed
from crawlgraph.store.folder import reports_of

OURS = Path(sys.executable).parent
_SECONDS_TO_READ_THE_OVERVIEW = 5


def _views(pages: pd.DataFrame, issue: str) -> dict[str, tuple[str, dict[str, str]]]:
    url, most_linked = pages["url"][len(pages) // 2], pages["url"][pages["inlinks"].argmax()]
    table = {"name": "pages"}
    return {
        "Tickets": ("tickets", {}),
        "The first ticket": ("ticket", {"n": "1"}),
        "The commonest issue": ("issue", {"name": issue}),
        "Pages": ("table", table),
        "Pages by rank": ("table", table | {"sort": "-pagerank"}),
        "Pages by title": ("table", table | {"sort": "title"}),
        "Their last page": ("table", table | {"sort": "title", "page": "999999"}),
        "A search": ("table", table | {"q": url[-8:]}),
        "Two filters": ("table", table | {"f.click_depth": ">3", "f.title": "7"}),
        "Another table, sorted": ("table", {"name": "structure", "sort": "-hits_hub"}),
        "A URL": ("url", {"u": url}),
        "The most linked URL": ("url", {"u": most_linked}),
        "The tree of folders": ("tree", {}),
        "The tree of templates": ("tree", {"by": "template"}),
    }


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path, resolve_path=True))
def main(file: Path) -> None:
    """FILE is analysed first."""
    click.echo(f"analyze: {timed(OURS, 'crawlgraph', 'analyze', file)}")
    began = time.perf_counter()
    pages = pd.read_csv(reports_of(file) / "pages.csv", low_memory=False)
    pages["url"].str.contains("tea", case=False)
    peer = time.perf_counter() - began
    issues = pd.read_csv(reports_of(file) / "issues.csv", index_col="issue")
    views, opener = _views(pages, str(issues["urls"].idxmax())), build_opener(ProxyHandler({}))

    def seconds(view: str, query: dict[str, str]) -> float:
        asked = time.perf_counter()
        with opener.open(f"{address}{view}?{urlencode({'crawl': file.name} | query)}") as answer:
            assert answer.status == 200
            answer.read()
        return time.perf_counter() - asked

    command = [str(OURS / "crawlgraph"), "explore", str(file), "--no-browser"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as explorer:
        try:
            assert explorer.stdout is not None
            address = explorer.stdout.readline().strip()
            seconds("overview", {})
            up = time.perf_counter() - began
            click.echo(
                f"Up, with its overview: {up:.2f} s. pandas takes {peer / up:.1f} times that."
            )
            time.sleep(_SECONDS_TO_READ_THE_OVERVIEW)
            for name, view in views.items():
                first, again = (1000 * seconds(*view) for _ in range(2))
                click.echo(f"{name:24} {first:5.0f} ms at first, and {again:5.0f} ms again")
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{explorer.pid}/status").read_text())
            click.echo(f"Memory: {int(peak[0]) / 1024:.0f} MB")
        finally:
            explorer.terminate()


if __name__ == "__main__":
    main()
