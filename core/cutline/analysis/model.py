"""One model's predictions for a set of cases."""

import math
import sys
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from cutline.setup import Limit, ModelColumn
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Tally
from cutline.text import exact


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The rows that all models are judged on."""

    truth: Array
    counts: Array | None = None
    ids: Array | None = None  # numbered from 0; only where an ID stands for several cases

    @cached_property
    def n(self) -> int:
        return len(self.truth) if self.counts is None else int(self.counts.sum())

    @cached_property
    def id_count(self) -> int:
        return self.n if self.ids is None else int(self.ids.max()) + 1

    def subset(self, rows: Array) -> Self:
        cases = type(self)(self.truth[rows], None if self.counts is None else self.counts[rows])
        if self.ids is not None:
            distinct, ids = np.unique(self.ids[rows], return_inverse=True)
            return replace(cases, ids=ids) if len(distinct) < cases.n else cases
        return cases

    def as_cases(self, positive: Array) -> "Cases":
        return Cases(positive, self.counts, self.ids)


class Cases(Outcomes):
    """Outcomes that are true or false."""

    @cached_property
    def positives(self) -> int:
        return int(np.count_nonzero(self.truth) if self.counts is None else self.counts.compress(self.truth).sum())

    @property
    def negatives(self) -> int:
        return self.n - self.positives

    @property
    def has_both_classes(self) -> bool:
        return 0 < self.positives < self.n

    @cached_property
    def positives_per_id(self) -> float:
        if self.ids is None or not self.positives:
            return 1
        return self.positives / int(np.count_nonzero(np.bincount(self.ids.compress(self.truth))))


class Range(NamedTuple):
    """Cells such as "<10". For a threshold above `low` and up to `high`, their side is unknown."""

    text: str
    held_as: float
    low: float
    high: float

    def holds(self, threshold: float) -> bool:
        return self.low < threshold <= self.high


@dataclass(frozen=True, eq=False)
class Model:
    """Predicted labels are scores of 0 and 1."""

    column: ModelColumn
    cases: Cases
    scores: Array
    limit: Limit | None = None  # for predicted values: the limit that the outcome was cut at
    beyond_unit: bool = False  # on other rows than these, it has scores outside 0..1
    bounds: Array | None = None  # for each row: -1 where its cell was like <10, 1 where like >50, and else 0
    remembered: dict[Any, Any] = field(default_factory=dict)  # results that take a pass over the sweep
    _sorting: threading.Lock = field(default_factory=threading.Lock)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def has_scores(self) -> bool:
        return not self.column.predicts_labels

    @property
    def sweep(self) -> Sweep:
        with self._sorting:  # cached_property would make all models wait for one another, before Python 3.12
            if Sweep not in self.remembered:
                self.remembered[Sweep] = self._sorted()
        sweep: Sweep = self.remembered[Sweep]
        return sweep

    def _sorted(self) -> Sweep:
        cases = self.cases
        if not self.has_scores and self.scores.strides == (0,):  # the baseline: one answer for all, and nothing to sort
            return Sweep(-self.scores[:1], Tally(np.array([0, cases.positives]), np.array([0, cases.negatives])), -1)
        return Sweep.of(cases.truth, self.scores, cases.counts, self.column.lower_is_positive)

    @cached_property
    def lies_within_unit(self) -> bool:
        ends = self.sweep.score(1), self.sweep.score(self.sweep.tally.last)
        return self.has_scores and not (self.column.grades or self.beyond_unit) and 0 <= min(ends) <= max(ends) <= 1

    @cached_property
    def ranges(self) -> list[Range]:
        """Of the cells that only bound their value."""
        if self.bounds is None:
            return []
        # Where nothing is negative, "<10" is 0 or more.
        floor = 0.0 if self.scores[np.isfinite(self.scores)].min(initial=0) >= 0 else -math.inf
        below, above = (np.unique(self.scores[self.bounds == side]).tolist() for side in (-1, 1))
        return [
            *(Range(f"<{exact(math.nextafter(held, math.inf))}", held, floor, held) for held in below[::-1]),
            *(Range(f">{exact(math.nextafter(held, -math.inf))}", held, held, sys.float_info.max) for held in above),
        ]

    @property
    def is_risk(self) -> bool:
        return self.lies_within_unit and not self.column.not_risk

    @property
    def gives_risks(self) -> bool:
        """Risks of the positive class, as calibration needs."""
        return self.is_risk and not self.column.lower_is_positive

    @property
    def nbytes(self) -> int:
        """Roughly, once it is sorted."""
        return 5 * self.scores.nbytes

    def subset(self, cases: Cases, rows: Array) -> "Model":
        bounds = None if self.bounds is None else self.bounds[rows]
        return Model(self.column, cases, self.scores[rows], self.limit, not self.lies_within_unit, bounds)
