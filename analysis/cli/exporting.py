"""The commands that hand a crawl to other programs."""

from functools import partial
from pathlib import Path

import click

import analysis
from analysis.cli.flags import FOR_REPORTS_ONLY, MODEL, PATH, crawl_file, flags
from analysis.cli.group import main
from analysis.model.options import AnalysisOptions
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.folder import newest_path
from crawlgraph.store.snapshot import Snapshot

_FORMATS = click.Choice(
    ["json", "csv", "graphml", "dot", "mermaid", "sitemap"], case_sensitive=False
)


@main.command()
@crawl_file
@click.option("--format", "format_name", type=_FORMATS, required=True, help="What to write.")
@click.option(
    "--out", type=PATH, required=True, help="The file; for a large Mermaid map, the folder."
)
@flags(AnalysisOptions, *FOR_REPORTS_ONLY)
def export(file: Path | None, format_name: str, out: Path, **given: object) -> None:
    """Write the graph for Gephi or Graphviz, or a sitemap.

    Example: crawlgraph export site.db --format graphml --out site.graphml
    """
    from analysis.output.exports import files

    with analysis.analyze(file or newest_path(), **given) as result:
        files.export(result, format_name, out)
    click.echo(f"Wrote {out}{'/' if out.is_dir() else ''}", err=True)


@main.command()
@crawl_file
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
@click.option("--embed", is_flag=True, help="Add each page's vector, as --semantic makes it.")
@flags(AnalysisOptions, *(it for it in FOR_REPORTS_ONLY if it not in MODEL))
def top(
    file: Path | None, limit: int | None, share: float | None, embed: bool, **given: object
) -> None:
    """Print the top pages with their text, as JSON Lines.

    Example: crawlgraph top site.db --share 0.8 > pages.jsonl
    """
    from analysis.output.top import top_lines
    from analysis.results.queries import TOP_PAGES
    from analysis.results.store import ResultStore

    file = file or newest_path()
    unembedded = {name: it for name, it in given.items() if name not in MODEL}
    with ResultStore(file, unembedded).open(TOP_PAGES) as queries, Snapshot(file) as crawl:
        if "links" not in crawl.metadata.fields:
            raise CrawlgraphError(f"{file} lacks the links of pages, which a ranking needs.")
        if "text" not in crawl.metadata.fields:
            click.echo("The imported file lacks the text of pages, so text is null.", err=True)
        pages = partial(queries.top_pages, limit or (None if share else 100), share)
        vectors = _vectors(file, given, [it["url"] for it in pages()]) if embed else None
        for line in top_lines(pages(), crawl, vectors):
            click.echo(line.encode())


def _vectors(file: Path, given: dict[str, object], urls: list[str]) -> dict[str, list[float]]:
    from analysis.metrics.content.meaning import vectors_by_url

    with analysis.analyze(file, **given) as audit:
        return vectors_by_url(audit.graph, urls)
