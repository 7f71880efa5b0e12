"""Has the C library give freed memory back to the system."""

from __future__ import annotations

import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_SPARE_BYTES = 4 * 1024**2  # at the end of the heap, so that it does not shrink and grow with every page


def return_blocks_over(size: int = 1024**2) -> None:
    """By itself, glibc keeps freed blocks of up to 32 MB once it has seen one, such as a long text."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_MMAP_THRESHOLD, size)
            mallopt(_M_TRIM_THRESHOLD, _SPARE_BYTES)
