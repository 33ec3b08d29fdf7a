"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

Field = Literal[
    "file",
    "layout",
    "task",
    "truth",
    "positive",
    "models",
    "count",
    "id",
    "weight",
    "amount",
    "time",
    "group",
    "questions",
]
NO_MEMORY = "There is not enough memory for this table. Use fewer rows or models."


class CutlineError(ValueError):
    """A refusal. `cause` suits any interface; `remedy` is for the command line; `field` is the choice at fault."""

    def __init__(self, cause: str, remedy: str = "", field: Field = "file") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.field = field


class UnknownOption(CutlineError, TypeError):
    """A `TypeError` too, as any unknown keyword is in Python."""


class RequirementNotMet(CutlineError):
    """`failures` are sentences, and `results` what `evaluate` would have returned."""

    def __init__(self, failures: list[str], results: Any = None) -> None:
        super().__init__("\n".join(failures))
        self.failures, self.results = failures, results

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.failures, self.results)


@contextmanager
def refusing_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise CutlineError(NO_MEMORY) from None
