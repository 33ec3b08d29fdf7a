"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Field = Literal[
    "file", "layout", "task", "truth", "positive", "models", "count", "id", "weight", "time", "group", "questions"
]
NO_MEMORY = "There is not enough memory for this table. Use fewer rows or models."


class CutlineError(ValueError):
    """A refusal. `cause` suits any interface; `remedy` is for the command line; `field` is the choice at fault."""

    def __init__(self, cause: str, remedy: str = "", field: Field = "file") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.field = field


@contextmanager
def refusing_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise CutlineError(NO_MEMORY) from None
