"""Has freed memory used again. glibc would hand each large array back, and the next would be faulted in afresh."""

import sys
lazy import ctypes

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # as in malloc.h
_ANY_ARRAY = 1 << 30  # bytes


def keep_freed_memory() -> None:
    """Only for a process that soon ends. It saves a tenth of a large ledger's time."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_TRIM_THRESHOLD, _ANY_ARRAY)
        mallopt(_MMAP_THRESHOLD, _ANY_ARRAY)
