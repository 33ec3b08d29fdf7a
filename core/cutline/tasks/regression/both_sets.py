"""The active model's errors in the first set and in new data."""

import numpy as np

from cutline.exhibits.figure import GUIDE, WHOLE, Axis, Figure, Frame, Mark, Ruler, Trace
from cutline.exhibits.new_data import FIRST, NEW, set_styles
from cutline.tasks.regression import scatter
from cutline.tasks.regression.exhibits import extent_of
from cutline.tasks.regression.study import RegressionStudy
from cutline.work import Work


def errors_of_both(study: RegressionStudy, new: RegressionStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    """Two histograms with the same bars, as outlines. None until it is ready."""
    spans = [extent.usual_errors for own in (study, new) if (extent := extent_of(own, work))]
    if len(spans) < 2:
        return None
    home, models = (min(low for low, _ in spans), max(high for _, high in spans)), (study.active, new.active)
    cases = min(model.sample.n for model in models)
    asked = [
        work.get_for(model.sample.rows, scatter.spread, model, frame.x or home, not frame.x, cases) for model in models
    ]
    if len(found := [bars for bars in asked if bars]) < 2:
        return None
    marks: list[Mark] = [Ruler(GUIDE, x=0)]
    for name, bars, style in zip((FIRST, NEW), found, set_styles(study), strict=True):
        marks.append(Trace(bars.edges.repeat(2), np.pad(bars.shares.repeat(2), 1), style, name))
    beyond = sum(bars.beyond for bars in found)
    x = Axis(scatter.error_label(study.unit, beyond, frame), home)
    y = Axis("Share of the set", (0, 1.08 * max(1e-4, *(bars.shares.max() for bars in found))), "percent", zooms=False)
    caption = f"Errors in both sets, of {study.active.name}.{scatter.about_end_bars(beyond)}"
    return Figure("Errors in both sets", caption, f"Outcome: {study.cohort.outcome_name}", x, y, marks, 0.7)
