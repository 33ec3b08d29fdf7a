"""The figures of predicted classes and values."""

import numpy as np

from cutline.analysis.matrix_view import Shown, classes_with_totals, matrix_texts
from cutline.analysis.tasks import scatter
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.scatter import ERROR, Scatter
from cutline.analysis.wording import with_interval
from cutline.analysis.work import Work
from cutline.documents.figure import (
    GREY,
    INK,
    PREFERRED_BREAK,
    Axis,
    Bars,
    Curve,
    Figure,
    Mark,
    Points,
    Rule,
    Shades,
    Style,
)
from cutline.documents.shared_figures import style_of
from cutline.documents.sheets import interval_name
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.text import counted

GUIDE = Style(GREY, (3, 2), width=0.9)
NUMBERED_CLASSES = 50


def class_matrix(analysis: TaskAnalysis, work: Work, shown: Shown = Shown.COUNTS) -> Figure:
    model, size = analysis.active, len(analysis.active.classes)
    texts = matrix_texts(classes_with_totals(model.confusion), shown, brief=size > 12)
    cells = [[texts[true][at] for true in range(size)] for at in range(size)] if size <= NUMBERED_CLASSES else []
    shares = (model.confusion.counts / model.confusion.true[:, None].clip(1)) ** 0.7
    key = "Shade: share of the row" + f". Numbers: {shown.value.lower()}" * bool(cells)
    return Figure(
        "Confusion matrix",
        f"Confusion matrix of {model.name}.",
        analysis.cohort.statement,
        Axis(f"Predicted by {model.name}", (-0.5, size - 0.5), names=model.classes),
        Axis("True class", (size - 0.5, -0.5), names=model.classes),
        [Shades(shares.T, style_of(analysis, model.name), key, cells)],
        0.9 if size <= 8 else 1.0,
        is_wide=size > 8,
    )


def _described(analysis: TaskAnalysis, work: Work, *keys: str) -> str:
    model, metrics = analysis.active, [REGRESSION_METRICS[key] for key in keys]
    interval = interval_name(analysis)
    results = zip(metrics, analysis.results(model, metrics, work), strict=True)
    return f"{model.name}:{PREFERRED_BREAK}" + f";{PREFERRED_BREAK}".join(
        f"{m.short} {with_interval(m, r, model.cases.n, interval)}" for m, r in results
    )


def scatter_plot(analysis: TaskAnalysis, work: Work, kind: Scatter) -> Figure:
    model, setup, is_agreement = analysis.active, analysis.setup, kind is Scatter.AGREEMENT
    log, style, extent = setup.log_axes, style_of(analysis, model.name), work.get(scatter.extent, model, setup.log_axes)
    assert extent is not None
    view = extent.of(kind)
    cloud = work.get(scatter.cloud, model, kind, log, view)
    assert cloud is not None
    label = _described(analysis, work, *(("rmse", "r2") if is_agreement else ("bias",)))
    marks: list[Mark] = [
        Points(cloud.x, cloud.y, style, label, "cloud")
        if cloud.density is None
        else Shades(scatter.shades(cloud.density), style, f"{label}.{PREFERRED_BREAK}Darker is denser, on a log scale"),
        Curve(np.array(view.x), np.array(view.y), GUIDE, "No error")
        if is_agreement
        else Rule(GUIDE, y=0, label="No error"),
    ]
    if (
        is_agreement
        and setup.limit
        and view.x[0] <= (at := float(scatter.on_axis(np.array(setup.limit.value), log))) <= view.x[1]
    ):
        marks += [Rule(Style(INK), x=at, label=f"Limit: {setup.limit.condition}"), Rule(Style(INK), y=at)]
    predicted = Axis(f"Predicted by {model.name}", view.y if is_agreement else view.x, "log" if log else "plain")
    observed = predicted._replace(label=f"Observed: {setup.columns.truth}")
    x, y = (observed, predicted) if is_agreement else (predicted, Axis(ERROR, view.y))
    context = analysis.cohort.statement + f". Not shown: {counted(extent.hidden, 'row')} at or below 0" * bool(
        extent.hidden
    )
    return Figure(kind.value, f"{kind.value}, for {model.name}.", context, x, y, marks)


def spread_plot(analysis: TaskAnalysis, work: Work) -> Figure:
    model, extent = analysis.active, work.get(scatter.extent, analysis.active, analysis.setup.log_axes)
    assert extent is not None
    spread = work.get(scatter.spread, model, extent.usual_errors)
    assert spread is not None
    return Figure(
        "Distribution of the residuals",
        f"Distribution of the residuals of {model.name}.",
        analysis.cohort.statement,
        Axis(spread.label, (spread.edges[0], spread.edges[-1])),
        Axis("Share of the cases", (0, 1.05 * spread.shares.max()), "percent"),
        [
            Bars(spread.edges, spread.shares, style_of(analysis, model.name), _described(analysis, work, "mae")),
            Rule(GUIDE, x=0),
        ],
        0.7,
    )
