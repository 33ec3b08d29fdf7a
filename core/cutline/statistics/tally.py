"""Counts at one threshold and at a run of thresholds. Leading axes, where present, are resamples."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Values = Any  # one number or an array of them: the same formula serves both
CHUNK = 2**15


def ratio(top: Values, bottom: Values) -> Values:
    """Division in which an undefined result is not finite, and warns nobody."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(top, bottom)


class Matrix(NamedTuple):
    tp: Values
    fp: Values
    fn: Values
    tn: Values

    @property
    def positives(self) -> Values:
        return self.tp + self.fn

    @property
    def negatives(self) -> Values:
        return self.fp + self.tn

    @property
    def flagged(self) -> Values:
        return self.tp + self.fp

    @property
    def cleared(self) -> Values:
        return self.fn + self.tn

    @property
    def n(self) -> Values:
        return self.positives + self.negatives

    def at_prevalence(self, prevalence: float) -> "Matrix":
        """In a population in which positives are so common, up to a common factor."""
        ill, well = prevalence * self.negatives, (1 - prevalence) * self.positives
        return Matrix(ill * self.tp, well * self.fp, ill * self.fn, well * self.tn)

    def as_floats(self) -> "Matrix":
        """Products of counts overflow as integers."""
        return Matrix(*(np.asarray(cell, dtype=float) for cell in self))


def chunks(size: int, step: int = CHUNK) -> Iterator[slice]:
    """Working through long arrays piece by piece keeps the steps between in the processor's cache, and small."""
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


@dataclass(frozen=True, eq=False)
class Tally:
    """True and false positives at ever more lenient thresholds, from no one flagged to everyone.

    Both have shape (..., thresholds). They are whole numbers, or floats where cases have weights.
    """

    tp: Array
    fp: Array
    amount: Array | None = None  # of the true positives, where cases have one

    @classmethod
    def of_cells(cls, cells: Array) -> "Tally":
        """The inverse of `cells`."""
        steps = cells.reshape(*cells.shape[:-1], 2, -1)
        totals = np.zeros((*steps.shape[:-1], steps.shape[-1] + 1), dtype=cells.dtype)
        np.cumsum(steps, axis=-1, dtype=cells.dtype, out=totals[..., 1:])
        return cls(totals[..., 0, :], totals[..., 1, :])

    def cells(self) -> Array:
        """The positives that each step adds, followed by the negatives that each step adds."""
        cells = np.empty((2, self.last), dtype=self.tp.dtype)
        for added, totals in zip(cells, (self.tp, self.fp), strict=True):
            np.subtract(totals[1:], totals[:-1], out=added)
        return cells.ravel()

    @property
    def last(self) -> int:
        return int(self.tp.shape[-1]) - 1

    @property
    def positives(self) -> Values:
        return self.tp[..., -1]

    @property
    def negatives(self) -> Values:
        return self.fp[..., -1]

    @property
    def flagged(self) -> Array:
        flagged: Array = self.tp + self.fp
        return flagged

    def last_flagging(self, most: Values) -> Values:
        """The last index that flags at most so many."""
        if self.tp.ndim > 1:
            return last_within(self.flagged, most)
        return bisect_right(range(len(self.tp)), most, key=lambda at: self.tp[at] + self.fp[at]) - 1

    def first_flagging(self, least: float) -> int:
        """The first index that flags at least so many, or else the last."""
        return bisect_left(range(self.last), least, key=lambda at: self.tp[at] + self.fp[at])

    def at_prevalence(self, prevalence: float) -> "Tally":
        """As shares of a population in which positives are so common."""
        positives, negatives = (own[..., -1:].astype(float).clip(1e-300) for own in (self.tp, self.fp))  # one may be 0
        amount = None if self.amount is None else self.amount * prevalence / positives
        return Tally(self.tp / positives * prevalence, self.fp / negatives * (1 - prevalence), amount)

    def added(self, steps: slice) -> tuple[Array, Array]:
        """The positives and the negatives that each of these steps adds, as floats."""
        positives, negatives = (np.diff(own[steps.start : steps.stop + 1]).astype(float) for own in (self.tp, self.fp))
        return positives, negatives

    def runs(self, backwards: bool = False) -> Iterator[tuple[slice, Array, Array]]:
        """Some steps at a time, with `tp` and `fp` as floats from before the first to after the last."""
        every = list(chunks(self.last))
        for steps in reversed(every) if backwards else every:
            ends = slice(steps.start, steps.stop + 1)
            yield steps, self.tp[ends].astype(float), self.fp[ends].astype(float)

    def at_each(self, formula: Callable[["Tally"], Array]) -> Array:
        """A formula that gives one value for each index, from its counts and the totals."""
        if self.tp.ndim > 1:
            return formula(self)
        parts = (Tally(*(np.append(own[at], own[-1]) for own in (self.tp, self.fp))) for at in chunks(len(self.tp)))
        return np.concatenate([formula(part)[:-1] for part in parts])

    def matrix(self, index: Values) -> Matrix:
        """The matrix at an index; for resamples, at one index each."""
        if self.tp.ndim == 1:
            tp, fp = self.tp[index], self.fp[index]
        else:
            resample = np.arange(len(self.tp))
            tp, fp = self.tp[resample, index], self.fp[resample, index]
        return Matrix(tp, fp, self.positives - tp, self.negatives - fp)

    def sums(self, index: Values) -> Array:
        """Shape (..., 4), the cells of `matrix`; with amounts (..., 6), ending in those found and missed."""
        sums = list(self.matrix(index))
        if self.amount is not None:
            found = self.amount[index] if self.tp.ndim == 1 else self.amount[np.arange(len(self.tp)), index]
            sums += [found, self.amount[..., -1] - found]
        return np.stack(sums, axis=-1).astype(float)

    def mirrored(self) -> "Tally":
        """The same ranking with the classes swapped, so that sensitivity and specificity swap too."""
        return Tally(self.fp[..., -1:] - self.fp[..., ::-1], self.tp[..., -1:] - self.tp[..., ::-1])


def first_reaching(totals: Array, target: Values) -> Values:
    """The first index at which rising totals are at least the target."""
    if totals.ndim == 1:
        return totals.searchsorted(_as_one_of(totals, target, np.ceil))
    return (totals < np.asarray(target)[..., None]).sum(axis=-1)


def last_within(totals: Array, limit: Values) -> Values:
    """The last index at which rising totals are at most the limit."""
    if totals.ndim == 1:
        return totals.searchsorted(_as_one_of(totals, limit, np.floor), "right") - 1
    return (totals <= np.asarray(limit)[..., None]).sum(axis=-1) - 1


def _as_one_of(totals: Array, value: Values, to_whole: np.ufunc) -> Values:
    """Searching for a value of a wider type would have all the totals converted."""
    if totals.dtype.kind == "f":
        return value
    return to_whole(np.clip(value, -1, int(totals[-1]) + 1)).astype(totals.dtype)


def slack(counts: Values) -> float:
    """By what share two figures from such counts may differ, and be equal but for rounding."""
    return 1e-12 if np.asarray(counts).dtype.kind == "f" else 1e-15
