"""The server, which waits a while for work that is not done."""

import asyncio
import functools
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from analysis.output.mcp.answers import NOTICE, answer
from analysis.output.mcp.tools import Tools
from analysis.tools.workspace.folder import Workspace
from analysis.tools.workspace.tasks import NotReady
from crawlgraph import __version__
from crawlgraph.core.declarations import nearest
from crawlgraph.errors import CrawlgraphError

_INSTRUCTIONS = (
    "crawlgraph holds SEO audits of websites that the user has crawled. Begin with `summary`, and "
    "then `tickets` for what to fix. It only reads, and cannot start a crawl. "
) + NOTICE
_READS_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)
_SECONDS_TO_WAIT = 45
"""Clients commonly give up after a minute."""


class _Server(MCPServer[None]):
    """The SDK drops an argument that it does not know, so a misspelt filter would pass all rows."""

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := sorted(arguments.keys() - known)):
                raise ToolError(
                    f"There is no argument {unknown[0]!r}. {nearest(unknown[0], known)}"
                )
        return await super().call_tool(name, arguments, context)


def server_for(workspace: Workspace) -> MCPServer[None]:
    """Return a server with the tools for these crawls."""
    server = _Server(
        "crawlgraph", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    own = Tools(workspace)
    for tool in (
        own.crawls,
        own.summary,
        own.tickets,
        own.rows,
        own.url,
        own.simulate,
        own.compare,
    ):
        description = inspect.getdoc(tool)
        server.add_tool(
            _patient(tool),
            description=description,
            annotations=_READS_ONLY,
            structured_output=False,
        )
    return server


def _patient(tool: Callable[..., str]) -> Callable[..., Awaitable[str]]:
    @functools.wraps(tool)
    async def call(**arguments: object) -> str:
        deadline = time.monotonic() + _SECONDS_TO_WAIT
        while True:
            try:
                return tool(**arguments)
            except NotReady as work:
                if time.monotonic() > deadline:
                    said = f"{work.doing} has taken {work.seconds:.0f} s so far, and goes on."
                    raise ToolError(f"{said} Make the same call again.") from None
            except CrawlgraphError as error:  # It may quote the site's URLs.
                raise ToolError(answer({"error": str(error)})) from None
            await asyncio.sleep(0.1)

    return call
