"""The commands that work with scrapyd."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from analysis.cli.flags import flags
from analysis.cli.group import main
from crawlgraph.core.options import CrawlOptions
from crawlgraph.errors import CrawlgraphError, OptionError

_PORT = 6800
_PROJECT = "crawlgraph"

_address = click.option(
    "--scrapyd",
    "address",
    metavar="URL",
    envvar="SCRAPYD_URL",
    default=f"http://127.0.0.1:{_PORT}",
    help=f"Where scrapyd is. Default: SCRAPYD_URL, or http://127.0.0.1:{_PORT}.",
)
_project = click.option(
    "--project",
    metavar="NAME",
    default=_PROJECT,
    help=f"The project's name there. Default: {_PROJECT}.",
)


@main.command()
@click.argument("start", metavar="URL")
@_address
@_project
@click.option("--wait", is_flag=True, help="Follow the job, and exit as its crawl does.")
@click.option("--cron", metavar="WHEN", help="Print a crontab line that schedules it, instead.")
@flags(CrawlOptions, "start")
def schedule(address: str, project: str, wait: bool, cron: str | None, **given: object) -> None:
    """Have scrapyd audit a site. The job also compares it with its last crawl.

    Example: crawlgraph schedule example.com --since last --cron '0 3 * * 1'
    """
    from crawlgraph.scheduling.arguments import crontab_line, job_arguments
    from crawlgraph.scheduling.client import Scrapyd
    from crawlgraph.scheduling.job import data_folder

    scrapyd = Scrapyd(address, project)
    typed = job_arguments(given, scrapyd.is_local)
    if cron is not None:
        script = Path(sys.argv[0]).absolute()
        program = (
            [sys.executable, "-m", "analysis.cli"] if script.suffix == ".py" else [str(script)]
        )
        if os.getenv("CRAWLGRAPH_DATA") or os.getenv("XDG_DATA_HOME"):  # The login is there.
            program = ["env", f"CRAWLGRAPH_DATA={data_folder()}", *program]
        command = [*program, "schedule", f"--scrapyd={scrapyd.url}"]
        command += [f"--project={project}"] * (project != _PROJECT) + ["--wait"] * wait
        click.echo(crontab_line(cron, command, typed))
        if scrapyd.has_login:
            click.echo("scrapyd's login is left out of the line: put it in ~/.netrc.", err=True)
        return
    job = scrapyd.schedule(typed)
    click.echo(f"Scheduled job {job}")
    if wait:
        try:
            sys.exit(scrapyd.follow(job, lambda line: click.echo(line, err=True)))
        except KeyboardInterrupt:
            raise CrawlgraphError(f"No longer waiting. Job {job} goes on in scrapyd.") from None


@main.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", default=_PORT, help=f"Default: {_PORT}."
)
def scrapyd(port: int) -> None:
    """Run a scrapyd that serves this project. It listens on loopback until it is stopped.

    Example: crawlgraph scrapyd
    """
    if find_spec("scrapyd") is None:
        raise OptionError("scrapyd is not installed. Run: pip install 'scrapyd>=1.6,<2'")
    from crawlgraph.scheduling.server import serve

    serve(port)


@main.command()
@_address
@_project
def deploy(address: str, project: str) -> None:
    """Send this project to a scrapyd that is already running.

    Example: crawlgraph deploy --scrapyd https://scrapyd.example.com
    """
    from crawlgraph.scheduling.client import Scrapyd
    from crawlgraph.scheduling.egg import build_egg

    scrapyd = Scrapyd(address, project)
    click.echo(f"Deployed {project}, version {scrapyd.deploy(build_egg())}, to {scrapyd.url}")
