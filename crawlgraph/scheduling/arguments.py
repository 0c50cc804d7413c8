"""From what the user typed to the arguments of a job, or of a command that repeats it."""

from collections.abc import Mapping
from pathlib import Path

from crawlgraph.core.declarations import as_flags, as_text, declared, parse_options
from crawlgraph.core.options import CrawlOptions, gather, without_secrets
from crawlgraph.core.redis_url import split_password
from crawlgraph.crawl.open_crawl import read_named_files
from crawlgraph.crawl.recrawl import LAST, find_earlier
from crawlgraph.errors import OptionError
from crawlgraph.scheduling.job import CREDENTIALS, SECRETS


def job_arguments(given: Mapping[str, object], is_local: bool) -> dict[str, str]:
    """Return a job's arguments. For a local scrapyd, files are checked and paths made absolute."""
    asked = as_text(given)
    typed = {"report": "true"} | without_secrets(gather(asked))
    if "redis_password" in asked or split_password(asked.get("redis", ""))[1]:
        raise OptionError(
            "scrapyd shows a job's arguments in its log and in ps, so Redis's password cannot be "
            "among them. Set CRAWLGRAPH_REDIS_PASSWORD in scrapyd's environment."
        )
    if asked.keys() & SECRETS or typed["start"].strip() != asked["start"].strip():
        raise OptionError(
            "scrapyd shows a job's arguments in its log and in ps, so credentials cannot be "
            f"among them. Put them in {CREDENTIALS} in its data folder: a line such as "
            "`auth = user:password` under `[the.sites.host]`."
        )
    options = parse_options(CrawlOptions, typed)
    if is_local:
        read_named_files(options)
        paths = {name: it for name in typed if isinstance(it := getattr(options, name), Path)}
        if options.since and options.since.lower() != LAST:
            paths["since"] = Path(options.since).expanduser()
            find_earlier(options, paths["since"])
        typed |= {name: str(path.resolve()) for name, path in paths.items()}
    return typed


def recurring_arguments(typed: Mapping[str, str]) -> list[str]:
    """Return the words with which `crawlgraph schedule` starts a job like this again and again."""
    if "db" in typed:
        raise OptionError("A finished crawl is never overwritten, so leave --db out with --cron.")
    options = {
        name: value
        for name, value in typed.items()
        if name != "start" and (name, value) != ("report", "true")
    }
    return [*as_flags(declared(CrawlOptions), options), typed["start"].strip()]
