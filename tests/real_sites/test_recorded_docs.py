"""The PostgreSQL docs, as wget records them from nginx."""

from types import SimpleNamespace

import pytest

from benchmarks.importing import WGET, record
from benchmarks.nginx import NGINX, POSTGRESQL_DOCS, serving
from tests.rig.runner import Crawled

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not (NGINX and WGET and POSTGRESQL_DOCS.is_dir()),
        reason="needs Debian's nginx, wget and postgresql-doc-15",
    ),
]


def test_an_import_has_the_pages_depths_and_ranks_of_the_live_crawl(crawl, cli, tmp_path):
    with serving(POSTGRESQL_DOCS, "gzip on;") as url:
        live = crawl(SimpleNamespace(origin=url.rstrip("/")), concurrency=16)
        cli("import", record(url, tmp_path, "--compression=gzip"), "--db", "docs.db")
    columns = (
        "url",
        "state",
        "status",
        "title",
        "word_count",
        "click_depth",
        "inlinks",
        "pagerank",
    )
    ours, theirs = (
        [[row[name] for name in columns] for row in site.report("pages")]
        for site in (Crawled(tmp_path / "docs.db", live.origin), live)
    )
    assert len(live.pages) > 1000
    assert ours == theirs
