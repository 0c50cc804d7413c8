"""From a crawl to the `CrawlConfig` that workers read, and from there to a worker's options."""

import hashlib
import hmac
import json
import os
import re
from dataclasses import replace
from pathlib import Path

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import SITE_SECRETS, CrawlOptions, gather
from crawlgraph.distributed.messages import CrawlConfig
from crawlgraph.errors import CrawlgraphError
from crawlgraph.fetching.credentials import Credentials
from crawlgraph.scheduling.job import CREDENTIALS, credentials_for, data_folder
from crawlgraph.store.answers import Answers
from crawlgraph.store.file import CrawlFile

_SHARED = frozenset(
    {"start", "subdomains", "drop_params", "content", "extract", "render", "exclude", "actions"}
    | {"concurrency", "delay", "timeout", "user_agent", "robots", "insecure"}
)
"""What shapes a request or a page. None is a secret, and none names a file."""
_CERTIFICATE = re.compile(r"(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----")
_SALT_BYTES = 16


def describe_crawl(file: CrawlFile, options: CrawlOptions, lease: float) -> CrawlConfig:
    """Return what workers need to know of this crawl. It holds no secret."""
    assert file.metadata.root is not None
    # The file may hold a private key as well.
    trusted = options.ca_file.read_text(errors="replace") if options.ca_file else ""
    pages = Answers(file.connection).last_pages()  # These may have moved before a crawl is resumed.
    return CrawlConfig(
        root=file.metadata.root,
        public=file.metadata.public,
        options={name: it for name, it in file.metadata.options.items() if name in _SHARED},
        certificates="\n".join(_CERTIFICATE.findall(trusted)),
        seal=_seal(options, os.urandom(_SALT_BYTES)) if options.has_credentials else None,
        good_pages=list(dict.fromkeys([*pages, file.metadata.root])) if pages else [],
        lease=lease,
    )


def options_for_worker(config: CrawlConfig, scratch: Path) -> CrawlOptions:
    """Return the options to crawl with, or raise CrawlgraphError if they cannot be the owner's."""
    if strange := config.options.keys() - _SHARED:
        raise CrawlgraphError(f"The crawl sets {min(strange)!r}, which workers do not take.")
    options = parse_options(CrawlOptions, config.options)
    if config.certificates:
        options = replace(options, ca_file=scratch / "trusted.pem")
        (scratch / "trusted.pem").write_text(config.certificates, "utf-8")
    if config.seal is None:
        return options
    for held in (gather({}), credentials_for(options.start)):
        own = {name: held[name] for name in SITE_SECRETS if name in held}
        with_own = replace(
            parse_options(CrawlOptions, config.options | own), ca_file=options.ca_file
        )
        if own and hmac.compare_digest(_seal(with_own, config.seal[:_SALT_BYTES]), config.seal):
            return with_own
    raise CrawlgraphError(
        "It lacks the credentials that the owner crawls with. Give it the same ones, in "
        "CRAWLGRAPH_AUTH, CRAWLGRAPH_HEADER and CRAWLGRAPH_COOKIE, or in "
        f"{data_folder() / CREDENTIALS}."
    )


def _seal(options: CrawlOptions, salt: bytes) -> bytes:
    """Return a slow hash of the credentials and their origins, which fits no other site."""
    credentials = Credentials(options)
    sealed = sorted(credentials.headers.items()), sorted(credentials.origins), options.insecure
    secret = json.dumps(sealed).encode()
    return salt + hashlib.scrypt(secret, salt=salt, n=2**15, r=8, p=1, maxmem=2**26, dklen=16)
