"""The errors of predicted values. An error is the predicted value minus the true one."""

from collections.abc import Callable

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.estimators import Estimator, Influence, RatioOfSums, Rows
from cutline.statistics.forms import Median
from cutline.statistics.intervals import POSITIVE_NUMBERS, Scale
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array, Values, ratio


def mean_of(sample: Sample, predicted: Array, term: Callable[[Array, Array], Array], root: bool = False) -> Estimator:
    """Of a term that is never negative, from each case's error and true value."""

    def terms(rows: Rows) -> tuple[Array, int]:
        return term(predicted[rows] - sample.truth[rows], sample.truth[rows]), 1

    return RatioOfSums(sample, terms, POSITIVE_NUMBERS, np.sqrt if root else np.positive)


class MeanError(RatioOfSums):
    def __init__(self, sample: Sample, predicted: Array) -> None:
        super().__init__(sample, lambda rows: (predicted[rows] - sample.truth[rows], 1), Scale())
        self._size = mean_of(sample, predicted, lambda error, _: np.abs(error))

    @lazy
    def value(self) -> float:
        mean = float(ratio(*self._sums))
        return 0.0 if abs(mean) <= 1e-12 * self._size.value < np.inf else mean  # less is rounding


@remembered
def mean_value(sample: Sample) -> float:
    """Exactly that value, where the truth does not vary."""
    origin = sample.truth[0]
    return float(origin + RatioOfSums(sample, lambda rows: (sample.truth[rows] - origin, 1), Scale()).value)


class ExplainedShare(RatioOfSums):
    """R²: one minus the squared errors over those of always predicting the mean."""

    def __init__(self, sample: Sample, predicted: Array) -> None:
        def terms(rows: Rows) -> tuple[Array, Array]:
            return (predicted[rows] - sample.truth[rows]) ** 2, (sample.truth[rows] - self._mean) ** 2

        super().__init__(sample, terms, Scale(high=1), _one_minus)

    @lazy
    def _mean(self) -> float:
        return mean_value(self.sample)


def _one_minus(share: Values) -> Values:
    return 1 - np.where(np.abs(share - 1) < 1e-13, 1, share)  # the mean itself explains nothing, whatever rounding says


class MedianError(Estimator):
    """The median of the errors' sizes."""

    scale = POSITIVE_NUMBERS

    def __init__(self, sample: Sample, predicted: Array) -> None:
        self._sample, self._predicted, self.form = sample, predicted, Median(self._quantile, sample.effective_n)

    @property
    def sample(self) -> Sample:
        return self._sample

    def _sizes(self, rows: Rows) -> Array:
        with np.errstate(over="ignore"):
            errors: Array = self._predicted[rows] - self.sample.truth[rows]
        return np.abs(errors, out=errors)

    @lazy
    def _sorted(self) -> tuple[Array, Array | None]:
        """The sizes in order and, unless each row is one case, the cases up to each."""
        sizes = self._sizes(slice(None))
        if (mass := self.sample.mass) is None:
            sizes.sort()
            return sizes, None
        order = sizes.argsort()
        return sizes[order], mass[order].cumsum()

    def _quantile(self, share: float) -> float:
        """Linear between the cases, of which the i-th stands at (i − ½) / n."""
        sizes, totals = self._sorted
        if self.sample.weight is not None:  # as scikit-learn has it: the mean of two, where the share ends between them
            assert totals is not None
            places = totals[:-1].searchsorted(share * totals[-1] * np.array([1 - 1e-12, 1 + 1e-12]))
            return float(sizes[places].mean())
        cases = len(sizes) if totals is None else totals[-1]
        below, along = divmod(min(max(share * cases - 0.5, 0), cases - 1), 1)
        places = np.minimum([below, below + 1], cases - 1)
        low, high = sizes[places.astype(int) if totals is None else totals.searchsorted(places, "right")]
        return float(low * (1 - along) + high * along if along else low)

    @lazy
    def value(self) -> float:
        return self._quantile(0.5)

    def influence(self) -> Influence:
        """A case moves the share of errors up to the median, and the median follows at the quantiles' slope there."""
        n = self.sample.effective_n
        reach = min(n**-0.5, 0.5)
        low, high = self._quantile(0.5 - reach), self._quantile(0.5 + reach)
        slope, jump = (high - low) / (2 * reach), self._jump(low, high, 2 * reach * n)
        return Influence(
            lambda rows: np.sign(self._sizes(rows) - self.value) * (slope / (2 * self.sample.total)),
            coarseness=0.7 * jump,
        )

    def _jump(self, low: float, high: float, cases: float) -> float:
        """The widest gap between the sizes of the cases from `low` to `high`, if most of them are tied."""
        sizes, _ = self._sorted
        gaps = np.diff(sizes[sizes.searchsorted(low) : sizes.searchsorted(high, "right")])
        return float(gaps.max(initial=0)) if np.count_nonzero(gaps > 1e-9 * high) < cases / 2 else 0.0
