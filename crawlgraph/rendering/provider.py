"""How scrapy-playwright gets its browser."""

import logging
import os
import re
from contextlib import suppress

from playwright.async_api import Browser, Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

from crawlgraph.core import platforms
from crawlgraph.core.subprocesses import allow_subprocesses
from crawlgraph.errors import CrawlgraphError
from crawlgraph.rendering.chromium import FLAGS, HOW_TO_INSTALL

logger = logging.getLogger(__name__)

_LAUNCH_MILLISECONDS = 60_000


def _cause(error: Error) -> str:
    """Playwright's message holds all that the program wrote, most of it harmless."""
    said = re.findall(r"\[err\] (.+)", error.message) or error.message.splitlines()[:1]
    fatal = [line for line in said if ":FATAL:" in line]
    return re.sub(r"^\[.*?\] ", "", (fatal or said)[-1]).rstrip(".")


class ChromiumProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Launches the `executable_path` of the launch options, in its sandbox wherever it can."""

    _has_warned = False

    async def start(self) -> None:
        allow_subprocesses()  # Playwright's driver is one.
        await super().start()

    async def launch_browser(self) -> Browser:
        if not platforms.is_root():  # Chromium has no sandbox for root.
            with suppress(Error):
                return await self._launch(sandbox=True)
        try:
            browser = await self._launch(sandbox=False)
        except Error as error:
            program = self.config.launch_options["executable_path"]
            raise CrawlgraphError(
                f"{program} does not start as Chromium: {_cause(error)}. {HOW_TO_INSTALL}"
            ) from None
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "Chromium runs without its sandbox, which needs an ordinary user and user "
                "namespaces. Render only sites that you trust."
            )
        return browser

    async def _launch(self, sandbox: bool) -> Browser:
        browser: Browser = await self.browser_type.launch(
            executable_path=self.config.launch_options["executable_path"],
            args=FLAGS,
            ignore_default_args=["--disable-popup-blocking"],
            chromium_sandbox=sandbox,
            # The site's credentials may be in the environment.
            env={name: it for name, it in os.environ.items() if not name.startswith("CRAWLGRAPH_")},
            handle_sigint=False,  # Ctrl-C is for the crawl to handle.
            timeout=_LAUNCH_MILLISECONDS,
        )
        return browser
