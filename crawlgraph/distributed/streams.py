"""A crawl's keys in Redis, and the commands that each end uses on them.

crawlgraph:crawls       the ids of the crawls that want workers
crawlgraph:ID:notice    the `CrawlConfig`, where a worker of any version looks for it
crawlgraph:ID:orders    URLs, delivered to the consumer group of workers
crawlgraph:ID:results   all that workers say, delivered to the owner's consumer group
crawlgraph:ID:permits   permits to make a request, which every worker reads

Only the owner makes keys, and they expire unless it lives.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawlgraph.distributed.connection import Connection, RedisError
from crawlgraph.distributed.messages import VERSION, bundle

_CRAWLS = "crawlgraph:crawls"
_WORKERS, _OWNER = "workers", "owner"
_BLOCK_MILLISECONDS = 1_000
_SHORTEST_LIFETIME = 300.0
_SLACK_SECONDS = 5
_KEPT_PERMITS = 10_000
_MOST_ORDERS = 256
"""The highest concurrency."""


class Entry(NamedTuple):
    """One entry of a stream. Its body is still encoded."""

    id: str
    body: bytes
    version: str = ""
    sender: str = ""


@dataclass
class Updates:
    """What an owner has to tell Redis. All that gathers while some travels goes together."""

    grants: list[bytes] = field(default_factory=list)
    orders: list[tuple[str, bytes]] = field(default_factory=list)
    """Each with its ticket."""
    done_orders: list[str] = field(default_factory=list)
    done_results: list[str] = field(default_factory=list)


def lifetime_for(lease: float) -> float:
    """Return the seconds after which the keys of a silent owner expire."""
    return max(_SHORTEST_LIFETIME, 3 * lease)


def _text(value: bytes) -> str:
    return "".join(filter(str.isprintable, value[:200].decode(errors="replace")))


def _entry(entry_id: bytes, fields: dict[bytes, bytes]) -> Entry:
    version, sender = _text(fields.get(b"version", b"")), _text(fields.get(b"sender", b""))
    return Entry(entry_id.decode(), fields.get(b"body", b""), version, sender)


def _entries(reply: Any) -> list[Entry]:
    return [_entry(*entry) for _, entries in reply or () for entry in entries]


def _milliseconds(seconds: float) -> int:
    return max(1, round(seconds * 1000))


async def crawl_ids(connection: Connection) -> list[str]:
    """Return the ids of the crawls that want workers."""
    async with connection.commands() as redis:
        redis.smembers(_CRAWLS)
        (ids,) = await redis.execute()
    return sorted(map(_text, ids))


class _Streams:
    def __init__(self, connection: Connection, crawl_id: str):
        self._commands, self._url = connection.commands, connection.url
        self._id = crawl_id
        self._keys = [
            f"crawlgraph:{crawl_id}:{it}" for it in ("notice", "orders", "results", "permits")
        ]
        self._config, self._orders, self._results, self._permits = self._keys

    def _lost(self) -> RedisError:
        return RedisError(f"Redis at {self._url} has lost the crawl's streams.")


class OwnerStreams(_Streams):
    """The owner's commands. Each raises RedisError if Redis fails or has lost the keys."""

    async def open(self, config: bytes, lifetime: float) -> None:
        async with self._commands(atomic=True) as redis:
            redis.hset(self._config, mapping={"version": VERSION, "body": config})
            redis.xgroup_create(self._orders, _WORKERS, mkstream=True)
            redis.xgroup_create(self._results, _OWNER, mkstream=True)
            redis.xadd(self._permits, {"body": bundle([])})
            self._prolong(redis, lifetime)
            await redis.execute()

    def _prolong(self, redis: Any, lifetime: float) -> None:
        redis.sadd(_CRAWLS, self._id)
        for key in (_CRAWLS, *self._keys):
            redis.pexpire(key, _milliseconds(lifetime))

    async def prolong(self, lifetime: float) -> None:
        async with self._commands(atomic=True) as redis:
            self._prolong(redis, lifetime)
            if not all((await redis.execute())[1:]):
                raise self._lost()

    async def send(self, updates: Updates) -> None:
        async with self._commands() as redis:
            if updates.grants:
                grants = bundle(updates.grants)
                redis.xadd(self._permits, {"body": grants}, maxlen=_KEPT_PERMITS, nomkstream=True)
            for ticket, order in updates.orders:
                redis.execute_command("XADD", self._orders, "NOMKSTREAM", ticket, "body", order)
            if updates.done_orders:
                redis.xack(self._orders, _WORKERS, *updates.done_orders)
                redis.xdel(self._orders, *updates.done_orders)
            if updates.done_results:
                redis.xack(self._results, _OWNER, *updates.done_results)
                redis.xdel(self._results, *updates.done_results)
            await redis.execute()

    async def receive(self, wait: float) -> list[Entry]:
        block = min(_milliseconds(wait), _BLOCK_MILLISECONDS)
        async with self._commands() as redis:
            redis.xreadgroup(_OWNER, _OWNER, {self._results: ">"}, block=block)
            return _entries((await redis.execute())[0])

    async def reclaim(self, lease: float) -> list[str]:
        """Return the tickets of the orders that their workers have stopped renewing."""
        idle = _milliseconds(lease)
        async with self._commands() as redis:
            redis.xautoclaim(self._orders, _WORKERS, _OWNER, idle, count=_MOST_ORDERS, justid=True)
            return [ticket.decode() for ticket in (await redis.execute())[0]]

    async def dismiss(self, worker: str) -> list[str]:
        """Remove a worker, and return the tickets of the orders that it held."""
        async with self._commands(atomic=True) as redis:
            redis.xpending_range(self._orders, _WORKERS, "-", "+", 2 * _MOST_ORDERS, worker)
            redis.xgroup_delconsumer(self._orders, _WORKERS, worker)
            return [held["message_id"].decode() for held in (await redis.execute())[0]]

    async def unacknowledged(self) -> list[Entry]:
        async with self._commands() as redis:
            redis.xrange(self._results)
            (entries,) = await redis.execute()
        return [_entry(*entry) for entry in entries]

    async def remove(self) -> None:
        async with self._commands() as redis:  # A full Redis refuses a transaction.
            redis.delete(*self._keys)
            redis.srem(_CRAWLS, self._id)
            await redis.execute()


class WorkerStreams(_Streams):
    """A worker's commands. Each raises RedisError if Redis fails or has lost the keys."""

    def __init__(self, connection: Connection, crawl_id: str, name: str):
        super().__init__(connection, crawl_id)
        self.name = name
        self._last_permit = "0"

    async def config(self) -> Entry | None:
        """Return the crawl's config. If there is none, take the crawl off the list."""
        async with self._commands() as redis:
            redis.hgetall(self._config)
            (fields,) = await redis.execute()
            if not fields:
                redis.srem(_CRAWLS, self._id)
                await redis.execute()
        return _entry(b"", fields) if fields else None

    async def owner_is_silent(self, lease: float) -> bool:
        """Return whether the owner has stopped prolonging its keys, as it does every second."""
        async with self._commands() as redis:
            redis.ttl(self._config)
            (left,) = await redis.execute()
        return bool(0 <= left < lifetime_for(lease) - lease - _SLACK_SECONDS)

    async def take(self, count: int) -> list[Entry]:
        async with self._commands() as redis:
            redis.xreadgroup(_WORKERS, self.name, {self._orders: ">"}, count, _BLOCK_MILLISECONDS)
            return _entries((await redis.execute())[0])

    async def renew(self, tickets: Collection[str]) -> set[str]:
        """Extend the lease of these orders, and return those that the owner has not taken back."""
        async with self._commands() as redis:
            redis.xclaim(self._orders, _WORKERS, self.name, 0, [*tickets], justid=True)
            return {ticket.decode() for ticket in (await redis.execute())[0]}

    async def grants(self) -> list[Entry]:
        async with self._commands() as redis:
            redis.xread({self._permits: self._last_permit}, block=_BLOCK_MILLISECONDS)
            entries = _entries((await redis.execute())[0])
        self._last_permit = entries[-1].id if entries else self._last_permit
        return entries

    async def send(self, messages: Iterable[bytes]) -> None:
        body = bundle(messages)
        async with self._commands() as redis:
            redis.xadd(
                self._results,
                {"version": VERSION, "sender": self.name, "body": body},
                nomkstream=True,
            )
            if (await redis.execute())[0] is None:
                raise self._lost()
