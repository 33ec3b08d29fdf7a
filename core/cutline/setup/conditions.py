"""A condition on one column, such as age ≥ 65. Its text is parsed, and never evaluated."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cutline.errors import CutlineError
from cutline.setup.names import Names
from cutline.text import typed_number

Sign = Literal["=", "≠", "<", "≤", ">", "≥"]
TYPED: dict[Sign, str] = {"=": "=", "≠": "!=", "<": "<", "≤": "<=", ">": ">", "≥": ">="}
_SIGNS: dict[str, Sign] = {text: sign for sign, typed in TYPED.items() for text in (sign, typed)} | {"==": "="}
_A_SIGN = re.compile("|".join(sorted(_SIGNS, key=len, reverse=True)))
_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?")


@dataclass(frozen=True)
class Condition:
    column: str
    sign: Sign
    value: str  # a label, a number, or a date with the year first

    def __post_init__(self) -> None:
        if not self.value.strip():
            raise CutlineError(f'The condition on "{self.column}" needs a value.')
        if self.is_ordered and self.number is None and self.moment is None:
            raise CutlineError(
                f'After {self.sign} comes a number like 1500 or 1.5, or a date like 2024-10-31; not "{self.value}".'
            )

    @classmethod
    def typed(cls, text: str, find: Callable[[str], str]) -> "Condition":
        """`find` gives a column's name, or refuses. Names can hold signs, so the longest column is meant."""
        refusal = CutlineError(f'"{text}" is no condition. Write it like site=North, age>=65 or date<2024-10-01.')
        signs = [found for at in range(1, len(text)) if (found := _A_SIGN.match(text, at))]
        for found in sorted(signs, key=lambda one: (_is_inside_a_sign(one), -one.start())):
            name = text[: found.start()]
            try:
                column = find(name.strip() or name)
            except CutlineError as error:
                refusal = refusal if _is_inside_a_sign(found) else error
                continue
            return cls(column, _SIGNS[found[0]], text[found.end() :].strip())
        raise refusal

    @property
    def text(self) -> str:
        """As it is typed. `typed` reads it back."""
        gap = " " if _A_SIGN.search(self.column + self.value) or self.column.endswith("!") else ""
        return gap.join([self.column, TYPED[self.sign], self.value])

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value}"

    @property
    def is_ordered(self) -> bool:
        return self.sign not in "=≠"

    @property
    def number(self) -> float | None:
        try:
            return typed_number(self.value)
        except CutlineError:
            return None

    @property
    def moment(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self.value) if _DATE.fullmatch(self.value) else None
        except ValueError:
            return None


def _is_inside_a_sign(found: re.Match[str]) -> bool:
    """As the = of >= is."""
    return found[0].startswith("=") and found.string[found.start() - 1] in "<>!="


def in_words(conditions: Iterable[Condition], names: Names | None = None, outcome: str = "") -> str:
    """`outcome` is the column whose labels are classes."""
    names = names or Names()
    return " and ".join(
        f"{names.of(one.column)} {one.sign} {names.of_class(one.value) if one.column == outcome else one.value}"
        for one in conditions
    )
