import gc
import itertools
import os

import pytest
from hypothesis import settings

from tests.rig.runner import Crawled, cli_command, run, scrapy_command
from tests.rig.server import Server

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and the cores are full.
settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

collect_ignore = [] if "CRAWLGRAPH_CONFORMANCE" in os.environ else ["conformance"]


@pytest.fixture(scope="module")
def serve():
    """Start a server for some routes."""
    servers = []

    def start(routes, **how):
        servers.append(Server(routes, **how))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="module")
def crawl(serve, tmp_path_factory):
    """Run `scrapy crawl site` on a server, or on the routes for one, and check how it exits."""
    folder, numbers = tmp_path_factory.mktemp("crawls"), itertools.count()

    def start(site, start="/", exits=0, env=(), **options):
        server = serve(site) if isinstance(site, dict) else site
        options.setdefault("db", folder / f"{next(numbers)}.db")
        url = server.origin + start if start.startswith("/") else start
        done = run(scrapy_command(url, **options), folder, env)
        assert done.returncode == exits, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return Crawled(options["db"], server.origin, done.stderr)

    return start


@pytest.fixture
def cli(tmp_path):
    """Run `crawlgraph` in an empty folder, and check how it exits."""

    def start(*arguments, exits=0, env=()):
        done = run(cli_command(*arguments), tmp_path, env)
        assert done.returncode == exits, done.stderr or done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return start


def pytest_xdist_auto_num_workers():
    """Many tests wait for a server, so it takes more workers than cores to keep them busy."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Every full collection would otherwise walk all that the tests have imported."""
    gc.freeze()
    gc.set_threshold(20_000)
