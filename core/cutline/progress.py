"""How long work reports its progress, and how it is cancelled."""

from collections.abc import Callable

# Called with the fraction done. It raises `Cancelled` once the result is no longer wanted.
Progress = Callable[[float], None]


class Cancelled(Exception):
    pass


def unwatched(fraction: float) -> None:
    """Progress for work that nobody watches or cancels."""


def part(progress: Progress, index: int, parts: int) -> Progress:
    """Progress for one of several equal parts of a job."""
    return lambda fraction: progress((index + fraction) / parts)
