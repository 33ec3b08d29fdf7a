"""The calibration plot and the decision curve."""

import math

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    ASIDE,
    GUIDE,
    PREFERRED_BREAK,
    WHOLE,
    Axis,
    Figure,
    Frame,
    Mark,
    Patch,
    Points,
    Style,
    Trace,
    for_caption,
    model_style,
)
from cutline.exhibits.sheets import interval_name
from cutline.metrics.binary import METRICS
from cutline.progress import Progress
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.distribution import ScoreAxis
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.reliability import Calibration, calibration, calibration_extent, decision_curve, treat_all
from cutline.tasks.binary.risk_axes import RiskAxes
from cutline.tasks.binary.score_figures import along_scores, threshold_marks
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import level
from cutline.work import Work

OBSERVED = "Observed proportion"
DEEPEST = 2.5  # times the prevalence: any more harm in view would flatten the benefit


def _with_risks(study: BinaryStudy) -> tuple[list[Cut], Cut]:
    """The models that give risks, and the one in front."""
    if not (cuts := [cut for cut in study.cuts.values() if cut.model.gives_risks]):
        raise CutlineError(study.words("This needs a model whose scores are risks."))
    return cuts, study.active if study.active in cuts else cuts[0]


def grouped_label(study: BinaryStudy, found: Calibration, name: str) -> str:
    bars = f", with {interval_name(study)}" if found.bars else ""
    return study.words("cases grouped by their risk, for {name}", name=name) + bars


def calibration_plot(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    (cuts, front), method, slope = _with_risks(study), study.setup.method, METRICS["calibration_slope"]
    found = {cut.model: one for cut in cuts if (one := work.get(calibration, cut.model, method.for_intervals))}
    axes, classes = RiskAxes.suiting(calibration_extent(found, front.model), front.model), study.cohort.classes
    marks: list[Mark] = [Trace(np.array([0, 1]), np.array([0, 1]), GUIDE, "Perfect calibration")]
    for cut in (cut for cut in cuts if cut.model in found):
        one, style, label = found[cut.model], model_style(study.number_of(cut.name), cut == front), cut.name
        if frame.is_printed:
            label = f"{cut.name}:{PREFERRED_BREAK}slope {study.stated(cut, slope, work)}"
        if len(one.curve.x):
            marks.append(Trace(*axes.placed(one.curve), style, label))
            label = ASIDE + grouped_label(study, one, cut.name)
        if cut == front or not len(one.curve.x):
            ends = one.bars and (axes.place(one.bars.low), axes.place(one.bars.high))
            marks.append(Points(*axes.placed(one.points), style, label, "hollow", ends))
        if cut == front and one.band:
            label = f"Pointwise {level(method.confidence)} band of {cut.name}"
            marks.append(Patch(*axes.placed(one.band.outline), style._replace(opacity=0.15), label))
    if front.model in found:
        style = model_style(study.number_of(front.name))
        marks += axes.spread(front.model, style, (classes.positive_name, classes.negative_name))
    x, y = axes.axis("Predicted risk", frame.x), axes.axis(OBSERVED, frame.y, has_spread=True)
    caption = (
        "Calibration: smoothed proportion with the outcome, against the predicted risk. "
        f"The calibration slope has its {interval_name(study)} in brackets."
    )
    return Figure(
        "Calibration", caption, study.statement, x, y, marks, (y.span[1] - y.span[0]) / (x.span[1] - x.span[0])
    )


def _net_benefits(progress: Progress, model: BinaryModel, axis: ScoreAxis, floor: float, of_all: bool) -> Line:
    """Far below the plot, a line need not be followed."""
    places = np.linspace(max(axis.low, axis.place(0)), min(axis.high, axis.place(0.995)), 400)
    _, benefits = (treat_all if of_all else decision_curve)(model, axis.score(places))
    return Line(places, np.maximum(benefits, floor))


def _decision_axes(progress: Progress, models: tuple[BinaryModel, ...], most: float) -> tuple[ScoreAxis, float]:
    """The thresholds, and the lowest net benefit in view. Neither depends on a threshold, so a drag moves neither."""
    if most >= RARE:
        return ScoreAxis(0, 1), -0.25 * most
    plain = [_net_benefits(progress, model, ScoreAxis(0, 1), -np.inf, False).y for model in models]
    is_crushed = min(np.mean(own > most / 10) for own in plain) < 0.2
    axis = ScoreAxis(math.floor(math.log10(most) - 0.5), 0, True) if is_crushed else ScoreAxis(0, 1)
    deepest = min(_net_benefits(progress, model, axis, -np.inf, False).y[:-10].min() for model in models)
    return axis, float(np.clip(1.1 * deepest, -DEEPEST * most, -0.25 * most))


def decision_plot(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    (cuts, front), sample = _with_risks(study), study.cohort.sample
    most = sample.prevalence or 1 / sample.n
    axis, lowest = work.now(_decision_axes, tuple(cut.model for cut in cuts), most)
    shown = axis.zoomed_to(frame.x)
    marks: list[Mark] = []
    for cut in cuts:
        style = model_style(study.number_of(cut.name), cut == front)
        places, benefits = work.now(_net_benefits, cut.model, shown, 4 * lowest, False)
        is_unknown = cut.model.is_unknown_at(axis.score(places))
        marks.append(Trace(places, np.where(is_unknown, np.nan, benefits), style, cut.name))
    everyone = work.now(_net_benefits, front.model, shown, 4 * lowest, True)
    marks.append(Trace(*everyone, Style(dashes=(6, 3), width=0.9), study.words("Flag all")))
    marks.append(
        Trace(np.array([axis.low, axis.high]), np.zeros(2), GUIDE._replace(width=0.9), study.words("Flag none"))
    )
    in_front = study if front == study.active else study.viewed(active=front.name)
    marks += for_caption(threshold_marks(in_front, work, axis))
    label = "Threshold risk" if frame.is_printed else "Threshold (the risk at which acting is worthwhile)"
    y = Axis("Net benefit", (lowest, 1.1 * most), zooms=False)
    caption = study.words("Decision curves: net benefit at each threshold.")
    return Figure("Decision curve", caption, study.statement, along_scores(study.words(label), axis), y, marks)
