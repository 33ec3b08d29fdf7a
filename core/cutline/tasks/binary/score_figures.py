"""The plots along a model's scores, on which a threshold is one line; and a thousand people."""

import math

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    INK,
    WHOLE,
    Axis,
    Bars,
    Figure,
    Frame,
    Grip,
    Mark,
    Points,
    Ruler,
    Span,
    Stripe,
    Style,
    Trace,
    Words,
    model_style,
)
from cutline.metrics.binary import METRICS
from cutline.setup.names import with_unit
from cutline.tasks.binary.cases import CELLS
from cutline.tasks.binary.curve_figures import UNIT, choices_label
from cutline.tasks.binary.curves import MARGIN
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.distribution import ScoreAxis, histogram, score_axis
from cutline.tasks.binary.matrix import CAPTIONS
from cutline.tasks.binary.population import PEOPLE, PEOPLE_ACROSS, expected_people, whole_people
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.trade_off import PLOTTED, trade_off_lines
from cutline.tasks.binary.zones import zones_of
from cutline.text import percent
from cutline.work import Work

HEADROOM = 1.3  # for the class names


def threshold_marks(study: BinaryStudy, work: Work, axis: ScoreAxis, with_zones: bool) -> list[Mark]:
    """The active model's threshold, the range of a rule's choices, and the ends of a grey zone."""
    cut, marks = study.active, list[Mark]()
    if plausible := plausible_range(cut, study.setup.method, work):
        span = axis.place(plausible[0]), axis.place(plausible[1])
        marks.append(Stripe(span, Style(opacity=0.32), choices_label(study), hatched=True))
    labels = {cut: f"Flagged when {cut.condition}"}
    if with_zones and (zones := zones_of(study, cut.name)):
        rule_in, _, rule_out = zones.conditions
        labels |= {zones.rule_in: f"Rule in: {rule_in}", zones.rule_out: f"Rule out: {rule_out}"}
        low, high = sorted(axis.place(end.value) for end in (zones.rule_in, zones.rule_out))
        marks.append(Stripe((low, high), Style(opacity=0.18), "Grey zone"))
    grips: dict[Cut | None, Grip] = {study.second_cut(cut.name): "second", cut: "threshold"}
    for line, label in labels.items():
        style = INK if line == cut else INK._replace(dashes=(6, 3) if line in grips else (2, 1.5))
        marks.append(Ruler(style, x=axis.place(line.value), label=label, grip=grips.get(line)))
    return marks


def with_room(axis: ScoreAxis) -> Span:
    room = MARGIN * (axis.high - axis.low)
    return axis.low - room, axis.high + room


def _in_view(axis: ScoreAxis, frame: Frame) -> ScoreAxis:
    return ScoreAxis(*frame.x, axis.is_log) if frame.x else axis


def along_scores(label: str, axis: ScoreAxis, remark: str = "") -> Axis:
    if axis.is_log:
        return Axis(f"{label}, log scale{remark}", with_room(axis), "log")
    return Axis(label + remark, with_room(axis))


def _scored(study: BinaryStudy) -> Cut:
    if study.active.parts:
        raise CutlineError(f"{study.active.name} has no scores of its own. It flags when {study.active.condition}.")
    if not study.active.model.has_scores:
        raise CutlineError(f"{study.active.name} gives labels, so it has no scores and no threshold.")
    return study.active


def scores(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    """Positives above the line and negatives below."""
    cut, classes = _scored(study), study.cohort.classes
    axis, style = score_axis(cut.model), model_style(study.number_of(cut.name))
    edges, bins = work.now(histogram, cut.model, axis).edges, work.now(histogram, cut.model, _in_view(axis, frame))
    axis = axis._replace(low=float(edges[0]), high=float(edges[-1]))
    (left, right), top = frame.x or with_room(axis), HEADROOM * max(bins.positives.max(), bins.negatives.max(), 0.003)
    threshold, corner = axis.place(cut.value), right - (right - left) / 200
    flagged = (-math.inf, threshold) if cut.model.column.lower_is_positive else (threshold, math.inf)
    marks: list[Mark] = [
        Stripe(flagged, style._replace(opacity=0.09), "Flagged"),
        Bars(bins.edges, bins.positives, style, f"{classes.positive_name} (above the line)"),
        Bars(bins.edges, -bins.negatives, Style(opacity=0.67), f"{classes.negative_name} (below the line)", True),
        Ruler(Style("ink", width=0.6), y=0),
        *threshold_marks(study, work, axis, with_zones=True),
        Words(corner, 0.99 * top, classes.positive_name, (1, 0)),
        Words(corner, -0.99 * top, classes.negative_name, (1, 1)),
    ]
    x = along_scores(
        with_unit(cut.name, cut.model.column.unit), axis, f" ({bins.beyond:,} out of view)" if bins.beyond else ""
    )
    y = Axis("Share of the class", (-top, top), "percent", zooms=False)
    return Figure("Scores by outcome", f"Scores of {cut.name}, by outcome.", study.cohort.statement, x, y, marks, 0.7)


def trade_off(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    cut = _scored(study)
    axis, style = score_axis(cut.model), model_style(study.number_of(cut.name))
    names = [*(METRICS[key].short for key in PLOTTED), "Cost"]
    styles = [*(style._replace(dashes=dashes) for dashes in ((), (5, 2), (1, 2))), Style("ink", (6, 1.5, 1, 1.5), 0.9)]
    lines = work.now(trade_off_lines, cut.model, _in_view(axis, frame), study.setup.method)
    marks: list[Mark] = [Trace(*line, style, name) for line, style, name in zip(lines, styles, names, strict=True)]
    marks += threshold_marks(study, work, axis, with_zones=False)
    x = along_scores(with_unit(f"Threshold on {cut.name}", cut.model.column.unit), axis)
    y = Axis("Metric, or cost relative to the worst", UNIT, "percent", zooms=False)
    return Figure("At each threshold", f"{cut.name} at each threshold.", study.cohort.statement, x, y, marks, 0.7)


def people(study: BinaryStudy, work: Work) -> Figure:
    """Positives are circles and negatives squares; the flagged are filled."""
    cut, sample = study.active, study.cohort.sample
    if not sample.has_both_classes or cut.unknown:
        raise CutlineError(cut.unprintable or "This needs both positive and negative cases.")
    prevalence = study.setup.method.prevalence or sample.prevalence
    expected, ill = expected_people(cut.matrix, prevalence), model_style(study.number_of(cut.name))._replace(marker="o")
    styles = {"tp": ill, "fn": ill, "fp": Style(marker="s"), "tn": Style("pale", marker="s")}
    down, across = np.divmod(np.arange(PEOPLE), PEOPLE_ACROSS)
    marks, start = list[Mark](), 0
    for cell, (_, is_flagged) in CELLS.items():
        count = getattr(whole_people(expected), cell)
        own, start = slice(start, start + count), start + count
        label = f"{_amount(getattr(expected, cell), count)} {CAPTIONS[cell]}"
        marks.append(Points(across[own], down[own], styles[cell], label, "solid" if is_flagged else "hollow"))
    context = (
        f"{PEOPLE:,} people with a prevalence of {percent(prevalence)}. Positive: {study.cohort.classes.definition}"
    )
    x, y = Axis(cut.caption, (-0.7, across[-1] + 0.7), "none"), Axis("", (down[-1] + 0.7, -0.7), "none")
    return Figure("A thousand people", f"What {cut.name} does for {PEOPLE:,} people.", context, x, y, marks, 0.68)


def _amount(expected: float, whole: int) -> str:
    """Less than one person is not nobody."""
    if not 0 < expected < 1:
        return f"{whole:,}"
    return f"{expected:.2g}" if expected >= 1e-4 else "<0.0001"
