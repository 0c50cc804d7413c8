import itertools

import pytest

from tests.rig.runner import Crawled
from tests.rig.sites import page, redirect, status, tree


@pytest.mark.parametrize("refusal", [redirect("/login", 302), status(404)])
def test_a_worker_that_loses_access_stores_nothing_wrong(cluster, serve, tmp_path, refusal):
    routes, by_proxy = tree(60) | {"/p/59": redirect("/"), "/login": page()}, itertools.count()

    def answer(request):
        """The site is its own proxy, and so can tell one worker's requests by their form."""
        if request.path.startswith("http") and next(by_proxy) > 15:
            return refusal
        request.path = request.path.removeprefix(request.origin)
        return routes.get(request.path)

    server, db = serve({"*": answer}), tmp_path / "site.db"
    unlucky = cluster.worker(env={"http_proxy": server.origin})
    owner = cluster.owner(server.url, db)
    unlucky.says("cannot take part")
    cluster.worker()
    owner.ends()
    site = Crawled(db, server.origin)
    assert site.pages == set(tree(59))
    assert site.urls["/p/59"]["redirect_to"] == "/"


def test_a_stray_url_is_not_echoed_with_its_password(cli):
    assert "sesame" not in cli("worker", "redis://:sesame@localhost", exits=2).stderr
