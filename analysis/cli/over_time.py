"""The commands that look at several crawls."""

from pathlib import Path

import click

import analysis
from analysis.cli.flags import PATH, SEMANTIC, flags
from analysis.cli.group import fail_on, main
from analysis.model.options import AnalysisOptions
from analysis.tools.depth.options import DepthOptions
from crawlgraph.core.declarations import parse_options
from crawlgraph.store.folder import reports_of


@main.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option(
    "--out", type=PATH, metavar="DIR", help="Where the files go. By default, with NEW's reports."
)
@flags(AnalysisOptions, *SEMANTIC, "fragility", "suggest", "traffic", "xlsx")
def compare(old: Path, new: Path, out: Path | None, **given: object) -> None:
    """Say what changed, why, and whether it is safe. --fail-on looks at new issues only.

    Example: crawlgraph compare live.db staging.db --fail-on high
    """
    from analysis.output.changes import in_words

    with analysis.compare(old, new, **given) as result:
        result.write(folder := out or reports_of(new))
        click.echo("\n".join(in_words(result.summary)))
        click.echo(f"Reports are in {folder}; begin with changes.html")
        fail_on(result.failing, result.new.gates, result.new.graph, result.old.graph)


@main.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--out", type=PATH, metavar="DIR", help="Where the files go. By default, with the crawls."
)
@flags(
    AnalysisOptions,
    *SEMANTIC,
    "fragility",
    "suggest",
    "traffic",
    "xlsx",
    "segment",
    "only",
    "fail_on",
)
def history(folder: Path, out: Path | None, **given: object) -> None:
    """List the crawls in a folder, and chart their figures.

    Example: crawlgraph history crawls/example.com
    """
    from analysis.output.history import write_history
    from analysis.output.terminal import print_history
    from analysis.tools.history import history

    table = history(folder, given)
    write_history(out or folder, table)
    print_history(table)
    click.echo(f"Wrote history.csv and history.html in {out or folder}")


@main.command()
@click.argument("sources", type=PATH, nargs=-1, required=True, metavar="SOURCE…")
@click.option(
    "--out", type=PATH, metavar="DIR", default="depth", help="Where the files go. Default: depth."
)
@flags(DepthOptions)
def depth(sources: tuple[Path, ...], out: Path, **given: object) -> None:
    """Chart path depth over time. It takes WARC files or crawl files, and compares two sides.

    Example: crawlgraph depth *.warc.gz --label 'deep-*=deep' --label '*=daily' --a daily --b deep
    """
    from analysis.output.depth import write_depth
    from analysis.output.terminal import print_depth
    from analysis.tools.depth.tables import depth_analysis

    result = depth_analysis(sources, parse_options(DepthOptions, given))
    write_depth(out, result)
    print_depth(result)
    click.echo(f"Reports are in {out}; begin with depth.html")
