"""Figures on what the positives are worth."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cutline.remembering import remembered
from cutline.statistics.estimators import Influence, MatrixEstimator, Rows, gradient
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array, Matrix, Values
from cutline.vocabulary import phrase

# The largest amounts are the likeliest to be lacking, so this many large positives are taken to be unseen.
# Profit needs more, as it has no log or logit scale to lean on. Set by tests/benchmarks/gains_simulation.py.
UNSEEN_AMOUNTS, UNSEEN_IN_PROFIT = 1.0, 2.0


class Takings(NamedTuple):
    """A matrix, with the amounts of its true positives and its misses."""

    matrix: Matrix
    found: Values
    missed: Values

    @classmethod
    def of(cls, sums: Array) -> "Takings":
        """From `Tally.sums`."""
        return cls(Matrix(*sums.T[:4]), *sums.T[4:])

    def at_prevalence(self, prevalence: float) -> "Takings":
        """Up to a common factor."""
        ill = prevalence * self.matrix.negatives
        return Takings(self.matrix.at_prevalence(prevalence), ill * self.found, ill * self.missed)


@remembered
def _large_amount(sample: BinarySample) -> float:
    """The weighted amount of the positive that a typical unit of money belongs to."""
    each = sample.at_stake if sample.weight is None else sample.at_stake * sample.weight
    totals = each if sample.frequency is None else each * sample.frequency
    return float(each @ totals / (totals.sum() or 1))


@dataclass(frozen=True)
class AmountEstimator(MatrixEstimator):
    """Its formula takes `Takings`, and stays the same when all of those are doubled."""

    table: Any  # a `TwoByTwo` that also has `sums`
    is_counted = False
    is_ready = True

    @property
    def value(self) -> float:
        return float(self.smoothed(self.table.sums))

    @cached_property
    def centre(self) -> float:
        return self.value

    @property
    def why_no_interval(self) -> str:
        has_amounts = self.table.sums[4:].any()
        return "" if has_amounts else phrase("no positive case has an amount, to show how large one can be")

    def smoothed(self, counts: Array) -> Values:
        """`counts` has shape (6,) or (k, 6)."""
        return self.formula(Takings.of(counts), self.parameters)  # type: ignore[arg-type]

    def influence(self) -> Influence:
        sample, sums, cells = self.table.sample, self.table.sums, self.table.of_rows()
        sizes = np.repeat([sums[:4].sum(), sums[4:].sum() or 1], [4, 2])
        slopes = gradient(self.smoothed, np.maximum(sums, 1e-5 * sizes))  # a sum of 0 has a slope too
        for_each_unit = np.array([slopes[4], 0, slopes[5], 0])

        def of(rows: Rows) -> Array:
            return np.asarray(slopes.take(cells[rows]) + for_each_unit.take(cells[rows]) * sample.at_stake[rows])

        cases = UNSEEN_AMOUNTS if math.isfinite(self.scale.low) else UNSEEN_IN_PROFIT
        unseen = math.sqrt(cases * (slopes[4:] ** 2).mean()) * _large_amount(sample)
        return Influence(of, coarseness=unseen)
