"""A model's scores by outcome, as a histogram read off its sweep."""

import math
from typing import Any, NamedTuple

import numpy as np

from cutline.progress import Progress
from cutline.statistics.decimals import round_step
from cutline.statistics.tally import Array, first_reaching
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.model import BinaryModel
from cutline.work import remembered

CROWDED = 0.1  # the part of a plain axis that most scores must lie in
SMALL_RISKS = 0.25  # most positives of a rare outcome have a risk below this


class Histogram(NamedTuple):
    """Each class's share of cases in each bar."""

    edges: Array  # places on the axis
    positives: Array
    negatives: Array
    beyond: int  # cases outside the edges


class ScoreAxis(NamedTuple):
    """On a log axis, places are powers of ten."""

    low: float
    high: float
    is_log: bool = False

    def place(self, score: float) -> float:
        if not self.is_log:
            return score
        return math.log10(score) if score > 0 else -math.inf

    def score(self, place: Any) -> Any:
        return 10.0**place if self.is_log else place


@remembered
def score_axis(model: BinaryModel) -> ScoreAxis:
    """A log axis for scores, such as concentrations or small risks, that would otherwise crowd at one end."""
    if model.is_risk and (axis := _small_risks(model)):
        return axis
    sweep, (low, high) = model.sweep, _score_range(model)
    finite = min(1 + sweep.first, sweep.tally.last), max(sweep.tally.last - int(sweep.keys[-1] == np.inf), 1)
    least, most = sorted(map(sweep.score, finite))
    if not model.is_risk and least > 1e-100 and 30 * least <= most <= min(1e8 * least, 1e100):
        beyond = sweep.matrix(low + CROWDED * (high - low)).flagged / model.sample.total
        if (beyond if sweep.sign == 1 else 1 - beyond) > 0.5:
            return ScoreAxis(math.log10(least), math.log10(most), True)
    return ScoreAxis(low, high)


def _small_risks(model: BinaryModel) -> ScoreAxis | None:
    """It ends at 1, so that any threshold is in reach. None unless both classes crowd near 0."""
    sweep, sample = model.sweep, model.sample
    if model.column.lower_is_positive or not sample.has_both_classes or sample.prevalence >= RARE:
        return None
    if sweep.matrix(CROWDED).flagged > sample.total / 5 or sweep.matrix(SMALL_RISKS).tp > sample.totals[0] / 2:
        return None
    lowest = sweep.score(max(int(first_reaching(sweep.tally.fp, 0.99 * sweep.tally.fp[-1])), 1))
    if lowest <= 0:  # a log axis has no place for the many zeros
        return None
    return ScoreAxis(max(math.floor(math.log10(lowest)), math.floor(math.log10(sample.prevalence)) - 3), 0, True)


def _score_range(model: BinaryModel) -> tuple[float, float]:
    """The range worth showing: all finite scores, but for a few far outliers that would squash the rest."""
    if model.is_risk:
        return 0.0, 1.0
    sweep = model.sweep
    first, last = 1 + sweep.first, sweep.tally.last - int(sweep.keys[-1] == np.inf)
    if first > last:
        return -1.0, 1.0
    low, high = sorted((sweep.score(first), sweep.score(last)))
    inner = [
        sweep.score(min(max(int(first_reaching(totals, share * totals[-1])), first), last))
        for totals in (sweep.tally.tp, sweep.tally.fp)
        for share in (0.05, 0.95)
        if totals[-1]
    ]
    if reach := max(inner) - min(inner):
        start, stop = sorted(sweep.index(fence) for fence in (min(inner) - reach, max(inner) + reach))
        low, high = sorted((sweep.score(max(start + 1, first)), sweep.score(min(stop, last))))
    low, high = np.clip([low, high], -1e150, 1e150).tolist()
    room = 0 if high - low > 1e-9 * max(abs(low), abs(high), 1e-100) else max(abs(low) / 2, 0.5)
    return low - room, high + room


def histogram(progress: Progress, model: BinaryModel, axis: ScoreAxis) -> Histogram:
    low, high, is_log = axis
    sweep, bars = model.sweep, int(np.clip(2 * min(model.sample.positives, model.sample.negatives) ** 0.5, 16, 50))
    # Bars of a round width, so that round thresholds fall on edges.
    width = round_step(high - low, bars, slack=1.3)
    steps = np.arange(math.floor(low / width), math.ceil(high / width) + 1)
    edges = np.array([float(f"{step * width:.12g}") for step in steps])
    are_few = width <= 1 and sweep.tally.last <= 2 * bars
    if are_few and not (model.is_risk or is_log) and (sweep.keys == sweep.keys.round()).all():
        # One bar for each grade, on the flagged side of its number.
        edges = np.arange(math.ceil(low), max(math.floor(high), math.ceil(low)) + 2.0)
        if sweep.sign == 1:
            edges -= 1
    # A score on an edge goes to the flagged side, as it would for a threshold there; the outer edges take in both ends.
    indices = np.array([sweep.index(axis.score(edge)) for edge in edges])
    strictest = 0 if sweep.sign == 1 else -1
    indices[strictest] = sweep.index(math.nextafter(axis.score(edges[strictest]), -sweep.sign * math.inf))
    positives, negatives = (np.abs(np.diff(totals[indices])) for totals in (sweep.tally.tp, sweep.tally.fp))
    in_view = model.cases_flagged(int(indices.max())) - model.cases_flagged(int(indices.min()))
    beyond = model.sample.positives + model.sample.negatives - in_view
    return Histogram(
        edges, positives / (model.sample.totals[0] or 1), negatives / (model.sample.totals[1] or 1), beyond
    )
