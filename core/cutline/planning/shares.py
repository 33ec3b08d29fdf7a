"""The width of a share's interval, and the power of tests on counts, by the number of cases."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from cutline.metrics.method import Method
from cutline.planning.search import binomial, mean_over_binomial
from cutline.statistics.intervals import clopper_pearson, critical_z, wilson
from cutline.statistics.tally import Array

BLOCK = 64
STRIDES = 1, 7, 17, 43, 101, 251, 601  # primes, so that they do not keep in step with the teeth


def mean_width(value: float, share: float, method: Method) -> Callable[[int], float]:
    """`share` of the cases are of the class that the value is about."""
    ends = clopper_pearson if method.proportion_interval == "exact" else wilson

    @cache
    def among(total: float) -> float:
        def width(hits: float) -> float:
            low, high = ends(hits, total, method.confidence)
            return high - low

        return mean_over_binomial(width, total, value) if total else 1.0

    return lambda n: mean_over_binomial(among, n, share)


def _at_least(hits: Array, totals: Array, value: float) -> Array:
    from scipy.special import betainc

    chances = betainc(np.maximum(hits, 1), np.maximum(totals - hits + 1, 1), value)
    return np.where(hits > totals, 0.0, np.where(hits < 1, 1.0, chances))


def fewest_hits(totals: Array, target: float, confidence: float, is_exact: bool) -> Array:
    """That put the lower end of Wilson's interval, or of Clopper and Pearson's, above the target."""
    hits: Array = np.floor(totals * target + critical_z(confidence) * np.sqrt(totals * target * (1 - target))) + 1
    if is_exact:
        tail = (1 - confidence) / 2
        while (too_few := _at_least(hits, totals, target) >= tail).any():
            hits = hits + too_few
        while (to_spare := _at_least(hits - 1, totals, target) < tail).any():
            hits = hits - to_spare
    return hits


def power_above(value: float, target: float, share: float, confidence: float, is_exact: bool) -> Callable[[int], float]:
    """The chance that the interval lies above the target, where a random `share` of the cases are trials."""

    def among(totals: Array) -> Array:
        return _at_least(fewest_hits(totals, target, confidence, is_exact), totals, value)

    @cache
    def block(number: int) -> Array:
        return among(np.arange(number * BLOCK, (number + 1) * BLOCK))

    def power(n: int) -> float:
        deviation = math.sqrt(n * share * (1 - share))
        stride = max(one for one in STRIDES if one <= max(deviation / 3, 1))
        totals, chances = binomial(n, share, stride)
        if stride > 1:
            return float(among(totals) @ chances)
        first, last = int(totals[0]) // BLOCK, int(totals[-1]) // BLOCK
        return float(np.concatenate([block(at) for at in range(first, last + 1)])[totals - first * BLOCK] @ chances)

    return power
