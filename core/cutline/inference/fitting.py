"""Intervals and tests for a model that was fitted on the very cases that judge it.

Each case also trains the fits that predict the others, so cross-fitted errors are not independent. Where the fit is
all noise, that doubles an estimate's variance. It matters less the more the fit is signal.
"""

import math
from dataclasses import fields
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from cutline.inference.result import Interval
from cutline.inference.spread import spread_of
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.statistics.estimators import Influence, listed_in
from cutline.statistics.intervals import critical_z
from cutline.statistics.logistic import Fit, Problem
from cutline.statistics.sample import BinarySample
from cutline.statistics.significance import normal_p, student_p
from cutline.statistics.tally import Array

ALL_NOISE = 2.0


class Allowance(NamedTuple):
    """What variances are multiplied by."""

    alone: float = 1.0
    paired: float = 1.0  # in a difference the signal may cancel, and leave only the noise


def allowance(chi_square: float, slopes: int, is_cross_fitted: bool) -> Allowance:
    """`chi_square` sets the fit against one without slopes. The constants were set by tests/benchmarks/added.py."""
    most = ALL_NOISE if is_cross_fitted else ALL_NOISE + slopes  # as in Scheffé's method
    noise = min(2 * slopes / max(chi_square, 1e-9), 1) if slopes else 0
    # A fit that found less than chance would is wrong about each fold more often than guessing.
    idle = 3 * max(1 - chi_square / (1.5 * slopes), 0) if slopes and is_cross_fitted else 0
    return Allowance(1 + (most - 1) * noise + idle, most + idle)


class _Wider(Method):
    def __post_init__(self) -> None:
        """Its level is not the user's, and takes no more resamples than that."""


def wider(method: Method, factor: float) -> Method:
    """At the level that stretches an interval as that factor on its variance would."""
    if factor == 1:
        return method
    confidence = 1 - max(normal_p(critical_z(method.confidence) * math.sqrt(factor), 1), 1e-12)
    given = {field.name: getattr(method, field.name) for field in fields(method)}
    given["confidence"] = confidence
    return _Wider(**given)


def allowing(interval: Interval | None, factor: float) -> Interval | None:
    """For one that was made at the `wider` level. Its p goes with it."""
    if interval is None or factor == 1:
        return interval
    if method := interval.method:
        method = method._replace(allows_for=(*method.allows_for, "the fitting"))
    p = interval.p and normal_p(NormalDist().inv_cdf(max(interval.p / 2, 1e-300)), math.sqrt(factor))
    return interval._replace(method=method, p=p)


def last_term_test(
    sample: BinarySample, order: Array, problem: Problem, fit: Fit, mass: Array, gain: float
) -> tuple[float, float]:
    """The likelihood-ratio statistic and its p, from the `gain` in deviance. `problem` has the rows in that `order`.

    With weights or IDs it is divided by the coefficient's design effect, after Rao and Scott.
    """
    if sample.is_plain:
        return gain, normal_p(math.sqrt(gain), 1)
    solved, residuals = np.linalg.solve(fit.information, problem.design), problem.residuals(fit.coefficients)
    of_a_case = mass if sample.frequency is None else mass / sample.frequency[order]
    leverage = of_a_case * np.abs(residuals) * (1 - np.abs(residuals)) * (solved * problem.design).sum(axis=0)
    influence = np.empty(sample.rows)
    influence[order] = solved[-1] * residuals / (1 - leverage.clip(max=0.9)) / sample.unit
    spread = spread_of(unwatched, sample, [Influence(listed_in(influence))], [1])
    statistic = gain * np.linalg.inv(fit.information)[-1, -1] / (spread.variance * spread.design_effect)
    return float(statistic), student_p(math.sqrt(statistic), 1, spread.degrees)
