"""A scrapyd on loopback that serves this project, and keeps its files in the data folder."""

import os
import secrets
import socket
import sys
from pathlib import Path
from typing import Any

from scrapyd.__main__ import ServerOptions
from scrapyd.__main__ import main as run_scrapyd
from scrapyd.interfaces import IEnvironment
from scrapyd.webservice import Schedule as StockSchedule
from scrapyd.website import Root as StockRoot
from twisted.web import error, pages, server

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.files import file_errors
from crawlgraph.core.options import CrawlOptions, WorkerOptions, gather, without_secrets
from crawlgraph.core.platforms import network_error
from crawlgraph.errors import CrawlgraphError
from crawlgraph.scheduling.job import (
    PROJECT,
    SECRETS,
    data_folder,
    forget_shared_credentials,
    new_job_id,
    put_aside,
)
from crawlgraph.scheduling.login import require_login

_CONFIG = f"""\
# Written afresh at each start.
[settings]
default = settings
{PROJECT} = settings

[scrapyd]
bind_address = 127.0.0.1
http_port = {{port}}
poll_interval = 0.5
jobs_to_keep = 1000
finished_to_keep = 1000
jobstorage = scrapyd.jobstorage.SqliteJobStorage
webroot = {__name__}.Root

[services]
schedule.json = {__name__}.Schedule
"""
_SCRAPYDS_OWN = ("project", "spider", "_version", "jobid", "priority", "setting")


def serve(port: int) -> None:
    """Be a scrapyd on this port, until a signal comes."""
    port = int(os.getenv("SCRAPYD_HTTP_PORT") or port)  # scrapyd prefers the variable.
    _check_free(port)
    os.environ["CRAWLGRAPH_DATA"] = str(data := data_folder())
    with file_errors("write to", data):
        (folder := data / "scrapyd").mkdir(parents=True, exist_ok=True, mode=0o700)
        (folder / "scrapy.cfg").write_text(_CONFIG.format(port=port), "utf-8")
        require_login(port)
        os.chdir(folder)
    forget_shared_credentials()
    project = str(Path(__file__).parents[2])
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), project]))
    os.umask(0o077)
    sys.argv = ["scrapyd", *["--pidfile="] * ("pidfile" in ServerOptions())]
    run_scrapyd()


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as problem:
        raise CrawlgraphError(
            f"Cannot listen on port {port}: {network_error(problem.errno or 0).capitalize()}. "
            "Name another with --port."
        ) from None


class Root(StockRoot):  # type: ignore[misc]
    """scrapyd runs what it is sent, and lets any web page in the user's browser send it."""

    def __init__(self, config: Any, app: Any):
        super().__init__(config, app)
        # scrapyd would force [settings] on a job that has an egg. One without reads scrapy.cfg.
        app.getComponent(IEnvironment).settings.clear()

    def getChildWithDefault(self, path: bytes, request: server.Request) -> Any:  # noqa: N802
        is_local = str(request.getHeader("Host")).partition(":")[0] in ("127.0.0.1", "localhost")
        if request.getHeader("Origin") or not is_local:
            return pages.forbidden(message="This scrapyd answers programs on its own machine.")
        return super().getChildWithDefault(path, request)


class Schedule(StockSchedule):  # type: ignore[misc]
    """Refuses bad options at once, keeps every value of a repeated one, and hides secrets."""

    def render_POST(self, txrequest: server.Request) -> Any:  # noqa: N802
        arguments = txrequest.args
        assert arguments is not None
        given = {
            name.decode(): b"\n".join(values).decode()
            for name, values in arguments.items()
            if name.decode() not in _SCRAPYDS_OWN
        }
        try:
            if arguments.get(b"spider") == [b"worker"]:
                typed = gather(given, WorkerOptions)
                parse_options(WorkerOptions, typed)
                job = f"worker-{secrets.token_hex(4)}"
            else:
                typed = gather(given)
                job = new_job_id(parse_options(CrawlOptions, typed).start)
        except CrawlgraphError as problem:
            raise error.Error(400, str(problem).encode()) from None
        if b"jobid" in arguments:
            self._decline_a_twin(arguments[b"jobid"][0].decode())
        for name in given:
            del arguments[name.encode()]
        defaults = {"project": PROJECT, "jobid": job, **without_secrets(typed)}
        for name, value in defaults.items():
            arguments.setdefault(name.encode(), [value.encode()])
        result = super().render_POST(txrequest)
        if credentials := {name: typed[name] for name in SECRETS if name in typed}:
            put_aside(result["jobid"], credentials)
        return result

    def _decline_a_twin(self, job: str) -> None:
        """Two `crawlgraph schedule` commands may both have found the site free."""
        site, mark, _ = job.partition("@")
        jobs = [process.job for process in self.root.launcher.processes.values()]
        jobs += [it["_job"] for queue in self.root.poller.queues.values() for it in queue.list()]
        if mark and any(other.startswith(site + mark) for other in jobs):
            raise error.Error(409, f"a crawl of {site} is already pending or running".encode())
