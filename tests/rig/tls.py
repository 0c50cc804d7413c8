"""The server's side of TLS."""

import ssl


def sending(tmp_path, certificate, count):
    """A server's context that sends only the first `count` certificates of the chain."""
    parts = [certificate.private_key_pem, *certificate.cert_chain_pems[:count]]
    (file := tmp_path / "server.pem").write_bytes(b"".join(part.bytes() for part in parts))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context
