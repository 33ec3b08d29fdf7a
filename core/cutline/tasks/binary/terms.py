"""How each part enters a fitted model, what stands in for a value beyond a limit, and which values cannot enter."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.setup.added import AddedModel
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.tasks.binary.model import BinaryModel
from cutline.text import counted, listed

Transform = Literal["", "log", "logit"]


class Term(NamedTuple):
    name: str
    transform: Transform
    lower_is_positive: bool  # as its part is judged alone
    least: float  # of the first set's numbers and limits; of risks, those between 0 and 1
    most: float
    limits: tuple[bool, ...]  # whether the first set has cells such as <10, >50, ND and "high", and risks of 0 or 1
    is_converted: bool  # what enters is a risk made of its column

    @property
    def words(self) -> str:
        return f"risk from {self.name}" if self.is_converted else self.name

    @property
    def has_limits(self) -> bool:
        return any(self.limits)

    @property
    def share_of_limit(self) -> float:
        """What a value below a limit counts as. Half of it is the custom for concentrations, which start at 0."""
        return 0.5 if self.least > 0 or self.transform else 1

    @property
    def for_certainty(self) -> tuple[float, float]:
        """What risks of 0 and 1 count as. They have no logit, and mostly come of rounding."""
        return self.least / 2, min((1 + self.most) / 2, math.nextafter(1, 0))

    @property
    def about_limits(self) -> str:
        ways = (
            f"a value below a limit counts as {'half of ' if self.share_of_limit < 1 else ''}that limit",
            "a value above a limit counts as that limit",
            f"a result lower than every number counts as {self.share_of_limit * self.least:.6g}".replace("-", "−"),
            f"a result higher than every number counts as {self.most:.6g}".replace("-", "−"),
            "risks of 0 and 1 count as {:.6g} and {:.12g}".format(*self.for_certainty),
        )
        return f"In an equation, for {self.name}, {listed(compress(ways, self.limits), quote=False)}."

    @property
    def text(self) -> str:
        return f"{self.transform}({self.words})" if self.transform else self.words

    def of(self, scores: Array, bounds: Array | None) -> Array:
        values = widened(scores).astype(float)
        is_below = np.isneginf(values) if bounds is None else np.isneginf(values) | (bounds < 0)
        values = np.nan_to_num(values, neginf=self.least, posinf=self.most)
        values[is_below] *= self.share_of_limit
        if self.transform == "log":
            self._refuse(values <= 0, "a value of 0 or less, which has no log", "Use it without the log.")
            return np.asarray(np.log(values))
        if self.transform == "logit":
            remedy = "To use it as it is, mark it as no risk (--not-risk)."
            self._refuse((values < 0) | (values > 1), "a value beyond 0 to 1, which has no logit", remedy)
            values[values == 0], values[values == 1] = self.for_certainty
            return np.asarray(np.log(values) - np.log1p(-values))
        return np.asarray(values)

    def _refuse(self, rows: Array, what: str, remedy: str) -> None:
        if count := int(rows.sum()):
            cause = f'"{self.name}" cannot enter an equation: in {counted(count, "row")} it has {what}.'
            raise CutlineError(f"{cause} {remedy}", field="models")


def _term(part: BinaryModel, is_logged: bool) -> Term:
    scores, bounds = part.predictions, np.zeros(1) if part.bounds is None else part.bounds
    is_risk = part.is_risk and not is_logged and bool(((scores > 0) & (scores < 1)).any())  # not a yes or no
    is_usable = (scores > 0) & (scores < 1) if is_risk else np.isfinite(scores)
    numbers = scores[is_usable] if is_usable.any() else np.zeros(1)
    least, most = widened(np.array([numbers.min(), numbers.max()])).tolist()
    kinds = bounds < 0, bounds > 0, np.isneginf(scores), np.isposinf(scores), is_risk & ~is_usable
    transform: Transform = ""
    if is_logged:
        transform = "log"
    elif is_risk:
        transform = "logit"
    limits = tuple(bool(kind.any()) for kind in kinds)
    return Term(part.name, transform, part.column.lower_is_positive, least, most, limits, part.is_converted)


def terms_of(added: AddedModel, parts: Sequence[BinaryModel]) -> tuple[Term, ...]:
    terms = tuple(_term(part, part.name in added.logged) for part in parts)
    if not added.free_slope and (terms[0].transform != "logit" or parts[0].column.lower_is_positive):
        raise CutlineError(f'"{parts[0].name}" gives no risks, so it needs a slope as well.', field="models")
    return terms


def values_of(terms: Sequence[Term], parts: Sequence[BinaryModel]) -> Array:
    """Shape (terms, rows)."""
    return np.array([term.of(part.predictions, part.bounds) for term, part in zip(terms, parts, strict=True)])
