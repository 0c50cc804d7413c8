"""The user's own pipelines and middlewares, which have a say in what a crawl stores."""

import json

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object

from crawlgraph.errors import OptionError

CHANGE_ITEMS = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES")
_SETTINGS = (*CHANGE_ITEMS, "DOWNLOADER_MIDDLEWARES")


class UserComponents:
    """Make it before the add-on installs ours. Raises OptionError if one cannot be loaded."""

    def __init__(self, settings: BaseSettings):
        self.enabled: dict[str, str] = {}
        """The setting that names each, by its import path."""
        self.arguments: list[str] = []
        """The `-s` arguments that named any."""
        self._named: set[str] = set()
        for setting in _SETTINGS:
            named = {
                it if isinstance(it, str) else f"{it.__module__}.{it.__name__}": order
                for it, order in settings.getdict(setting).items()
            }
            self._named |= named.keys()
            self.enabled |= {path: setting for path in named if named[path] is not None}
            if settings.getpriority(setting) == SETTINGS_PRIORITIES["cmdline"]:
                self.arguments += ["-s", f"{setting}={json.dumps(named)}"]
        self.modules = {_module_of(*it) for it in self.enabled.items()}

    def check_has(self, earlier: dict[str, str]) -> None:
        """Raise OptionError if a component that a crawl began with is neither on nor off."""
        if path := min(earlier.keys() - self._named, default=None):
            raise OptionError(
                f"This crawl began with {path} in {earlier[path]}. Name it there again, with its "
                "priority, or with null to go on without it."
            )


def _module_of(path: str, setting: str) -> str:
    try:
        return str(load_object(path).__module__)
    except (ImportError, NameError, ValueError) as error:
        raise OptionError(
            f"Cannot load {path}, which {setting} names: {error}. Every command and scrapyd job "
            "finds a module that is in the project's settings folder."
        ) from None
