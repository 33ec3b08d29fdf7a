"""How badly a model does on each case, measured so that a case's true class or value does not count against it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.tally import Array

RISK_BANDS = 20
MOST_FOR_BORDERLINE = 0.1  # of AUC. A larger gap is a weak spot even if the scores own up to it


@dataclass(frozen=True, eq=False)
class Losses:
    """Each array has shape (rows,). A group's excess is its mean loss less the rest's, summed over the strata."""

    loss: Array  # bounded, so that no few cases decide a mean
    stratum: Array  # the two classes of a yes-or-no outcome; all 0 for any other
    cases: Array  # 0 for a row whose outcome is unknown
    weight: Array
    cluster: Array | None
    steps: Array | None = None  # of a yes-or-no outcome: the rank of each score among the different scores

    @property
    def strata(self) -> int:
        return 1 if self.steps is None else 2

    @property
    def mass(self) -> Array:
        return np.asarray(self.cases * self.weight)

    def take(self, rows: Array) -> "Losses":
        cluster, steps = (None if own is None else own[rows] for own in (self.cluster, self.steps))
        return Losses(self.loss[rows], self.stratum[rows], self.cases[rows], self.weight[rows], cluster, steps)


def losses_of(sample: Sample, predictions: Array, lower_is_positive: bool = False) -> Losses:
    cases = np.ones(sample.rows) if sample.frequency is None else sample.frequency.astype(float)
    weight = np.ones(sample.rows) if sample.weight is None else sample.weight / sample.unit
    cases[weight == 0] = 0
    mass, truth = cases * weight, sample.truth
    if isinstance(sample, BinarySample):
        steps = np.unique(-predictions if lower_is_positive else predictions, return_inverse=True)[1]
        stratum = truth.astype(np.uint8)
        return Losses(placements(steps, stratum, mass), stratum, cases, weight, sample.cluster, steps)
    if truth.dtype.kind == "f":
        kinds = _bands(truth, cases)
        loss = _ranks_within(kinds, np.abs(predictions - truth), cases)
    else:
        kinds, loss = truth, (predictions != truth).astype(float)
    loss -= _means(kinds, loss, mass)[kinds]
    return Losses(loss, np.zeros(sample.rows, np.uint8), cases, weight, sample.cluster)


def placements(steps: Array, positive: Array, mass: Array) -> Array:
    """For each case, the share of the other class that the scores put on its wrong side. Ties count half."""
    cells = 2 * steps + positive
    held = np.bincount(cells, mass, 2 * int(steps.max()) + 2).reshape(-1, 2)
    below = (held.cumsum(axis=0) - held / 2) / held.sum(axis=0).clip(1e-300)
    return np.asarray(np.column_stack([below[:, 1], 1 - below[:, 0]]).ravel()[cells])


def _means(kinds: Array, values: Array, mass: Array, size: int = 0) -> Array:
    return np.asarray(np.bincount(kinds, mass * values, size) / np.bincount(kinds, mass, size).clip(1e-300))


def _bands(values: Array, cases: Array) -> Array:
    """Measured values as classes, which narrow as the cases grow in number. Equal values share one."""
    steps = np.unique(values, return_inverse=True)[1]
    held = np.bincount(steps, cases)
    return np.asarray(_bands_of_steps(held, max(1, int(math.sqrt(min(held.sum(), 1e6)) / 2)))[steps])


def _bands_of_steps(held: Array, bands: int) -> Array:
    return np.asarray(((held.cumsum() - held / 2) / held.sum() * bands).astype(np.int64))


def _ranks_within(bands: Array, errors: Array, cases: Array) -> Array:
    """The share of its band that has a smaller error. Ties count half."""
    steps = np.unique(errors, return_inverse=True)[1]
    cells = np.unique(bands * len(errors) + steps, return_inverse=True)[1]
    held, sizes = np.bincount(cells, cases), np.bincount(bands, cases)
    return np.asarray(((held.cumsum() - held / 2)[cells] - (sizes.cumsum() - sizes)[bands]) / sizes[bands])


class Excess(NamedTuple):
    by_stratum: Array
    error: float  # the standard error of their sum
    degrees: float

    def p(self, value: float) -> float:
        from scipy.special import stdtr

        if self.degrees < 1 or self.error < 1e-12:
            return 1.0
        return float(stdtr(self.degrees, -value / self.error))


def _excess(losses: Losses, inside: Array) -> Excess:
    cells, mass, size = 2 * losses.stratum + inside, losses.mass, 2 * losses.strata
    totals, means = np.bincount(cells, mass, size), _means(cells, losses.loss, mass, size)
    if not totals.all():
        return Excess(np.zeros(losses.strata), 0, 0)
    share = losses.weight / totals[cells]  # of one case, in the mean of its cell
    influence = share * (losses.loss - means[cells]) * np.where(inside, 1, -1)
    # A small group's own spread is too low just when its mean is off, so the pooled spread is a floor.
    centred = losses.loss - _means(losses.stratum, losses.loss, mass)[losses.stratum]
    pooled = _means(losses.stratum, centred**2, mass)
    squares = np.bincount(cells, losses.cases * share**2, size)
    floors = squares * pooled.repeat(2)
    own = np.bincount(cells, losses.cases * influence**2, size)
    parts = np.maximum(own, floors)
    variance = float(parts.sum())
    if losses.cluster is not None:
        by_unit = (np.bincount(losses.cluster, losses.cases * share * (cells == cell)) for cell in range(size))
        squares = np.array([shares @ shares for shares in by_unit])
        sums = np.bincount(losses.cluster, losses.cases * influence / np.sqrt((1 - squares).clip(0.01))[cells])
        variance = max(variance, float(sums @ sums))
    degrees = float((1 / squares - 1).min())  # of the cell that has the fewest independent units
    return Excess(means[1::2] - means[::2], math.sqrt(variance), degrees)


def p_of_weakness(losses: Losses, inside: Array) -> float:
    """One-sided, for a group that was named without looking at these cases."""
    excess = _excess(losses, inside)
    p = excess.p(excess.by_stratum.sum())
    if losses.steps is None or p == 1:
        return p
    own, rest = (placements(losses.steps, losses.stratum, losses.mass * side) for side in (inside, ~inside))
    within = _excess(replace(losses, loss=np.where(inside, own, rest)), inside)
    # The group's own AUC must also fall short of the rest's, by more than a sound model's does where a risk factor
    # raises all scores, so that one class gains, or where the cases are all borderline.
    borderline = min(_gap_of_a_sound_model(losses.steps, losses.stratum, losses.mass, inside), MOST_FOR_BORDERLINE)
    return max(p, within.p(within.by_stratum.mean() - max(-excess.by_stratum.min(), borderline, 0)))


def _gap_of_a_sound_model(steps: Array, positive: Array, mass: Array, inside: Array) -> float:
    """The rest's AUC minus the group's, if a score meant the same risk in both."""
    bands = _bands_of_steps(np.bincount(steps, mass), RISK_BANDS)[steps]
    risks = _means(bands, positive, mass)

    def area(side: Array) -> float:
        held = np.bincount(bands, mass * side)
        positives, negatives = held * risks, held * (1 - risks)
        return float(positives @ (negatives.cumsum() - negatives / 2) / (positives.sum() * negatives.sum()))

    return area(~inside) - area(inside)
