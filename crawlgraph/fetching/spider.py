"""What our handler and middlewares need of a spider."""

from scrapy import Spider
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawlgraph.core.options import CrawlOptions
from crawlgraph.fetching.throttle import Throttle

FORCED = SETTINGS_PRIORITIES["cmdline"] + 10
"""The priority of settings that have taken the user's own into account."""


class FetchingSpider(Spider):
    """A spider whose requests go through our handler and middlewares, which read these two."""

    def __init__(self, options: CrawlOptions, throttle: Throttle):
        super().__init__()
        self.options, self.throttle = options, throttle

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Keep the add-on, even if the user's ADDONS names only others."""
        super().update_settings(settings)
        addons = {"crawlgraph.addon.Addon": 0} | settings.getdict("ADDONS")
        settings.set("ADDONS", addons, FORCED)
