"""Scrapy's own settings, for the jobs that a crawl does with components of its own."""

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawlgraph.core.declarations import as_text
from crawlgraph.errors import OptionError

_FIXED = "a crawl's limits are fixed. Leave URLs out with the exclude option"
_REFUSED = {
    "HTTPCACHE_ENABLED": "an audit must see the site as it is. Use the since option, as in -a "
    "since=last, to download only what has changed",
    "JOBDIR": "the crawl file is the queue. Resume with the db option",
    "COOKIES_ENABLED": "no page may change another. Send a session with the cookie option",
    "HTTPAUTH_USER": "credentials go to one origin only. Use the auth option",
    "REFERER_ENABLED": "a page must not depend on the way to it. Send one with the header option",
    "ROBOTSTXT_USER_AGENT": "robots.txt is matched with the user_agent option. Use that",
    "RETRY_HTTP_CODES": "408, 429 and 5xx are always tried again. Set how often with RETRY_TIMES",
    "DEPTH_PRIORITY": "the frontier decides what comes next. Use the order option",
    **dict.fromkeys(("DOWNLOAD_MAXSIZE", "REDIRECT_MAX_TIMES", "URLLENGTH_LIMIT"), _FIXED),
}


def with_settings(typed: dict[str, str], settings: BaseSettings) -> dict[str, str]:
    """Return the options, with those added that the user's settings imply.

    An option that is given wins. Raises OptionError for a setting that would have no effect.
    """

    def is_set(name: str) -> bool:
        return (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["addon"]

    for name, why in _REFUSED.items():
        if is_set(name) and str(settings[name]).lower() not in ("", "0", "false", "none"):
            raise OptionError(f"The setting {name} has no effect here, since {why}.")
    lines = (
        f"{name}: {it}" for name, it in settings.getdict("DEFAULT_REQUEST_HEADERS").items() if it
    )
    at_once = ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN")
    concurrency = min(map(settings.getint, filter(is_set, at_once)), default=None)
    implied = {
        "USER_AGENT": ("user_agent", settings["USER_AGENT"]),
        "DEPTH_LIMIT": ("max_depth", settings.getint("DEPTH_LIMIT") or None),
        "ROBOTSTXT_OBEY": ("robots", "obey" if settings.getbool("ROBOTSTXT_OBEY") else "ignore"),
        "DOWNLOAD_DELAY": ("delay", settings["DOWNLOAD_DELAY"]),
        "DOWNLOAD_TIMEOUT": ("timeout", settings["DOWNLOAD_TIMEOUT"]),
        **dict.fromkeys(at_once, ("concurrency", concurrency)),
    }
    typed = as_text(dict(it for name, it in implied.items() if is_set(name))) | typed
    if is_set("DEFAULT_REQUEST_HEADERS"):
        typed |= as_text({"header": [*lines, *typed.get("header", "").splitlines()]})
    return typed
