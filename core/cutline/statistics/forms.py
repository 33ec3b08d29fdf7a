"""What an estimator can say of its own kind, so that it gets the interval that readers know for that kind."""

from collections.abc import Callable
from typing import NamedTuple

from cutline.statistics.tally import Array, Matrix


class Share(NamedTuple):
    hits: float
    total: float

    def shrunk(self, factor: float) -> "Share":
        return Share(self.hits / factor, self.total / factor)


class LikelihoodRatio(NamedTuple):
    """The share of the positives that got one result, over that of the negatives."""

    top: Share
    bottom: Share


class PredictiveValue(NamedTuple):
    """At a given prevalence: PPV from LR+, or NPV from LR−."""

    likelihood_ratio: LikelihoodRatio
    prevalence: float
    is_negative: bool


class OddsRatio(NamedTuple):
    matrix: Matrix


class SumOfShares(NamedTuple):
    """`factor` times a sum of independent shares, plus `shift`."""

    shares: tuple[Share, ...]
    factor: float
    shift: float = 0


class Maximum(NamedTuple):
    """Sensitivity plus specificity less 1, at the threshold where that is largest."""

    shares: tuple[Share, Share]
    rivals: tuple[tuple[Share, Share], ...]  # at other thresholds, where it may truly be larger


class RocArea(NamedTuple):
    positives: float
    negatives: float


class OtherArea(NamedTuple):
    """An area that is at least about as uncertain as a share of so many cases."""

    cases: float
    heavier: float = 1  # how many times as much the cases weigh that lower it, as those that raise it
    with_unseen: Callable[[float], float] | None = None  # the area with so many more cases that are ranked badly


class Coefficient(NamedTuple):
    """Of a regression, with its standard error for independent cases."""

    error: float


class Median(NamedTuple):
    quantile: Callable[[float], float]
    cases: float


class Mean(NamedTuple):
    """Of terms without an upper limit, so that a few cases can decide it."""

    is_rooted: bool = False  # the figure is the mean's square root


class Distance(NamedTuple):
    """It cannot be negative, so noise raises it where it is truly near zero."""

    # From a seed and a design effect: some true values, rising from 0, of shape (k,), and what the estimate would
    # then be, of shape (k, draws).
    replicas: Callable[[int, float], tuple[Array, Array]]


class Deviations(NamedTuple):
    """A mean plus so many standard deviations, on the estimator's stretched scale."""

    times: float
    deviation: Callable[[], float]


Form = (
    Share
    | LikelihoodRatio
    | PredictiveValue
    | OddsRatio
    | SumOfShares
    | Maximum
    | RocArea
    | OtherArea
    | Coefficient
    | Median
    | Mean
    | Distance
    | Deviations
)
