"""The active model's curves in each subgroup, on one plot."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cutline.data.groups import Group
from cutline.errors import CutlineError
from cutline.exhibits.figure import ASIDE, GUIDE, WHOLE, Axis, Figure, Frame, Mark, Marker, Points, Trace, model_style
from cutline.exhibits.group_sheets import grouping_title
from cutline.setup.setup import MOST_SHOWN
from cutline.study.slices import groups_of
from cutline.tasks.binary.curve_figures import UNIT
from cutline.tasks.binary.curves import RocCurve, curve_of
from cutline.tasks.binary.reliability import calibration, calibration_extent
from cutline.tasks.binary.risk_axes import RiskAxes
from cutline.tasks.binary.risk_figures import OBSERVED
from cutline.tasks.binary.study import BinaryStudy
from cutline.work import Work

STEPS = 400


def drawn_groups(study: BinaryStudy, work: Work, withheld: Collection[str] = ()) -> list[Group]:
    """Those that have both classes: the largest, as many as there are colours, in their own order."""
    found = groups_of(study, work)
    groups = [own for own in (found.groups if found else ()) if own.name not in withheld]
    groups = [own for own in groups if study.within(own.cohort).cohort.sample.has_both_classes]
    largest = sorted(groups, key=lambda own: -own.cohort.sample.n)[:MOST_SHOWN]
    return [own for own in groups if own in largest]


def _whose(study: BinaryStudy, work: Work, drawn: int) -> str:
    found = groups_of(study, work)
    which = f", in the {drawn} largest groups with both classes" if found and drawn < len(found.groups) else ""
    return f"{study.active.name} by {grouping_title(study)}{which}"


def _label(group: Group) -> str:
    return f"{group.name} (n = {group.cohort.sample.n:,})"


def _of_groups(study: BinaryStudy, figure: Figure, groups: list[Group]) -> Figure:
    subject = f"{study.active.name} by {grouping_title(study)}"
    return replace(figure, subject=subject, series=tuple(group.name for group in groups))


def roc_by_group(study: BinaryStudy, work: Work, frame: Frame = WHOLE, withheld: Collection[str] = ()) -> Figure:
    marks: list[Mark] = [Trace(np.array([0, 1]), np.array([0, 1]), GUIDE, "Chance")]
    for number, group in enumerate(groups := drawn_groups(study, work, withheld)):
        cut, style = study.within(group.cohort).active, model_style(number)
        curve = curve_of(cut.model, RocCurve)
        assert curve is not None
        if cut.model.has_scores:
            line = curve.through(curve.indices(frame.x or UNIT, frame.y or UNIT, STEPS))
            marks.append(Trace(*line, style, _label(group)))
        if cut.unknown:
            continue
        (x,), (y,) = curve.at(np.array([cut.index]))
        at = ASIDE + study.words("the common threshold, {at}", at=study.active.beside_the_name)
        marks.append(
            Marker(float(x), float(y), style, _label(group) + (at if cut.model.has_scores else ""), group.name)
        )
    across, up = Axis("1 − specificity", UNIT, "percent"), Axis("Sensitivity", UNIT, "percent")
    caption = f"ROC curves of {_whose(study, work, len(groups))}."
    return _of_groups(study, Figure("ROC curves by group", caption, study.statement, across, up, marks), groups)


def calibration_by_group(
    study: BinaryStudy, work: Work, frame: Frame = WHOLE, withheld: Collection[str] = ()
) -> Figure:
    if not study.active.model.gives_risks:
        raise CutlineError(study.words("This needs a model whose scores are risks."))
    marks: list[Mark] = [Trace(np.array([0, 1]), np.array([0, 1]), GUIDE, "Perfect calibration")]
    groups, without_band = drawn_groups(study, work, withheld), replace(study.setup.method.for_intervals, resamples=0)
    models = [study.within(group.cohort).active.model for group in groups]
    found = {model: one for model in models if (one := work.get(calibration, model, without_band))}
    top = max((calibration_extent({model: one}, model) for model, one in found.items()), default=1)
    axes = RiskAxes.up_to(top, study.active.model)
    for number, (group, model) in enumerate(zip(groups, models, strict=True)):
        if one := found.get(model):
            draw, line = (Trace, one.curve) if len(one.curve.x) else (Points, one.points)
            marks.append(draw(*axes.placed(line), model_style(number), _label(group)))
    across, up = axes.axis("Predicted risk", frame.x), axes.axis(OBSERVED, frame.y)
    caption = f"Smoothed calibration curves of {_whose(study, work, len(groups))}."
    return _of_groups(study, Figure("Calibration by group", caption, study.statement, across, up, marks), groups)
