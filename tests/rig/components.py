"""Components such as a Scrapy user writes. Each acts on the URLs that name it."""

from scrapy import Request, Spider
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.http import HtmlResponse

from crawlgraph.core.items import LinksItem, PageItem


class Pipeline:
    def process_item(self, item):
        url = item.url if isinstance(item, PageItem) else item.source
        if url.endswith(
            ("/drop-both", "/drop-links" if isinstance(item, LinksItem) else "/drop-page")
        ):
            raise DropItem("not wanted")
        if url.endswith("/retitle") and isinstance(item, PageItem):
            item.document.title = "Changed"
        if url.endswith("/rename") and isinstance(item, PageItem):
            item.url += "d"
        if url.endswith("/raise"):
            raise ValueError("a slip")
        return None if url.endswith("/forget") else item


class Tagger:
    def process_item(self, item):
        if isinstance(item, PageItem) and item.document:
            item.document.title += " [EN]"
        return item


class DownloaderMiddleware:
    def process_request(self, request):
        if request.url.endswith(("/ignore-request", "/sitemap.xml")):
            raise IgnoreRequest("not this one")
        if request.url.endswith("/canned"):
            return HtmlResponse(request.url, body=b"<title>Canned</title>", encoding="utf-8")
        if request.url.endswith("/rewrite"):
            return request.replace(url=f"{request.url}n")
        return None

    def process_response(self, request, response):
        if response.status == 200 and response.css("title::text").get() == "Ignore me":
            raise IgnoreRequest
        return response


class SpiderMiddleware:
    async def process_start(self, start):
        async for output in start:
            if not (isinstance(output, Request) and output.url.endswith("/filter-request")):
                yield output

    async def process_spider_output(self, response, result):
        async for item in result:
            if not (isinstance(item, LinksItem) and item.source.endswith("/filter-links")):
                yield item
        if response.url.endswith("/add-requests"):
            for href in ("/added", "/", "/logout", "http://elsewhere.invalid/"):
                yield response.follow(href)
        yield {"seen": response.url}


class EarlyRequest:
    def __init__(self, crawler):
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    async def process_start(self, start):
        yield Request(f"{self.crawler.spider.options.start}early")
        async for output in start:
            yield output


class Titles(Spider):
    name = "titles"

    async def start(self):
        yield Request(self.url)

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
