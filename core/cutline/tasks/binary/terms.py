"""How each part enters a fitted model, what stands in for a value beyond a limit, and which values cannot enter."""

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


class Term(NamedTuple):
    name: str
    transform: Literal["", "log", "logit"]
    least: float  # of the first set's numbers and limits
    most: float
    limits: tuple[bool, ...]  # whether the first set has cells such as <10, >50, ND and "high"

    @property
    def has_limits(self) -> bool:
        return any(self.limits)

    @property
    def share_of_limit(self) -> float:
        """What a value below a limit counts as. Half of it is the custom for concentrations, which start at 0."""
        return 0.5 if self.least > 0 or self.transform else 1

    @property
    def about_limits(self) -> str:
        ways = (
            f"a value below a limit counts as {'half of ' if self.share_of_limit < 1 else ''}that limit",
            "a value above a limit counts as that limit",
            f"a result lower than every number counts as {self.share_of_limit * self.least:.6g}",
            f"a result higher than every number counts as {self.most:.6g}",
        )
        return f"For {self.name}, {listed(compress(ways, self.limits), quote=False)}."

    @property
    def text(self) -> str:
        return f"{self.transform}({self.name})" if self.transform else self.name

    def of(self, scores: Array, bounds: Array | None) -> Array:
        values = widened(scores).astype(float)
        is_below = np.isneginf(values) if bounds is None else np.isneginf(values) | (bounds < 0)
        values = np.nan_to_num(values, neginf=self.least, posinf=self.most)
        values[is_below] *= self.share_of_limit
        if self.transform == "log":
            self._refuse(values <= 0, "a value of 0 or less, which has no log", "Use it without the log.")
            return np.asarray(np.log(values))
        if self.transform == "logit":
            remedy = "Give its risks with more decimals or, to use it as it is, mark it as no risk (--not-risk)."
            self._refuse((values <= 0) | (values >= 1), "a risk of 0 or 1, or beyond, which has no logit", remedy)
            return np.asarray(np.log(values) - np.log1p(-values))
        return values

    def _refuse(self, rows: Array, what: str, remedy: str) -> None:
        if count := int(rows.sum()):
            cause = f'"{self.name}" cannot enter an equation: in {counted(count, "row")} it has {what}.'
            raise CutlineError(f"{cause} {remedy}", field="models")


def terms_of(added: AddedModel, parts: Sequence[BinaryModel]) -> tuple[Term, ...]:
    def term(part: BinaryModel) -> Term:
        is_finite = np.isfinite(part.predictions)
        numbers = part.predictions[is_finite] if is_finite.any() else np.zeros(1)
        least, most = widened(np.array([numbers.min(), numbers.max()])).tolist()
        bounds = np.zeros(1) if part.bounds is None else part.bounds
        kinds = bounds < 0, bounds > 0, np.isneginf(part.predictions), np.isposinf(part.predictions)
        limits = least, most, tuple(bool(kind.any()) for kind in kinds)
        if part.name in added.logged:
            return Term(part.name, "log", *limits)
        is_risk = part.is_risk and bool(((part.predictions > 0) & (part.predictions < 1)).any())  # not a yes or no
        return Term(part.name, "logit" if is_risk else "", *limits)

    terms = tuple(map(term, parts))
    if not added.free_slope and (terms[0].transform != "logit" or parts[0].column.lower_is_positive):
        raise CutlineError(f'"{parts[0].name}" gives no risks, so it needs a slope as well.', field="models")
    return terms


def values_of(terms: Sequence[Term], parts: Sequence[BinaryModel]) -> Array:
    """Shape (terms, rows)."""
    return np.array([term.of(part.predictions, part.bounds) for term, part in zip(terms, parts, strict=True)])
