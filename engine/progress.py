"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # done, total


def silently(done: int, total: int) -> None:
    """For callers with nobody to tell."""
