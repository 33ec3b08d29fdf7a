"""The calibration curve, the decision curve, and net benefit in words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cutline.inference.bands import Band, resampled_band
from cutline.inference.result import Result
from cutline.metrics.binary import net_benefit
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.calibration import Loess
from cutline.statistics.intervals import wilson
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Matrix, Values, chunks
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.text import fixed

GROUPS, FEWEST_RISKS, MOST_BINS = 10, 10, 1500


class Calibration(NamedTuple):
    curve: Line  # empty where the risks take too few values
    band: Band | None
    points: Line
    bars: Band | None  # an interval for each point


def has_curve(model: BinaryModel) -> bool:
    return model.sweep.tally.last >= FEWEST_RISKS


def calibration(progress: Progress, model: BinaryModel, method: Method) -> Calibration:
    sweep, sample = model.sweep, model.sample
    groups, mean_risks = _binned(sweep, _equal_counts(sweep, GROUPS))
    hits = np.diff(groups.tally.tp)
    sizes = hits + np.diff(groups.tally.fp)
    points, bars = Line(mean_risks, hits / sizes), None
    if sample.cluster is None:
        units = _units_in(groups, model)
        ends = [wilson(*counts, method.confidence) for counts in zip(hits / units, sizes / units, strict=True)]
        bars = Band(mean_risks, *np.transpose(ends))
    if not has_curve(model):
        return Calibration(Line(np.empty(0), np.empty(0)), None, points, bars)

    edges = np.arange(sweep.tally.last + 1)
    if sweep.tally.last > MOST_BINS:  # narrow both in cases and in risk, so that grouping does not show
        by_risk = sweep.index_of_key(np.linspace(sweep.keys[0], sweep.keys[-1], 300).astype(sweep.keys.dtype))
        edges = np.union1d(_equal_counts(sweep, 300), by_risk)
    bins, risks = _binned(sweep, edges)
    at = np.union1d(np.linspace(risks[-1], risks[0], 70), np.quantile(risks, np.linspace(0, 1, 30)))
    cases = np.diff(bins.tally.flagged) / sample.unit
    smooth = Loess(risks, cases, at, round(min(sample.effective_by_class)))
    band = resampled_band(progress, sample, (model.predictions, bins), at, smooth, method)
    return Calibration(Line(at, smooth(bins.tally)), band, points, bars)


def _units_in(groups: Sweep, model: BinaryModel) -> Values:
    """The weight of a typical case in each group."""
    sample = model.sample
    if sample.weight is None:
        return 1
    group = model.step_of_each(groups)
    return np.bincount(group, sample.weight * sample.mass) / np.bincount(group, sample.mass)


def calibration_extent(found: Mapping[BinaryModel, Calibration], front: BinaryModel) -> float:
    """The highest risk worth showing: the small risks of a rare outcome would sit in a corner of the unit square."""
    lines = [line for one in found.values() for line in (one.curve, one.points)]
    extents = [np.nanmax(values, initial=0) for line in lines for values in line]
    extents += [one.bars.high.max() for model, one in found.items() if one.bars and model is front]
    return float(min(1.0, 1.1 * max(*extents, 1e-6))) if extents else 1.0


def _equal_counts(sweep: Sweep, parts: int) -> Array:
    """Indices that cut the cases into nearly equal parts, keeping ties together."""
    if sweep.tally.last <= parts:
        return np.arange(sweep.tally.last + 1)
    tally = sweep.tally
    wanted = np.linspace(0, tally.positives + tally.negatives, parts + 1)[:-1]
    wanted = wanted * (1 - 1e-9) if tally.tp.dtype.kind == "f" else wanted.round()
    return np.unique([*map(tally.first_flagging, wanted), tally.last])


def _binned(sweep: Sweep, edges: Array) -> tuple[Sweep, Array]:
    bins, totals = sweep.thinned(edges), np.zeros(len(edges) - 1)
    for steps in chunks(sweep.tally.last):
        first, stop = edges.searchsorted(steps.start, "right") - 1, edges.searchsorted(steps.stop)
        risks = sweep.scores_at(steps) * np.add(*sweep.tally.added(steps))
        totals[first:stop] += np.add.reduceat(risks, (edges[first:stop] - steps.start).clip(0))
    return bins, totals / np.diff(bins.tally.flagged)


def decision_curve(model: BinaryModel, thresholds: Array) -> Line:
    matrix = model.sweep.tally.matrix(np.array([model.sweep.index(threshold) for threshold in thresholds]))
    return Line(thresholds, net_benefit(matrix.as_floats(), thresholds))


def treat_all(model: BinaryModel, thresholds: Array) -> Line:
    return Line(thresholds, net_benefit(Matrix(*model.sample.totals, 0, 0), thresholds))


def why_not_risks(model: BinaryModel) -> str:
    if not model.has_scores:
        return f"{model.name} gives labels, not risks."
    if model.column.lower_is_positive:
        return f"For {model.name} lower scores mean positive, so they are not risks of the positive class."
    if model.is_risk and model.other_horizon:
        return f"The risks of {model.name} are for {model.other_horizon}, so they are judged at that horizon only."
    if model.lies_within_unit:
        return f'The scores of {model.name} are marked as not being risks ("Scores are risks" is unticked).'
    return f"The scores of {model.name} do not all lie within 0 to 1, so they are not risks."


def benefit_sentence(cut: Cut, result: Result) -> str:
    if result.value is None:
        return f"Net benefit is undefined, because {result.reason}."
    everyone = float(treat_all(cut.model, np.array([cut.value])).y[0])
    places = 3 + sum(0 < cut.sample.prevalence < rare for rare in (0.005, 0.0005))  # it is at most the prevalence
    model, others = (fixed(value, places, (0,)) for value in (result.value, everyone))
    return (
        f"At a threshold of {cut.text}, acting on the model has a net benefit of {model}, "
        f"against {others} for treating all and 0 for treating none."
    )
