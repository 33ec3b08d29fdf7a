"""Pointwise confidence bands: each holds its level at any one place, not at all places together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.inference.plan import Plan
from cutline.inference.single import design_effect_of_ids, why_too_few_ids
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.estimators import UNSEEN_CASES
from cutline.statistics.intervals import critical_z
from cutline.statistics.ranking import Area, sensitivity_at, sensitivity_margins
from cutline.statistics.sample import Sample
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Tally


class Band(NamedTuple):
    x: Array
    low: Array
    high: Array

    @property
    def outline(self) -> tuple[Array, Array]:
        return np.r_[self.x, self.x[::-1]], np.r_[self.low, self.high[::-1]]


def roc_band(progress: Progress, area: Area, method: Method) -> Band:
    """For the sensitivity at each false-positive rate."""
    fpr, tally = np.union1d(np.arange(0, 401, 4), np.arange(20)) / 400, area.ranking.corners.tally
    sizes = _effective_sizes(area, fpr) / design_effect_of_ids(progress, area)
    below, above = sensitivity_margins(tally, fpr, sizes[0], sizes[1], critical_z(method.confidence))
    height = sensitivity_at(tally, fpr)
    return Band(fpr, (height - below).clip(0), (height + above).clip(max=1))


def _effective_sizes(area: Area, fpr: Array) -> Array:
    """Of the positives and of the negatives. With sampling weights they differ along the curve: shape (2, len(fpr)).

    The cases on the thinner side of a threshold decide a rate's variance, and they may be the heavy ones.
    """
    sample, ordered = area.sample, area.ranking.ordered
    if not (sample.has_sampling_weights and ordered and sample.weight is not None and sample.mass is not None):
        return np.array(sample.effective_by_class)
    mass, weight, unseen_weights = (
        np.divide(own, sample.unit) for own in (sample.mass, sample.weight, sample.unseen_weights)
    )
    sums, squares = (ordered.sweep(sample.truth, own).tally for own in (mass, mass * weight))
    at, sizes = sums.fp.searchsorted(fpr * sums.fp[-1]), []
    for own, squared, unseen in zip((sums.tp, sums.fp), (squares.tp, squares.fp), unseen_weights, strict=True):
        sides, of_squares = (np.array([one[at], one[-1] - one[at]]) for one in (own, squared))
        leverage = (sides[::-1] / own[-1]) ** 2
        unit = (leverage * (of_squares + UNSEEN_CASES * unseen**2)).sum(axis=0)
        sizes.append(own[-1] * (leverage * (sides + UNSEEN_CASES * unseen)).sum(axis=0) / unit)
    return np.array(sizes)


def resampled_band(
    progress: Progress,
    sample: Sample,
    model: tuple[Array, Sweep],
    x: Array,
    curve: Callable[[Tally], Array],
    method: Method,
) -> Band | None:
    """`curve` gives heights of shape (resamples, len(x)). None where the data or the method allow no band."""
    if not method.resamples or why_too_few_ids(sample):
        return None
    heights = np.vstack([curve(tally) for _, (tally,) in Plan.of(sample, [model], method).resamples(progress)])
    if not len(heights := heights[np.isfinite(heights).all(axis=1)]):
        return None
    low, high = np.quantile(heights, [(1 - method.confidence) / 2, (1 + method.confidence) / 2], axis=0)
    return Band(x, low, high)
