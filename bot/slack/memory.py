"""Give freed memory back to the system."""

import ctypes

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None)  # only glibc has it, and only glibc needs it


def release_memory() -> None:
    """Or each thread would keep what its largest answer took, which can be over 100 MiB."""
    if _TRIM:
        _TRIM(0)
