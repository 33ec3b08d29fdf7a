"""Pointwise confidence bands: each holds its level at any one place, not at all places together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutline.inference.plan import Plan
from cutline.inference.single import design_effect, why_too_few_ids
from cutline.metrics.method import Method
from cutline.progress import Progress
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
    sizes = np.array(area.sample.effective_by_class) / design_effect(progress, area)
    below, above = sensitivity_margins(tally, fpr, sizes[0], sizes[1], critical_z(method.confidence))
    height = sensitivity_at(tally, fpr)
    return Band(fpr, (height - below).clip(0), (height + above).clip(max=1))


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
