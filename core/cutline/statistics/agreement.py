"""Agreement between predicted and true values: Bland and Altman's limits, and Lin's coefficient."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.remembering import lazy
from cutline.statistics.estimators import Estimator, Influence, Rows, summed
from cutline.statistics.forms import Deviations, Mean
from cutline.statistics.intervals import CORRELATIONS, POSITIVE_NUMBERS, Scale
from cutline.statistics.residuals import mean_value
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array, chunks, ratio

REACH = 1.96  # standard deviations


def differences(truth: Array, predicted: Array, as_ratios: bool) -> Array:
    """For ratios, of the logarithms, and NaN where a value is 0 or less."""
    with np.errstate(all="ignore"):
        if as_ratios:
            return np.where((truth > 0) & (predicted > 0), np.log(predicted) - np.log(truth), np.nan)
        return np.asarray(predicted - truth)


def _mean(sample: Sample, of: Callable[[Rows], Array]) -> float:
    with np.errstate(all="ignore"):
        return float(ratio(sum(summed(of(rows), rows, sample.mass) for rows in chunks(sample.rows)), sample.total))


def _without_one(sample: Sample, rows: Rows) -> tuple[Array | float, Array | float]:
    """A case's weight, and that of all the others."""
    weight = 1.0 if sample.weight is None else sample.weight[rows]
    return weight, np.float64(sample.total) - weight


class Moments(NamedTuple):
    mean: float
    variance: float  # with n in the denominator


class AgreementLimit(Estimator):
    """The mean difference plus `times` sample standard deviations. For ratios that is done on the logarithms."""

    def __init__(self, sample: Sample, predicted: Array, times: float, as_ratios: bool = False) -> None:
        self._sample, self._predicted, self._times, self._as_ratios = sample, predicted, times, as_ratios
        self.scale = POSITIVE_NUMBERS if as_ratios else Scale()
        self.form = Deviations(times, self.deviation) if times else Mean()

    @property
    def sample(self) -> Sample:
        return self._sample

    def _differences(self, rows: Rows) -> Array:
        return differences(self.sample.truth[rows], self._predicted[rows], self._as_ratios)

    @lazy
    def moments(self) -> Moments:
        mean = _mean(self.sample, self._differences)
        return Moments(mean, _mean(self.sample, lambda rows: (self._differences(rows) - mean) ** 2))

    def deviation(self) -> float:
        n = self.sample.effective_n
        return (self.moments.variance * n / (n - 1)) ** 0.5 if n > 1 + 1e-9 else np.nan

    @lazy
    def value(self) -> float:
        found = self.moments.mean + (self._times * self.deviation() if self._times else 0)
        return float(self.scale.restored(found))

    def influence(self) -> Influence:
        """The jackknife's: the change from leaving the case out."""
        (mean, variance), total, slope = self.moments, self.sample.total, self.scale.slope(self.value)
        times = self._times * self.deviation() / variance**0.5 if variance else 0

        def of(rows: Rows) -> Array:
            (weight, others), away = _without_one(self.sample, rows), self._differences(rows) - mean
            change = away * away  # of the variance, times the others' weight, for each unit of the case's
            change *= total / others
            change -= variance
            away *= 1 / (others * slope)
            if times:
                both = np.sqrt(np.abs(variance - change * (weight / others)))  # below 0 only by rounding
                both += variance**0.5
                change *= times / (others * slope)
                change /= both
                away += change
            return away

        return Influence(of)


class Concordance(Estimator):
    """Lin's: one minus the mean squared error, over what that would be were the two values unrelated."""

    scale, form = CORRELATIONS, Mean()  # a few large errors can decide it

    def __init__(self, sample: Sample, predicted: Array) -> None:
        self._sample, self._predicted = sample, predicted

    @property
    def sample(self) -> Sample:
        return self._sample

    @lazy
    def _means(self) -> tuple[float, float]:
        """Exactly that value, where one does not vary."""
        origin = self._predicted[0]
        return mean_value(self.sample), float(origin + _mean(self.sample, lambda rows: self._predicted[rows] - origin))

    def _centred(self, rows: Rows) -> tuple[Array, Array]:
        return self.sample.truth[rows] - self._means[0], self._predicted[rows] - self._means[1]

    def _squares(self, rows: Rows) -> Array:
        return np.asarray((self._predicted[rows] - self.sample.truth[rows]) ** 2)

    @lazy
    def _parts(self) -> tuple[float, float]:
        """The covariance, and the mean squared error."""
        return _mean(self.sample, lambda rows: np.multiply(*self._centred(rows))), _mean(self.sample, self._squares)

    @lazy
    def value(self) -> float:
        covariance, squares = self._parts
        return float(ratio(2 * covariance, 2 * covariance + squares)) if np.isfinite(squares) else np.nan

    def influence(self) -> Influence:
        """The jackknife's."""
        (covariance, squares), total = self._parts, self.sample.total

        def of(rows: Rows) -> Array:
            weight, others = _without_one(self.sample, rows)
            whole = 2 * covariance + squares
            # What the case adds to twice the covariance and to the squares, times the others' weight.
            to_twice, to_squares = np.multiply(*self._centred(rows)), self._squares(rows)
            to_twice *= 2 * total / others
            to_twice -= 2 * covariance
            to_squares -= squares
            without = whole * others - weight * (to_twice + to_squares)
            to_twice *= squares / whole
            to_twice -= to_squares * (2 * covariance / whole)
            return np.asarray(to_twice / without)

        return Influence(of)
