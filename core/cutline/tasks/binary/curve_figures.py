"""The ROC and precision-recall plots."""

from dataclasses import replace
from typing import cast

import numpy as np

from cutline.data.folds import Folds
from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    ASIDE,
    GUIDE,
    PREFERRED_BREAK,
    WHOLE,
    Axis,
    Figure,
    Frame,
    Grip,
    Mark,
    Marker,
    Patch,
    Span,
    Style,
    Trace,
    Words,
    model_style,
)
from cutline.exhibits.sheets import interval_name
from cutline.inference.bands import Band, roc_band
from cutline.inference.single import why_too_few_ids
from cutline.metrics.binary import METRICS
from cutline.notes import Note
from cutline.progress import Progress
from cutline.statistics.ranking import PartialRange
from cutline.study.folds import folds_of
from cutline.tasks.binary.curves import MARGIN, Curve, Line, PrecisionRecallCurve, RocCurve, curve_of
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import level
from cutline.work import Work

UNIT, STEPS = (-MARGIN, 1 + MARGIN), 600  # about two steps for each pixel
MOST_FOLD_CURVES, FOLD_STEPS = 20, 100
FAINT = 0.47  # the opacity of the models behind the active one


def curve_line(progress: Progress, curve: Curve, x: Span, y: Span, ends: tuple[int, int] | None = None) -> Line:
    """Within a view; with `ends`, only between those two indices."""
    indices = curve.indices(x, y, STEPS)
    return curve.through(indices if ends is None else np.unique(np.clip([*indices, *ends], *ends)))


def printed_line(progress: Progress, curve: Curve) -> Line:
    """Finer towards the edges, where a range or a log axis that is chosen later would show the steps."""
    views = [view for end in (0.1, 0.01, 0.001) for view in (((0, end), UNIT), (UNIT, (1 - end, 1)))]
    near = (curve.indices(x, y, STEPS // 8) for x, y in views)
    return curve.through(np.unique(np.concatenate([curve.indices(UNIT, UNIT, STEPS), *near])))


def operating_point(cut: Cut, curve: Curve, style: Style, label: str, grip: Grip) -> Marker:
    (x,), (y,) = curve.at(np.array([cut.index]))
    is_undefined = not cut.matrix.flagged and isinstance(curve, PrecisionRecallCurve)
    return Marker(float(x), float(y), style, label, cut.name, grip, is_hollow=is_undefined or grip == "second")


def _curves(study: BinaryStudy, work: Work, frame: Frame, kind: type[Curve], all_alike: bool) -> list[Mark]:
    """With `all_alike`, every model is drawn in full, with its point; otherwise only the active one."""
    marks, view = list[Mark](), (frame.x or UNIT, frame.y or UNIT)
    for cut in study.cuts.values():
        if (curve := curve_of(cut.model, kind)) is None:
            raise CutlineError(study.words("A curve needs both positive and negative cases."))
        is_active = cut.name == study.active.name
        style = model_style(study.number_of(cut.name), is_active)
        if not cut.model.has_scores:
            label = f"{cut.name}{ASIDE}{cut.condition}" if cut.parts else f"{cut.name}: predicted labels"
            marks.append(operating_point(cut, curve, style, label, None))
            continue
        label = _label(study, work, cut, kind) if frame.is_printed else cut.name
        opacity = 1 if is_active or all_alike else FAINT
        line = work.now(printed_line, curve) if frame == WHOLE else work.now(curve_line, curve, *view)
        marks.append(Trace(*line, style._replace(opacity=opacity), label))
        if is_active or all_alike:
            label += f"{ASIDE}{_marked(study, cut, kind)}" if frame.is_printed else ""
            marks.append(operating_point(cut, curve, style, label, "threshold"))
        if is_active and (second := study.second_cut(cut.name)):
            label = study.words("second threshold of {name}, {at}", name=cut.name, at=second.beside_the_name)
            marks.append(operating_point(second, curve, style, ASIDE + label, "second"))
        if is_active and (plausible := plausible_range(cut, study.setup.method, work)):
            start, stop = sorted(map(cut.model.sweep.index, plausible))
            stretch = work.now(curve_line, curve, *view, (start, stop))
            marks.insert(0, Trace(*stretch, Style(width=6, opacity=0.27), choices_label(study)))
    assert curve is not None
    x, y = curve.guide()
    if not frame.is_printed:  # in print, the legend names it
        along, anchor = (0.6, (0, 0)) if kind is RocCurve else (0.12, (0, 1))
        marks.append(Words(along, float(np.interp(along, x, y)), kind.guide_label, anchor, is_faint=True))
    return [Trace(x, y, GUIDE, kind.guide_label.capitalize()), *_fold_curves(study, work, kind), *marks]


def _fold_curves(study: BinaryStudy, work: Work, kind: type[Curve]) -> list[Mark]:
    """Those of the active model, as one mark that neither a drag nor a zoom changes."""
    model, folds = study.active.model, folds_of(study, work)
    if not (folds and model.has_scores) or (found := work.get(_fold_lines, model, folds, kind)) is None:
        return []
    line, drawn = found
    which = "each fold" if drawn == len(folds) else f"{drawn} of {len(folds)} folds"
    style = model_style(study.number_of(model.name), False)._replace(dashes=(), width=0.5, opacity=0.25)
    return [Trace(*line, style, f"{model.name} in {which}")] if drawn else []


def about_fold_curves(study: BinaryStudy, work: Work) -> list[Note]:
    """For the window, whose plots have no legend."""
    folds, pooled = folds_of(study, work), "This page pools the folds; Compare has their means."
    if not folds:
        return []
    which = "each fold" if len(folds) <= MOST_FOLD_CURVES else f"the first {MOST_FOLD_CURVES} folds"
    return [
        Note(
            f"{pooled} The thin curves are {study.active.name} in {which}." if study.active.model.has_scores else pooled
        )
    ]


def _fold_lines(progress: Progress, model: BinaryModel, folds: Folds, kind: type[Curve]) -> tuple[Line, int]:
    """With gaps between the folds' lines, and how many those are."""
    x, y = [np.empty(0)], [np.empty(0)]
    for fold in folds.each[:MOST_FOLD_CURVES]:
        progress(len(x) / (MOST_FOLD_CURVES + 1))
        if not fold.sample.why_unknown and (curve := curve_of(model.take(fold.sample, fold.rows), kind)):  # type: ignore[arg-type]
            line = curve.through(curve.indices(UNIT, UNIT, FOLD_STEPS))
            x.append(np.append(line.x, np.nan))
            y.append(np.append(line.y, np.nan))
    return Line(np.concatenate(x), np.concatenate(y)), len(x) - 1


def choices_label(study: BinaryStudy) -> str:
    return study.words(
        "Thresholds that {share} of resamples chose for {name}",
        share=level(study.setup.method.confidence),
        name=study.active.name,
    )


def _label(study: BinaryStudy, work: Work, cut: Cut, kind: type[Curve]) -> str:
    name, metric = ("AUC", METRICS["roc_auc"]) if kind is RocCurve else ("AP", METRICS["average_precision"])
    return f"{cut.name}:{PREFERRED_BREAK}{name} {study.stated(cut, metric, work)}"


def _marked(study: BinaryStudy, cut: Cut, kind: type[Curve]) -> str:
    none = "" if cut.matrix.flagged or kind is RocCurve else study.words(", where none is flagged")
    return f"{cut.name} at {cut.beside_the_name}{none}"


def curve_axes(kind: type[Curve], frame: Frame) -> tuple[Axis, Axis]:
    """A printed ROC curve has a journal's labels, without the other field's words for them."""
    labels = kind.x_label, kind.y_label
    x, y = (own.partition(" (")[0] if frame.is_printed and kind is RocCurve else own for own in labels)
    return Axis(x, UNIT, "percent"), Axis(y, UNIT, "percent")


def _figure(study: BinaryStudy, axes: tuple[Axis, Axis], name: str, caption: str, marks: list[Mark]) -> Figure:
    unprintable = next(filter(None, (cut.unprintable for cut in study.cuts.values())), "")
    caption += f", with its {interval_name(study)} in brackets."
    return Figure(name, caption, study.statement, *axes, marks, unprintable=unprintable)


def band_of(study: BinaryStudy, work: Work) -> Band | None:
    """Of the active model, where it is wanted and ready."""
    model = study.active.model
    if not (study.view.band and model.has_scores and model.sample.has_both_classes) or why_too_few_ids(model.sample):
        return None
    return work.get(roc_band, model.roc_area, study.setup.method.for_intervals)


def _partial_area(progress: Progress, model: BinaryModel, span: PartialRange) -> Line:
    return RocCurve(model).partial_area(span)


def roc(study: BinaryStudy, work: Work, frame: Frame = WHOLE, all_alike: bool = True) -> Figure:
    marks, model, method = _curves(study, work, frame, RocCurve, all_alike), study.active.model, study.setup.method
    style = model_style(study.number_of(model.name))
    if band := band_of(study, work):
        label = f"Pointwise {level(method.confidence)} band of {model.name}"
        marks.append(Patch(*band.outline, style._replace(opacity=0.15), label))
    if model.has_scores and method.partial:
        area = work.now(_partial_area, model, method.partial)
        marks.append(Patch(*area, style._replace(opacity=0.28), f"Partial AUC of {model.name}"))
    caption = f"ROC curve{'s' if len(study.cuts) > 1 else ''}. AUC is the area under the curve"
    return _figure(study, curve_axes(RocCurve, frame), "ROC curve", caption, marks)


def precision_recall(study: BinaryStudy, work: Work, frame: Frame = WHOLE, all_alike: bool = True) -> Figure:
    caption = f"Precision–recall curve{'s' if len(study.cuts) > 1 else ''}. AP is the average precision"
    marks = _curves(study, work, frame, PrecisionRecallCurve, all_alike)
    figure = _figure(study, curve_axes(PrecisionRecallCurve, frame), "Precision-recall curve", caption, marks)
    return replace(figure, y=figure.y._replace(span=precision_span(list(study.models.values()))))


def precision_span(models: list[BinaryModel]) -> Span:
    """Where positives are rare and no curve gets far from the floor, the axis ends just above the highest."""
    if max(model.sample.prevalence for model in models) >= RARE:
        return UNIT
    curves = (cast(PrecisionRecallCurve, curve_of(model, PrecisionRecallCurve)) for model in models)
    top = 1.15 * max(float(curve.best_precisions.max()) for curve in curves)
    return (UNIT[0] * top, UNIT[1] * top) if top <= 0.6 else UNIT
