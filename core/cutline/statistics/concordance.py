"""Of two cases, did the one with the more suspicious score have the event first? Harrell's and Uno's concordance.

A pair can be compared when one has the event by the horizon, and the other is known to be free of it for longer.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.estimators import Estimator, Influence, Rows
from cutline.statistics.follow_up import AtHorizon, sums_after
from cutline.statistics.forms import OtherArea
from cutline.statistics.intervals import FRACTIONS
from cutline.statistics.sweep import SortedScores
from cutline.statistics.tally import CHUNK, Array, ratio


class Pairs(NamedTuple):
    """For each row, the weight of the pairs that it is part of. A pair with tied scores is half concordant.

    To count Harrell's and Uno's in one pass, the last three are complex: his weights are real, and Uno's imaginary.
    """

    concordant_as_first: Array
    compared_as_first: Array
    concordant_as_second: Array
    compared_as_second: Array
    of_event: Array  # what a pair counts for, in which this row has the event first


@remembered
def _by_time(sample: AtHorizon) -> tuple[Array, Array, Array, Array, Array]:
    """What is the same for all models.

    For each row: its place in time, its mass, and `compared_as_first`, `compared_as_second` and `of_event` of `Pairs`.
    """
    follow_up = sample.follow_up
    steps = np.minimum(follow_up.steps, follow_up.times.searchsorted(sample.horizon, "right"))
    # A case comes after each one that it can be the second of a pair with.
    place = 2 * steps.astype(np.int64) + ~sample.truth
    mass = np.ones(sample.rows) if follow_up.mass is None else follow_up.mass.astype(float)
    of_event = (1 + 1j * ratio(1, follow_up.uncensored**2).clip(max=1e300)).take(steps) * sample.truth
    by_place = np.bincount(place, of_event.real * mass) + 1j * np.bincount(place, of_event.imag * mass)
    as_first, as_second = sums_after(np.bincount(place, mass)), by_place.cumsum() - by_place
    return place, mass, as_first.take(place), as_second.take(place), of_event


def pairs_of(sample: AtHorizon, ordered: SortedScores) -> Pairs:
    place, mass, compared_as_first, compared_as_second, of_event = _by_time(sample)
    rows, places = sample.rows, int(place.max()) + 1
    # From the least suspicious score up. Tied scores go by their places, so that no such pair is an inversion.
    order, tie = ordered.order[::-1], None
    if not ordered.ends_a_tie.all():
        tie = ordered.ends_a_tie[:0:-1].cumsum()
        order = order.take((tie * places + place.take(order)).argsort(kind="stable"))  # it is nearly in order
    place, mass, firsts = place.take(order), mass.take(order), of_event.take(order)
    firsts *= mass
    as_first, as_second = _concordant(place, mass, firsts)
    if tie is not None:
        tied = np.flatnonzero(~(ordered.ends_a_tie[:-1] & ordered.ends_a_tie[1:])[::-1])
        tie = tie.take(tied)
        later, earlier = _among_ties(tie, tie * places + place.take(tied), mass.take(tied), firsts.take(tied))
        np.add.at(as_first, tied, later / 2)
        np.add.at(as_second, tied, earlier / 2)
    concordant_as_first, concordant_as_second = np.empty(rows), np.empty(rows, dtype=complex)
    concordant_as_first[order], concordant_as_second[order] = as_first, as_second
    return Pairs(concordant_as_first, compared_as_first, concordant_as_second, compared_as_second, of_event)


def _concordant(place: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """For rows in the order of their scores: the `seconds` below and later, and the `firsts` above and earlier."""
    # Many cases outlast every event, and need no more than a running sum.
    is_last = place > place.max(where=firsts != 0, initial=0)
    as_first, as_second = (seconds * is_last).cumsum(), sums_after(firsts)
    inner = np.flatnonzero(~is_last)
    # A quick stable argsort by place: each row's number rides in the lower 32 bits, which the cast keeps.
    ranks = np.sort((place.take(inner) << 32) | np.arange(len(inner))).astype(np.int32)
    later, earlier = _inversions(ranks, seconds.take(inner), firsts.take(inner))
    as_first[inner] += later
    as_second[inner] = earlier
    return as_first, as_second


def _inversions(ranks: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """`ranks` is a permutation. For each rank: the `seconds` of lower ranks after it, and `firsts` of higher before.

    The ranks are split in halves again and again, keeping their order, and each split counts the pairs that it parts.
    """
    count, are_ones = len(ranks), bool((seconds == 1).all())
    size = 2 ** max(count - 1, 1).bit_length()
    seconds, firsts = np.pad(seconds, (0, size - count)), np.pad(firsts, (0, size - count))
    later, earlier = np.zeros_like(seconds), np.zeros_like(firsts)
    waiting = [(np.r_[ranks, np.arange(count, size)], size // 2)]
    while waiting:
        runs, half = waiting.pop()
        is_high = (runs & half) != 0
        at_high, at_low = np.flatnonzero(is_high), np.flatnonzero(~is_high)
        high, low, own_before = runs.take(at_high), runs.take(at_low), np.arange(len(at_high))
        at_high -= own_before  # now, how many of the other half come before each
        at_low -= own_before
        if are_ones:
            np.add.at(later, high, ((own_before | (half - 1)) + 1 - at_high).astype(float))
        else:
            sums = _running_sums(seconds, low)
            np.add.at(later, high, sums[half::half].repeat(half) - sums.take(at_high))
        sums = _running_sums(firsts, high)
        np.add.at(earlier, low, sums.take(at_low) - sums[:-1:half].repeat(half))
        if len(runs) > CHUNK:  # each half alone stays in the processor's cache
            waiting += [(own, half // 2) for own in (low, high) if own[0] < count]
        elif half > 1:
            waiting.append((np.concatenate([low, high]), half // 2))
    return later[:count], earlier[:count]


def _running_sums(values: Array, rows: Array) -> Array:
    """Of these rows, from 0."""
    sums = np.zeros(len(rows) + 1, values.dtype)
    values.take(rows, out=sums[1:], mode="clip")  # any other mode works on a copy
    return sums.cumsum(out=sums)


def _among_ties(tie: Array, tie_and_place: Array, seconds: Array, firsts: Array) -> tuple[Array, Array]:
    """For rows sorted by both: the `seconds` with the same score and later, and the `firsts` with it and earlier."""

    def ends(keys: Array) -> tuple[Array, Array]:
        edges = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
        sizes = np.diff(edges)
        return edges[:-1].repeat(sizes), edges[1:].repeat(sizes)

    (start, stop), (own_start, own_stop) = ends(tie), ends(tie_and_place)
    seconds, firsts = (np.cumulative_sum(own, include_initial=True) for own in (seconds, firsts))
    return seconds.take(stop) - seconds.take(own_stop), firsts.take(own_start) - firsts.take(start)


class ConcordanceIndex(Estimator):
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

        def as_first(rows: Rows) -> Array:
            excess = pairs.concordant_as_first[rows] - self.value * pairs.compared_as_first[rows]
            return np.asarray(self._own(pairs.of_event[rows]) * excess / compared)

        def as_second(rows: Rows) -> Array:
            concordant, among = self._own(pairs.concordant_as_second[rows]), self._own(pairs.compared_as_second[rows])
            return np.asarray((concordant - self.value * among) / compared)

        def as_either(rows: Rows) -> Array:
            return np.asarray(as_first(rows) + as_second(rows))

        if sample.adjustment is None:
            return Influence(as_either)
        if not self._is_unos:
            return Influence(lambda rows: np.zeros(sample.truth[rows].shape), unadjusted=as_either)
        # An event's weight for censoring is in each of its pairs twice.
        uncensored, steps = sample.follow_up.uncensored, sample.follow_up.steps
        return Influence(
            lambda rows: 2 * as_first(rows) * uncensored.take(steps[rows]),
            unadjusted=lambda rows: as_second(rows) - as_first(rows),
        )
