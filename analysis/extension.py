"""The `report` option. The add-on names this extension, so the crawler need not import it."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from analysis import analyze
from analysis.results.store import ResultStore
from crawlgraph.crawl.session import CrawlSession, session_of
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.folder import last_finished, reports_of

logger = logging.getLogger(__name__)


class Reports:
    """Writes the reports when a crawl has finished, and compares it with the site's last one."""

    def __init__(self, session: CrawlSession):
        self._session = session

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not session_of(crawler).options.report:
            raise NotConfigured
        reports = cls(session_of(crawler))
        crawler.signals.connect(reports._on_stop, signals.engine_stopped)
        return reports

    def _on_stop(self) -> None:
        session = self._session
        if session.file.metadata.finished and not session.failure:
            try:
                self._write(session.file.path)
            except Exception as error:  # Scrapy would log it, and exit with 0.
                session.failure = error

    def _write(self, db: Path) -> None:
        from analysis.api import Comparison
        from analysis.output.changes import in_words
        from analysis.output.terminal import in_brief

        options, store = self._session.options, ResultStore(db, {})
        folder = options.report if isinstance(options.report, Path) else reports_of(db)
        with analyze(db) as audit:
            audit.write(folder)
            store.save(audit)
            store.remember_options()
            lines = in_brief(audit.summary, audit.issues)
            if previous := last_finished(db, options):
                try:
                    with analyze(previous) as old:
                        comparison = Comparison(old, audit)
                        comparison.write(folder)
                        lines += [f"Since {previous.name}:", *in_words(comparison.summary)]
                except CrawlgraphError as error:
                    raise CrawlgraphError(
                        f"The reports are in {folder}, but the comparison failed. {error}"
                    ) from None
        if options.report is True and options.db is None:
            _point_latest_at(folder)
        logger.info("\n".join([*lines, f"Reports are in {folder.resolve()}"]))


def _point_latest_at(folder: Path) -> None:
    latest = folder.with_name("latest")
    with suppress(OSError):  # A convenience, which not every file system allows.
        if latest.is_symlink():
            latest.unlink()
        latest.symlink_to(folder.name)
