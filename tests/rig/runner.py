"""Running the real commands, and reading what they leave."""

import asyncio
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from analysis import analyze
from analysis.model.columns import as_dicts
from crawlgraph.spiders.runner import outcome
from crawlgraph.spiders.site import SiteSpider
from tests.rig.forks import can_fork, run_forked

ROOT = Path(__file__).parents[2]
_TIMEOUT = 120
QUICK = {"CRAWLGRAPH_BACKOFF": 0.01, "CRAWLGRAPH_PATIENCE": 0.3}
LIKE_WINDOWS = {
    "PYTHONPATH": f"{ROOT / 'tests/rig/like_windows'}{os.pathsep}{ROOT}",
    "PYTHONIOENCODING": "cp1252",
    "PYTHONWARNDEFAULTENCODING": "1",
}


def environment(**more):
    kept = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)  # Each command would compile the project again.
    return kept | {"PYTHONPATH": str(ROOT), "SCRAPY_SETTINGS_MODULE": "settings"} | more


def scrapy_command(start, settings=(), **options):
    command = [sys.executable, "-m", "scrapy", "crawl", "site"]
    for name, values in {"start": start, **options}.items():
        for value in values if isinstance(values, list) else [values]:
            command += ["-a", f"{name}={value}"]
    for name, value in (QUICK | dict(settings)).items():
        command += ["-s", f"{name}={value}"]
    return command


def cli_command(*arguments):
    return [sys.executable, "-m", "analysis.cli", *map(str, arguments)]


def run(command, folder, env=(), **more):
    """A command that needs no start-up of its own runs in a fork."""
    if can_fork(command, env) and not more:
        done = run_forked(command, folder, environment(**dict(env)), _TIMEOUT)
    else:
        how = {"capture_output": True, "text": True, "timeout": _TIMEOUT, **more}
        how.setdefault("encoding", dict(env).get("PYTHONIOENCODING"))
        done = subprocess.run(command, cwd=folder, env=environment(**dict(env)), **how)
    assert "Warning:" not in done.stderr, done.stderr
    return done


def crawl_in_process(start, settings=(), **options):
    """Run the real spider in this process, and return the path of its file."""
    return outcome(run_in_process(SiteSpider, settings, start=start, **options))


def run_in_process(spider, settings, **arguments):
    project = Settings()
    project.setmodule("settings")
    # Twisted's reactor could be run only once, and the machine's proxy is not for loopback.
    own = {"TWISTED_REACTOR_ENABLED": False, "HTTPPROXY_ENABLED": False}
    project.update(QUICK | own | dict(settings))

    async def to_the_end():
        crawler = Crawler(spider, project)
        await crawler.crawl_async(**arguments)
        return crawler

    return asyncio.run(to_the_end())


def query(db, sql):
    with closing(sqlite3.connect(f"file:{db}?mode=ro", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


@dataclass
class Crawled:
    """A crawl file. URLs on `origin` are shown as paths."""

    db: Path
    origin: str
    log: str = ""

    def short(self, value):
        if isinstance(value, dict):
            return {name: self.short(member) for name, member in value.items()}
        if isinstance(value, list):
            return list(map(self.short, value))
        return value.replace(f"{self.origin}/", "/") if isinstance(value, str) else value

    @cached_property
    def urls(self):
        """The `pages` view, by path."""
        return {row["url"]: row for row in self.short(query(self.db, "SELECT * FROM pages"))}

    @property
    def pages(self):
        return {url for url, row in self.urls.items() if row["word_count"] is not None}

    def outcome(self, path):
        row = self.urls[path]
        return row["state"], row["reason"] or row["status"]

    def links(self, source="/"):
        rows = self.short(query(self.db, "SELECT * FROM links"))
        return [row for row in rows if row["source"] == source]

    def targets(self, source="/"):
        return [link["target"] for link in self.links(source)]

    def text(self, path="/"):
        with analyze(self.db) as audit:
            return audit.graph.text(audit.graph.number(self.origin + path))

    def report(self, name, **options):
        with analyze(self.db, **options) as audit:
            return self.short(list(as_dicts(getattr(audit, name))))

    def column(self, report, name, **options):
        return {row["url"]: row[name] for row in self.report(report, **options)}

    def found(self, report, **options):
        """The URLs of each issue in a report."""
        issues = {}
        for row in self.report(report, **options):
            if row["issue"]:
                issues.setdefault(row["issue"], set()).add(row.get("url") or row["source"])
        return issues

    def summary(self, **options):
        with analyze(self.db, **options) as audit:
            return self.short(audit.summary)

    def reports(self, folder, **options):
        """Every report as written, less the timings."""
        with analyze(self.db, **options) as audit:
            audit.pages["response_time"] = None
            audit.summary.update(started=None, finished=None)
            audit.write(folder)
        return {file.name: file.read_text() for file in folder.glob("[!.]*")}
