"""The active model's curves, calibration and zones in the first set and in new data."""

from dataclasses import replace

import numpy as np

from cutline.exhibits.catalogue import of_both_sets
from cutline.exhibits.figure import (
    ASIDE,
    GUIDE,
    PREFERRED_BREAK,
    WHOLE,
    Figure,
    Frame,
    Mark,
    Patch,
    Points,
    Trace,
)
from cutline.exhibits.new_data import FIRST, NEW, BothSets, set_styles
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import interval_name
from cutline.metrics.binary import METRICS
from cutline.tasks.binary.curve_figures import UNIT, curve_axes, curve_line, operating_point, precision_span
from cutline.tasks.binary.curves import Curve, PrecisionRecallCurve, RocCurve
from cutline.tasks.binary.reliability import calibration, calibration_extent
from cutline.tasks.binary.risk_axes import RiskAxes
from cutline.tasks.binary.risk_figures import OBSERVED, grouped_label
from cutline.tasks.binary.sheets import zones_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import level
from cutline.work import Work

SHORT = {"roc_auc": "AUC", "average_precision": "AP", "calibration_slope": "slope"}


def plots_of_both(study: BinaryStudy, new: BinaryStudy) -> dict[str, BothSets]:
    models = study.active.model, new.active.model
    if not all(model.has_scores and model.sample.has_both_classes and not model.sample.why_unknown for model in models):
        return {}
    plots: dict[str, BothSets] = {RocCurve.title: roc_of_both, PrecisionRecallCurve.title: precision_recall_of_both}
    return plots | ({"Calibration": calibration_of_both} if all(model.gives_risks for model in models) else {})


def _label(name: str, study: BinaryStudy, work: Work, frame: Frame, key: str) -> str:
    if not frame.is_printed:
        return name
    return f"{name}:{PREFERRED_BREAK}{SHORT[key]} {study.stated(study.active, METRICS[key], work)}"


def _context(study: BinaryStudy) -> str:
    return f"In brackets: {interval_name(study)}. Positive: {study.cohort.classes.definition}"


def _curves(study: BinaryStudy, new: BinaryStudy, work: Work, frame: Frame, kind: type[Curve], key: str) -> Figure:
    marks: list[Mark] = [Trace(*kind(new.active.model).guide(), GUIDE)] if kind is RocCurve else []
    at = f"{ASIDE}{study.active.name} at {study.active.beside_the_name}"
    for name, own, style in zip((FIRST, NEW), (study, new), set_styles(study), strict=True):
        curve, label = kind(own.active.model), _label(name, own, work, frame, key)
        marks.append(Trace(*work.now(curve_line, curve, frame.x or UNIT, frame.y or UNIT), style, label))
        if not own.active.unknown:
            marks.append(operating_point(own.active, curve, style, label + at, None))
    span = UNIT if kind is RocCurve else precision_span([study.active.model, new.active.model])
    x, y = curve_axes(kind, frame)
    caption = f"{kind.title}s in both sets, of {study.active.name}."
    return Figure(f"{kind.title} of both sets", caption, _context(study), x, y._replace(span=span), marks)


def roc_of_both(study: BinaryStudy, new: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    return _curves(study, new, work, frame, RocCurve, "roc_auc")


def precision_recall_of_both(study: BinaryStudy, new: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    return _curves(study, new, work, frame, PrecisionRecallCurve, "average_precision")


def calibration_of_both(study: BinaryStudy, new: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    """None until it is ready."""
    method, models = study.setup.method, (study.active.model, new.active.model)
    found = {model: one for model in models if (one := work.get(calibration, model, method.for_intervals))}
    if len(found) < 2:
        return None
    axes = RiskAxes.up_to(calibration_extent(found, new.active.model), new.active.model)
    marks: list[Mark] = [Trace(np.array([0, 1]), np.array([0, 1]), GUIDE)]
    for name, own, style in zip((FIRST, NEW), (study, new), set_styles(study), strict=True):
        one, label = found[own.active.model], _label(name, own, work, frame, "calibration_slope")
        marks.append(Trace(*axes.placed(one.curve if len(one.curve.x) else one.points), style, label))
        if own is new:
            bars = one.bars and axes.placed((one.bars.low, one.bars.high))
            label = grouped_label(study, one, "the new data")
            marks.append(Points(*axes.placed(one.points), style, ASIDE + label, "hollow", bars))
        if own is new and one.band:
            label = f"Pointwise {level(method.confidence)} band of the new data"
            marks.append(Patch(*axes.placed(one.band.outline), style._replace(opacity=0.15), label))
    x, y = axes.axis("Predicted risk", frame.x), axes.axis(OBSERVED, frame.y)
    caption = f"Calibration in both sets, of {study.active.name}. The diagonal is perfect."
    return Figure("Calibration of both sets", caption, _context(study), x, y, marks)


PLOTS_OF_NEW_DATA = {
    "new-roc": of_both_sets(RocCurve.title),
    "new-pr": of_both_sets(PrecisionRecallCurve.title),
    "new-calibration": of_both_sets("Calibration", ", and risks", lambda study: study.active.model.gives_risks),
}


def carried_zones_sheet(new: BinaryStudy, work: Work) -> Sheet:
    return replace(zones_sheet(new, work), caption=f"In the new data, the zones of {new.active.name}.")
