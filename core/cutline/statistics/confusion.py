"""A matrix of true by predicted classes, and the formulas on it. Leading axes, where present, are several matrices."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.estimators import UNSEEN_CASES, Estimator, Influence, Partition, gradient, listed_in
from cutline.statistics.forms import Form, Share
from cutline.statistics.intervals import Scale
from cutline.statistics.sample import Pair, Sample
from cutline.statistics.tally import Array, Matrix, Values, ratio
from cutline.vocabulary import phrase

ONE_CLASS = phrase("all cases are of one class")


class Margins(NamedTuple):
    """All that the formulas need of a matrix. The first three have shape (..., classes)."""

    hits: Array
    true: Array
    predicted: Array
    squared_distance: Values  # between the true and the predicted class, summed over the cases

    @classmethod
    def of(cls, counts: Array) -> "Margins":
        """From floats of shape (true classes, predicted classes)."""
        distance = (counts * _squared_distances(len(counts))).sum()
        return cls(np.diagonal(counts), counts.sum(axis=1), counts.sum(axis=0), distance)

    @classmethod
    def unpacked(cls, packed: Array) -> "Margins":
        hits, true, predicted = np.split(packed[..., :-1], 3, axis=-1)
        return cls(hits, true, predicted, packed[..., -1])

    @property
    def n(self) -> Values:
        return self.true.sum(axis=-1)

    @property
    def right(self) -> Values:
        return self.hits.sum(axis=-1)

    @property
    def f1(self) -> Array:
        return np.asarray(ratio(2 * self.hits, self.true + self.predicted))


def _squared_distances(classes: int) -> Array:
    places = np.arange(classes)
    return (places[:, None] - places) ** 2.0


def mean_of_defined(values: Array, weights: Values = 1) -> Values:
    """Over the classes for which a value is defined."""
    weights = np.isfinite(values) * weights
    return ratio((np.nan_to_num(values) * weights).sum(axis=-1), weights.sum(axis=-1))


def kappa(margins: Margins, quadratic: bool = False) -> Values:
    distances = _squared_distances(margins.true.shape[-1])
    penalties = distances if quadratic else np.sign(distances)
    incurred = margins.squared_distance if quadratic else margins.n - margins.right
    by_chance = (margins.true @ penalties * margins.predicted).sum(axis=-1)
    return 1 - ratio(margins.n * incurred, by_chance).round(14)


def mcc(margins: Margins) -> Values:
    n, true, predicted = margins.n, margins.true, margins.predicted
    spreads = [(totals * (np.expand_dims(n, -1) - totals)).sum(axis=-1) for totals in (true, predicted)]
    value = ratio(n * margins.right - (true * predicted).sum(axis=-1), np.sqrt(spreads[0] * spreads[1]))
    return np.where(spreads[0] * spreads[1] > 0, np.clip(value, -1, 1), np.nan)


class Confusion:
    """One model's matrix, as the cells that its rows fall in."""

    is_table: ClassVar[bool] = True

    def __init__(self, sample: Sample, answers: Array, classes: int) -> None:
        self.sample, self._answers, self.classes = sample, answers, classes

    def of_rows(self) -> Array:
        return np.asarray(self.sample.truth.astype(np.int16) * np.int16(self.classes) + self._answers)

    @lazy
    def totals(self) -> Array:
        """Floats, as products of counts overflow as integers."""
        return np.bincount(self.of_rows(), self.sample.mass, self.classes**2).astype(float)

    @property
    def counts(self) -> Array:
        """Shape (true classes, predicted classes)."""
        return self.totals.reshape(self.classes, self.classes)

    @lazy
    def units(self) -> Array:
        """Shape (classes,): the weight of a typical case of each."""
        return np.ones(self.classes) if self.sample.weight is None else self.sample.by_class(self.classes)[1]

    @lazy
    def unseen_weights(self) -> Array:
        return self.sample.unseen_by_class(self.classes)

    @lazy
    def cases(self) -> Array:
        """Like `counts`, whatever the weights."""
        if self.sample.weight is None:
            return self.counts
        return np.bincount(self.of_rows(), self.sample.frequency, self.classes**2).reshape(self.counts.shape)

    def as_count(self, total: float) -> float:
        """Whole, unless the cases have weights."""
        return int(total) if self.sample.weight is None else float(total)

    @remembered
    def of_class(self, number: int) -> Matrix:
        """One class against the rest."""
        places = ClassAgainstTheRest(self, number).places
        return Matrix(*map(self.as_count, np.bincount(places, self.totals, 4)))

    @lazy
    def margins(self) -> Margins:
        return Margins.of(self.counts)


class ClassAgainstTheRest(NamedTuple):
    """A model's answers for one class, as a matrix of two by two."""

    confusion: Confusion
    number: int

    @property
    def matrix(self) -> Matrix:
        return self.confusion.of_class(self.number)

    @property
    def units(self) -> Pair:
        sample = self.confusion.sample
        return (1, 1) if sample.weight is None else sample.of_class(self.number).units

    @property
    def unseen_weights(self) -> Pair:
        sample = self.confusion.sample
        return (1, 1) if sample.weight is None else sample.of_class(self.number).unseen_weights

    @property
    def cells(self) -> Partition:
        return self.confusion

    @property
    def places(self) -> Array:
        is_other = np.arange(self.confusion.classes) != self.number
        return np.asarray(is_other[:, None] + 2 * is_other).ravel()


class ConfusionEstimator(Estimator):
    is_counted = True

    def __init__(
        self, confusion: Confusion, formula: Callable[[Margins], Values], scale: Scale, form: Form | None
    ) -> None:
        self._confusion, self._formula, self.scale, self.form = confusion, formula, scale, form

    @property
    def sample(self) -> Sample:
        return self._confusion.sample

    @lazy
    def value(self) -> float:
        return float(self._formula(self._confusion.margins))

    @lazy
    def _occurring(self) -> Array:
        return np.flatnonzero(self._confusion.margins.true)

    @property
    def why_no_interval(self) -> str:
        """With one class, only a figure that is a share of its cases has a variance that means anything."""
        return ONE_CLASS if len(self._occurring) == 1 and self.form is None else ""

    @lazy
    def _possible(self) -> tuple[Array, Array]:
        """The cells of the unseen cases, as an index into the matrix: those of the classes that occur.

        A lone class can be taken for any other, as no unseen case could otherwise be wrong.
        """
        answers = self._occurring if len(self._occurring) > 1 else np.arange(self._confusion.classes)
        return self._occurring[:, None], answers

    @lazy
    def _smoothed_counts(self) -> Array:
        counts, units = self._confusion.counts.copy(), self._confusion.units[self._possible[0]]
        counts[self._possible] += UNSEEN_CASES / counts[self._possible].size * units
        return counts

    @lazy
    def _smoothed(self) -> Margins:
        return Margins.of(self._smoothed_counts)

    @property
    def centre(self) -> float:
        return float(self._formula(self._smoothed))

    def influence(self) -> Influence:
        slopes = Margins.unpacked(gradient(lambda at: self._formula(Margins.unpacked(at)), np.hstack(self._smoothed)))
        by_cell = np.diag(slopes.hits) + slopes.true[:, None] + slopes.predicted
        by_cell += slopes.squared_distance * _squared_distances(len(by_cell))
        table = by_cell[self._possible] * self._confusion.unseen_weights[self._possible[0]]
        textbook = float((self._smoothed_counts * by_cell**2).sum())
        return Influence(listed_in(by_cell), self._confusion, table, textbook_variance=textbook)

    def hits(self) -> Influence | None:
        is_share = isinstance(self.form, Share) and self.sample.weight is None
        return Influence(listed_in(np.eye(self._confusion.classes)), self._confusion) if is_share else None
