import trustme
from cryptography import x509

from tests.rig import resolver
from tests.rig.sites import page
from tests.rig.tls import sending


def name_of(authority):
    return x509.load_pem_x509_certificate(authority.cert_pem.bytes()).subject.rfc4514_string()


def test_a_chain_without_its_intermediate_names_what_the_server_must_send(serve, crawl, tmp_path):
    root = trustme.CA()
    upper = root.create_child_ca()
    lower = upper.create_child_ca()
    certificate = lower.issue_cert("127.0.0.1")
    root.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    for count, missing in [(1, lower), (2, upper)]:
        server = serve({"/": page()}, tls=sending(tmp_path, certificate, count))
        log = crawl(server, exits=1, ca_file=ca_file).log
        assert f"lacks the certificate of '{name_of(missing)}'. The server must send" in log
        assert "staging" not in log
        assert server.seen == []
    upper.cert_pem.write_to_path(ca_file)
    assert crawl(server, ca_file=ca_file).pages == {"/"}


def test_a_page_with_a_bad_certificate_is_retried_then_failed_and_never_broken(
    serve, crawl, tmp_path
):
    root = trustme.CA()
    root.cert_pem.write_to_path(tmp_path / "ca.pem")
    context, asked = sending(tmp_path, root.issue_cert("shop.test"), 1), []
    context.sni_callback = lambda _, name, __: asked.append(name)
    server = serve({"*": page()}, tls=context, address=resolver.PUBLIC, host="shop.test")
    twin = server.url.replace("//", "//www.") + "a"
    server.routes["/"] = page(twin)
    site = crawl(server, ca_file=tmp_path / "ca.pem", robots="ignore", settings=resolver.SETTINGS)
    assert site.outcome(twin) == ("failed", "certificate")
    assert "not valid for 'www.shop.test'" in site.urls[twin]["detail"]
    assert asked.count("www.shop.test") >= 3
    assert site.report("broken_links") == []


def test_through_a_proxy_the_chain_is_checked_and_sloppy_headers_are_read(serve, crawl, tmp_path):
    root = trustme.CA()
    root.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    certificate = (intermediate := root.create_child_ca()).issue_cert("127.0.0.1")
    routes = {"/": page("/a", headers=[("X-Frame-Options ", "DENY")]), "/a": page()}
    whole, lacking = (serve(routes, tls=sending(tmp_path, certificate, it)) for it in (2, 1))
    proxy = serve({})
    how = {"ca_file": ca_file, "env": {"https_proxy": proxy.origin}}
    assert crawl(whole, **how).pages == {"/", "/a"}
    assert name_of(intermediate) in crawl(lacking, exits=1, **how).log
    assert set(proxy.counts) == {f"127.0.0.1:{it.port}" for it in (whole, lacking)}
