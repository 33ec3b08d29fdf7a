"""How far from an estimate each possible value lies, as a normal deviate; and what several such estimates say together.

An estimate's 95% interval holds all that is known of its precision: ties, skewness, IDs, weights. It is carried to
other levels here, so that estimates on different rows can be compared by one statistic, the sum of squared deviates.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cutline.statistics.intervals import Ends, Scale, critical_z, wilson_ends
from cutline.statistics.tally import Array

LEVEL = 0.95
_Z = critical_z(LEVEL)
_STEPS = np.r_[np.arange(1, 41) / 10, np.geomspace(4.2, 38, 24)]  # beyond 38, a p is 0 in floats
_AROUND = np.linspace(0, 2 * np.pi, 361)
_COS, _SIN, _ALONG = np.cos(_AROUND), np.sin(_AROUND), np.linspace(0, 1, 65)
_NEAREST = 0.02  # an end that was cut off at a limit is taken to leave this share of the way to it


class Curve(NamedTuple):
    """`values` and `deviates` both rise, and the deviate of `estimate` is 0."""

    estimate: float
    values: Array
    deviates: Array

    def deviate_of(self, values: Array) -> Array:
        # An estimate at a limit is also every value beyond it, of which `interp` would take the farthest.
        return np.where(values == self.estimate, 0.0, np.interp(values, self.values, self.deviates))

    def value_at(self, deviates: Array) -> Array:
        return np.asarray(np.interp(deviates, self.deviates, self.values))


@lru_cache(4096)
def curve_through(estimate: float, ends: Ends, scale: Scale, degrees: float = math.inf) -> Curve:
    """`degrees` says how well the variance is known, and so how long the tails are."""
    errors = _STEPS
    if degrees < 1e6:  # Wallace's approximation of Student's t, which is exact enough for a ratio of two quantiles
        t = np.sqrt(np.expm1(np.minimum(np.r_[_STEPS, _Z] ** 2 / degrees, 600)))
        errors = _Z * t[:-1] / t[-1]
    with np.errstate(all="ignore"):
        (lower, below), (upper, above) = (_half(estimate, end, scale, errors) for end in ends)
    below, above = np.fmax.accumulate(below), np.fmax.accumulate(above)  # far out, t's tails would turn them back
    return Curve(estimate, np.concatenate([lower[::-1], [estimate], upper]), np.concatenate([-below[::-1], [0], above]))


def _half(estimate: float, end: float, scale: Scale, errors: Array) -> tuple[Array, Array]:
    """The values on the side of `end` that lie so many standard errors away, and their deviates without a sign."""
    limit = scale.high if end > estimate else scale.low
    if abs(end - estimate) <= 1e-12 * abs(estimate):
        return np.full(len(errors), estimate), _STEPS
    if math.isfinite(limit) and not scale.holds(end):
        end = limit + _NEAREST * (estimate - limit)
    if math.isfinite(width := scale.high - scale.low):
        # It is treated as a share of as many cases as would give Wilson's interval this end.
        share, far = min(max((estimate - scale.low) / width, 0), 1), (end - scale.low) / width
        cases = _Z**2 * far * (1 - far) / (far - share) ** 2
        lower, upper = wilson_ends(share, cases, errors)
        shares = upper if end > estimate else lower
        # Near a limit the score overstates what a few cases show, and the likelihood ratio does not.
        deviance = sum(own * np.log(own / other) for own, other in ((share, shares), (1 - share, 1 - shares)) if own)
        deviates = _capped(errors, np.sqrt(2 * cases * np.maximum(deviance, 0)))
        return scale.low + width * shares, deviates
    if not scale.holds(estimate):  # a ratio whose count is zero
        return estimate + (end - estimate) * (errors / _Z) ** 2, _STEPS
    middle = scale.stretched(estimate)
    reach = scale.stretched(end) - middle
    values = scale.restored(middle + reach * errors / _Z)
    if scale == Scale():
        return values, _STEPS
    # Far out, a log overstates what a small count shows. Poisson's deviance gives the tail its length.
    logs = abs(reach) * errors / _Z
    return values, _capped(errors, np.sqrt(2 * (logs + np.expm1(-logs))) * _Z / abs(reach))


def _capped(errors: Array, most: Array) -> Array:
    """The deviates of values that count as no more than `most` standard errors away. They rise, as both do."""
    return np.asarray(np.interp(np.fmin(errors, most), np.r_[0, errors], np.r_[0, _STEPS]))


def within_reach(first: Curve, second: Curve, correlation: float, confidence: float) -> tuple[Array, Array]:
    """Pairs of values around the edge of the region that the test does not reject."""
    z = critical_z(confidence)
    return first.value_at(z * _COS), second.value_at(z * (correlation * _COS + math.sqrt(1 - correlation**2) * _SIN))


def least_distance(curves: Sequence[Curve], correlations: Array | None = None) -> float:
    """The sum of squared deviates, at the common value that fits best. It is about chi-squared where there is one."""
    inverse = None if correlations is None else np.linalg.inv(correlations)
    low, high = min(own.estimate for own in curves), max(own.estimate for own in curves)
    if inverse is not None:  # the best fit to correlated estimates need not lie between them
        low, high = 2 * low - high, 2 * high - low
    for _ in range(3):
        common = low + (high - low) * _ALONG
        deviates = np.array([own.deviate_of(common) for own in curves])  # shape (curves, values)
        distances = (deviates * (deviates if inverse is None else inverse @ deviates)).sum(axis=0)
        best = int(distances.argmin())
        low, high = common[max(best - 1, 0)], common[min(best + 1, len(common) - 1)]
    return float(distances[best])
