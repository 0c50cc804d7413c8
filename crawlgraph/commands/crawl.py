"""`scrapy crawl`, with crawlgraph's messages and exit statuses."""

import argparse
import logging
import sys
from collections import defaultdict

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from crawlgraph.errors import CrawlgraphError
from crawlgraph.scheduling.job import CREDENTIALS, OUTCOME, data_folder, enter_job
from crawlgraph.spiders.runner import run, work
from crawlgraph.spiders.site import SiteSpider
from crawlgraph.spiders.worker import WorkerSpider

logger = logging.getLogger(__name__)


class Command(crawl.Command):
    """Runs the `site` and `worker` spiders through our runner, and any other as Scrapy does."""

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy keeps only the last of a repeated argument.
        self._given = defaultdict(list)
        for argument in opts.spargs:
            name, _, value = argument.partition("=")
            self._given[name].append(value)
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args not in ([SiteSpider.name], [WorkerSpider.name]):
            assert self.crawler_process is not None
            if not (args and args[0] in self.crawler_process.spider_loader.list()):
                raise UsageError("Usage: scrapy crawl site -a start=URL", print_help=False)
            super().run(args, opts)  # A spider of the user's own
            return
        process = self.crawler_process
        assert isinstance(process, AsyncCrawlerProcess)
        is_job = "_job" in self._given
        try:
            given = enter_job(self._given) if is_job else self._given
            if args == [WorkerSpider.name]:
                work(given, process)
            else:
                run(process, process.create_crawler(SiteSpider), given)
        except CrawlgraphError as error:
            self.exitcode = error.exit_status
            if is_job:
                logger.error("Error: %s", error)
                if "cookie or header option" in str(error):
                    logger.error("A job's credentials go in %s.", data_folder() / CREDENTIALS)
            else:
                sys.stderr.write(f"Error: {error}\n")
        if is_job:
            logger.critical("%s%d", OUTCOME, self.exitcode)
