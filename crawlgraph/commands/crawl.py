"""`scrapy crawl`, with crawlgraph's messages and exit statuses."""

import argparse
import sys
from collections import defaultdict

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError

from crawlgraph.errors import CrawlgraphError
from crawlgraph.running import run
from crawlgraph.spiders.site import SiteSpider


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        # Scrapy keeps only the last of a repeated argument.
        self._given = defaultdict(list)
        for argument in opts.spargs:
            name, _, value = argument.partition("=")
            self._given[name].append(value)
        super().process_options(args, opts)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if args != [SiteSpider.name]:
            raise UsageError("Usage: scrapy crawl site -a start=URL", print_help=False)
        process = self.crawler_process
        assert isinstance(process, AsyncCrawlerProcess)
        try:
            run(process, process.create_crawler(SiteSpider), self._given)
        except CrawlgraphError as error:
            sys.stderr.write(f"Error: {error}\n")
            self.exitcode = error.exit_status
