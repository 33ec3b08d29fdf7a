"""Every case as a dot along the scores, in a row for each outcome."""

import math
from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import WHOLE, Axis, Figure, Frame, Mark, Points, Style, Trace, Words, model_style
from cutline.progress import Progress
from cutline.statistics.tally import Array
from cutline.tasks.binary.distribution import CROWDED, ScoreAxis, has_whole_steps, reaching, score_axis
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.score_figures import (
    along_scores,
    first_step_flagged,
    line_marks,
    lines_of,
    scored,
    with_steps_named,
)
from cutline.tasks.binary.study import BinaryStudy
from cutline.work import Work

MOST_DOTS = 10_000
COLUMNS = 56  # about as many dots as fit side by side in a column of a journal
STEP, REACH = 0.06, 0.33  # between two dots, and of a swarm from its middle; the rows are 1 apart


class Swarm(NamedTuple):
    x: Array
    y: Array  # from the middle of its row
    median: float


def _axis_of_all(model: BinaryModel) -> ScoreAxis:
    """Unlike the histogram's, it reaches the outliers."""
    usual, finite = score_axis(model), model.predictions[np.isfinite(model.predictions)]
    if model.is_risk and not usual.is_log:
        return usual
    low, high = np.clip([finite.min(initial=math.inf), finite.max(initial=-math.inf)], -1e150, 1e150).tolist()
    if not low < high:
        return usual
    if (
        low > 1e-100
        and not has_whole_steps(model, usual)
        and (usual.is_log or np.median(finite) - low < CROWDED * (high - low))
    ):
        axis = ScoreAxis(math.log10(low), math.log10(high), True)
    else:
        room = 0.5 if has_whole_steps(model, usual) else 0
        axis = ScoreAxis(low - room, high + room)
    lowest, highest = np.isinf([model.predictions.min(), model.predictions.max()])
    apart = (axis.high - axis.low) / 16  # for results such as ND, which have no number
    return axis._replace(low=axis.low - (apart if lowest else 0), high=axis.high + (apart if highest else 0))


def _swarm(places: Array, axis: ScoreAxis, has_steps: bool) -> Swarm:
    """Dots that would cover each other are stacked. Those of one grade make a block, as they have no finer place."""
    places, width = np.sort(places), (axis.high - axis.low) / COLUMNS
    columns = places if has_steps else np.floor((places - axis.low) / width)
    _, first, column, sizes = np.unique(columns, return_index=True, return_inverse=True, return_counts=True)
    rank, size, x = np.arange(len(places)) - first[column], sizes[column], places
    if has_steps:
        across = np.minimum(np.ceil(size * STEP / 2 / REACH), max(0.7 // width, 1))
        x = places + (rank % across - (across - 1) / 2) * width
        rank, size = rank // across, np.ceil(size / across)
    step = min(STEP, 2 * REACH / size.max())
    height = (rank + 1) // 2 * np.where(rank % 2, 1, -1) - (size + 1) % 2 / 2  # from the middle outwards, by turns
    return Swarm(x, step * height, float(np.median(places)))


def _swarms(progress: Progress, model: BinaryModel, axis: ScoreAxis) -> list[Swarm | None]:
    """Of the positives, the negatives and the censored."""
    sample, has_steps = model.sample, has_whole_steps(model, axis)
    places = model.predictions.astype(float).clip(axis.score(axis.low), axis.score(axis.high))
    places = np.log10(places) if axis.is_log else places
    cases = np.ones(sample.rows, int) if sample.frequency is None else sample.frequency
    rows = sample.is_of(True), sample.is_of(False), ~(sample.is_of(True) | sample.is_of(False))
    each = (np.repeat(places[own], cases[own]).astype(float) for own in rows)
    return [_swarm(own, axis, has_steps) if len(own) else None for own in each]


def dots(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    cut, classes, say = scored(study), study.cohort.classes, study.words
    model, sample = cut.model, cut.sample
    if sample.n > MOST_DOTS:
        raise CutlineError(say("Dots show up to {most} cases. Use the scores by outcome.", most=f"{MOST_DOTS:,}"))
    axis = _axis_of_all(model)
    names = classes.positive_name, classes.negative_name, "Censored"
    styles = model_style(study.number_of(cut.name)), Style(), Style("pale")
    swarms = [row for row in zip(work.now(_swarms, model, axis), names, styles, strict=True) if row[0]]
    has_steps, has_medians = has_whole_steps(model, axis), sample.weight is None
    axis = reaching(axis, [line.value for line in lines_of(study)] if frame.is_printed else [])
    x = along_scores(model.axis_label, axis)
    (left, right), marks = frame.x or x.span, list[Mark]()
    for at, (swarm, name, style) in enumerate(swarms):
        assert swarm
        marks.append(Points(swarm.x, swarm.y - at, style, look="cloud"))
        marks.append(Words(right - (right - left) / 200, 0.56 - at, f"{name} (n = {len(swarm.x):,})", (1, 0)))
        if has_medians and not has_steps:
            marks.append(Trace(np.full(2, swarm.median), np.array([-0.2, 0.2]) - at, Style("ink", width=1.6)))

    def between_steps(threshold: float) -> float:
        return first_step_flagged(model, threshold) + (0.5 if model.column.lower_is_positive else -0.5)

    marks += line_marks(study, between_steps if has_steps else axis.place)
    if has_steps:
        x = with_steps_named(x, model, range(math.ceil(axis.low), math.floor(axis.high) + 1))
    caption = [say("{name} by outcome, with a dot for each case.", name=cut.name)]
    if has_medians and not has_steps:
        caption.append("The short bars are medians.")
    if not has_medians:
        caption.append("The dots do not show the weights.")
    if model.ranges or not np.isfinite(model.predictions).all():
        caption.append("A result beyond a limit of measurement is drawn at that limit, or at the end of the axis.")
    y = Axis("", (0.55 - len(swarms), 0.58), "none", zooms=False)
    return Figure("Every case", " ".join(caption), study.cohort.statement, x, y, marks, 0.33 * len(swarms))
