"""The commands that answer questions about crawls until they are stopped."""

import threading
import webbrowser
from pathlib import Path

import click

from analysis.cli.flags import PATH, flags
from analysis.cli.group import main
from analysis.model.options import AnalysisOptions
from crawlgraph.core import platforms
from crawlgraph.core.extras import require_extra

_crawls = click.argument("path", type=PATH, required=False, metavar="[FILE|DIR]")
_analysis = flags(AnalysisOptions, "fail_on", "suggest", "xlsx", "only")


@main.command()
@_crawls
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on this machine. By default, any that is free.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@_analysis
def explore(path: Path | None, port: int, no_browser: bool, **given: object) -> None:
    """Crawl, and look at any page, in your browser. Without FILE or DIR, it shows crawls/.

    Example: crawlgraph explore site.db
    """
    from analysis.output.explorer.server import Explorer, listen
    from analysis.tools.workspace.folder import Workspace
    from analysis.tools.workspace.runs import Runs

    with Workspace(path, given) as workspace, listen(port) as listener:
        explorer = Explorer(workspace, runs := Runs(workspace), listener)
        click.echo(explorer.guard.address)
        click.echo("This address is for you alone. Ctrl-C stops the explorer.", err=True)
        if not no_browser:
            address = explorer.guard.address_for_one_use
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        platforms.stop_when_the_terminal_closes()  # Nothing else could stop its crawls.
        try:
            explorer.serve()
        finally:
            for name in runs.close():
                click.echo(f"Stopped {name}. The explorer can resume it.", err=True)


@main.command()
@_crawls
@_analysis
def mcp(path: Path | None, **given: object) -> None:
    """Let an AI assistant read crawls. It speaks Model Context Protocol over stdio.

    Example: crawlgraph mcp crawls
    """
    require_extra("mcp", "The MCP server")
    from analysis.output.mcp.server import server_for
    from analysis.tools.workspace.folder import Workspace

    with Workspace(path, given, alone=True) as workspace:
        server_for(workspace).run("stdio")
