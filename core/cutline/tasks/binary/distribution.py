"""A model's scores by outcome, as a histogram read off its sweep."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.exhibits.figure import Span
from cutline.progress import Progress
from cutline.remembering import remembered
from cutline.statistics.decimals import round_step
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, first_reaching
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.model import BinaryModel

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

    def zoomed_to(self, span: Span | None) -> "ScoreAxis":
        return ScoreAxis(*span, self.is_log) if span else self


@remembered
def score_axis(model: BinaryModel) -> ScoreAxis:
    """A log axis for scores, such as concentrations or small risks, that would otherwise crowd at one end."""
    if model.is_risk and (axis := _small_risks(model)):
        return axis
    sweep, (low, high) = model.sweep, _score_range(model)
    first, last = _finite_steps(sweep)
    least, most = sorted(map(sweep.score, (min(first, sweep.tally.last), max(last, 1))))
    if not model.is_risk and least > 1e-100 and 30 * least <= most <= min(1e8 * least, 1e100):
        beyond = sweep.matrix(low + CROWDED * (high - low)).flagged / model.sample.total
        if (beyond if sweep.sign == 1 else 1 - beyond) > 0.5:
            return ScoreAxis(math.log10(least), math.log10(most), True)
    return ScoreAxis(low, high)


def _finite_steps(sweep: Sweep) -> tuple[int, int]:
    """The indices of the first and the last finite score. Without any, the first is the greater."""
    last = sweep.tally.last
    return sweep.first + 1, last - 1 if sweep.keys[-1] == np.inf else last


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
    first, last = _finite_steps(sweep)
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


def has_whole_steps(model: BinaryModel, axis: ScoreAxis) -> bool:
    """Its scores are grades or few whole numbers, so that each gets a bar."""
    sweep, bars = model.sweep, _bars(model)
    are_few = sweep.tally.last <= 2 * bars and round_step(axis.high - axis.low, bars, slack=1.3) <= 1
    return are_few and not (model.is_risk or axis.is_log) and bool((sweep.keys == sweep.keys.round()).all())


def _bars(model: BinaryModel) -> int:
    return int(np.clip(2 * min(model.sample.positives, model.sample.negatives) ** 0.5, 16, 50))


def _edges(model: BinaryModel, axis: ScoreAxis, lines: Sequence[float]) -> Array:
    low, high, _ = axis
    if has_whole_steps(model, axis):  # each bar lies on the flagged side of its number
        edges = np.arange(math.ceil(low), max(math.floor(high), math.ceil(low)) + 2.0)
        return edges - 1 if model.sweep.sign == 1 else edges
    width = round_step(high - low, _bars(model), slack=1.3)

    def steps_from(origin: float) -> Array:
        steps = np.arange(math.floor((low - origin) / width), math.ceil((high - origin) / width) + 1)
        return np.array([float(f"{origin + step * width:.12g}") for step in steps])

    edges = steps_from(0)
    if not (lines := [line for line in lines if edges[0] < line < edges[-1]]):
        return edges
    inner = [edge for edge in steps_from(lines[0])[1:-1] if all(abs(edge - line) > width / 4 for line in lines)]
    return np.unique([edges[0], *inner, *lines, edges[-1]])


def histogram(
    progress: Progress, model: BinaryModel, axis: ScoreAxis, is_whole: bool = False, thresholds: tuple[float, ...] = ()
) -> Histogram:
    """With `is_whole`, the outer bars take in all beyond them. No bar straddles one of `thresholds`."""
    sweep, given = model.sweep, {axis.place(threshold): threshold for threshold in thresholds}
    edges = _edges(model, axis, list(given))
    # A score on an edge goes to the flagged side, as it would for a threshold there; the outer edges take in both ends.
    indices = np.array([sweep.index(given.get(edge, axis.score(edge))) for edge in edges])
    strictest, most_lenient = (0, -1) if sweep.sign == 1 else (-1, 0)
    indices[strictest] = sweep.index(math.nextafter(axis.score(edges[strictest]), -sweep.sign * math.inf))
    in_view = model.cases_flagged(int(indices.max())) - model.cases_flagged(int(indices.min()))
    if is_whole:
        indices[strictest], indices[most_lenient] = 0, sweep.tally.last
    positives, negatives = (np.abs(np.diff(totals[indices])) for totals in (sweep.tally.tp, sweep.tally.fp))
    beyond = model.sample.positives + model.sample.negatives - in_view
    return Histogram(
        edges, positives / (model.sample.totals[0] or 1), negatives / (model.sample.totals[1] or 1), beyond
    )


def reaching(axis: ScoreAxis, thresholds: Sequence[float]) -> ScoreAxis:
    """Widened until the thresholds lie inside it."""
    places = [place for own in thresholds if abs(own) < 1e150 and math.isfinite(place := axis.place(own))]
    room = (max([axis.high, *places]) - min([axis.low, *places])) / 50
    low = min((place - room for place in places if place < axis.low), default=axis.low)
    high = max((place + room for place in places if place > axis.high), default=axis.high)
    return ScoreAxis(low, high, axis.is_log)
