"""The names and units that people see, in place of those in the file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cutline.errors import CutlineError
from cutline.text import label_key, printable

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Names:
    """Each pair starts with the name in the file."""

    columns: Pairs = ()  # of models, and of the outcome
    classes: Pairs = ()
    units: Pairs = ()  # by column

    @classmethod
    def typed(cls, *kinds: Iterable[tuple[str, str]]) -> "Names":
        """Columns, classes and units. An empty text, or the name itself, changes nothing."""
        tidied = ({old: " ".join(printable(new).split()) for old, new in pairs} for pairs in kinds)
        return cls(*(tuple(sorted((old, new) for old, new in own.items() if new not in ("", old))) for own in tidied))

    def of(self, column: str) -> str:
        return dict(self.columns).get(column, column)

    def unit_of(self, column: str) -> str:
        return dict(self.units).get(column, "")

    def of_class(self, label: str) -> str:
        alike = (new for old, new in self.classes if label_key(old) == label_key(label))
        return dict(self.classes).get(label) or next(alike, label)

    def column_behind(self, name: str) -> str:
        return next((old for old, new in self.columns if new == name), name)

    def class_behind(self, name: str) -> str:
        return next((old for old, new in self.classes if new == name), name)

    def respelt(self, spelt: Mapping[str, str]) -> "Names":
        """For another file, in which the columns of `spelt` are those that are used."""
        columns, units = (
            tuple((spelt[old], new) for old, new in own if old in spelt) for own in (self.columns, self.units)
        )
        return Names(columns, self.classes, units)

    def in_text(self, text: str) -> str:
        """For what was noted in reading a file, where a column's name always stands in quotes."""
        if not self.columns:
            return text
        shown = {f'"{old}"': f'"{new}"' for old, new in self.columns}
        return re.sub("|".join(map(re.escape, shown)), lambda found: shown[found[0]], text)


def refuse_namesakes(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise CutlineError(f'Two things cannot both be named "{name}".', field="models")
        seen.add(name)


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name
