"""From what the user typed to the arguments of a job, or to a line of a crontab."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from crawlgraph.core.declarations import as_flags, as_text, declared, parse_options
from crawlgraph.core.options import CrawlOptions, gather, without_secrets
from crawlgraph.core.redis_url import split_password
from crawlgraph.crawl.open_crawl import read_named_files
from crawlgraph.crawl.recrawl import LAST, find_earlier
from crawlgraph.errors import OptionError
from crawlgraph.scheduling.job import CREDENTIALS, SECRETS

_FIELDS = {
    "minute": (0, 59, ""),
    "hour": (0, 23, ""),
    "day": (1, 31, ""),
    "month": (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    "weekday": (0, 7, "sun mon tue wed thu fri sat"),
}
_NICKNAMES = ("@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually")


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


def crontab_line(when: str, command: Sequence[str], typed: Mapping[str, str]) -> str:
    """Return the line that runs the command with these options at the times that `when` gives."""
    if "db" in typed:
        raise OptionError("A finished crawl is never overwritten, so leave --db out with --cron.")
    options = {
        name: value
        for name, value in typed.items()
        if name != "start" and (name, value) != ("report", "true")
    }
    words = [*command, *as_flags(declared(CrawlOptions), options), typed["start"].strip()]
    return " ".join([_checked(when), *map(_quoted, words)])


def _quoted(word: str) -> str:
    """cron ends a command at a bare %, and some crons halve two backslashes in a row."""
    quoted = shlex.quote(word)
    if not quoted.startswith("'"):
        return quoted.replace("%", r"\%")
    return re.sub(r"\\(?=\\)", r"\\''", quoted).replace("%", r"'\%'")


def _checked(when: str) -> str:
    fields = when.lower().split()
    if len(fields) == 1 and fields[0] in _NICKNAMES:
        return fields[0]
    if len(fields) != len(_FIELDS):
        raise OptionError(f"Option cron must be five fields, such as '0 3 * * 1', not {when!r}.")
    for field, (name, (low, high, names)) in zip(fields, _FIELDS.items(), strict=True):
        numbers = range(low, high + 1)
        allowed = {*names.split(), *map(str, numbers), *(f"{it:02}" for it in numbers)}
        for part in field.split(","):
            found = re.fullmatch(r"(?:\*|(\w+)-(\w+))(?:/[1-9]\d*)?|(\w+)", part)
            if not (found and allowed.issuperset(filter(None, found.groups()))):
                raise OptionError(f"Option cron: {field!r} is no {name}, which is {low} to {high}.")
    return " ".join(fields)
