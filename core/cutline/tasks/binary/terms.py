"""How each part enters a fitted model, and which values cannot."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.setup.added import AddedModel
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.tasks.binary.model import BinaryModel
from cutline.text import counted


class Term(NamedTuple):
    name: str
    transform: Literal["", "log", "logit"]

    @property
    def text(self) -> str:
        return f"{self.transform}({self.name})" if self.transform else self.name

    def of(self, scores: Array, bounds: Array | None) -> Array:
        values = widened(scores).astype(float)
        is_open = ~np.isfinite(values) if bounds is None else ~np.isfinite(values) | (bounds != 0)
        self._refuse(is_open, "only a limit, such as <10 or ND", "In the file, give them a number, as half the limit.")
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
        if part.name in added.logged:
            return Term(part.name, "log")
        is_risk = part.is_risk and bool(((part.predictions > 0) & (part.predictions < 1)).any())  # not a yes or no
        return Term(part.name, "logit" if is_risk else "")

    terms = tuple(map(term, parts))
    if not added.free_slope and (terms[0].transform != "logit" or parts[0].column.lower_is_positive):
        raise CutlineError(f'"{parts[0].name}" gives no risks, so it needs a slope as well.', field="models")
    return terms


def values_of(terms: Sequence[Term], parts: Sequence[BinaryModel]) -> Array:
    """Shape (terms, rows)."""
    return np.array([term.of(part.predictions, part.bounds) for term, part in zip(terms, parts, strict=True)])
