"""Models that the user makes of other models."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.errors import CutlineError
from cutline.setup.columns import Columns, Role
from cutline.text import printable
from cutline.vocabulary import phrase

Kind = Literal["either", "both", "combined", "recalibrated"]
MOST_PARTS = 8
_SIZES: dict[Kind, tuple[int, int, str]] = {
    "either": (2, 2, phrase('"Either" takes two different models.')),
    "both": (2, 2, phrase('"Both" takes two different models.')),
    "combined": (2, MOST_PARTS, phrase(f"A combination takes 2 to {MOST_PARTS} different models.")),
    "recalibrated": (1, 1, phrase("Recalibration takes one model.")),
}


@dataclass(frozen=True)
class AddedModel:
    kind: Kind
    parts: tuple[str, ...]  # the shown names of models that are columns, in the user's order
    logged: tuple[str, ...] = ()  # those of them that enter a fit by their natural logarithm
    free_slope: bool = True  # False: recalibration moves the intercept alone
    title: str = ""  # the name that the user gave it

    def __post_init__(self) -> None:
        fewest, most, usage = _SIZES[self.kind]
        if not fewest <= len(set(self.parts)) == len(self.parts) <= most:
            raise CutlineError(usage, field="models")
        if self.logged and not (self.is_fitted and self.free_slope and set(self.logged) <= set(self.parts)):
            raise CutlineError("A log is for a marker that is combined, or recalibrated with a slope.", field="models")
        if not self.free_slope and self.kind != "recalibrated":
            raise CutlineError("Only recalibration can move the intercept alone.", field="models")

    @property
    def is_fitted(self) -> bool:
        return self.kind in ("combined", "recalibrated")

    @property
    def name(self) -> str:
        return self.title or self.usual_name

    @property
    def usual_name(self) -> str:
        parts = [f"log({part})" if part in self.logged else part for part in self.parts]
        if self.kind == "recalibrated":
            return f"{parts[0]} ({'recalibrated' if self.free_slope else 'intercept recalibrated'})"
        return {"either": " or ", "both": " and ", "combined": " + "}[self.kind].join(parts)

    def suits(self, columns: Columns, is_asked: bool) -> bool:
        return Role.POSITIVE_CLASS in columns.task.roles or (is_asked and not self.is_fitted)

    def titled(self, text: str) -> "AddedModel":
        """An empty text, or its usual name, leaves it without a title."""
        title = " ".join(printable(text).split())
        return replace(self, title="" if title == self.usual_name else title)

    @property
    def without_last(self) -> "AddedModel":
        """Of a combination: what its last part is added to."""
        parts = self.parts[:-1]
        logged = tuple(name for name in self.logged if name in parts)
        return AddedModel("combined" if len(parts) > 1 else "recalibrated", parts, logged)

    def renamed(self, now: Callable[[str], str]) -> "AddedModel":
        return replace(self, parts=tuple(map(now, self.parts)), logged=tuple(map(now, self.logged)))


def refuse_unfit(added: Sequence[AddedModel], columns: Columns, is_asked: bool) -> None:
    """`is_asked`: a limit or a class makes a yes-or-no question of another task."""
    if not all(own.suits(columns, is_asked) for own in added):
        cause = "Models can be added only where the outcome is yes or no, or an event."
        raise CutlineError(f'{cause} "Either" and "both" also serve a limit or one class.', field="task")
    models = {model.name for model in columns.models}
    taken = {*models, columns.outcome_name}
    for own in added:
        if absent := [part for part in own.parts if part not in models]:
            raise CutlineError(f'"{absent[0]}" is no model of the file, so it cannot be a part.', field="models")
        if own.name in taken:
            raise CutlineError(phrase('There is already a model named "{name}".', name=own.name), field="models")
        if own.title.startswith("Always "):
            raise CutlineError('A name that starts with "Always" is the baseline\'s.', field="models")
        taken.add(own.name)
