"""Giving freed memory back to the system."""

import ctypes
import sys

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back_memory() -> None:
    """Have glibc release freed arrays, of which it keeps hundreds of MB on a huge site."""
    if _TRIM:
        _TRIM(0)
