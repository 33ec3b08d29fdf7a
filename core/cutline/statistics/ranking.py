"""Areas under the ROC and precision-recall curves, and how much one case moves each of them.

An influence function returns one value for each of `tally.cells()`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from cutline.remembering import lazy, remembered
from cutline.statistics.estimators import Estimator, Influence, listed_in
from cutline.statistics.forms import Form, OtherArea, RocArea
from cutline.statistics.intervals import FRACTIONS, Scale, wilson_ends
from cutline.statistics.sample import BinarySample, Pair
from cutline.statistics.sweep import WORTH_KEEPING, SortedScores, Sweep
from cutline.statistics.tally import Array, Tally, Values, chunks, last_within, ratio


class PartialRange(NamedTuple):
    axis: Literal["sensitivity", "specificity"]
    low: float
    high: float = 1.0


class Ranking:
    """One model's order of a sample's cases. Its cells are those of the tally at the curves' corners."""

    is_table: ClassVar[bool] = False

    def __init__(
        self,
        sample: BinarySample,
        scores: Array,
        sweep: Callable[[], Sweep],
        keeps_rows: bool = True,
        ordered: SortedScores | None = None,
    ):
        self.ordered = ordered
        self.sample, self._scores, self._sweep, self._keeps_rows = sample, scores, sweep, keeps_rows

    @property
    def corners(self) -> Sweep:
        return self._sweep()

    @property
    def totals(self) -> Array:
        return self.corners.tally.cells()

    def of_rows(self) -> Array:
        return self._kept_rows() if self._keeps_rows else self._of_rows()

    def _of_rows(self) -> Array:
        return self.corners.cell_of_each(self.sample.truth, self._scores, self.ordered)

    _kept_rows = remembered(_of_rows)


@dataclass(eq=False)
class Area(Estimator):
    ranking: Ranking
    of: Callable[[Tally], Values]
    influence_of: Callable[[Tally, float, Pair], Array]  # given the area, and the typical weights
    form: Form
    scale: Scale = FRACTIONS

    @property
    def sample(self) -> BinarySample:
        return self.ranking.sample

    @lazy
    def value(self) -> float:
        return float(self.of(self.ranking.corners.tally))

    def influence(self) -> Influence:
        # Listed when first needed, so that they take up no memory while the rows' cells are found.
        listing = cache(lambda: listed_in(self.influence_of(self.ranking.corners.tally, self.value, self.sample.units)))
        return Influence(lambda at: listing()(at).astype(float, copy=False), self.ranking)


def roc_area(ranking: Ranking) -> Area:
    return Area(ranking, roc_auc, roc_auc_influence, RocArea(*ranking.sample.effective_by_class))


def precision_recall_area(ranking: Ranking) -> Area:
    sample = ranking.sample
    positives, heavier = sample.effective_by_class[0], sample.units[1] / sample.units[0]
    # However few the negatives are, one that ranks high takes about its own weight from the positives' total.
    most = 2 * positives / min(heavier, 1)

    def with_unseen(cases: float) -> float:
        return average_precision(with_high_negatives(ranking.corners.tally, cases / sample.negatives))

    form = OtherArea(min(positives / (1 - sample.prevalence or 1), most), heavier, with_unseen)
    return Area(ranking, average_precision, average_precision_influence, form)


def partial_area(ranking: Ranking, span: PartialRange, standardised: bool) -> Area:
    """McClish's standardisation puts the area on the AUC's scale: 0.5 for chance, 1 for perfect."""
    width, chance = span.high - span.low, ((1 - span.low) ** 2 - (1 - span.high) ** 2) / 2
    slope = 0.5 / (width - chance) if standardised else 1
    shift = 0.5 - slope * chance if standardised else 0
    sample = ranking.sample
    # The effective sizes of the class whose rate is the curve's height, and of that whose rate is within the range.
    across, along = np.divide(sample.totals, np.add(sample.units, sample.lacking_weights)).tolist()
    if span.axis == "sensitivity":
        along, across = across, along

    def of(tally: Tally) -> Values:
        return slope * partial_auc(tally, span) + shift

    def with_unseen(cases: float) -> float:
        tally = ranking.corners.tally
        if span.axis == "sensitivity":  # there it is positives that rank low
            return float(of(with_high_negatives(tally.mirrored(), cases / sample.positives).mirrored()))
        return float(of(with_high_negatives(tally, cases / sample.negatives)))

    return Area(
        ranking,
        of,
        lambda tally, *_: slope * partial_auc_influence(tally, span),
        OtherArea(1.5 / (1 / max(across, 1) + 0.25 / max(along * (1 - span.low), 1e-9)), with_unseen=with_unseen),
        Scale(shift, slope * width + shift),
    )


def with_high_negatives(tally: Tally, more: float) -> Tally:
    """With `more` times the negatives added, spread evenly among the positives down to the highest negative."""
    highest = last_within(tally.fp, 0) + 1
    added = np.full(len(tally.fp), more * float(tally.negatives))
    added[:highest] *= tally.tp[:highest] / (tally.tp[highest] or 1)
    return Tally(tally.tp, tally.fp + added)


def _dot(left: Array, right: Array) -> Values:
    return np.einsum("...i,...i->...", left, right, dtype=float)


def roc_auc(tally: Tally) -> float:
    doubled = sum(_dot(np.diff(fp), tp[1:] + tp[:-1]) for _, tp, fp in tally.runs())
    return float(ratio(doubled, 2.0 * tally.positives * tally.negatives))


def _room_for_influences(tally: Tally) -> Array:
    """For millions of steps, seven digits halve the memory. Weights could take them beyond that type's range."""
    is_long = tally.last > WORTH_KEEPING and tally.tp.dtype.kind != "f"
    return np.empty((2, tally.last), dtype=np.float32 if is_long else float)


def doubled_placements(tally: Tally, steps: slice = slice(None)) -> Array:
    """DeLong's placements: twice the cases of the other class that a cell is rightly ranked by."""
    of_positives, of_negatives = both = np.empty((2, len(range(tally.last)[steps])))
    np.subtract(2 * tally.negatives, tally.fp[1:][steps] + tally.fp[:-1][steps], out=of_positives)
    np.add(tally.tp[1:][steps], tally.tp[:-1][steps], out=of_negatives)
    return both.ravel()


def roc_auc_influence(tally: Tally, area: float, units: Pair) -> Array:
    """Its squares add up to DeLong's variance."""
    # Each of these has shape (2, 1): for the positives, and for the negatives.
    sizes, one_case = np.array([[tally.positives], [tally.negatives]], dtype=float), np.array(units)[:, None]
    other_class, without_one = sizes[::-1], np.maximum(sizes - one_case, one_case)
    centres, factors = 2 * other_class * area, 1 / (2 * other_class * np.sqrt(sizes * without_one))
    influence = _room_for_influences(tally)
    for steps in chunks(tally.last, 2**17):
        placements = doubled_placements(tally, steps).reshape(2, -1)
        placements -= centres
        np.multiply(placements, factors, out=influence[:, steps])
    return influence.ravel()


def average_precision(tally: Tally) -> float:
    summed = sum(_dot(np.diff(tp), tp[1:] / (tp[1:] + fp[1:])) for _, tp, fp in tally.runs())
    return float(ratio(summed, tally.positives if tally.negatives else np.nan))


def average_precision_influence(tally: Tally, area: float, units: Pair) -> Array:
    """The jackknife's: the change from leaving a typical case out."""
    raises, lowers = influence = _room_for_influences(tally)
    raised = lowered = 0.0  # by way of the positives at more lenient steps
    for steps, totals, fp in tally.runs(backwards=True):
        tp, fp = totals[1:], fp[1:]
        flagged = tp + fp
        weight = np.diff(totals) / flagged
        others = {unit: np.maximum(flagged - unit, flagged / 2) for unit in set(units)}  # flagged besides the case
        wrong = fp / others[units[0]]
        up = (weight * wrong)[::-1].cumsum()[::-1] + raised
        down = (weight * tp / others[units[1]])[::-1].cumsum()[::-1] + lowered
        raised, lowered = up[0], down[0]
        raises[steps] = (up - wrong + (1 - area)) / max(tally.positives - units[0], units[0])
        lowers[steps] = down / -tally.positives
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


def sensitivity_at(tally: Tally, fpr: Array) -> Array:
    """The ROC curve's height at each false-positive rate; on a vertical run, its top."""
    fp = fpr * tally.negatives
    before = last_within(tally.fp, fp * (1 + 1e-12))
    after = np.minimum(before + 1, tally.last)
    along = (fp - tally.fp[before]).clip(0) / np.where(after > before, tally.fp[after] - tally.fp[before], np.inf)
    tp = tally.tp[before] + along * (tally.tp[after] - tally.tp[before])
    heights: Array = ratio(tp, tally.positives if tally.negatives else 0)
    return heights


def sensitivity_margins(
    tally: Tally, fpr: Array, positives: Values, negatives: Values, z: float
) -> tuple[Array, Array]:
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
