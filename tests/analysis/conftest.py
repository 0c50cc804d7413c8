import itertools

import pytest

from tests.rig.runner import Crawled, crawl_in_process


@pytest.fixture(scope="module")
def crawl(serve, tmp_path_factory):
    """Crawl a server, or the routes for one, in this process."""
    folder, numbers = tmp_path_factory.mktemp("crawls"), itertools.count()

    def start(site, start="/", **options):
        server = serve(site) if isinstance(site, dict) else site
        options.setdefault("db", folder / f"{next(numbers)}.db")
        url = server.origin + start if start.startswith("/") else start
        return Crawled(crawl_in_process(url, **options), server.origin)

    return start
