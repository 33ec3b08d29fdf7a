"""The calibration curve, the decision curve, and net benefit in words."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cutline.inference.bands import Band, resampled_band
from cutline.inference.result import Result
from cutline.metrics.binary import net_benefit
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.intervals import wilson
from cutline.statistics.smooth_curve import binned, equal_counts
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Matrix, Values
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.text import fixed

GROUPS = 10


class Calibration(NamedTuple):
    curve: Line  # empty where the risks take too few values
    band: Band | None
    points: Line
    bars: Band | None  # an interval for each point


def calibration(progress: Progress, model: BinaryModel, method: Method) -> Calibration:
    sweep, sample = model.sweep, model.sample
    groups, mean_risks = binned(sweep, equal_counts(sweep, GROUPS))
    hits = np.diff(groups.tally.tp)
    sizes = hits + np.diff(groups.tally.fp)
    points, bars = Line(mean_risks, hits / sizes), None
    if sample.cluster is None:
        units = _units_in(groups, model)
        ends = [wilson(*counts, method.confidence) for counts in zip(hits / units, sizes / units, strict=True)]
        bars = Band(mean_risks, *np.transpose(ends))
    if (curve := model.smooth_curve) is None:
        return Calibration(Line(np.empty(0), np.empty(0)), None, points, bars)
    band = resampled_band(progress, sample, (model.predictions, curve.bins), curve.at, curve.loess(), method)
    return Calibration(Line(curve.at, curve.heights), band, points, bars)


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


def decision_curve(model: BinaryModel, thresholds: Array) -> Line:
    matrix = model.sweep.tally.matrix(model.sweep.indices(thresholds))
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
    return f"The scores of {model.name} do not all lie within 0 to 1, so they are not taken as risks."


def benefit_sentence(cut: Cut, result: Result) -> str:
    if result.value is None:
        return f"Net benefit is undefined, because {cut.words.of(result.reason)}."
    everyone = float(treat_all(cut.model, np.array([cut.value])).y[0])
    places = 3 + sum(0 < cut.sample.prevalence < rare for rare in (0.005, 0.0005))  # it is at most the prevalence
    model, others = (fixed(value, places, (0,)) for value in (result.value, everyone))
    return cut.words(
        f"At a threshold of {cut.text}, acting on the model has a net benefit of {model}, "
        f"against {others} for flagging all and 0 for flagging none."
    )
