"""Of two cases, did the one with the more suspicious score have the event first? Harrell's and Uno's concordance.

A pair can be compared when one has the event by the horizon, and the other is known to be free of it for longer.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.statistics.estimators import Estimator, Influence, listed_in
from cutline.statistics.follow_up import AtHorizon, sums_after
from cutline.statistics.forms import OtherArea
from cutline.statistics.intervals import FRACTIONS
from cutline.statistics.sweep import SortedScores
from cutline.statistics.tally import CHUNK, Array, ratio
from cutline.work import lazy


class Pairs(NamedTuple):
    """For each row, the weight of the pairs that it is part of. A pair with tied scores is half concordant.

    To count Harrell's and Uno's in one pass, the last three are complex: his weights are real, and Uno's imaginary.
    """

    concordant_as_first: Array
    compared_as_first: Array
    concordant_as_second: Array
    compared_as_second: Array
    of_event: Array  # what a pair counts for, in which this row has the event first


def pairs_of(sample: AtHorizon, ordered: SortedScores) -> Pairs:
    follow_up, rows = sample.follow_up, sample.rows
    steps = np.minimum(follow_up.steps, follow_up.times.searchsorted(sample.horizon, "right"))
    # A case comes after each one that it can be the second of a pair with.
    place = 2 * steps.astype(np.int64) + ~sample.truth
    mass = np.ones(rows) if follow_up.mass is None else follow_up.mass.astype(float)
    of_event = np.where(sample.truth, 1 + 1j * ratio(1, follow_up.uncensored**2).clip(max=1e300).take(steps), 0)
    firsts = of_event * mass
    by_place = np.bincount(place, firsts.real) + 1j * np.bincount(place, firsts.imag)
    compared = sums_after(np.bincount(place, mass)).take(place), (by_place.cumsum() - by_place).take(place)

    # From the least suspicious score up. Tied scores go by their places, so that no such pair is an inversion.
    order, tie = ordered.order[::-1], None
    if not ordered.ends_a_tie.all():
        tie = ordered.ends_a_tie[:0:-1].cumsum()
        order = order.take((tie * len(by_place) + place.take(order)).argsort())
    place, mass, firsts = place.take(order), mass.take(order), firsts.take(order)
    as_first, as_second = _concordant(place, mass, firsts)
    if tie is not None:
        later, earlier = _among_ties(tie, tie * len(by_place) + place, mass, firsts)
        as_first, as_second = as_first + later / 2, as_second + earlier / 2
    concordant = np.empty(rows), np.empty(rows, dtype=complex)
    concordant[0][order], concordant[1][order] = as_first, as_second
    return Pairs(concordant[0], compared[0], concordant[1], compared[1], of_event)


def _concordant(place: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """For rows in the order of their scores: the `seconds` below and later, and the `firsts` above and earlier."""
    # Many cases outlast every event, and need no more than a running sum.
    is_last = place > place.max(where=firsts != 0, initial=0)
    as_first, as_second = (seconds * is_last).cumsum(), sums_after(firsts)
    inner = np.flatnonzero(~is_last)
    ranks = np.sort(place.take(inner) << 32 | np.arange(len(inner))).astype(np.int32)  # the lower half of each
    later, earlier = _inversions(ranks, seconds.take(inner), firsts.take(inner))
    as_first[inner] += later
    as_second[inner] = earlier
    return as_first, as_second


def _inversions(ranks: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """`ranks` is a permutation. For each rank: the `seconds` of lower ranks after it, and `firsts` of higher before.

    The ranks are split in halves again and again, keeping their order, and each split counts the pairs that it parts.
    """
    count, are_ones = len(ranks), bool((seconds == 1).all())
    size = 2 << max(count - 1, 1).bit_length() - 1
    seconds, firsts = np.pad(seconds, (0, size - count)), np.pad(firsts, (0, size - count))
    later, earlier = np.zeros_like(seconds), np.zeros_like(firsts)
    waiting = [(np.r_[ranks, np.arange(count, size)], size // 2)]
    while waiting:
        runs, half = waiting.pop()
        is_high = (runs & half) != 0
        at_high, at_low = np.flatnonzero(is_high), np.flatnonzero(~is_high)
        high, low, own_before = runs.take(at_high), runs.take(at_low), np.arange(len(at_high))
        if are_ones:
            later[high] += (own_before | (half - 1)) + 1 - (at_high - own_before)
        else:
            sums = np.cumulative_sum(seconds.take(low), include_initial=True)
            later[high] += sums[half::half].repeat(half) - sums.take(at_high - own_before)
        sums = np.cumulative_sum(firsts.take(high), include_initial=True)
        earlier[low] += sums.take(at_low - own_before) - sums[:-1:half].repeat(half)
        if len(runs) > CHUNK:  # each half alone stays in the processor's cache
            waiting += [(own, half // 2) for own in (low, high) if own[0] < count]
        elif half > 1:
            waiting.append((np.concatenate([low, high]), half // 2))
    return later[:count], earlier[:count]


def _among_ties(tie: Array, tie_and_place: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """For rows sorted by both: the `seconds` with the same score and later, and the `firsts` with it and earlier."""

    def ends(keys: Array) -> tuple[Array, Array]:
        edges = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
        return edges[:-1].repeat(np.diff(edges)), edges[1:].repeat(np.diff(edges))

    (start, stop), (own_start, own_stop) = ends(tie), ends(tie_and_place)
    seconds, firsts = (np.cumulative_sum(own, include_initial=True) for own in (seconds, firsts))
    return seconds.take(stop) - seconds.take(own_stop), firsts.take(own_start) - firsts.take(start)


class Concordance(Estimator):
    """Uno's weighs each pair by the inverse of its chance of being uncensored, and Harrell's weighs all alike."""

    scale = FRACTIONS

    def __init__(self, sample: AtHorizon, pairs: Callable[[], Pairs], is_unos: bool) -> None:
        self._sample, self._pairs, self._is_unos = sample, pairs, is_unos
        # About Newcombe's variance for an AUC, of the events against all cases.
        self.form = OtherArea(3 / (1 / max(sample.effective_by_class[0], 1) + 1 / sample.follow_up.effective_n))

    @property
    def sample(self) -> AtHorizon:
        return self._sample

    def _own(self, both: Array) -> Array:
        return both.imag if self._is_unos else both.real

    @lazy
    def _sums(self) -> tuple[float, float]:
        pairs, mass = self._pairs(), self.sample.follow_up.mass
        firsts = self._own(pairs.of_event) * (1 if mass is None else mass)
        return float(firsts @ pairs.concordant_as_first), float(firsts @ pairs.compared_as_first)

    @lazy
    def value(self) -> float:
        return float(np.clip(ratio(*self._sums), 0, 1))

    def influence(self) -> Influence:
        pairs, sample, compared = self._pairs(), self.sample, self._sums[1]
        as_first = self._own(pairs.of_event) * (pairs.concordant_as_first - self.value * pairs.compared_as_first)
        as_first /= compared
        as_second = (
            self._own(pairs.concordant_as_second) - self.value * self._own(pairs.compared_as_second)
        ) / compared
        if sample.adjustment is None:
            return Influence(listed_in(as_first + as_second))
        if not self._is_unos:
            return Influence(listed_in(np.zeros(sample.rows)), unadjusted=listed_in(as_first + as_second))
        # An event's weight for censoring is in each of its pairs twice.
        uncensored = sample.follow_up.uncensored.take(sample.follow_up.steps)
        return Influence(listed_in(2 * as_first * uncensored), unadjusted=listed_in(as_second - as_first))
