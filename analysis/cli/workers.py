"""The command that lends this machine to crawls that run on another."""

from analysis.cli.flags import flags
from analysis.cli.group import main
from crawlgraph.core.options import WorkerOptions


@main.command()
@flags(WorkerOptions)
def worker(**given: object) -> None:
    """Work for every crawl that uses a Redis. It fetches, renders and reads until stopped.

    Example: crawlgraph worker --redis redis://queue.example.com
    """
    from crawlgraph.spiders import runner

    runner.work(given)
