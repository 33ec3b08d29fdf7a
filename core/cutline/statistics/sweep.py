"""One model's scores, sorted once. After that a threshold is a binary search."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.decimals import as_written, highest_score_within, simplest_between
from cutline.statistics.tally import Array, Matrix, Tally, Values, chunks

WORTH_KEEPING = 2_000_000  # with more steps, the corners are found again each time, to save memory
ROWS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Sweep:
    """Index i of the tally flags the cases whose key is at most `keys[i - 1]`.

    A key is `sign` times a score, so that the most suspicious case has the lowest key in either direction.
    """

    keys: Array
    tally: Tally
    sign: int

    @classmethod
    def of(cls, truth: Array, scores: Array, mass: Array | None = None, lower_is_positive: bool = False) -> "Sweep":
        """Each has shape (rows,). `scores` are floats without NaN; `mass` may be fractional."""
        sign = 1 if lower_is_positive else -1
        if mass is not None:
            return SortedScores(scores, sign).sweep(truth, mass)
        keys, positive = _sort_by_class(scores, sign, truth)
        # 32 bits halve the memory. No formula does more with whole counts than add two of them.
        tp = np.zeros(len(keys) + 1, dtype=np.int32 if len(keys) < 2**30 else np.int64)
        np.cumsum(positive, dtype=tp.dtype, out=tp[1:])
        fp = np.arange(len(tp), dtype=tp.dtype)
        fp -= tp
        return cls(keys, Tally(tp, fp), sign).without_ties()

    def without_ties(self) -> "Sweep":
        """From one that has a step for each row."""
        ends_a_tie = _ends_a_tie(self.keys)
        return self if ends_a_tie.all() else self.thinned(np.flatnonzero(ends_a_tie))

    @property
    def first(self) -> int:
        """The strictest attainable index: no threshold leaves out a score of infinity."""
        return int(self.keys[0] == -np.inf)

    def scores_at(self, steps: slice) -> Array:
        scores: Array = self.sign * self.keys[steps].astype(float)
        return scores

    def pieces(self) -> Iterator[tuple[Array, Array, Array]]:
        """For a run of steps at a time: their scores, and the positives and the negatives with each."""
        return ((self.scores_at(steps), *self.tally.added(steps)) for steps in chunks(len(self.keys)))

    def score(self, index: int) -> float:
        """The least suspicious score that this index flags."""
        return self.sign * as_written(self.keys[index - 1]) + 0.0

    def flags(self, scores: Array, threshold: float) -> Array:
        limit = highest_score_within(self.sign * threshold, self.keys.dtype)
        flagged: Array = scores <= limit if self.sign == 1 else scores >= -limit
        return flagged

    def index(self, threshold: float) -> int:
        return int(self.index_of_key(highest_score_within(self.sign * threshold, self.keys.dtype)))

    def indices(self, thresholds: Array) -> Array:
        if self.keys.dtype == np.float64:  # which are as written
            return np.asarray(self.index_of_key(self.sign * thresholds))
        return np.array([self.index(threshold) for threshold in thresholds])

    def threshold(self, index: int) -> float:
        """The threshold with the fewest decimal places that gives this index, nearest to the observed score."""
        index = max(index, self.first)
        flagged = -as_written(self.keys[index - 1]) if index else math.inf
        cleared = -as_written(self.keys[index]) if index < len(self.keys) else -math.inf
        return -self.sign * simplest_between(cleared, flagged) + 0.0

    def matrix(self, threshold: float) -> Matrix:
        return self.matrix_at(self.index(threshold))

    def matrix_at(self, index: int) -> Matrix:
        """Of Python's own numbers, which never overflow."""
        tp, fp = self.tally.tp, self.tally.fp
        return Matrix(tp.item(index), fp.item(index), tp.item(-1) - tp.item(index), fp.item(-1) - fp.item(index))

    def thinned(self, indices: Array) -> "Sweep":
        """The sweep at these rising indices alone, which run from the first to the last."""
        return Sweep(
            self.keys.take(indices[1:] - 1), Tally(self.tally.tp.take(indices), self.tally.fp.take(indices)), self.sign
        )

    def index_from(self, thinned: "Sweep", index: int) -> int:
        """The index here that flags the same cases as an index of a thinning of this sweep."""
        return int(self.index_of_key(thinned.keys[index - 1])) if index else 0

    def index_of_key(self, key: Values) -> Values:
        return self.keys.searchsorted(key, "right")

    @property
    def corners(self) -> "Sweep":
        """Each run of negatives as one step. That is all that the curves, their areas and most rules need."""
        return self._kept_corners() if len(self.keys) <= WORTH_KEEPING else self._corners()

    def _corners(self) -> "Sweep":
        beside_a_positive = np.ones(len(self.tally.tp), dtype=bool)
        np.not_equal(self.tally.tp[2:], self.tally.tp[:-2], out=beside_a_positive[1:-1])
        if len(self.keys) <= WORTH_KEEPING:
            return self.thinned(np.flatnonzero(beside_a_positive))
        tp, fp = (_picked(own, beside_a_positive) for own in (self.tally.tp, self.tally.fp))
        return Sweep(_picked(self.keys, beside_a_positive[1:]), Tally(tp, fp), self.sign)

    _kept_corners = remembered(_corners)

    def cell_of_each(self, truth: Array, scores: Array, ordered: "SortedScores | None" = None) -> Array:
        """For each row, its place in `tally.cells()`. A row without mass gets one nearby."""
        cells: Array = np.empty(len(scores), dtype=np.int32 if len(self.keys) < 2**30 else np.int64)
        if ordered is not None:
            ends = ordered.keys.searchsorted(self.keys[:-1], "right")
            cells[ordered.order] = np.arange(len(self.keys), dtype=cells.dtype).repeat(
                np.diff(np.r_[0, ends, len(cells)])
            )
        else:
            for rows in chunks(len(scores), ROWS_AT_ONCE):
                keys = scores[rows] * self.sign
                order = slice(None) if len(self.keys) <= 64 else keys.argsort()  # searching in order is much faster
                cells[rows][order] = self.keys[:-1].searchsorted(keys[order])
        for rows in chunks(len(scores), ROWS_AT_ONCE):
            cells[rows] += ~truth[rows] * cells.dtype.type(len(self.keys))
        return cells


@dataclass(frozen=True, eq=False)
class SortedScores:
    """The rows from the most suspicious down, which serves any outcomes and weights."""

    scores: Array
    sign: int

    @lazy
    def order(self) -> Array:
        return np.asarray((self.scores * self.sign).argsort())

    @lazy
    def keys(self) -> Array:
        return np.asarray(self.scores.take(self.order) * self.sign)

    @lazy
    def ends_a_tie(self) -> Array:
        return _ends_a_tie(self.keys)

    def counting(self, positive: Array, negative: Array, frequency: Array | None) -> Sweep:
        """Of the cases in two sets of rows. It has a step for each row, and so serves only to look thresholds up."""
        cases = (own if frequency is None else own * frequency for own in (positive, negative))
        whole = np.int32 if frequency is None and len(self.keys) < 2**30 else np.int64
        cells = np.concatenate([own.take(self.order) for own in cases], dtype=whole)
        return Sweep(self.keys, Tally.of_cells(cells), self.sign)

    def sweep(self, truth: Array, mass: Array) -> Sweep:
        """Rows without mass make no step, unless there are no others."""
        keys, order, has_mass = self.keys, self.order, mass != 0
        if has_mass.any() and not has_mass.all():
            counting = np.flatnonzero(has_mass.take(order))
            keys, order = keys.take(counting), order.take(counting)
        mass, totals = mass.take(order), np.zeros((2, len(order) + 1), np.result_type(mass, np.int64))
        np.multiply(mass, truth.take(order), out=totals[0, 1:])
        np.subtract(mass, totals[0, 1:], out=totals[1, 1:])
        return Sweep(keys, Tally(*totals.cumsum(axis=1, out=totals)), self.sign).without_ties()


def _picked(values: Array, wanted: Array) -> Array:
    """Like `compress`, without its long list of indices."""
    picked, done = np.empty(np.count_nonzero(wanted), dtype=values.dtype), 0
    for part in chunks(len(values)):
        own = values[part].compress(wanted[part])
        picked[done : done + len(own)] = own
        done += len(own)
    return picked


def _ends_a_tie(keys: Array) -> Array:
    """For each index of a tally with a step for each key."""
    ends = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=ends[1:-1])
    return ends


def _sort_by_class(scores: Array, sign: int, truth: Array) -> tuple[Array, Array]:
    """Sorted keys, and which of them are positives. Sorting values and merging two runs beats sorting indices."""
    keys, count = np.empty(len(scores), dtype=scores.dtype), np.count_nonzero(truth)
    for run, own in ((keys[:count], truth), (keys[count:], ~truth)):
        scores.take(np.flatnonzero(own), out=run, mode="clip")  # any other mode works on a copy
        run *= sign
        run.sort()
    order = keys.argsort(kind="stable")
    if len(keys) <= WORTH_KEEPING:
        return keys.take(order), order < count
    keys.sort(kind="stable")  # slower, and needs no second copy
    return keys, order < count
