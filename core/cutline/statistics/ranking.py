"""Areas under the ROC and precision-recall curves, and how much one case moves each of them.

An influence function returns one value for each of `tally.cells()`.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from cutline.statistics.intervals import wilson_ends
from cutline.statistics.sweep import Influence, Sweep
from cutline.statistics.tally import Array, Tally, Values, ratio


class PartialRange(NamedTuple):
    axis: Literal["sensitivity", "specificity"]
    low: float
    high: float = 1.0


class Area(NamedTuple):
    of: Callable[[Tally], Values]
    influence_of: Callable[[Tally], Array]

    def __call__(self, tally: Tally) -> Values:
        return self.of(tally)

    def influence(self, sweep: Sweep) -> Influence:
        by_cell = self.influence_of(sweep.tally)
        return lambda truth, scores: by_cell.take(sweep.cell_of_each(truth, scores))


def _dot(left: Array, right: Array) -> Values:
    return np.einsum("...i,...i->...", left, right, dtype=float)


def roc_auc(tally: Tally) -> Values:
    doubled = _dot(np.diff(tally.fp), tally.tp[..., 1:] + tally.tp[..., :-1])
    return ratio(doubled, 2.0 * tally.positives * tally.negatives)


def doubled_placements(tally: Tally) -> Array:
    """DeLong's placements as whole numbers: twice the cases of the other class that a cell is rightly ranked by."""
    return np.concatenate([2 * tally.negatives - tally.fp[1:] - tally.fp[:-1], tally.tp[1:] + tally.tp[:-1]])


def roc_auc_influence(tally: Tally) -> Array:
    return _centred(tally, doubled_placements(tally) / (2.0 * tally.positives * tally.negatives))


def average_precision(tally: Tally) -> Values:
    tp = tally.tp[..., 1:]
    precision = tp / np.maximum(tp + tally.fp[..., 1:], 1)
    return ratio(_dot(np.diff(tally.tp), precision), np.where(tally.negatives > 0, tally.positives, np.nan))


def average_precision_influence(tally: Tally) -> Array:
    tp, fp, flagged = tally.tp[1:], tally.fp[1:], tally.flagged[1:]
    value, weight = average_precision(tally), np.diff(tally.tp) / flagged
    weight /= flagged
    raises, lowers = influence = np.empty((2, tally.last))  # filled in place: there may be millions
    for own, counts in ((raises, fp), (lowers, tp)):
        np.multiply(weight, counts, out=own)
        np.cumsum(own[::-1], out=own[::-1])
    raises += np.divide(tp, flagged, out=weight)
    raises -= value
    influence /= [[tally.positives], [-tally.positives]]
    return influence.ravel()


def partial_auc(tally: Tally, span: PartialRange) -> Values:
    if span.axis == "sensitivity":
        tally = tally.mirrored()
    fpr = ratio(tally.fp, tally.fp[..., -1:])
    return ratio(_dot(np.diff(tally.tp), _ramp_areas(fpr, 1 - span.high, 1 - span.low)), tally.positives)


def partial_auc_influence(tally: Tally, span: PartialRange) -> Array:
    if span.axis == "sensitivity":
        return partial_auc_influence(tally.mirrored(), span._replace(axis="specificity"))[::-1]
    fpr, tpr = tally.fp / tally.negatives, tally.tp / tally.positives
    ends = 1 - span.high, 1 - span.low
    of_positives = _ramp_areas(fpr, *ends) / tally.positives
    of_negatives = -_ramp_areas(tpr, *np.interp(ends, fpr, tpr)) / tally.negatives
    return _centred(tally, np.concatenate([of_positives, of_negatives]))


def partial_area(span: PartialRange, standardised: bool) -> Area:
    """McClish's standardisation puts the area on the AUC's scale: 0.5 for chance, 1 for perfect."""
    chance = ((1 - span.low) ** 2 - (1 - span.high) ** 2) / 2
    slope = 0.5 / (span.high - span.low - chance) if standardised else 1
    shift = 0.5 - slope * chance if standardised else 0
    return Area(
        lambda tally: slope * partial_auc(tally, span) + shift, lambda tally: slope * partial_auc_influence(tally, span)
    )


def sensitivity_at(tally: Tally, fpr: Array) -> Array:
    """The ROC curve's height at each false-positive rate; on a vertical run, its top."""
    if tally.tp.ndim > 1:
        return np.stack([sensitivity_at(Tally(tp, fp), fpr) for tp, fp in zip(tally.tp, tally.fp, strict=True)])
    fp = fpr * tally.negatives
    before = tally.fp.searchsorted(np.floor(fp + 1e-9).astype(tally.fp.dtype), "right") - 1
    after = np.minimum(before + 1, tally.last)
    along = (fp - tally.fp[before]) / np.maximum(tally.fp[after] - tally.fp[before], 1)
    tp = tally.tp[before] + along * (tally.tp[after] - tally.tp[before])
    heights: Array = ratio(tp, tally.positives * (tally.negatives > 0))
    return heights


def sensitivity_margins(tally: Tally, fpr: Array, positives: float, negatives: float, z: float) -> tuple[Array, Array]:
    """How far below and above its height the true ROC curve may lie, given so many independent cases of each class.

    Both rates are uncertain, so the margins that each gives are squared and added.
    """
    height = sensitivity_at(tally, fpr)
    by_positives = wilson_ends(height, positives, z)
    by_negatives = (sensitivity_at(tally, end) for end in wilson_ends(fpr, negatives, z))
    below, above = (np.hypot(a - height, b - height) for a, b in zip(by_positives, by_negatives, strict=True))
    return below, above


def _ramp_areas(edges: Array, low: float, high: float) -> Array:
    """For each step, the area between `low` and `high` under a line that climbs from 0 to 1 across the step."""
    clipped = edges.clip(low, high)
    start, end, widths = clipped[..., :-1], clipped[..., 1:], np.diff(edges)
    mean_height = ((start + end) / 2 - edges[..., :-1]) / np.where(widths > 0, widths, 1)
    areas: Array = high - end + (end - start) * mean_height
    return areas


def _centred(tally: Tally, values: Array) -> Array:
    by_class, weights = values.reshape(2, -1), tally.cells().reshape(2, -1)
    by_class -= (_dot(by_class, weights) / weights.sum(axis=1))[:, None]
    return by_class.ravel()
