"""The options of a crawl."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from crawlgraph import __version__
from crawlgraph.core import urls
from crawlgraph.core.declarations import (
    as_text,
    choice,
    declared,
    flag,
    named,
    names,
    number,
    option,
    parse_options,
    path,
    regex,
    text,
)
from crawlgraph.core.redis_url import redis_url, split_password
from crawlgraph.errors import OptionError

SITE_SECRETS = ("auth", "header", "cookie")

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_USER_INFO = re.compile(r"^((?:\w+://)?)([^/?#]*)@")


def _start(value: str) -> str:
    """The URL in its resolved form, but still without a scheme if it was typed without."""
    has_scheme = _SCHEME.match(value)
    url = urls.try_resolve(value if has_scheme else f"http://{value}")
    if url is None or value.startswith(("/", ".")):
        raise ValueError("an http or https URL, or a host such as example.com")
    return url if has_scheme or re.match("[^/]*:80(/|$)", value) else url.removeprefix("http://")


def _url_or_path(value: str) -> str:
    if urls.try_resolve(value, "http://site/") is None:
        raise ValueError("an http or https URL, or a path on the site")
    return value


def _content(value: str) -> str:
    import turbohtml

    try:
        turbohtml.parse("").select(value)
    except ValueError:
        raise ValueError("a CSS selector") from None
    return value


def _selector(value: str) -> str:
    from crawlgraph.core.selectors import to_xpath

    return to_xpath(value)


def _folder_or_flag(value: str) -> Path | bool:
    try:
        return flag(value)
    except ValueError:
        return path(value)


def _auth(value: str) -> str:
    if ":" not in text(value):
        raise ValueError("USER:PASSWORD")
    return value


def _header(value: str) -> tuple[str, str]:
    header = re.fullmatch(r"([A-Za-z0-9_.-]+)\s*:\s*(.*)", text(value))
    if header is None:
        raise ValueError("'Name: value'")
    return header[1], header[2]


def _redis_password() -> Any:
    return option(text, "PASSWORD", "The password of Redis.", secret=True, may_change=True)


@dataclass(frozen=True)
class CrawlOptions:
    """The options of `crawlgraph crawl` and `scrapy crawl site`, parsed and checked."""

    start: str = option(_start, "URL", "Where to start: a page, a sitemap or a bare host.", "")
    db: Path | None = option(
        path,
        "FILE",
        "The crawl file; an unfinished one resumes. By default crawls/<host>/<UTC time>.db.",
        may_change=True,
    )
    label: str | None = option(text, "TEXT", "A name for this crawl, kept in the file.")
    sitemap: tuple[str, ...] = option(
        _url_or_path, "URL", "A sitemap to read besides those that are found.", many=True
    )
    urls: Path | None = option(path, "FILE", "More URLs to crawl, as text, CSV or xlsx.")
    max_pages: int | None = option(
        number(int, 1), "N", "Request at most this many internal URLs.", may_change=True
    )
    max_depth: int | None = option(
        number(int, 0), "N", "Go at most this many clicks from the root."
    )
    order: str = option(
        choice("bfs", "dfs", "pagerank"),
        "bfs|dfs|pagerank",
        "What to fetch next: the nearest URL, the deepest, or the one with most rank so far.",
        "bfs",
    )
    include: tuple[re.Pattern[str], ...] = option(
        regex, "REGEX", "Crawl only URLs in which this is found, and the root.", many=True
    )
    exclude: tuple[re.Pattern[str], ...] = option(
        regex,
        "REGEX",
        "Skip URLs in which this is found. A resume may add more.",
        many=True,
        may_change=True,
    )
    actions: re.Pattern[str] | None = option(
        regex,
        "REGEX",
        "URLs that act, such as log-out links: 'none', or 'default|REGEX' to add to the list.",
    )
    subdomains: bool = option(flag, "", "Count the site's subdomains as the site.", False)
    drop_params: tuple[str, ...] = option(
        names, "NAMES", "Query parameters to take off internal URLs, as in 'utm_*,sid'.", ()
    )
    traps: str = option(
        choice("on", "off"), "on|off", "Sample the families of URLs that yield no content.", "on"
    )
    concurrency: int = option(
        number(int, 1, 256), "N", "Requests in flight at once.", 8, may_change=True
    )
    delay: float = option(
        number(float, 0, 3600), "SECONDS", "Least time between requests.", 0.0, may_change=True
    )
    timeout: float = option(
        number(float, 0.05, 3600), "SECONDS", "Time allowed for a request.", 30.0, may_change=True
    )
    user_agent: str = option(
        text, "TEXT", "Sent with requests, and matched in robots.txt.", f"crawlgraph/{__version__}"
    )
    robots: str = option(
        choice("obey", "ignore"),
        "obey|ignore",
        "Ignore robots.txt only on a site of your own, such as a staging copy.",
        "obey",
    )
    content: str | None = option(_content, "CSS", "The element that holds a page's main text.")
    extract: tuple[tuple[str, str], ...] = option(
        named(_selector, "NAME=SELECTOR"),
        "NAME=SELECTOR",
        "A CSS or XPath selector whose matches become a column of pages.csv.",
        many=True,
    )
    resources: str = option(
        choice("on", "off"), "on|off", "Check each image, script, style and other file once.", "on"
    )
    check_external: bool = option(flag, "", "Check each outside link and resource once.", False)
    render: bool = option(flag, "", "Load pages in Chromium, and run their JavaScript.", False)
    since: str | None = option(
        text, "FILE|last", "An earlier crawl: download only what changed, and recheck its pages."
    )
    report: Path | bool = option(
        _folder_or_flag,
        "DIR|true",
        "When the crawl ends, write its reports, and compare it with the site's previous crawl.",
        False,
        may_change=True,
    )
    auth: str | None = option(
        _auth, "USER:PASSWORD", "HTTP basic authentication.", secret=True, may_change=True
    )
    header: tuple[tuple[str, str], ...] = option(
        _header, "'NAME: VALUE'", "A request header.", many=True, secret=True, may_change=True
    )
    cookie: str | None = option(
        text, "'NAME=VALUE; ...'", "Cookies to send.", secret=True, may_change=True
    )
    ca_file: Path | None = option(
        path, "FILE", "A PEM certificate to trust besides the system's.", may_change=True
    )
    insecure: bool = option(
        flag, "", "Do not verify the start site's own certificate.", False, may_change=True
    )
    redis: str | None = option(
        redis_url, "URL", "Have the workers at this Redis fetch the pages.", may_change=True
    )
    redis_password: str | None = _redis_password()

    def __post_init__(self) -> None:
        if not self.start:
            raise OptionError("Say where to start, as in: -a start=https://example.com/")
        if len(dict(self.extract)) < len(self.extract):
            raise OptionError("Option extract names the same column twice.")

    @property
    def start_urls(self) -> list[str]:
        """The URLs that `start` may mean, the likeliest first."""
        if self.start.startswith(("http://", "https://")):
            return [self.start]
        secure, plain = (urls.resolve(f"{scheme}://{self.start}") for scheme in ("https", "http"))
        assert secure is not None
        assert plain is not None
        other_port = urls.host_and_port(secure)[1] and not urls.origin(secure).endswith("443")
        return [plain, secure] if other_port else [secure, plain]

    @property
    def has_credentials(self) -> bool:
        return bool(self.auth or self.header or self.cookie)


@dataclass(frozen=True)
class WorkerOptions:
    """The options of `crawlgraph worker` and `scrapy crawl worker`, parsed and checked."""

    redis: str = option(
        redis_url, "URL", "Required. The Redis at which crawls ask for workers.", ""
    )
    redis_password: str | None = _redis_password()

    def __post_init__(self) -> None:
        if not self.redis:
            raise OptionError("Say where Redis is, as in: --redis redis://host (-a redis=…)")


def without_scrapyds_own(arguments: Mapping[str, object]) -> dict[str, object]:
    """Return the arguments without those that scrapyd adds, which begin with an underscore."""
    return {name: value for name, value in arguments.items() if not name.startswith("_")}


def gather(given: Mapping[str, object], options: type[Any] = CrawlOptions) -> dict[str, str]:
    """Return the options as typed, with secrets from the environment and taken out of URLs."""
    from_environment = {
        name: os.environ.get(f"CRAWLGRAPH_{name.upper()}") or None
        for name, declaration in declared(options).items()
        if declaration.secret
    }
    typed = as_text(from_environment) | as_text(given)
    if user_info := _USER_INFO.match(typed.get("start", "").strip()):
        user, _, password = user_info[2].partition(":")
        typed["auth"] = f"{unquote(user)}:{unquote(password)}"
        typed["start"] = user_info[1] + user_info.string[user_info.end() :]
    if "sitemap" in typed:
        typed["sitemap"] = re.sub(r"(?m)(?<=://)[^/?#\n]*@", "", typed["sitemap"])
    if "redis" in typed:
        typed["redis"], password = split_password(typed["redis"])
        typed |= {"redis_password": password} if password else {}
    return typed


def without_secrets(typed: Mapping[str, str]) -> dict[str, str]:
    """Return the options that may be stored or shown."""
    known = declared(CrawlOptions)
    return {name: value for name, value in typed.items() if not known[name].secret}


def resumed(earlier: Mapping[str, str], typed: Mapping[str, str]) -> dict[str, str]:
    """Return the options of a resumed crawl, or raise OptionError if a fixed one has changed."""
    merged = {**earlier, **typed}
    # What was skipped is not looked at again, so an earlier exclusion has to stay.
    if excluded := [line for it in (earlier, typed) for line in it.get("exclude", "").splitlines()]:
        merged["exclude"] = "\n".join(dict.fromkeys(excluded))
    before, after = parse_options(CrawlOptions, earlier), parse_options(CrawlOptions, merged)
    for name, declaration in declared(CrawlOptions).items():
        if not declaration.may_change and getattr(before, name) != getattr(after, name):
            was = repr(earlier[name]) if name in earlier else "not set"
            raise OptionError(
                f"{typed['db']} holds a crawl whose {name} was {was}. Only budget, pace, exclude, "
                "redis and credentials may change on resuming: "
                f"keep {name} as it was, or name a new db."
            )
    return merged
