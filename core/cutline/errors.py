"""The one exception that users are meant to see."""

from typing import Literal

Field = Literal["file", "layout", "truth", "positive", "models", "count", "id", "group"]


class CutlineError(ValueError):
    """A refusal. `cause` suits any interface; `remedy` names a command-line option; `field` says which choice it concerns."""

    def __init__(self, cause: str, remedy: str = "", field: Field = "file") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.field = field
