"""The width of an AUC's interval and the power of paired DeLong, for scores that are normal within each class."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from cutline.inference.single import FULLY_GUARDED
from cutline.planning.design import Design
from cutline.planning.search import mean_over_binomial
from cutline.statistics.intervals import FRACTIONS, critical_t, critical_z, newcombe_auc

NORMAL = NormalDist()
DEVIATES = np.linspace(-8, 8, 321)
DENSITIES = np.exp(-(DEVIATES**2) / 2) / np.exp(-(DEVIATES**2) / 2).sum()
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)


def separation(area: float) -> float:
    """Of the classes' means, in standard deviations."""
    return math.sqrt(2) * NORMAL.inv_cdf(area)


def covariance(first: float, second: float, correlation: float) -> float:
    """Of the indicators of Z₁ < h and Z₂ < k, which have these chances, for correlated standard normal Z₁ and Z₂."""
    h, k, end = NORMAL.inv_cdf(first), NORMAL.inv_cdf(second), math.asin(correlation)
    angles = (_NODES + 1) * end / 2
    heights = np.exp(-(h * h + k * k - 2 * h * k * np.sin(angles)) / (2 * np.cos(angles) ** 2))
    return float(heights @ _WEIGHTS) * end / (4 * math.pi)


def placement_variance(area: float) -> float:
    """Two pairs that share a case have half of their variance in common."""
    return covariance(area, area, 0.5)


def paired_variance(first: float, second: float, correlation: float) -> float:
    """Of the difference between a case's two placements."""
    return placement_variance(first) + placement_variance(second) - 2 * covariance(first, second, correlation / 2)


def mean_width(design: Design) -> Callable[[int], float]:
    from scipy.special import ndtr

    area, method = design["expected"], design.method
    variance, z = placement_variance(area), critical_z(method.confidence)
    kurtosis = float((ndtr(separation(area) + DEVIATES) - area) ** 4 @ DENSITIES) / variance**2
    of_pairs = area * (1 - area) - 2 * variance

    def width(positives: float, negatives: float) -> float:
        if min(positives, negatives) < 2:
            return 1.0
        parts = variance * design.spread[0] / positives, variance * design.spread[1] / negatives
        margin = z * math.sqrt(sum(parts) + 2 * of_pairs / (positives * negatives))
        if method.auc_interval == "plain":
            return 2 * margin
        low, high = FRACTIONS.around(area, margin)
        if method.auc_interval == "logit":
            return high - low
        informative = sum(parts) ** 2 / (kurtosis * (parts[0] ** 2 / positives + parts[1] ** 2 / negatives))
        score = newcombe_auc(area, positives, negatives, method.confidence)
        beyond = max(low - score[0], 0) + max(score[1] - high, 0)
        return high - low + beyond * FULLY_GUARDED / max(informative, FULLY_GUARDED)

    return lambda n: mean_over_binomial(lambda positives: width(positives, n - positives), n, design["prevalence"])


def paired_power(design: Design) -> Callable[[int], float]:
    first, second, correlation = design["expected"], design["other"], design["correlation"]
    variance = paired_variance(first, second, correlation)
    of_pairs = first * (1 - first) + second * (1 - second) - 2 * covariance(first, second, correlation) - 2 * variance

    def power(positives: float, negatives: float) -> float:
        if min(positives, negatives) < 2:
            return 0.0
        parts = variance * (design.spread[0] / positives + design.spread[1] / negatives)
        error = math.sqrt(parts + 2 * max(of_pairs, 0) / (positives * negatives))
        # The test takes z, but its variance is estimated, and t allows for what that costs.
        reach = critical_t(design.method.confidence, positives + negatives - 2)
        return NORMAL.cdf(abs(first - second) / error - reach)

    return lambda n: mean_over_binomial(lambda positives: power(positives, n - positives), n, design["prevalence"])
