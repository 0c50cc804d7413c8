import base64
import ssl

import pytest
import trustme

from tests.rig import resolver
from tests.rig.sites import page, redirect, status

BASIC = "Basic " + base64.b64encode(b"ann:s3cr@t").decode()


def guarded(header, value, routes):
    return {
        "*": lambda request: (
            routes.get(request.path) if request.headers[header] == value else status(401)
        )
    }


@pytest.mark.parametrize(
    ("header", "value", "given"),
    [
        ("Authorization", BASIC, {"auth": "ann:s3cr@t"}),
        ("Authorization", BASIC, {"env": {"CRAWLGRAPH_AUTH": "ann:s3cr@t"}}),
        ("Authorization", BASIC, {"start": "http://ann:s3cr%40t@HOST/"}),
        ("X-Key", "s3cr@t", {"header": ["X-Other: 1", "x-key: s3cr@t"]}),
        ("Cookie", "id=s3cr@t", {"env": {"CRAWLGRAPH_COOKIE": "id=s3cr@t"}}),
    ],
)
def test_credentials_open_the_site_and_go_nowhere_else(
    serve, crawl, tmp_path, header, value, given
):
    other = serve({"*": page()})
    server = serve(
        guarded(
            header,
            value,
            {"/": page("/a", "/out", other.url), "/a": page(), "/out": redirect(f"{other.url}x")},
        )
    )
    given = {
        name: it.replace("HOST", server.origin[7:]) if name == "start" else it
        for name, it in given.items()
    }
    site = crawl(server, check_external="true", settings={"LOG_LEVEL": "DEBUG"}, **given)
    assert site.pages == {"/", "/a"}
    assert {seen.path for seen in other.seen} == {"/robots.txt", "/", "/x"}
    assert all(header not in seen.headers for seen in other.seen)
    written = site.log + site.db.read_bytes().decode("latin-1") + str(site.reports(tmp_path))
    assert "s3cr" not in written
    assert BASIC[6:] not in written


def test_credentials_do_not_reach_a_subdomain_or_the_www_twin(serve, crawl):
    server = serve({"*": page()}, address=resolver.PUBLIC, host="shop.test")
    server.routes["/"] = page(
        *(f"http://{sub}.shop.test:{server.port}/a" for sub in ("www", "blog"))
    )
    crawl(server, auth="ann:s3cr@t", subdomains="true", settings=resolver.SETTINGS)
    sent = {
        (seen.headers["Host"].split(".")[0], seen.headers["Authorization"]) for seen in server.seen
    }
    assert sent == {("shop", BASIC), ("www", None), ("blog", None)}


def test_a_wrong_or_malformed_secret_is_not_echoed(crawl):
    assert (
        "does not accept the credentials" in crawl({"/": status(401)}, auth="ann:s3cr", exits=1).log
    )
    assert "s3cr" not in crawl({"/": page()}, auth="s3cr", exits=2).log
    assert "s3cr" not in crawl({"/": page()}, "ftp://ann:s3cr@host/", exits=2).log


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


def secure(serve, authority, routes, address="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(address).configure_cert(context)
    return serve(routes, tls=context, address=address)


def test_certificates_are_verified_with_options_for_a_staging_sites_own(
    serve, crawl, authority, tmp_path
):
    other = secure(serve, trustme.CA(), {"*": page()}, "127.0.0.2")
    server = secure(serve, authority, {"/": page(other.url)})
    refused = crawl(server, exits=1).log
    assert "bad certificate" in refused
    assert "ca_file" in refused
    assert server.seen == []
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    assert crawl(server, ca_file=tmp_path / "ca.pem").pages == {"/"}
    site = crawl(server, insecure="true", check_external="true")
    assert (site.pages, other.seen, site.report("broken_links")) == ({"/"}, [], [])


def test_a_start_that_moves_to_https_is_crawled_there(serve, crawl, authority):
    new = secure(
        serve,
        authority,
        {"/": page("/a", body='<img src="http://127.0.0.1:1/x.png" alt="">'), "/a": page()},
    )
    new.routes["/a"] = page(f"http://127.0.0.1:{new.port}/b")
    old = serve({"*": lambda request: redirect(new.origin + request.path)})
    site = crawl(new, old.url, insecure="true")
    assert site.pages == {"/", "/a"}
    assert site.found("on_page") == {"mixed_content": {"/"}}
    assert site.found("link_issues") == {"link_to_http": {"/a"}}
