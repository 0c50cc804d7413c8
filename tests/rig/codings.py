"""Compressing a body in each of the ways that servers do."""

import gzip
import zlib

import brotli

from crawlgraph.core.compression import zstd

PACKERS = {
    "gzip": ("gzip", gzip.compress),
    "zlib": ("deflate", zlib.compress),
    "deflate": ("deflate", lambda body: zlib.compress(body, wbits=-zlib.MAX_WBITS)),
    "br": ("br", lambda body: brotli.compress(body, quality=4)),
    "zstd": ("zstd", zstd.compress),
}
"""For each format, its name in `Content-Encoding` and a function that writes it."""
