"""Verifying a server's certificate, and saying what is wrong with it."""

import ssl
from contextlib import suppress
from pathlib import Path

import certifi
from cryptography import x509

from crawlgraph.core.platforms import context_with_system_certificates

INCOMPLETE_CHAIN = "its chain lacks the certificate of"
"""In the message for a chain that ends before it comes to a trusted root."""

_ISSUER_NOT_FOUND = (2, 20, 21)
"""OpenSSL's codes for that."""


def trusting(ca_file: str | Path | None) -> ssl.SSLContext:
    """Return a context that trusts the public authorities, the system's, and `ca_file`."""
    context = context_with_system_certificates()
    if type(context) is ssl.SSLContext:  # Any other has a handshake of its own, which verifies.
        context.sslobject_class = _Handshake
    # Python 3.13 refuses what browsers take, such as the authorities of many company proxies.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.load_verify_locations(certifi.where())
    if ca_file:
        context.load_verify_locations(ca_file)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def why_refused(error: Exception) -> str:
    """Return what is wrong with the certificate of a handshake that ended in this error."""
    if getattr(error, "verify_code", None) not in _ISSUER_NOT_FOUND:
        return getattr(error, "verify_message", "not trusted").rstrip(".")
    name = _missing_issuer(getattr(error, "chain", []))
    return f"{INCOMPLETE_CHAIN} {repr(name[:200]) if name else 'its issuer'}"


class _Handshake(ssl.SSLObject):
    """Keeps the certificates that the server sent with the error, so none is asked for again."""

    def do_handshake(self) -> None:
        try:
            super().do_handshake()
        except ssl.SSLCertVerificationError as error:
            # Before 3.13, Python has this only in private. Should it go, no name is given.
            with suppress(AttributeError, TypeError):
                sent = self._sslobj.get_unverified_chain()  # type: ignore[attr-defined]
                vars(error)["chain"] = [each.public_bytes() for each in sent]
            raise


def _missing_issuer(chain: list[str]) -> str | None:
    """Follows the issuers from the site's own certificate, since the rest may be in any order."""
    with suppress(ValueError, IndexError, x509.InvalidVersion):
        sent = [x509.load_pem_x509_certificate(each.encode()) for each in chain]
        issuers = {each.subject: each.issuer for each in sent[1:]}
        name = sent[0].issuer
        while name in issuers:
            name = issuers.pop(name)
        common = name.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
        return str(common[0].value) if common else name.rfc4514_string()
    return None
