"""One way of dividing the rows into groups."""

from dataclasses import dataclass
from typing import Literal

from cutline.errors import CutlineError
from cutline.setup.conditions import Condition, in_words
from cutline.setup.names import Names

Period = Literal["week", "month", "quarter", "year"]


@dataclass(frozen=True)
class Grouping:
    """By a column, perhaps crossed with a second; or else the rows that meet `conditions`, against the rest."""

    column: str = ""
    cuts: tuple[float, ...] = ()  # for a numeric column; a cut belongs to the group above it
    period: Period | None = None  # for a column of dates
    crossed: "Grouping | None" = None  # a second column, with its own cuts or period
    conditions: tuple[Condition, ...] = ()
    reference: str | None = None  # the group that the others are set against. None, or no group's name: the largest

    def __post_init__(self) -> None:
        if bool(self.column) == bool(self.conditions) or (self.conditions and self.crossed):
            raise CutlineError("Groups are made by a column or by conditions.")
        if self.crossed and (self.crossed.crossed or self.crossed.column in ("", self.column)):
            raise CutlineError("A crossing takes two different columns.")

    @property
    def factors(self) -> tuple["Grouping", ...]:
        """One for each column that is divided, uncrossed."""
        if self.conditions:
            return ()
        return Grouping(self.column, self.cuts, self.period), *(self.crossed.factors if self.crossed else ())

    @property
    def columns(self) -> list[str]:
        return [own.column for own in self.factors] + [own.column for own in self.conditions]

    @property
    def text(self) -> str:
        """As an option and a result name it."""
        return " and ".join(own.text for own in self.conditions) or "*".join(self.columns)

    def title(self, names: Names) -> str:
        return in_words(self.conditions, names) or " × ".join(map(names.of, self.columns))
