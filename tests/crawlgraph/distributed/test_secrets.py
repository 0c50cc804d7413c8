"""Redis's password gets a crawl in, and gets nowhere else."""

import ssl

import pytest
import requests
import trustme

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import WorkerOptions, gather
from crawlgraph.distributed.connection import Connection, RedisError
from crawlgraph.errors import OptionError
from crawlgraph.scheduling.arguments import job_arguments, recurring_arguments
from tests.rig.cluster import cluster_in, eventually, free_port, is_listening
from tests.rig.runner import Crawled, cli_command
from tests.rig.sites import tree


def parsed(url):
    return parse_options(WorkerOptions, gather({"redis": url}, WorkerOptions))


@pytest.mark.parametrize(
    ("typed", "url", "password"),
    [
        ("redis://host", "redis://host", None),
        ("redis://:a%40b@host:1/2", "redis://host:1/2", "a@b"),
        ("redis://sesame@host", "redis://host", "sesame"),
        ("rediss://me:a/b#c@d:e@[::1]", "rediss://me:@[::1]", "a/b#c@d:e"),
        ("redis://me:@host", "redis://me:@host", None),
        ("rediss://host?password=sesame&ssl_ca_certs=a", "rediss://host?ssl_ca_certs=a", "sesame"),
    ],
)
def test_the_password_is_taken_out_of_the_url(typed, url, password):
    assert parsed(typed) == WorkerOptions(url, password)


@pytest.mark.parametrize(
    "typed",
    [
        "http://:sesame@host",
        ":sesame@host",
        "redis://:sesame@host:port",
        "redis://:sesame@host/first",
        "redis://host?password=sesame&ssl_cert_reqs=none",
        ["redis://:sesame@one", "redis://:sesame@two"],
    ],
)
def test_a_bad_url_is_refused_without_showing_its_password(typed):
    with pytest.raises(OptionError, match="Option redis must be") as refusal:
        parsed(typed)
    assert "sesame" not in str(refusal.value)


def test_a_job_and_a_crontab_line_get_the_url_but_never_the_password(monkeypatch):
    monkeypatch.setenv("CRAWLGRAPH_REDIS_PASSWORD", "sesame")
    typed = job_arguments({"start": "a.test", "redis": "redis://host"}, is_local=True)
    assert recurring_arguments(typed) == ["--redis=redis://host", "a.test"]
    with pytest.raises(OptionError, match="CRAWLGRAPH_REDIS_PASSWORD"):
        job_arguments({"start": "a.test", "redis": "redis://:sesame@host"}, is_local=True)


def test_a_scrapyd_job_works_over_tls_with_a_password_that_is_written_nowhere(serve, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate, files = authority.issue_cert("127.0.0.1"), (tmp_path / "a.pem", tmp_path / "b.pem")
    certificate.configure_cert(tls)
    certificate.private_key_and_cert_chain_pem.write_to_path(files[0])
    authority.cert_pem.write_to_path(files[1])
    server, port, db = serve(tree(20), tls=tls), free_port(), tmp_path / "site.db"
    with (
        cluster_in(tmp_path, password="sesame", tls=files) as cluster,
        requests.Session() as session,
    ):
        scrapyd = cluster.start(cli_command("scrapyd", "--port", port))
        url = cluster.url.replace("//", "//:sesame@")
        owner = cluster.owner(server.url, db, redis=url, ca_file=files[1], max_pages=10)
        for bad_url, password, said in (
            (cluster.url, None, "wants a password"),
            (cluster.url, "sesame2", "wants a password"),
            (cluster.url.partition("?")[0], "sesame", "bad certificate.*ssl_ca_certs"),
        ):
            with pytest.raises(RedisError, match=said):
                Connection(bad_url, password).check()

        def call(service, **fields):
            fields["project"], session.trust_env = "crawlgraph", False
            session.auth = "crawlgraph", (tmp_path / "scrapyd/login").read_text().split()[-1]
            return session.post(f"http://127.0.0.1:{port}/{service}.json", fields).json()

        eventually(lambda: is_listening(port))
        assert "Say where Redis is" in call("schedule", spider="worker")["message"]
        job = call("schedule", spider="worker", redis=url)["jobid"]
        try:
            owner.ends()
            env = {"CRAWLGRAPH_REDIS_PASSWORD": "sesame"}
            assert "has joined" in cluster.owner(server.url, db, env=env).ends()
        finally:
            call("cancel", job=job)
            (log,) = eventually(lambda: list(tmp_path.rglob(f"{job}.log")))
            eventually(lambda: "Exit status" in log.read_text())
            scrapyd.popen.terminate()
            scrapyd.popen.wait()
    assert log.read_text().count("Joined the crawl") == 2
    assert log.read_text().endswith("Exit status: 0\n")
    assert len(Crawled(db, server.origin).pages) == 20
    assert [it for it in tmp_path.rglob("*") if it.is_file() and b"sesame" in it.read_bytes()] == []
