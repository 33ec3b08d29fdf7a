"""Nadeau and Bengio's corrected resampled t. Folds share most of their training rows, so they are not independent."""

import math

import numpy as np

from cutline.inference.result import NO_VARIANCE, FoldSpread, Interval, Procedure, Result, Technique
from cutline.statistics.intervals import Scale, critical_t
from cutline.statistics.significance import student_p
from cutline.statistics.tally import Array

ROUNDING = 1e-12


def mean_of_folds(blank: Result, values: Array, inflation: float, scale: Scale, confidence: float) -> Result:
    """`values` has shape (folds,). They are differences where `blank` has a `versus`, and then get a test."""
    mean, deviation = float(values.mean()), float(values.std(ddof=1))
    found = blank._replace(value=mean, spread=FoldSpread(deviation, float(values.min()), float(values.max())))
    if deviation <= ROUNDING * np.abs(values).max():
        return found._replace(reason=NO_VARIANCE, spread=FoldSpread(0.0, mean, mean))
    error, degrees = deviation * math.sqrt(inflation), len(values) - 1
    margin = critical_t(confidence, degrees) * error
    p = student_p(mean, error, degrees) if blank.versus else None
    low, high = max(mean - margin, scale.low), min(mean + margin, scale.high)
    return found.with_interval(Interval(low, high, Procedure(Technique.CORRECTED_T), p=p))


def fold_differences(first: Array, second: Array) -> Array:
    """Without what is only rounding, as of weights added in another order."""
    return np.where(np.isclose(first, second, rtol=ROUNDING, atol=0), 0.0, second - first)
