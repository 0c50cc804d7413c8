"""A Redis that is full or frozen ends a crawl in words, and the crawl can be resumed."""

import signal
import sys

from tests.rig.cluster import eventually
from tests.rig.runner import Crawled, scrapy_command
from tests.rig.sites import page

ROUTES = {"/": page("/a"), "/a": page()}
LITTLE_PATIENCE = {"CRAWLGRAPH_WORKER_PATIENCE": 2}

# The real waits add up to half a minute, and are no settings.
HASTY_SCRAPY = """
from scrapy.cmdline import execute
from crawlgraph.distributed import connection

connection._CONNECT_SECONDS = connection._ANSWER_SECONDS = 0.5
execute()
"""


def test_a_redis_that_runs_out_of_memory_stops_the_owner_and_keeps_no_key(cluster, serve, tmp_path):
    server, db = serve(ROUTES), tmp_path / "site.db"
    owner = cluster.owner(server.url, db, LITTLE_PATIENCE)
    eventually(cluster.client.keys)
    cluster.client.config_set("maxmemory", 1)

    error = owner.ends(1).partition("Error: ")[2]
    assert f"Redis at {cluster.url} refuses a command" in error
    assert "used memory > 'maxmemory'" in error
    assert "Resume it" in error
    assert cluster.client.keys() == []
    assert Crawled(db, server.origin).outcome("/a") == ("queued", None)


def test_a_frozen_redis_is_reported_during_a_crawl_and_at_its_start(cluster, serve, tmp_path):
    server, db = serve(ROUTES), tmp_path / "site.db"

    def hasty_owner():
        command = scrapy_command(server.url, LITTLE_PATIENCE, db=db, redis=cluster.url)
        return cluster.start(
            [sys.executable, "-c", HASTY_SCRAPY, *command[command.index("crawl") :]]
        )

    owner = hasty_owner()
    eventually(cluster.client.keys)
    cluster.server.popen.send_signal(signal.SIGSTOP)

    error = owner.ends(1).partition("Error: ")[2]
    assert f"Redis at {cluster.url} does not answer: timed out" in error
    assert "Resume it" in error
    assert Crawled(db, server.origin).outcome("/a") == ("queued", None)

    assert hasty_owner().ends(1).startswith(f"Error: Redis at {cluster.url} does not answer")
