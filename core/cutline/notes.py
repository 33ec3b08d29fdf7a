"""What a reader should know besides the numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Note:
    text: str
    warns: bool = False  # the results may be wrong
    flip: str | None = None  # the model whose direction the note offers to reverse
    goal: str | None = None  # the key of a rule for choosing a threshold, which the note offers
    is_bias: bool = False  # it says which way the results are off, and so comes before them
    is_private: bool = False  # it names single rows, IDs or values, and so stays out of a report
    in_general: str = ""  # for a private note, the same without them

    @property
    def for_print(self) -> str:
        return self.in_general if self.is_private else self.text

    def reworded(self, change: Callable[[str], str]) -> "Note":
        return replace(self, text=change(self.text), in_general=change(self.in_general))

    def after(self, lead: str) -> "Note":
        return replace(self, text=f"{lead} {self.text}", in_general=self.in_general and f"{lead} {self.in_general}")


def warnings_first(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: not note.warns)
