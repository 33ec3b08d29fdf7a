"""Times to an event, some of them censored; and the weighted yes-or-no question that a horizon makes of them."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from cutline.remembering import lazy
from cutline.statistics.sample import Adjustment, BinarySample, Sample
from cutline.statistics.tally import Array, ratio

CENSORED, EVENT, COMPETING = range(3)
MOST_STAGES = 1000  # for the variance alone, more times than these are grouped


@dataclass(frozen=True, eq=False, kw_only=True)
class FollowUp(Sample):
    """Its truth says how each row's follow-up ended. At a tie, events come before censorings."""

    time: Array

    def take(self, rows: Array | slice) -> Self:
        return replace(super().take(rows), time=self.time[rows])

    @lazy
    def _distinct(self) -> tuple[Array, Array]:
        times, steps = np.unique(self.time, return_inverse=True)
        return times, steps.astype(np.int32)

    @property
    def times(self) -> Array:
        """The different times, in order."""
        return self._distinct[0]

    @property
    def steps(self) -> Array:
        """For each row, its place in `times`."""
        return self._distinct[1]

    @lazy
    def has_competing_events(self) -> bool:
        return bool((self.truth == COMPETING).any())

    @lazy
    def uncensored(self) -> Array:
        """Kaplan and Meier's chance of being uncensored just before each of `times`, and then after the last."""
        ended = np.bincount(self.steps, self.mass)
        censored = np.bincount(self.steps, (self.truth == CENSORED) * (1 if self.mass is None else self.mass))
        later = sums_after(ended)
        return np.append(1, np.where(censored > 0, ratio(later, later + censored), 1).cumprod())

    def at(self, horizon: float) -> "AtHorizon":
        """Each case whose outcome is known by then also stands for those like it that were censored earlier."""
        last = int(self.times.searchsorted(horizon))
        steps = np.minimum(self.steps, last, dtype=np.intp)  # which take and bincount need not convert
        is_censored = (self.truth == CENSORED) & (steps < last)
        is_positive = (self.truth == EVENT) & (self.time <= horizon)
        weight, adjustment = self.weight, None
        if is_censored.any():
            weight, adjustment = self._censoring_weights(is_censored, steps, last)
        return AtHorizon(
            is_positive,
            self.frequency,
            weight,
            self.cluster,
            adjustment,
            is_censored,
            amount=self.amount,
            follow_up=self,
            horizon=horizon,
        )

    def _censoring_weights(self, is_censored: Array, steps: Array, last: int) -> tuple[Array, Adjustment]:
        """`steps` has each row's place in `times`, or `last`, that of the horizon, if that is earlier."""
        weight = ratio(~is_censored, self.uncensored.take(steps))
        if self.weight is not None:
            weight *= self.weight
        if last > MOST_STAGES:
            steps = steps * MOST_STAGES // last
        stage, stages = 2 * steps + is_censored, 2 * min(last, MOST_STAGES) + 2
        correction = partial(_through_censoring, np.bincount(stage, self.mass, stages))
        return weight, Adjustment(self.weight, stage, stages, correction)


def sums_after(values: Array) -> Array:
    """For each place along the last axis, the sum of the values after it."""
    sums = np.zeros(values.shape, dtype=np.result_type(values, float))
    np.cumsum(values[..., :0:-1], axis=-1, out=sums[..., -2::-1])
    return sums


def _through_censoring(masses: Array, sums: Array) -> Array:
    """Being censored raises the weights of all who are followed longer, and staying at risk of it lowers them.

    Each array has, for one time after another, the cases whose outcome became known and those that were censored.
    """
    censored, later = masses[1::2], sums_after(masses[::2] + masses[1::2])
    mean_later = np.where(later > 0, ratio(sums_after(sums[::2]), later), 0)
    expected = np.where(censored > 0, ratio(censored, later + censored), 0) * mean_later
    so_far = expected.cumsum()
    return np.column_stack([expected - so_far, mean_later - so_far]).ravel()


@dataclass(frozen=True, eq=False, kw_only=True)
class AtHorizon(BinarySample):
    follow_up: FollowUp
    horizon: float

    def take(self, rows: Array | slice) -> "AtHorizon":
        """The chance of being censored is estimated again."""
        return self.follow_up.take(rows).at(self.horizon)

    @lazy
    def still_followed(self) -> int:
        """The cases that reach the horizon without an event."""
        return self.cases_in((self.follow_up.time >= self.horizon) & ~self.truth)

    @lazy
    def why_unknown(self) -> str:
        follow_up = self.follow_up
        is_open_ended = not follow_up.uncensored[follow_up.times.searchsorted(self.horizon)]
        return "no case here is followed to the horizon" if is_open_ended else ""


def cumulative_incidence(endings: Array) -> Array:
    """Aalen and Johansen's, at each time: without competing events, 1 less Kaplan and Meier's.

    `endings` has shape (3, times): the cases that are censored, have the event, and have a competing one.
    It is NaN once no one is at risk.
    """
    at_risk = endings.sum(axis=0) + sums_after(endings.sum(axis=0))
    free = (1 - ratio(endings[EVENT] + endings[COMPETING], at_risk)).cumprod()
    return np.asarray((np.r_[1, free[:-1]] * ratio(endings[EVENT], at_risk)).cumsum())


def censoring_trend(sample: AtHorizon, scores: Array) -> tuple[float, float]:
    """How censoring before the horizon changes with a score, by the score test of a Cox model.

    Returns about the log of the hazard ratio for one unit of `scores`, and its standard error.
    """
    if sample.adjustment is None:
        return 0.0, math.inf
    _, stage, stages, _ = sample.adjustment
    cases = np.ones(sample.rows) if sample.frequency is None else sample.frequency
    sums = np.array([np.bincount(stage, own, stages) for own in (cases, cases * scores, cases * scores**2)])
    censored = sums[:, 1::2]
    at_risk, first, second = (censored + sums_after(sums[:, ::2] + censored))[:, censored[0] > 0]
    number, total, _ = censored[:, censored[0] > 0]
    information = number @ ((second / at_risk - (first / at_risk) ** 2) * (at_risk - number) / (at_risk - 1).clip(1))
    if not information > 1e-9:
        return 0.0, math.inf
    return float((total.sum() - number @ (first / at_risk)) / information), float(information**-0.5)
