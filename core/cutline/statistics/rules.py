"""Ways to pick a threshold from a tally. Each returns an index, or one index for each resample.

`first` is the strictest attainable index. Where no attainable threshold meets a rule, the index is `UNMET`.
"""

import math
from bisect import bisect_left
from functools import cache

import numpy as np

from cutline.statistics.tally import Array, Matrix, Tally, Values, first_reaching, last_within, slack

UNMET = -1
ASSURANCE = 0.95


def optima(merit: Array, first: int, slack: float) -> Array:
    """Which thresholds have the highest merit. Values that differ only by rounding are equal."""
    merit = np.where(np.isfinite(merit), merit, -np.inf)
    merit[..., :first] = -np.inf
    best = merit.max(axis=-1, keepdims=True)
    highest: Array = (merit >= best - slack * np.abs(best)) & (best > -np.inf)
    return highest


def most_sensitive(tally: Tally, allowed: Array, first: int = 0) -> Values:
    """Among the allowed thresholds, the one that finds most; among those, the one with the fewest false alarms."""
    last = tally.last - np.argmax(allowed[..., ::-1], axis=-1)
    finds_as_many = allowed & (tally.tp == np.asarray(tally.matrix(last).tp)[..., None])
    finds_as_many[..., :first] = False
    return np.where(finds_as_many.any(axis=-1), finds_as_many.argmax(axis=-1), UNMET)


def most_specific(tally: Tally, allowed: Array, first: int = 0) -> Values:
    """Among the allowed thresholds, the one with the fewest false alarms; among those, the one that finds most."""
    allowed = allowed & (np.arange(tally.last + 1) >= first)
    return np.where(allowed.any(axis=-1), last_within(tally.fp, tally.matrix(allowed.argmax(axis=-1)).fp), UNMET)


def finding(tally: Tally, positives: Values, first: int = 0) -> Values:
    """The best specificity that finds this many positives; among equals, the most sensitive."""
    reached = np.clip(first_reaching(tally.tp, positives), first, tally.last)
    return np.where(positives <= tally.positives, last_within(tally.fp, tally.matrix(reached).fp), UNMET)


def at_least(share: Values, total: Values) -> Values:
    """Just less than this share: 9 is 90% of 10, whatever floats make of it."""
    return share * np.asarray(total, dtype=float) * (1 - slack(total))


def at_most(count: Values) -> Values:
    """Just more: the same weights, added up in another order, give another last digit."""
    return np.asarray(count, dtype=float) * (1 + slack(count))


@cache
def assuring(share: float, positives: int) -> int:
    """How many positives must be found for the one-sided Clopper-Pearson bound to reach `share` (may be too many)."""
    from scipy.special import betainc

    def assures(found: int) -> bool:
        return found > 0 and bool(betainc(found, positives - found + 1, share) <= 1 - ASSURANCE)

    return bisect_left(range(positives + 1), True, key=assures)


def fewest_to_assure(share: float) -> int:
    return math.ceil(math.log(1 - ASSURANCE) / math.log(share))


def at_observed_score(tally: Tally, index: Values) -> Values:
    """The first index with the same matrix: a resample lacks some of the scores, whose steps are then empty."""
    return first_reaching(tally.flagged, tally.matrix(index).flagged)


def same_sensitivity(tally: Tally, other: Matrix) -> Values:
    """The strictest threshold that finds as many positives."""
    return first_reaching(tally.tp, at_least(1, other.tp))


def same_specificity(tally: Tally, other: Matrix) -> Values:
    """The most lenient threshold with no more false alarms."""
    return last_within(tally.fp, at_most(other.fp))


def same_number_flagged(tally: Tally, other: Matrix) -> Values:
    """The most lenient threshold that flags no more cases."""
    return tally.last_flagging(at_most(other.flagged))
