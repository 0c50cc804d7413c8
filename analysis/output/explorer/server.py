"""From an HTTP request to a view, and back. Views run one at a time; heavy work is in tasks."""

import asyncio
import socket
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress

from aiohttp import web
from multidict import MultiDict
from polars.exceptions import ComputeError

from analysis.output.explorer.guard import SCRIPTS, Guard, add_headers
from analysis.output.explorer.request import Answer, Download, GoTo, Page, Request
from analysis.output.explorer.views import audit, content, crawls, findings, one_url, tree, trials
from analysis.output.html.page import render
from analysis.results.opened import Results
from analysis.tools.workspace.folder import Workspace
from analysis.tools.workspace.runs import Runs
from analysis.tools.workspace.tasks import NotReady
from crawlgraph.core.platforms import network_error
from crawlgraph.errors import CrawlgraphError, OptionError

_VIEWS: dict[tuple[str, str], Callable[[Request], Answer]] = {
    ("GET", ""): crawls.home,
    ("GET", "crawls"): crawls.listing,
    ("POST", "crawls"): crawls.start,
    ("GET", "progress"): crawls.progress,
    ("POST", "stop"): crawls.stop,
    ("POST", "resume"): crawls.resume,
    ("GET", "overview"): audit.overview,
    ("GET", "tickets"): audit.tickets,
    ("GET", "ticket"): audit.ticket,
    ("GET", "tables"): audit.tables,
    ("GET", "table"): audit.table,
    ("GET", "report"): audit.report,
    ("GET", "issues"): findings.issues,
    ("GET", "issue"): findings.issue,
    ("GET", "accepted"): findings.accepted,
    ("POST", "accept"): findings.accept,
    ("POST", "take-back"): findings.take_back,
    ("GET", "find"): one_url.find,
    ("GET", "url"): one_url.url,
    ("GET", "content"): content.content,
    ("GET", "tree"): tree.tree,
    ("GET", "simulate"): trials.simulate,
    ("GET", "compare"): trials.compare,
}
_NEED_NO_RESULTS = ("", "crawls", "progress", "stop", "resume")
_LONGEST_ADDRESS = 100_000


def listen(port: int) -> socket.socket:
    """Return a socket on loopback, at any free port for 0."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = network_error(error.errno or 0).capitalize()
        raise OptionError(f"Cannot serve on port {port}: {cause}. Name another --port.") from None


class Explorer:
    """The app for one folder."""

    def __init__(self, workspace: Workspace, runs: Runs, listener: socket.socket):
        self._workspace, self._runs, self._listener = workspace, runs, listener
        self.guard = Guard(listener.getsockname()[1])
        self._warmed: Results | None = None

    def serve(self) -> None:
        """Answer until a signal comes."""
        app = web.Application(handler_args={"max_line_size": _LONGEST_ADDRESS})
        app.router.add_route("*", "/{path:.*}", self._handle)
        app.on_response_prepare.append(add_headers)
        web.run_app(app, sock=self._listener, print=None, access_log=None, shutdown_timeout=1)

    async def _handle(self, asked: web.Request) -> web.StreamResponse:
        self.guard.check(asked)
        query = MultiDict(asked.query)
        query.extend(it for it in (await asked.post()).items() if isinstance(it[1], str))  # type: ignore[misc]
        request = Request(asked.path.split("/", 2)[-1], query, self._workspace, self._runs)
        answer = _answer(asked.method.replace("HEAD", "GET"), request)
        if isinstance(answer, GoTo):
            raise web.HTTPSeeOther(answer.address)
        if isinstance(answer, Download):
            return await _stream(asked, answer)
        if request.has_results and request.results is not self._warmed:
            self._warmed = request.results
            _bit_by_bit(request.results.warm_up())
        return web.Response(
            text=_html(request, answer), content_type="text/html", status=answer.status
        )


def _answer(method: str, request: Request) -> Answer:
    try:
        if (view := _VIEWS.get((method, request.view))) is None:
            return _error("There is no such page", "Check the address.", 404)
        if request.view not in _NEED_NO_RESULTS and crawls.is_running(request):
            return GoTo(request.to("progress"))
        return view(request)
    except NotReady as work:
        return Page("waiting.html", work.doing, request.view, {"work": work}, 202)
    except CrawlgraphError as error:
        return _error("This cannot be done", str(error), 400)
    except (sqlite3.DatabaseError, ComputeError) as error:
        advice = f"Delete the folder {request.crawl.path}-results, and start the explorer again."
        return _error("The stored results are damaged", f"{advice} ({error})", 500)


def _error(title: str, message: str, status: int) -> Page:
    return Page("error.html", title, "", {"message": message}, status)


def _html(request: Request, page: Page) -> str:
    shared = {"request": request, "page": page, "display": request.display}
    return render(page.template, SCRIPTS, ["explorer.css"], **shared | dict(page.values))


async def _stream(asked: web.Request, download: Download) -> web.StreamResponse:
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f'attachment; filename="{download.name}"',
    }
    await (response := web.StreamResponse(headers=headers)).prepare(asked)
    with suppress(ConnectionError):
        for part in download.parts:
            await response.write(part)
            await asyncio.sleep(0)
    return response


def _bit_by_bit(steps: Iterator[object]) -> None:
    """Take the steps between requests, until they end or their results are closed."""

    def step() -> None:
        with suppress(StopIteration, sqlite3.Error, ComputeError):
            next(steps)
            asyncio.get_running_loop().call_later(0.002, step)

    asyncio.get_running_loop().call_later(0.05, step)
