"""The commands."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

import analysis
from analysis.cli.flags import flags, of
from analysis.options import AnalysisOptions
from crawlgraph import __version__
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.options import CrawlOptions
from crawlgraph.store.folder import newest_path

FAILED_GATE = 3

_PATH = click.Path(path_type=Path, readable=False)
_FORMATS = click.Choice(["json", "csv", "graphml", "dot", "mermaid"], case_sensitive=False)
_FOR_REPORTS_ONLY = ("cluster_threshold", "min_cluster_size", "fragility", "ignore", "fail_on")

_crawl_file = click.argument("file", type=_PATH, required=False)
_reports_folder = click.option(
    "--out", type=_PATH, metavar="DIR", help="Where reports go. By default, beside the crawl file."
)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CrawlgraphError as error:
            click.echo(f"Error: {error}", err=True)
            context.exit(error.exit_status)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="crawlgraph")
def main() -> None:
    """Crawl a website into SQLite as a graph, and report what to fix first.

    Example: crawlgraph audit example.com
    """


@main.command()
@click.argument("start", metavar="URL")
@_reports_folder
@flags(CrawlOptions, "start")
@flags(AnalysisOptions)
def audit(out: Path | None, **given: object) -> None:
    """Crawl a site, then analyse it.

    Example: crawlgraph audit example.com --max-pages 5000 --out reports
    """
    _audit(out, given)


@main.command()
@click.argument("start", metavar="URL")
@flags(CrawlOptions, "start")
def crawl(**given: object) -> None:
    """Crawl a site into a crawl file, or resume an unfinished one.

    Example: crawlgraph crawl example.com --db site.db --exclude /search
    """
    from crawlgraph import running

    running.crawl(given)


@main.command()
@_crawl_file
@_reports_folder
@flags(AnalysisOptions)
def analyze(file: Path | None, out: Path | None, **given: object) -> None:
    """Write the reports of a crawl. Without FILE, it is the newest under crawls/.

    Example: crawlgraph analyze site.db --fail-on high
    """
    _report(file or newest_path(), out, given)


@main.command()
@_reports_folder
def demo(out: Path | None) -> None:
    """Audit a bundled shop. It is served on loopback, and has faults planted.

    Example: crawlgraph demo --out demo-reports
    """
    from crawlgraph.demo.server import serving
    from crawlgraph.demo.shop import shop
    from crawlgraph.store.folder import new_path

    with serving(shop) as url:
        _audit(out, {"start": url, "db": new_path("http://demo/"), "label": "demo"})


@main.command()
@_crawl_file
@click.option("--format", "format_name", type=_FORMATS, required=True, help="What to write.")
@click.option(
    "--out", type=_PATH, required=True, help="The file; for a large Mermaid map, the folder."
)
@flags(AnalysisOptions, *_FOR_REPORTS_ONLY)
def export(file: Path | None, format_name: str, out: Path, **given: object) -> None:
    """Write the graph for Gephi, Graphviz and other programs.

    Example: crawlgraph export site.db --format graphml --out site.graphml
    """
    from analysis.exports import files

    with analysis.analyze(file or newest_path(), **given) as result:
        files.export(result.graph, format_name, out)
    click.echo(f"Wrote {out}{'/' if out.is_dir() else ''}", err=True)


@main.command()
@_crawl_file
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="At most so many pages. Default: 100, unless --share is given.",
)
@click.option(
    "--share",
    type=click.FloatRange(0, 1, min_open=True),
    metavar="X",
    help="The fewest pages that hold this share of the rank.",
)
@flags(AnalysisOptions, *_FOR_REPORTS_ONLY)
def top(file: Path | None, limit: int | None, share: float | None, **given: object) -> None:
    """Print the top pages with their text, as JSON Lines.

    Example: crawlgraph top site.db --share 0.8 > pages.jsonl
    """
    from analysis.exports.top import top_pages

    with analysis.analyze(file or newest_path(), **given) as result:
        for line in top_pages(result.graph, limit or (None if share else 100), share):
            click.echo(line.encode())


def _audit(out: Path | None, given: Mapping[str, object]) -> None:
    from analysis.audit import check_options
    from crawlgraph import running

    # A slip in these should not come to light only after a night's crawl.
    check_options(of(AnalysisOptions, given))
    if out and out.exists() and not out.is_dir():
        raise OptionError(f"{out} is a file. Give --out the name of a folder.")
    _report(running.crawl(of(CrawlOptions, given)), out, of(AnalysisOptions, given))


def _report(file: Path, out: Path | None, given: Mapping[str, object]) -> None:
    from analysis.reports.terminal import print_summary

    with analysis.analyze(file, **given) as result:
        folder = out or (file.with_suffix("") if file.suffix else Path(f"{file}-reports"))
        result.write(folder)
        print_summary(result.summary, result.issues, folder)
        if result.failing:
            click.echo(f"Failing on: {', '.join(result.failing)}", err=True)
            sys.exit(FAILED_GATE)
