"""Running a spider to its end, for `scrapy crawl` and the `crawlgraph` command alike."""

import logging
import signal
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from traceback import walk_tb

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from crawlgraph.core import platforms
from crawlgraph.crawl.session import CrawlSession, session_of
from crawlgraph.crawl.tracing import Tracing
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.parse_pool import relax_collector
from crawlgraph.spiders.site import SiteSpider
from crawlgraph.spiders.tracer import TracerSpider
from crawlgraph.spiders.worker import WorkerSpider

logger = logging.getLogger(__name__)


def crawl(given: Mapping[str, object], command: str = "crawl") -> Path:
    """Crawl with these options, from any folder, and return the path of the crawl file."""
    process = _process()
    return run(process, process.create_crawler(SiteSpider), given, command)


def work(given: Mapping[str, object], process: AsyncCrawlerProcess | None = None) -> None:
    """Be a worker until a signal comes."""
    process = process or _process()
    _run_to_end(process, process.create_crawler(WorkerSpider), given)


def trace(tracing: Tracing, given: Mapping[str, object]) -> None:
    """Fill in the chains of a tracing, with these crawl options, unless a signal comes."""
    process = _process()
    crawler = process.create_crawler(TracerSpider)
    _run_to_end(process, crawler, {**given, "tracing": tracing})
    if isinstance(crawler.spider, TracerSpider) and crawler.spider.failure:
        raise crawler.spider.failure


def _process() -> AsyncCrawlerProcess:
    settings = Settings()
    settings.setmodule("settings", priority="project")
    return AsyncCrawlerProcess(settings)


def _run_to_end(
    process: AsyncCrawlerProcess, crawler: Crawler, given: Mapping[str, object]
) -> None:
    task = process.crawl(crawler, **given)
    relax_collector()
    handlers = {number: signal.getsignal(number) for number in platforms.STOP_SIGNALS}
    process.start()
    for number, handler in handlers.items():  # Scrapy's would swallow a Ctrl-C during the analysis.
        signal.signal(number, handler)
    if task.done() and not task.cancelled():
        task.result()


def run(
    process: AsyncCrawlerProcess,
    crawler: Crawler,
    given: Mapping[str, object],
    command: str = "crawl",
) -> Path:
    """Crawl, and return the file. Raises CrawlgraphError with the `command` that resumes it."""
    _run_to_end(process, crawler, given)
    return outcome(crawler, command)


def outcome(crawler: Crawler, command: str = "crawl") -> Path:
    """Return the file of a crawl that has ended, or raise CrawlgraphError unless it finished."""
    if crawler.spider is None:
        raise CrawlgraphError("Stopped before the crawl began.")
    session = session_of(crawler)
    if session.failure or not session.file.metadata.finished:
        raise CrawlgraphError(_cause(session) + _how_to_resume(session, command))
    return session.file.path


def _cause(session: CrawlSession) -> str:
    failure = session.failure
    if failure is None:
        if session.close_reason in ("", "shutdown", "finished"):  # A signal came.
            return "Stopped before the end."
        return f"Stopped before the end, by {session.close_reason}."
    if isinstance(failure, CrawlgraphError):
        return str(failure)
    if isinstance(failure, sqlite3.OperationalError):
        return f"Cannot write {session.file.path}: {failure}. Check that the disk has room."
    for frame, _ in walk_tb(failure.__traceback__):
        if (module := frame.f_globals["__name__"]) in session.components.modules:
            logger.error("A component of yours raised this:", exc_info=failure)
            return f"The crawl stopped on an error in {module}: {failure!r}."
    logger.error("crawlgraph has a fault. Please report it with these lines:", exc_info=failure)
    return f"The crawl stopped on an error of crawlgraph's own: {failure!r}."


def _how_to_resume(session: CrawlSession, command: str) -> str:
    metadata = session.file.metadata
    if isinstance(session.failure, CrawlgraphError) and (
        metadata.finished or not metadata.preflight_done
    ):
        return ""
    credentials = ", with the same credentials" if session.options.has_credentials else ""
    resume = session.resuming_command(command)
    return f"\nThe work so far is saved. Resume it{credentials}:\n  {resume}"
