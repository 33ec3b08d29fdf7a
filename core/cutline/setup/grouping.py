"""One way of dividing the rows into groups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.errors import CutlineError
from cutline.setup.conditions import Condition, in_words
from cutline.setup.names import Names
from cutline.text import listed, typed_cuts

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


def groupings_typed(
    texts: Sequence[str], cuts: Sequence[str], references: Sequence[str], find: Callable[[str], str]
) -> tuple[Grouping, ...]:
    """From --group, --cut and --reference-group. `find` gives a column's name, or refuses."""
    groupings = list(dict.fromkeys(_typed(text, find) for text in texts))
    columns = list(dict.fromkeys(own.column for grouping in groupings for own in grouping.factors))
    cuts_of: dict[str, tuple[float, ...]] = dict.fromkeys(columns, ())
    for column, cut in (_bound(text, columns, "--cut", "50") for text in cuts):
        try:
            cuts_of[column] += typed_cuts(cut)
        except CutlineError as error:
            raise CutlineError(f"--cut: {error.cause}") from None
    chosen = dict(_bound(text, [own.text for own in groupings], "--reference-group", "NAME") for text in references)

    def with_cuts(own: Grouping) -> Grouping:
        return replace(own, cuts=cuts_of.get(own.column, ()), crossed=own.crossed and with_cuts(own.crossed))

    return tuple(replace(with_cuts(own), reference=chosen.get(own.text)) for own in groupings)


def _typed(text: str, find: Callable[[str], str]) -> Grouping:
    """A column's name can hold a *, so that is tried first."""
    try:
        return Grouping(find(text))
    except CutlineError as error:
        refusal = error
    for at in (at for at, character in enumerate(text) if character == "*"):
        try:
            return Grouping(find(text[:at].strip()), crossed=Grouping(find(text[at + 1 :].strip())))
        except CutlineError as error:
            refusal = error
    raise refusal


def _bound(text: str, names: Sequence[str], option: str, example: str) -> tuple[str, str]:
    """From NAME=VALUE, or from a value alone where there is one name."""
    if not names:
        raise CutlineError(f"{option} needs --group, to name the column{' to cut' if option == '--cut' else ''}.")
    for name in sorted(names, key=len, reverse=True):
        if found := re.match(rf"{re.escape(name)}\s*=\s*(.*)", text):
            return name, found[1]
    if len(names) > 1:
        raise CutlineError(f'With {listed(names)} in --group, say which is meant: {option} "{names[-1]}={example}".')
    return names[0], text
