"""The command itself, which shows an error as a message."""

import gc
import io
import sys
from typing import TYPE_CHECKING, Any

import click

from crawlgraph import __version__
from crawlgraph.core.declarations import without_passwords
from crawlgraph.errors import CrawlgraphError

if TYPE_CHECKING:
    from analysis.model.graph import Graph

FAILED_GATE = 3


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a site's letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        # On Windows, click would turn a regex such as .* into the names of files.
        options["windows_expand_args"] = False
        return super().main(*arguments, **options)

    def invoke(self, context: click.Context) -> Any:
        gc.set_threshold(20_000)  # Tables of a site are many objects, and next to no garbage.
        try:
            return super().invoke(context)
        except click.UsageError as error:  # It may quote a stray URL.
            if (said := without_passwords(error.message)) == error.message:
                raise
            raise click.UsageError(said, error.ctx) from None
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


def fail_on(failing: list[str], gates: list[str], *graphs: "Graph") -> None:
    """Exit with 3 if any issue is failing, and with 1 if the crawls cannot answer the gates."""
    from analysis.results.gates import check_can_judge

    check_can_judge(gates, *graphs)
    if failing:
        click.echo(f"Failing on: {', '.join(failing)}", err=True)
        sys.exit(FAILED_GATE)
