"""The command that makes a crawl file from another program's work."""

import glob
import signal
from pathlib import Path

import click

from analysis.cli.flags import PATH, only_flags
from analysis.cli.group import main
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.platforms import shell_word

_WITHOUT_NETWORK = (
    *("label", "sitemap", "include", "exclude", "actions", "subdomains", "drop_params"),
    *("user_agent", "robots", "content", "extract"),
)


@main.command("import")
@click.argument("sources", metavar="SOURCE...", type=PATH, nargs=-1, required=True)
@click.option("--db", type=PATH, metavar="FILE", required=True, help="The crawl file to create.")
@click.option(
    "--start",
    metavar="URL",
    help="The root, or a bare host. By default, the home of the site with most pages.",
)
@only_flags(CrawlOptions, *_WITHOUT_NETWORK)
def import_(sources: tuple[Path, ...], db: Path, **given: object) -> None:
    """Make a crawl file from WARC files or Screaming Frog exports.

    Example: crawlgraph import *.warc.gz --db site.db
    """
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from crawlgraph.extraction.parse_pool import relax_collector
    from crawlgraph.importers.sources import import_files
    from crawlgraph.store.snapshot import Snapshot

    relax_collector()
    files = [it for source in sources for it in _expanded(source)]
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # Ctrl-C ends the child processes in order, and removes the draft.
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("Importing: {task.completed:,} URLs"), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        import_files(files, db, given, lambda: bar.advance(task))
    with Snapshot(db) as crawl:
        root, pages, others = crawl.metadata.root, crawl.count_pages(), crawl.count_unfetched()
    click.echo(f"Imported {pages:,} page{'s' * (pages != 1)}; the root is {root}", err=True)
    if others:
        counts = ", ".join(f"{count:,} {why}" for why, count in others.items())
        click.echo(f"URLs that are named but were not read: {counts}", err=True)
    click.echo(f"Next: crawlgraph analyze {shell_word(db)}", err=True)


def _expanded(source: Path) -> list[Path]:
    """The shells of Windows leave a pattern such as *.warc.gz to the program."""
    matches = [] if source.exists() else glob.glob(str(source))  # noqa: PTH207
    return list(map(Path, matches)) or [source]
