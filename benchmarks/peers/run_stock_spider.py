"""Usage: run_stock_spider.py URL OUTPUT.jl CONCURRENCY. Keeps only each URL and its status."""

import re
import sys

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

url, output, concurrency = sys.argv[1:]


class StockSpider(CrawlSpider):
    name = "stock"
    rules = (Rule(LinkExtractor(allow="^" + re.escape(url)), callback="keep", follow=True),)

    def keep(self, response: Response) -> dict[str, object]:
        return {"url": response.url, "status": response.status}


process = AsyncCrawlerProcess(
    {
        "CONCURRENT_REQUESTS": int(concurrency),
        "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
        "FEEDS": {output: {"format": "jsonlines"}},
        "LOG_LEVEL": "ERROR",
        "REMOTE_CONTROL_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(StockSpider, start_urls=[url])
process.start()
