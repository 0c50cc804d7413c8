"""Scrapy settings: add your own components here. `crawlgraph/addon.py` has crawlgraph's.

What differs from one crawl to the next is a crawl option instead.
"""

BOT_NAME = "crawlgraph"
ADDONS = {"crawlgraph.addon.Addon": 0}
SPIDER_MODULES = ["crawlgraph.spiders"]
COMMANDS_MODULE = "crawlgraph.commands"

FEED_MODE = "create"

# No port listens.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
LOG_LEVELS = {
    "scrapy": "WARNING",
    "asyncio": "WARNING",
    "filelock": "WARNING",
    "scrapy-playwright": "ERROR",
}
LOG_FORMAT = "%(message)s"
