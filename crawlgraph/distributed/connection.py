"""Reaching Redis, and saying why that failed."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import redis
import redis.retry
from redis.asyncio import Redis
from redis.asyncio.client import Pipeline
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from crawlgraph.errors import CrawlgraphError, OptionError

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 20.0
_CONNECTIONS = 2**16
"""A worker holds a few for each crawl."""


class RedisError(CrawlgraphError):
    """Redis could not be used. What was sent may or may not have arrived."""

    is_refusal = False
    """Redis is there and has the streams, but will not do as it is asked."""


class Connection:
    """A client of Redis that retries nothing, since both ends start afresh after an error."""

    def __init__(self, url: str, password: str | None):
        self.url = url
        parts = urlsplit(url)
        self._place: dict[str, Any] = {
            "host": parts.hostname,
            "port": parts.port or 6379,
            "db": int(parts.path.strip("/") or 0),
            "username": unquote(parts.username or "") or None,
            "password": password,
            "ssl": parts.scheme == "rediss",
            "protocol": 2,
            "socket_connect_timeout": _CONNECT_SECONDS,
        }
        for name, path in parse_qsl(parts.query):
            if not os.access(path, os.R_OK):
                raise OptionError(f"Option redis: cannot read {path}, its {name}.")
            self._place[name] = path
        self._redis = Redis(
            **self._place,
            socket_timeout=None,
            retry=Retry(NoBackoff(), 0),
            max_connections=_CONNECTIONS,
        )

    def check(self) -> None:
        """Raise RedisError unless Redis answers and lets us in. This call blocks."""
        no_retry = redis.retry.Retry(NoBackoff(), 0)
        try:
            with redis.Redis(
                **self._place, socket_timeout=_CONNECT_SECONDS, retry=no_retry
            ) as client:
                client.ping()
        except (redis.RedisError, OSError, ValueError) as error:
            raise self._explain(error) from None

    @asynccontextmanager
    async def commands(self, atomic: bool = False) -> AsyncIterator[Pipeline]:
        """Yield a pipeline, whose commands travel together when it is executed."""
        try:
            async with asyncio.timeout(_ANSWER_SECONDS), self._redis.pipeline(atomic) as pipeline:
                yield pipeline
        except (redis.RedisError, OSError) as error:
            raise self._explain(error) from None

    def _explain(self, error: Exception) -> RedisError:
        # A pipeline's error quotes the command, and so the message that it held.
        said = str(error).rpartition("caused error: ")[2].strip(".")
        is_refusal = False
        if "without any password configured" in said:
            problem = "takes no password, and was given one"
        elif isinstance(error, redis.AuthenticationError):
            problem = (
                "wants a password, or another one. Give it in the URL or, better, as "
                "CRAWLGRAPH_REDIS_PASSWORD in the environment"
            )
        elif found := re.search(r"certificate verify failed: ([^(]+)", said):
            problem = (
                f"has a bad certificate: {found[1].strip('. ')}. To trust one of your own, add "
                "?ssl_ca_certs=FILE to the URL"
            )
        elif said.startswith(("NOGROUP", "UNBLOCKED")):
            problem = "has lost the crawl's streams"
        elif isinstance(error, redis.ResponseError):
            problem, is_refusal = f"refuses a command: {said[:200]}", True
        elif isinstance(error, redis.InvalidResponse):
            problem = "answers, but not as Redis does"
        else:
            problem = f"does not answer: {said[:200] or 'timed out'}"
        if password := self._place["password"]:
            problem = problem.replace(f"'{password}'", "…")  # An unknown command is quoted.
        explained = RedisError(f"Redis at {self.url} {problem}.")
        explained.is_refusal = is_refusal
        return explained

    async def close(self) -> None:
        await self._redis.aclose()
