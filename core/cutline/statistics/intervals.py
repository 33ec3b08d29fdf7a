"""Confidence intervals that have a closed form, or nearly. Counts may be fractional, as effective sample sizes are."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cutline.statistics.tally import Array, Values

Ends = tuple[float, float]
FURTHEST = 10_000  # an end that is more times as far from a figure's only limit as the estimate is, bounds nothing


class Scale(NamedTuple):
    """The values that a figure can take. Stretched to all numbers, by a log or a logit, it is nearer to normal."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float) -> bool:
        return self.low < value < self.high

    def stretched(self, value: Any) -> Any:
        if self == Scale():
            return value
        from_low = np.log(value - self.low) if self.low > -math.inf else 0
        return from_low - (np.log(self.high - value) if self.high < math.inf else 0)

    def slope(self, value: float) -> float:
        """The derivative of `stretched`."""
        if self == Scale():
            return 1.0
        return 1 / (value - self.low) + 1 / (self.high - value)

    def restored(self, stretched: Any) -> Any:
        if self == Scale():
            return stretched
        grown = np.exp(np.clip(stretched, -700, 700))
        if self.high == math.inf:
            return self.low + grown
        if self.low == -math.inf:
            return self.high - 1 / grown
        return self.high - (self.high - self.low) / (1 + grown)

    def around(self, value: float, margin: float) -> Ends:
        """Symmetric once stretched. `margin` is on the value's own scale."""
        if not self.holds(value):
            return max(value - margin, self.low), min(value + margin, self.high)
        middle, reach = self.stretched(value), margin * self.slope(value)
        return float(self.restored(middle - reach)), float(self.restored(middle + reach))

    def runs_away(self, value: float, ends: Ends) -> bool:
        """On a log scale, the long tails of an error from two or three cases give ends such as 1e304."""
        if math.isinf(self.low) == math.isinf(self.high) or not self.holds(value):
            return False
        limit = self.high if math.isinf(self.low) else self.low
        return max(abs(end - limit) for end in ends) > FURTHEST * abs(value - limit)


class _Roots(Scale):
    """Square roots of means, stretched back to the means."""

    def stretched(self, value: Any) -> Any:
        return value * value

    def slope(self, value: float) -> float:
        return 2 * value

    def restored(self, stretched: Any) -> Any:
        return np.sign(stretched) * np.sqrt(np.abs(stretched))  # the sign keeps the order of any two


FRACTIONS, CORRELATIONS, POSITIVE_NUMBERS, ROOTS = Scale(0, 1), Scale(-1, 1), Scale(low=0), _Roots(low=0)


def critical_z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def critical_t(confidence: float, degrees: float) -> float:
    if degrees > 1e7:
        return critical_z(confidence)
    from scipy.special import stdtrit

    return float(stdtrit(degrees, (1 + confidence) / 2))


def wilson(hits: float, total: float, confidence: float) -> Ends:
    z = critical_z(confidence)
    centre, spread = hits + z * z / 2, z * math.sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)
    return (low if hits else 0.0), (high if hits < total else 1.0)


def wilson_ends(shares: Values, total: Values, z: Values) -> tuple[Array, Array]:
    """Wilson's interval for many shares, totals or levels at once."""
    centre, spread = shares * total + z * z / 2, z * np.sqrt(shares * (1 - shares) * total + z * z / 4)
    return ((centre - spread) / (total + z * z)).clip(0, 1), ((centre + spread) / (total + z * z)).clip(0, 1)


def clopper_pearson(hits: float, total: float, confidence: float) -> Ends:
    from scipy.special import betaincinv

    tail = (1 - confidence) / 2
    low = float(betaincinv(hits, total - hits + 1, tail)) if hits else 0.0
    high = float(betaincinv(hits + 1, total - hits, 1 - tail)) if hits < total else 1.0
    return low, high


def newcombe_sum(counts: Sequence[tuple[float, float]], confidence: float) -> Ends:
    """Square-and-add interval for the sum of independent shares, each given as (hits, total)."""
    shares = [hits / total for hits, total in counts]
    lows, highs = zip(*(wilson(hits, total, confidence) for hits, total in counts), strict=True)
    return sum(shares) - math.dist(shares, lows), sum(shares) + math.dist(shares, highs)


def newcombe_variance(area: float, positives: float, negatives: float) -> float:
    """Of an AUC: Hanley and McNeil's, with the mean of the two class sizes in place of each."""
    overlap = (1 - area) / (2 - area) + area / (1 + area)
    return area * (1 - area) * (1 + ((positives + negatives) / 2 - 1) * overlap) / (positives * negatives)


def newcombe_auc(area: float, positives: float, negatives: float, confidence: float) -> Ends:
    """Newcombe's score interval: the areas whose variance, in a model of the scores, puts this one within reach."""

    def score(true: float) -> float:
        return (area - true) / math.sqrt(max(newcombe_variance(true, positives, negatives), 1e-300))

    z = critical_z(confidence)
    return _where_it_falls_to(z, score, 0, area), _where_it_falls_to(-z, score, area, 1)


def _where_it_falls_to(level: float, falling: Callable[[float], float], low: float, high: float) -> float:
    while high - low > 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > level else (low, middle)
    return high


def koopman(top: tuple[float, float], bottom: tuple[float, float], confidence: float) -> Ends:
    """Score interval for the ratio of two shares, each given as (hits, total). It needs no correction for zeros."""
    (x, m), (y, n) = top, bottom

    def score(ratio: float) -> float:
        # The likeliest pair of shares with this ratio, from the root of a quadratic that does not cancel.
        b = ratio * (m + y) + x + n
        lower = 2 * (x + y) / (b + math.sqrt(max(b * b - 4 * ratio * (m + n) * (x + y), 0)))
        upper = ratio * lower
        variance = upper * (1 - upper) / m + ratio**2 * lower * (1 - lower) / n
        return (x / m - ratio * y / n) / math.sqrt(max(variance, 1e-300))

    def ratio_scoring(z: float) -> float:
        return math.exp(_where_it_falls_to(z, lambda log: score(math.exp(log)), -60, 60))

    z = critical_z(confidence)
    return (ratio_scoring(z) if x else 0.0), (ratio_scoring(-z) if y else math.inf)
