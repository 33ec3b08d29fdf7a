"""The ends of the intervals of a distance, and of a limit of agreement."""

import math

import numpy as np

from cutline.statistics.intervals import Ends, critical_t
from cutline.statistics.tally import Array


def inverted(value: float, truths: Array, replicas: Array, degrees: float, confidence: float) -> Ends:
    """The truths under which the estimate is not unusual. `replicas` has shape (truths, draws).

    The replicas take their shape from a noisy curve, which overstates the bias. So the interval also reaches as far
    to each side as that of an estimate without any.
    """
    tails = np.quantile(replicas, [(1 + confidence) / 2, (1 - confidence) / 2], axis=1)
    low, high = (float(np.interp(value, np.maximum.accumulate(own), truths)) for own in tails)
    margin = critical_t(confidence, degrees) * float(np.interp(1.5 * value, truths, replicas.std(axis=1)))
    return max(min(low, value - margin), 0.0), min(max(high, value + margin), 1.0)


def normal_reaches(times: float, cases: float, confidence: float) -> Ends:
    """How many standard deviations a limit's interval extends below and above it, for normal differences (Zou 2013)."""
    from scipy.special import chdtri

    degrees, tail = max(cases - 1, 1), (1 - confidence) / 2
    of_mean = critical_t(confidence, degrees) / math.sqrt(cases)
    inwards, outwards = (
        math.hypot(of_mean, times * (math.sqrt(degrees / chdtri(degrees, share)) - 1)) for share in (tail, 1 - tail)
    )
    return (inwards, outwards) if times > 0 else (outwards, inwards)
