"""One model's scores for a yes-or-no question."""

import math
import sys
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cutline.data.cohort import Model
from cutline.remembering import lazy
from cutline.setup.names import with_unit
from cutline.setup.setup import Limit
from cutline.statistics.ranking import Area, Ranking, roc_area
from cutline.statistics.sample import BinarySample
from cutline.statistics.smooth_curve import FEWEST_RISKS, SmoothCurve
from cutline.statistics.sweep import SortedScores, Sweep
from cutline.statistics.tally import Array, Tally, Values
from cutline.text import exact


class Range(NamedTuple):
    """Cells such as "<10". For a threshold above `low` and up to `high`, their side is unknown."""

    text: str
    held_as: float
    low: float
    high: float

    def holds(self, threshold: Values) -> Values:
        return (self.low < threshold) & (threshold <= self.high)


@dataclass(frozen=True, eq=False)
class BinaryModel(Model):
    """Predicted labels are scores of 0 and 1."""

    sample: BinarySample
    limit: Limit | None = None  # for predicted values: the limit that the outcome was cut at
    beyond_unit: bool = False  # on other rows than these, it has scores outside 0..1
    bounds: Array | None = None  # for each row: -1 where its cell was like <10, 1 where like >50, and else 0
    presorted: SortedScores | None = None
    other_horizon: str = ""  # the time that its risks are for, where the outcome is for another
    is_converted: bool = False  # its column holds percentages, chances of survival or confidences in a label

    @property
    def has_scores(self) -> bool:
        return not self.column.predicts_labels

    @property
    def derives_its_risk(self) -> bool:
        """Its name, such as "a + b" or "survival", would pass for what a threshold cuts, and is not that."""
        return self.is_converted or bool(self.origin)

    @property
    def axis_label(self) -> str:
        return f"Risk from {self.name}" if self.derives_its_risk else with_unit(self.name, self.column.unit)

    @property
    def origin(self) -> str:
        """For a fitted model, which fit its predictions come from."""
        return ""

    @property
    def was_fitted_here(self) -> bool:
        return False

    @property
    def ranks_like(self) -> str:
        """The model whose order of the cases it only restates, or else itself."""
        return self.name

    @lazy
    def ordered(self) -> SortedScores:
        return self.presorted or SortedScores(self.predictions, 1 if self.column.lower_is_positive else -1)

    @lazy
    def sweep(self) -> Sweep:
        """Its counts are sums of weights."""
        sweep, sample = self._counted(), self.sample
        if sample.amount is None:
            return sweep
        rows = np.flatnonzero(sample.truth)
        amounts = sample.amount[rows] * (1 if sample.mass is None else sample.mass[rows])
        steps = sweep.index_of_key(self.predictions[rows] * sweep.sign)
        found = np.bincount(steps, amounts, sweep.tally.last + 1).cumsum(dtype=float)
        return replace(sweep, tally=replace(sweep.tally, amount=found))

    def _counted(self) -> Sweep:
        sample = self.sample
        is_one_answer_for_all = not self.has_scores and self.predictions.strides == (0,)
        if is_one_answer_for_all:
            return Sweep(-self.predictions[:1], Tally(*(np.array([0, total]) for total in sample.totals)), -1)
        if sample.mass is None:
            return Sweep.of(sample.truth, self.predictions, None, self.column.lower_is_positive)
        return self.ordered.sweep(sample.truth, sample.mass)

    @lazy
    def cases_behind(self) -> Sweep:
        """For the matrix at a threshold with each case counting once."""
        sample = self.sample
        return (
            self.sweep
            if sample.weight is None
            else self.ordered.counting(sample.truth, sample.is_of(False), sample.frequency)
        )

    def cases_flagged(self, index: int) -> int:
        """At an index of `sweep`."""
        cases = self.cases_behind
        return int(cases.matrix_at(cases.index_from(self.sweep, index)).flagged)

    @lazy
    def with_censored(self) -> Sweep:
        """Like `cases_behind`, with the censored cases for positives."""
        is_censored = self.sample.is_censored
        assert is_censored is not None
        return self.ordered.counting(is_censored, ~is_censored, self.sample.frequency)

    @property
    def every_case(self) -> Sweep:
        """For how many cases a threshold flags and clears, censored ones included."""
        return self.with_censored if self.sample.censored else self.cases_behind

    @property
    def cases_at_0_or_1(self) -> int:
        return int(self.every_case.matrix(1).flagged + self.every_case.matrix(math.ulp(0)).cleared)

    def prepare(self) -> None:
        _ = self.sweep

    def on(self, sample: BinarySample, other_horizon: str = "") -> Self:
        """For the same rows, with other outcomes or weights."""
        return replace(
            self,
            sample=sample,
            presorted=self.ordered,
            beyond_unit=not self.lies_within_unit,
            other_horizon=other_horizon,
        )

    @property
    def _known_order(self) -> SortedScores | None:
        """Rows with a mass have been sorted as such, and others only by value."""
        return None if self.sample.mass is None else self.ordered

    def step_of_each(self, thinned: Sweep) -> Array:
        """For each row, its step in a thinning of the sweep."""
        return np.asarray(
            thinned.cell_of_each(self.sample.truth, self.predictions, self._known_order) % thinned.tally.last
        )

    @lazy
    def smooth_curve(self) -> SmoothCurve | None:
        """Of its risks. None where they take too few values."""
        return SmoothCurve(self.sample, self.sweep, self.predictions, self._known_order) if self.has_curve else None

    @property
    def has_curve(self) -> bool:
        return self.sweep.tally.last >= FEWEST_RISKS

    @lazy
    def ranking(self) -> Ranking:
        sweep = self.sweep
        return Ranking(self.sample, self.predictions, lambda: sweep.corners, ordered=self._known_order)

    @lazy
    def roc_area(self) -> Area:
        return roc_area(self.ranking)

    @lazy
    def lies_within_unit(self) -> bool:
        ends = float(self.predictions.min()), float(self.predictions.max())
        return self.has_scores and not (self.column.grades or self.beyond_unit) and 0 <= min(ends) <= max(ends) <= 1

    @lazy
    def could_be_in_percent(self) -> bool:
        """Its scores are no risks, and would be if they were divided by 100."""
        column = self.column
        if not self.has_scores or column.grades or column.lower_is_positive or column.not_risk or self.lies_within_unit:
            return False
        just_above_one = math.nextafter(1, 2)  # as ">100%" is held
        return float(self.predictions.min()) >= 0 and just_above_one < float(self.predictions.max()) <= 100

    @lazy
    def ranges(self) -> list[Range]:
        """Of the cells that only bound their value."""
        if self.bounds is None:
            return []
        # Where nothing is negative, "<10" is 0 or more.
        floor = 0.0 if self.predictions[np.isfinite(self.predictions)].min(initial=0) >= 0 else -math.inf
        below, above = (np.unique(self.predictions[self.bounds == side]).tolist() for side in (-1, 1))
        return [
            *(Range(f"<{exact(math.nextafter(held, math.inf))}", held, floor, held) for held in below[::-1]),
            *(Range(f">{exact(math.nextafter(held, -math.inf))}", held, held, sys.float_info.max) for held in above),
        ]

    def is_unknown_at(self, thresholds: Array) -> Array:
        """For each threshold, whether it lies inside one of `ranges`."""
        is_unknown = np.zeros(len(thresholds), dtype=bool)
        for one in self.ranges:
            is_unknown |= one.holds(thresholds)
        return is_unknown

    @property
    def is_risk(self) -> bool:
        return self.lies_within_unit and not self.column.not_risk

    @property
    def gives_risks(self) -> bool:
        """Risks of the positive class, as calibration needs."""
        return self.is_risk and not self.column.lower_is_positive and not self.other_horizon

    @property
    def nbytes(self) -> int:
        """Roughly, once it is sorted."""
        return (5 if self.sample.weight is None else 10) * self.predictions.nbytes

    def take(self, sample: BinarySample, rows: Array) -> Self:
        bounds = None if self.bounds is None else self.bounds[rows]
        return replace(super().take(sample, rows), beyond_unit=not self.lies_within_unit, bounds=bounds, presorted=None)

    def standing_for(self, known: Self) -> Self:
        return replace(self, column=known.column, beyond_unit=not known.lies_within_unit)
