"""Confidence intervals that have a closed form, or nearly."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cutline.statistics.tally import Array


class Interval(NamedTuple):
    """An end that is None has a `reason`."""

    low: float | None = None
    high: float | None = None
    method: str | None = None
    reason: str | None = None


def critical_z(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def wilson(hits: int, total: int, confidence: float) -> tuple[float, float]:
    z = critical_z(confidence)
    centre, spread = hits + z * z / 2, z * math.sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)
    return (low if hits else 0.0), (high if hits < total else 1.0)


def wilson_ends(shares: Array, total: float, z: float) -> tuple[Array, Array]:
    """Wilson's interval for many shares of one total."""
    centre, spread = shares * total + z * z / 2, z * np.sqrt(shares * (1 - shares) * total + z * z / 4)
    return ((centre - spread) / (total + z * z)).clip(0, 1), ((centre + spread) / (total + z * z)).clip(0, 1)


def clopper_pearson(hits: int, total: int, confidence: float) -> tuple[float, float]:
    from scipy.special import betaincinv

    tail = (1 - confidence) / 2
    low = float(betaincinv(hits, total - hits + 1, tail)) if hits else 0.0
    high = float(betaincinv(hits + 1, total - hits, 1 - tail)) if hits < total else 1.0
    return low, high


def newcombe_sum(counts: Sequence[tuple[int, int]], confidence: float) -> tuple[float, float]:
    """Square-and-add interval for the sum of independent shares, each given as (hits, total)."""
    shares = [hits / total for hits, total in counts]
    lows, highs = zip(*(wilson(hits, total, confidence) for hits, total in counts), strict=True)
    return sum(shares) - math.dist(shares, lows), sum(shares) + math.dist(shares, highs)


def symmetric(value: float, error: float, confidence: float) -> tuple[float, float]:
    margin = critical_z(confidence) * error
    return value - margin, value + margin


def on_log_scale(value: float, log_error: float, confidence: float) -> tuple[float, float]:
    low, high = symmetric(math.log(value), log_error, confidence)
    return math.exp(low), math.exp(high)


def on_logit_scale(value: float, error: float, confidence: float) -> tuple[float, float]:
    low, high = on_log_scale(value / (1 - value), error / (value * (1 - value)), confidence)
    return low / (1 + low), high / (1 + high)


def koopman(top: tuple[int, int], bottom: tuple[int, int], confidence: float) -> tuple[float, float]:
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
        low, high = -60.0, 60.0
        while high - low > 1e-12:
            middle = (low + high) / 2
            low, high = (middle, high) if score(math.exp(middle)) > z else (low, middle)
        return math.exp(low)

    z = critical_z(confidence)
    return (ratio_scoring(z) if x else 0.0), (ratio_scoring(-z) if y else math.inf)
