"""What the user sees while a crawl runs: a live line on a terminal, a few log lines off one."""

import logging
import shutil
import sys
import time
from datetime import timedelta
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.logformatter import LogFormatter
from scrapy.utils.asyncio import create_looping_call

from crawlgraph.core.families import as_regex, shown
from crawlgraph.core.items import Reason
from crawlgraph.core.platforms import shell_word
from crawlgraph.core.text import counted
from crawlgraph.crawl.session import CrawlSession, session_of
from crawlgraph.store.snapshot import Snapshot

logger = logging.getLogger(__name__)

_TICK = 0.25
_FIRST_LINE = 10.0
_LAST_LINE = 300.0
_WORTH_A_HINT = 300
_ERASE = "\r\x1b[K"


class QuietFormatter(LogFormatter):
    """Spares the cost of describing each request and item."""

    def crawled(self, *_: Any, **__: Any) -> Any:
        return None

    scraped = dropped = crawled


class Progress(logging.Filter):
    """The extension that shows a crawl's progress, and its result in a line or two."""

    def __init__(self, crawler: Crawler):
        super().__init__()
        self._crawler, self._session = crawler, session_of(crawler)
        settings = crawler.settings
        self._live = sys.stderr.isatty() and settings.getbool("LOG_ENABLED")
        self._timer = create_looping_call(self._tick)
        self._began = time.monotonic()
        self._next_line = _FIRST_LINE
        self._told_delay = False
        self._line = self._hint = ""
        self._queued, self._count_again_at = 0, 0.0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        progress = cls(crawler)
        crawler.signals.connect(progress._open, signals.spider_opened)
        crawler.signals.connect(progress._close, signals.spider_closed)
        return progress

    def _open(self) -> None:
        session = self._session
        verb = "Resuming" if session.file.resumed else "Crawling"
        logger.info("%s %s into %s", verb, session.options.start, session.file.path)
        if session.options.since:
            earlier = session.file.metadata.since
            logger.info(
                f"The earlier crawl is {earlier}" if earlier else "There is no earlier crawl."
            )
        for handler in logging.root.handlers:
            handler.addFilter(self)
        self._timer.start(_TICK, now=False)

    def filter(self, record: logging.LogRecord) -> bool:
        """Clear the live line before anything else is written over it."""
        self._show("")
        return True

    def _show(self, line: str) -> None:
        if self._live and (line or self._line):
            sys.stderr.write(_ERASE + line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()
            self._line = line

    def _tick(self) -> None:
        session, seconds = self._session, time.monotonic() - self._began
        if session.failure or not self._crawler.crawling:
            return
        if not self._told_delay and (delay := session.robots.longest_delay):
            self._told_delay = True
            cost = f"each 1,000 URLs will take {_duration(delay * 1000)}"
            logger.info("robots.txt sets a Crawl-delay of %g s: %s.", delay, cost)
        if not session.file.metadata.preflight_done:
            self._show("Reading robots.txt and sitemaps")
            return
        self._look_at_the_queue()
        if self._live:
            self._show(self._figures(seconds))
        elif seconds >= self._next_line:
            self._next_line += min(self._next_line, _LAST_LINE)
            logger.info(self._figures(seconds))

    def _figures(self, seconds: float) -> str:
        frontier = self._session.frontier
        outages, resources = frontier.outages, self._session.resources
        if resources.waiting:
            return (
                f"{frontier.fetched:,} fetched; checking images, scripts and other files: "
                f"{resources.checked:,} done, {len(resources.waiting):,} to go"
            )
        return (
            f"{frontier.fetched:,} fetched, {self._queued:,} queued, "
            f"{outages.answers / seconds:,.1f} a second, {counted(outages.errors, 'error')}"
            f"{self._hint}"
        )

    def _look_at_the_queue(self) -> None:
        """Counting a million takes a while, and must not take from the crawl."""
        if (began := time.monotonic()) >= self._count_again_at:
            frontier = self._session.frontier
            self._queued = frontier.table.count_queued()
            if frontier.fetched >= _WORTH_A_HINT:
                self._hint = _hint(frontier.sampler.fills_the_queue())
            self._count_again_at = began + 200 * (time.monotonic() - began)

    def _close(self) -> None:
        session = self._session
        if self._timer.running:
            self._timer.stop()
        self._show("")
        for handler in logging.root.handlers:
            handler.removeFilter(self)
        if session.file.metadata.finished:
            seconds = time.monotonic() - self._began
            logger.info(
                "Done: %s fetched. This run took %s and met %s.",
                counted(session.frontier.fetched, "URL"),
                _duration(seconds),
                counted(session.frontier.outages.errors, "error"),
            )
            if checked := session.resources.checked:
                logger.info("It checked %s, such as images.", counted(checked, "resource"))
            if session.options.max_pages:
                _tell_what_is_left(session, self._hint)
            if session.recrawl:
                logger.info("Pages that had not changed: %s.", f"{session.recrawl.carried:,}")


def _hint(family: str | None) -> str:
    if family is None:
        return ""
    return f"; mostly {shown(family)}, which --exclude {shell_word(as_regex(family))} would stop"


def _tell_what_is_left(session: CrawlSession, hint: str) -> None:
    with Snapshot(session.file.path) as crawl:
        left = crawl.count_unfetched().get(Reason.MAX_PAGES)
    if left:
        logger.info(
            "--max-pages left %s unread%s. To go on%s: %s",
            counted(left, "known URL"),
            hint,
            ", with the same credentials" if session.options.has_credentials else "",
            session.resuming_command(),
        )


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 100 else str(timedelta(seconds=round(min(seconds, 1e9))))
