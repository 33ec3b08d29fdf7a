"""An estimator is a metric of one model on one sample: its value, and how much each case moves it.

That is all that `inference` needs. Variances, clusters and paired differences all follow from the influences.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from cutline.remembering import is_known, lazy
from cutline.statistics.forms import Form, Mean, Share
from cutline.statistics.intervals import POSITIVE_NUMBERS, Scale
from cutline.statistics.sample import BinarySample, Pair, Sample
from cutline.statistics.tally import CHUNK, Array, Matrix, Values, chunks, ratio

Rows = slice | Array
Terms = Callable[[Rows], tuple[Values, Values]]  # for some rows, what each adds to a numerator and a denominator
UNSEEN_CASES = 2  # spread over the cells of a table, so that an empty cell does not pass for an impossible one
ONES = np.ones(CHUNK)  # a product with these is quicker than a sum


class Partition(Protocol):
    """A sorting of the rows, such as into the cells of a matrix. The rows in one cell have the same influence."""

    is_table: ClassVar[bool]  # its cells are few, however many the rows are

    @property
    def sample(self) -> Sample: ...

    @property
    def totals(self) -> Array:
        """Shape (cells,): the cases in each."""

    def of_rows(self) -> Array:
        """Shape (rows,): the cell of each."""


class Influence(NamedTuple):
    """How much one case moves an estimate, for each unit of its weight."""

    of: Callable[[Rows], Array]  # from some cells or, without `cells`, from a slice of the rows
    cells: Partition | None = None
    table: Array | None = None  # for a confusion matrix, shape (true classes, answers): of a typical case in each cell
    coarseness: float = 0.0  # a standard error that no single case shows, as where the estimate can only jump
    unadjusted: Callable[[Rows], Array] | None = None  # a further part, for each unit of the weight as it was given
    textbook_variance: float = 0.0  # for a formula on counts: what its `Form` takes its variance to be
    is_adjusted: bool = False  # it already allows for what a case does to the others' weights


def listed_in(values: Array) -> Callable[[Rows], Array]:
    """For influences that have been worked out already."""
    flat = values.ravel()
    return lambda at: flat[at] if isinstance(at, slice) else flat.take(at)


class Estimator(ABC):
    scale = Scale()  # the values that it can take
    form: Form | None = None  # what else is known of it, for an interval that is made for its kind
    is_counted = False  # it is a formula on a table of counts
    is_slow = False  # even on few rows
    parts: Sequence["Estimator"] = ()  # worked out first, so that long work can be cancelled in between

    @property
    @abstractmethod
    def sample(self) -> Sample: ...

    @property
    @abstractmethod
    def value(self) -> float:
        """Not finite where it is undefined."""

    @abstractmethod
    def influence(self) -> Influence: ...

    @property
    def centre(self) -> float:
        """The value at which the influences are taken."""
        return self.value

    @property
    def is_ready(self) -> bool:
        """Whether asking for the value takes no time."""
        return self.is_counted or is_known(self, "value")

    @property
    def why_no_interval(self) -> str:
        """Empty unless the sample has nothing to show how uncertain the value is. Then there is no test either."""
        return ""

    def hits(self) -> Influence | None:
        """For a share whose total is the same for all models: 1 for the cases that count towards it, else 0.

        None where cases have weights, and so cannot be counted.
        """
        return None


def gradient(formula: Callable[[Array], Array], at: Array) -> Array:
    """By central differences. `formula` takes shape (points, k), and `at` and the result have shape (k,)."""
    steps = 1e-5 * at
    moves = np.diag(steps)
    above, below = formula(at + np.concatenate([moves, -moves])).reshape(2, -1)
    slopes = ratio(above - below, 2 * steps)
    return np.where(np.isfinite(slopes), slopes, 0)


class TwoByTwo(Hashable, Protocol):
    @property
    def matrix(self) -> Matrix: ...

    @property
    def cells(self) -> Partition: ...

    @property
    def units(self) -> Pair:
        """The weight of a typical positive, and of a typical negative."""

    @property
    def unseen_weights(self) -> Pair: ...

    @property
    def places(self) -> Array:
        """For each of the cells, the field of the matrix that it counts towards."""


@dataclass(frozen=True)
class MatrixEstimator(Estimator):
    """Equal to any other with the same fields, so that its interval is worked out once."""

    table: TwoByTwo
    formula: Callable[[Matrix, Any], Values]
    parameters: Hashable
    scale: Scale
    form: Form | None = None
    hit_by_cell: tuple[int, ...] = ()  # for McNemar's test: 1 for each field of the matrix that is in the numerator
    is_counted = True

    @property
    def sample(self) -> Sample:
        return self.table.cells.sample

    @property
    def value(self) -> float:
        return float(self.formula(Matrix(*map(float, self.table.matrix)), self.parameters))

    def smoothed(self, counts: Array) -> Values:
        """The metric with the unseen cases added. `counts` has shape (4,) or (k, 4), in the order of a matrix."""
        return self._of_counts(counts[..., :4] + UNSEEN_CASES / 4 * self._units)

    @cached_property
    def _units(self) -> Array:
        return np.array(self.table.units * 2, dtype=float)

    def _of_counts(self, counts: Array) -> Values:
        return self.formula(Matrix(*counts.T), self.parameters)

    @cached_property
    def centre(self) -> float:
        return float(self.smoothed(np.array(self.table.matrix, dtype=float)))

    def influence(self) -> Influence:
        counts = np.array(self.table.matrix, dtype=float) + UNSEEN_CASES / 4 * self._units
        slopes = gradient(self._of_counts, counts)
        # The other forms are of counts that have been divided by their class's unit.
        per_case = slopes if isinstance(self.form, Share) else slopes * self._units
        textbook = float((counts * slopes) @ per_case)
        by_class, sample = slopes.reshape(2, 2).T, self.sample  # the rows are (tp, fn) and (fp, tn)
        is_reweighed = isinstance(sample, BinarySample) and sample.is_reweighed
        if is_reweighed:  # a case cannot change its class's total
            by_class = by_class - np.average(by_class, 1, counts.reshape(2, 2).T, keepdims=True)
            if not isinstance(self.form, Share):  # its form is in terms of the two classes' own shares
                textbook = float((counts * self._units) @ by_class.T.ravel() ** 2)
        table = by_class * np.array(self.table.unseen_weights)[:, None]
        of = listed_in(by_class.T.ravel()[self.table.places])
        return Influence(of, self.table.cells, table, textbook_variance=textbook, is_adjusted=is_reweighed)

    def hits(self) -> Influence | None:
        if not self.hit_by_cell or self.sample.weight is not None:
            return None
        return Influence(listed_in(np.array(self.hit_by_cell, dtype=float)[self.table.places]), self.table.cells)


def summed(terms: Values, rows: slice, mass: Array | None) -> float:
    """Over the cases of these rows. `terms` has an entry for each row, or is one number for all."""
    if np.ndim(terms):
        return float(terms @ (ONES[: len(terms)] if mass is None else mass[rows].astype(float, copy=False)))
    return float(terms * (rows.stop - rows.start if mass is None else mass[rows].sum()))


class RatioOfSums(Estimator):
    """`then` of a sum over the cases, divided by another. With a denominator of 1 for each case, that is a mean."""

    def __init__(self, sample: Sample, terms: Terms, scale: Scale, then: Callable[[Values], Values] = np.positive):
        self._sample, self._terms, self.scale, self._then = sample, terms, scale, then
        self.form = Mean(is_rooted=then is np.sqrt)

    @property
    def sample(self) -> Sample:
        return self._sample

    def _known_terms(self, rows: Rows) -> tuple[Values, Values]:
        """An infinite term must not count where its case has no weight."""
        above, below = self._terms(rows)
        weight = self.sample.weight
        return (above if weight is None or np.isfinite(above).all() else np.where(weight[rows] > 0, above, 0)), below

    @lazy
    def _sums(self) -> tuple[float, float]:
        mass, sums = self.sample.mass, np.zeros(2)
        with np.errstate(all="ignore"):
            for rows in chunks(self.sample.rows):
                sums += [summed(own, rows, mass) for own in self._known_terms(rows)]
        return sums[0], sums[1]

    @lazy
    def value(self) -> float:
        return float(self._then(ratio(*self._sums)))

    def influence(self) -> Influence:
        """The jackknife's: the change from leaving the case out."""
        (top, bottom), weight = self._sums, self.sample.weight
        quotient = top / bottom
        slope = 1.0
        if self._then is not np.positive:
            slope = float(gradient(lambda at: self._then(at[:, 0]), np.array([quotient]))[0])

        def of(rows: Rows) -> Array:
            above, below = self._known_terms(rows)
            influence = np.subtract(above, quotient * below, dtype=float)
            influence *= ratio(slope, bottom - (below if weight is None else below * weight[rows]))
            return np.asarray(influence)

        return Influence(of)


class ObservedOverExpected(Estimator):
    """For censored cases too the risk is known, so all cases count towards what is expected."""

    scale, form = POSITIVE_NUMBERS, Mean()

    def __init__(self, sample: BinarySample, risks: Array) -> None:
        assert sample.adjustment is not None
        self._sample, self._risks = sample, risks
        self._given = Sample(sample.truth, sample.frequency, sample.sampling_weight)

    @property
    def sample(self) -> BinarySample:
        return self._sample

    @lazy
    def expected(self) -> float:
        return float(np.average(self._risks.astype(float), weights=self._given.mass) * self._given.total)

    @lazy
    def value(self) -> float:
        return float(ratio(self.sample.totals[0], self.expected))

    def influence(self) -> Influence:
        return Influence(
            lambda rows: self.sample.truth[rows] / self.expected,
            unadjusted=lambda rows: self._risks[rows] * (-self.value / self.expected),
        )
