"""The plots along a model's scores, on which a threshold is one line; and a population as dots."""

import math
from collections.abc import Callable
from functools import partial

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
from cutline.tasks.binary.distribution import ScoreAxis, has_whole_steps, histogram, reaching, score_axis
from cutline.tasks.binary.matrix import CAPTIONS
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.population import PEOPLE, PEOPLE_ACROSS, denominator, whole_people
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.trade_off import trade_off_lines
from cutline.tasks.binary.zones import zones_of
from cutline.text import counted, exact, percent
from cutline.work import Work

HEADROOM = 1.3  # for the class names
DASHES = {"sensitivity": (), "specificity": (5, 2), "ppv": (1, 2)}
COST_LINE = Style("ink", (6, 1.5, 1, 1.5), 0.9)


def lines_of(study: BinaryStudy, with_zones: bool = True) -> dict[Cut, str]:
    """The active model's threshold and the ends of its grey zone, each with its label."""
    cut = study.active
    labels = {cut: study.words.either(test="Cut-off: ", model="Flagged when ") + cut.condition}
    if with_zones and (zones := zones_of(study, cut.name)):
        rule_in, _, rule_out = zones.conditions
        labels |= {zones.rule_in: f"Rule in: {rule_in}", zones.rule_out: f"Rule out: {rule_out}"}
    return labels


def threshold_marks(study: BinaryStudy, work: Work, axis: ScoreAxis) -> list[Mark]:
    """The threshold and the range of a rule's choices, without a grey zone."""
    return [*range_marks(study, work, axis.place), *line_marks(study, axis.place, with_zones=False)]


def range_marks(study: BinaryStudy, work: Work, place: Callable[[float], float]) -> list[Mark]:
    """The range of a rule's choices in the resamples."""
    if not (plausible := plausible_range(study.active, study.setup.method, work)):
        return []
    return [Stripe((place(plausible[0]), place(plausible[1])), Style(opacity=0.32), choices_label(study), hatched=True)]


def line_marks(study: BinaryStudy, place: Callable[[float], float], with_zones: bool = True) -> list[Mark]:
    cut, marks = study.active, list[Mark]()
    if with_zones and (zones := zones_of(study, cut.name)):
        low, high = sorted(place(end.value) for end in (zones.rule_in, zones.rule_out))
        marks.append(Stripe((low, high), Style(opacity=0.18), "Grey zone"))
    grips: dict[Cut | None, Grip] = {study.second_cut(cut.name): "second", cut: "threshold"}
    for line, label in lines_of(study, with_zones).items():
        style = INK if line == cut else INK._replace(dashes=(6, 3) if line in grips else (2, 1.5))
        marks.append(Ruler(style, x=place(line.value), label=label, grip=grips.get(line)))
    return marks


def with_room(axis: ScoreAxis) -> Span:
    room = MARGIN * (axis.high - axis.low)
    return axis.low - room, axis.high + room


def along_scores(label: str, axis: ScoreAxis, remark: str = "") -> Axis:
    if axis.is_log:
        return Axis(f"{label}, log scale{remark}", with_room(axis), "log")
    return Axis(label + remark, with_room(axis))


def with_steps_named(axis: Axis, model: BinaryModel, steps: range, shift: float = 0) -> Axis:
    """Grades by their names. Each tick lies `shift` from its number."""
    grades = model.column.grades
    named = [step for step in steps if 1 <= step <= len(grades)] if grades else steps[:: math.ceil(len(steps) / 12)]
    names = tuple(grades[step - 1] if grades else exact(step).replace("-", "−") for step in named)
    return axis._replace(ticks=tuple(step + shift for step in named), tick_names=names)


def scored(study: BinaryStudy) -> Cut:
    cut, say = study.active, study.words
    if cut.parts:
        raise CutlineError(f"{cut.name} has no scores of its own. It is positive when {cut.condition}.")
    if not cut.model.has_scores:
        raise CutlineError(say("{name} gives labels, so it has no scores and no threshold.", name=cut.name))
    return cut


def first_step_flagged(model: BinaryModel, threshold: float) -> float:
    """Among whole numbers, the first that is flagged: there its bar begins."""
    return float(np.floor(threshold) if model.column.lower_is_positive else np.ceil(threshold))


def scores(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    """Positives above the line and negatives below. In the window the bars stay still while a line is dragged."""
    cut, classes = scored(study), study.cohort.classes
    model, style = cut.model, model_style(study.number_of(cut.name))
    lines = tuple(line.value for line in lines_of(study)) if frame.is_printed else ()
    axis = reaching(score_axis(model), lines)
    whole = work.now(histogram, model, axis, True, lines)
    bins = work.now(histogram, model, axis.zoomed_to(frame.x), False, lines) if frame.x else whole
    has_steps = has_whole_steps(model, axis)
    axis = axis._replace(low=float(whole.edges[0]), high=float(whole.edges[-1]))
    place = partial(first_step_flagged, model) if has_steps else axis.place
    (left, right), top = frame.x or with_room(axis), HEADROOM * max(bins.positives.max(), bins.negatives.max(), 0.003)
    corner, is_lower = right - (right - left) / 200, model.column.lower_is_positive
    flagged = (-math.inf, place(cut.value)) if is_lower else (place(cut.value), math.inf)
    marks: list[Mark] = [
        Stripe(flagged, style._replace(opacity=0.09)),
        Bars(bins.edges, bins.positives, style),
        Bars(bins.edges, -bins.negatives, Style(opacity=0.67), hatched=True),
        Ruler(Style("ink", width=0.6), y=0),
        *([] if frame.is_printed else range_marks(study, work, place)),
        *line_marks(study, place),
        Words(corner, 0.99 * top, classes.positive_name, (1, 0)),
        Words(corner, -0.99 * top, classes.negative_name, (1, 1)),
    ]
    caption = study.words("Scores of {name}, by outcome. The shaded scores are flagged.", name=cut.name)
    if bins.beyond and not frame.x:
        caption += f" The end bars include {counted(bins.beyond, 'outlying score')}."
    remark = f" ({bins.beyond:,} {'out of view' if frame.x else 'further out, in the end bars'})"
    x = along_scores(model.axis_label, axis, remark if bins.beyond and frame != WHOLE else "")
    if has_steps:
        low, high = int(axis.low), int(axis.high)
        steps, shift = (range(low + 1, high + 1), -0.5) if is_lower else (range(low, high), 0.5)
        x = with_steps_named(x, model, steps, shift)
    y = Axis("Share of the class", (-top, top), "percent", zooms=False, is_mirrored=True)
    return Figure("Scores by outcome", caption, study.cohort.statement, x, y, marks, 0.7)


def _against_the_threshold(
    study: BinaryStudy, work: Work, frame: Frame, name: str, keys: tuple[str, ...], label: str
) -> Figure:
    cut, say = scored(study), study.words
    axis = reaching(score_axis(cut.model), [cut.value] if frame.is_printed else [])
    own = model_style(study.number_of(cut.name))
    lines = work.now(trade_off_lines, cut.model, axis.zoomed_to(frame.x), study.setup.method, keys)
    marks: list[Mark] = [
        Trace(*line, COST_LINE, "Cost")
        if key == "cost"
        else Trace(*line, own._replace(dashes=DASHES[key]), METRICS[key].short)
        for key, line in zip(keys, lines, strict=True)
    ]
    if not frame.is_printed:
        marks += range_marks(study, work, axis.place)
    marks += line_marks(study, axis.place, with_zones=False)
    x = along_scores(with_unit(say("Threshold on {name}", name=cut.name), cut.model.column.unit), axis)
    if cut.model.column.grades:
        x = with_steps_named(x, cut.model, range(math.ceil(axis.low), math.floor(axis.high) + 1))
    caption = say("{what} of {name} at each threshold.", what=label, name=cut.name)
    return Figure(name, caption, study.cohort.statement, x, Axis(label, UNIT, "percent", zooms=False), marks, 0.7)


def trade_off(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    keys = "sensitivity", "specificity", "ppv", *(["cost"] if has_cost(study) else [])
    label = "Metrics and relative cost" if has_cost(study) else "Sensitivity, specificity and PPV"
    return _against_the_threshold(study, work, frame, "At each threshold", keys, label)


def sensitivity_and_specificity(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    name = "Sensitivity and specificity"
    return _against_the_threshold(study, work, frame, name, ("sensitivity", "specificity"), name)


def has_cost(study: BinaryStudy) -> bool:
    """Whether the user has said what a miss costs."""
    rule = study.active.threshold.rule
    return study.setup.method.cost_ratio != 1 or bool(rule and rule.goal.weight == "cost_ratio")


def people(study: BinaryStudy, work: Work) -> Figure:
    """Positives are circles and negatives squares; the flagged are filled. The legend counts as the sentence does."""
    cut, sample = study.active, study.cohort.sample
    if not sample.has_both_classes or cut.unknown:
        raise CutlineError(cut.unprintable or study.words("This needs both positive and negative cases."))
    prevalence, matrix = study.setup.method.prevalence or sample.prevalence, cut.matrix
    base = denominator(prevalence, matrix.tp / matrix.positives)
    drawn, told = (whole_people(matrix, prevalence, people) for people in (PEOPLE, base))
    ill = model_style(study.number_of(cut.name))._replace(marker="o")
    styles = {"tp": ill, "fn": ill, "fp": Style(marker="s"), "tn": Style("pale", marker="s")}
    down, across = np.divmod(np.arange(PEOPLE), PEOPLE_ACROSS)
    marks, start = list[Mark](), 0
    for cell, (_, is_flagged) in CELLS.items():
        count = getattr(drawn, cell)
        own, start = slice(start, start + count), start + count
        label = f"{getattr(told, cell):,}" if getattr(told, cell) or not getattr(matrix, cell) else "<1"
        what = CAPTIONS[cell].removesuffix("s") if label == "1" else CAPTIONS[cell]
        marks.append(
            Points(across[own], down[own], styles[cell], f"{label} {what}", "solid" if is_flagged else "hollow")
        )
    who = study.words.either(test="people", model="cases")
    context = f"{base:,} {who} with a prevalence of {percent(prevalence)}. Positive: {study.cohort.classes.definition}"
    each = f"Each dot stands for {base // PEOPLE:,} {who}" if base > PEOPLE else ""
    x, y = Axis(each, (-0.7, across[-1] + 0.7), "none"), Axis("", (down[-1] + 0.7, -0.7), "none")
    caption = f"What {study.words.of(cut.caption)}, does for {base:,} {who}."
    return Figure("In a population", caption, context, x, y, marks, 0.68)
