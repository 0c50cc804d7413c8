"""The commands that work with scrapyd."""

import os
import sys
from datetime import datetime
from pathlib import Path

import click

from analysis.cli.flags import flags
from analysis.cli.group import main
from crawlgraph.core import platforms
from crawlgraph.core.extras import require_extra
from crawlgraph.core.options import CrawlOptions
from crawlgraph.errors import CrawlgraphError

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
@click.option(
    "--cron",
    metavar="WHEN",
    help="Instead, print a crontab line that schedules it; on Windows, a Task Scheduler command.",
)
@flags(CrawlOptions, "start")
def schedule(address: str, project: str, wait: bool, cron: str | None, **given: object) -> None:
    """Have scrapyd audit a site. The job also compares it with its last crawl.

    Example: crawlgraph schedule example.com --since last --cron '0 3 * * 1'
    """
    from crawlgraph.scheduling.arguments import job_arguments, recurring_arguments
    from crawlgraph.scheduling.client import Scrapyd

    scrapyd = Scrapyd(address, project)
    typed = job_arguments(given, scrapyd.is_local)
    if cron is not None:
        words = ["schedule", f"--scrapyd={scrapyd.url}"]
        words += [f"--project={project}"] * (project != _PROJECT) + ["--wait"] * wait
        click.echo(_recurring(cron, [*words, *recurring_arguments(typed)], typed["start"]))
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


def _recurring(when: str, words: list[str], start: str) -> str:
    """The line that has this system's clock run crawlgraph with these words."""
    from crawlgraph.scheduling.cron import crontab_line, parse_times
    from crawlgraph.scheduling.job import data_folder, site_name
    from crawlgraph.scheduling.task_scheduler import registering_command

    times, script = parse_times(when), Path(sys.argv[0]).absolute()
    as_module = [sys.executable, "-P", "-m", "analysis.cli"]
    if platforms.is_windows():
        name, today = f"crawlgraph {site_name(start)}", datetime.now().astimezone().date()
        command = registering_command(name, times, [*as_module, *words], today)
        click.echo("Windows has no cron. Paste this into PowerShell:", err=True)
        if os.getenv("CRAWLGRAPH_DATA"):
            return f"setx CRAWLGRAPH_DATA {platforms.shell_word(data_folder())}; {command}"
        return command
    program = as_module if script.suffix == ".py" else [str(script)]
    if os.getenv("CRAWLGRAPH_DATA") or os.getenv("XDG_DATA_HOME"):  # The login is there.
        program = ["env", f"CRAWLGRAPH_DATA={data_folder()}", *program]
    return crontab_line(times, [*program, *words])


@main.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", default=_PORT, help=f"Default: {_PORT}."
)
def scrapyd(port: int) -> None:
    """Run a scrapyd that serves this project. It listens on loopback until it is stopped.

    Example: crawlgraph scrapyd
    """
    require_extra("scrapyd", "This command")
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
