"""The hashes of a main text: SHA-256 for equality, MinHash and SimHash for similarity."""

import hashlib
import warnings

import numpy as np
import xxhash
from rensa import RMinHash

from crawlgraph.core import limits, text
from crawlgraph.core.items import Fingerprint

with warnings.catch_warnings(action="ignore"):  # Its source has an escape that Python frowns on.
    from simhash import Simhash

MINHASH_SIZE = 128
MINHASH_TYPE = np.dtype("<u2")
"""Sixteen bits of each minimum are kept: two agree by chance once in 65,536 times."""


class _Simhash(Simhash):  # type: ignore[misc]
    batch_size = 4_000  # Shingles that are summed at once; the usual 200 is a little slower.


def fingerprint(main_text: str) -> Fingerprint:
    """Return the word count and the hashes of a main text."""
    words = text.words(main_text)
    if not words:
        return Fingerprint(word_count=0)
    shingles = list(text.shingles(words))
    minhash = RMinHash(MINHASH_SIZE, 1)
    minhash.update(shingles)
    return Fingerprint(
        word_count=text.count_words(main_text)
        if len(main_text) > limits.COMPARED_CHARACTERS
        else len(words),
        content_hash=hashlib.sha256(text.collapse(main_text).encode()).hexdigest(),
        simhash=f"{_Simhash(shingles, hashfunc=xxhash.xxh3_64_digest).value:016x}",
        minhash=np.array(minhash.digest()).astype(MINHASH_TYPE).tobytes().hex(),
    )
