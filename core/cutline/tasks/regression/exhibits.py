"""The figures and tables of a measured value."""

from dataclasses import replace

import numpy as np

from cutline.data.listing import CaseColumn, case_fields
from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    ASIDE,
    GUIDE,
    INK,
    PREFERRED_BREAK,
    WHOLE,
    Axis,
    Bars,
    Figure,
    Frame,
    Mark,
    Patch,
    Points,
    Ruler,
    Shades,
    Style,
    Trace,
    Words,
    model_style,
)
from cutline.exhibits.sheet import Item, Sheet
from cutline.exhibits.sheets import interval_name, sheet
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.setup.names import with_unit
from cutline.statistics.tally import Matrix
from cutline.study.wording import PENDING, with_interval
from cutline.tasks.binary.cases import CELLS
from cutline.tasks.binary.matrix import CAPTIONS
from cutline.tasks.regression import scatter
from cutline.tasks.regression.agreement import agreement_metrics, why_no_ratios
from cutline.tasks.regression.cases import ErrorCases, tidy_errors
from cutline.tasks.regression.scatter import ERROR, Cloud, Extent, Scatter, Window
from cutline.tasks.regression.study import RegressionStudy
from cutline.text import count_text, counted, significant
from cutline.work import Work

NO_ERROR, LIMIT = Style(dashes=(3, 2)), INK._replace(dashes=(5, 3))


def _described(study: RegressionStudy, work: Work, frame: Frame, *keys: str) -> str:
    model = study.active
    if not frame.is_printed:
        return ""
    metrics = (REGRESSION_METRICS[key] for key in keys)
    figures = [f"{metric.short} {study.stated(model, metric, work)}" for metric in metrics]
    return f"{model.name}:{PREFERRED_BREAK}" + f";{PREFERRED_BREAK}".join(figures)


def extent_of(study: RegressionStudy, work: Work) -> Extent | None:
    return work.get_for(study.cohort.sample.rows, scatter.extent, study.active, study.view.log_axes)


def matrix_at_limit(study: RegressionStudy, work: Work) -> Matrix | None:
    limit, rows = study.setup.limit, study.cohort.sample.rows
    return work.get_for(rows, scatter.matrix_at, study.cohort, study.active, limit) if limit else None


def limit_sentence(study: RegressionStudy, work: Work) -> str:
    """Empty without a limit, and until it is ready."""
    if not (matrix := matrix_at_limit(study, work)):
        return ""
    found, missed, alarms = (count_text(count, matrix.n) for count in (matrix.tp, matrix.fn, matrix.fp))
    by_weight = "" if study.cohort.sample.weight is None else ", by weight,"
    alarms += " false alarm" if alarms == "1" else " false alarms"
    return f"At the limit{by_weight} it finds {found} and misses {missed}, with {alarms}."


def scatter_plot(study: RegressionStudy, work: Work, kind: Scatter, frame: Frame = WHOLE) -> Figure | None:
    """None until it is ready."""
    model, log, is_agreement = study.active, study.view.log_axes, kind is Scatter.AGREEMENT
    if (extent := extent_of(study, work)) is None:
        return None
    home, style = extent.of(kind), model_style(study.number_of(model.name))
    shown = Window(frame.x or home.x, frame.y or home.y)
    if (cloud := work.get_for(model.sample.rows, scatter.cloud, model, kind, log, shown)) is None:
        return None
    label = _described(study, work, frame, *(("rmse", "r2") if is_agreement else ("bias",)))
    marks = [_cloud_mark(cloud, style, label)]
    predicted = Axis(
        with_unit(f"Predicted by {model.name}", model.column.unit),
        home.y if is_agreement else home.x,
        "log" if log else "plain",
    )
    if is_agreement:
        x, y = predicted._replace(label=with_unit(f"Observed: {study.cohort.outcome_name}", study.unit)), predicted
        marks += [Trace(np.array(home.x), np.array(home.y), NO_ERROR, "No error"), *_limit(study, work, shown, frame)]
    else:
        x, y = predicted, Axis(with_unit(ERROR, study.unit), home.y)
        marks.append(Ruler(NO_ERROR, y=0, label="No error"))
    hidden = extent.hidden if is_agreement else extent.hidden_predictions
    figure = _cloud_figure(study, kind, cloud, hidden, (x, y), marks)
    if is_agreement and frame.is_printed:  # a cell of the limit may have no room for its count
        return replace(figure, caption=f"{figure.caption} {limit_sentence(study, work)}".rstrip())
    return figure


def _cloud_mark(cloud: Cloud, style: Style, label: str) -> Mark:
    if cloud.density is None:
        return Points(cloud.x, cloud.y, style, label, "cloud", rows=cloud.rows)
    label += f"{'. ' if ASIDE in label else ASIDE}Darker is denser, on a log scale"
    return Shades(scatter.shades(cloud.density), style, label, cloud.view)


def _cloud_figure(
    study: RegressionStudy, kind: Scatter, cloud: Cloud, hidden: int, axes: tuple[Axis, Axis], marks: list[Mark]
) -> Figure:
    unseen = f". Not shown: {counted(hidden, 'row')} at or below 0" if hidden else ""
    caption = f"{kind.value}, for {study.active.name}. In brackets: {interval_name(study)}."
    if study.cohort.sample.weight is not None:
        caption += " The points do not show their weights." if cloud.density is None else " The density is weighted."
    return Figure(kind.value, caption, study.statement + unseen, *axes, marks)


def bland_altman_plot(study: RegressionStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    """None until it is ready."""
    model, log, as_ratios = study.active, study.view.log_axes, study.setup.method.agreement_ratios
    if as_ratios and (cause := why_no_ratios(model, work)):
        raise CutlineError(cause, "Leave out --agreement-ratios.")
    kind, n = Scatter.RATIOS if as_ratios else Scatter.DIFFERENCES, model.sample.n
    results = {metric: study.result(model, metric, work) for metric in agreement_metrics(as_ratios)}
    extent = work.get_for(model.sample.rows, scatter.window_of, model, kind, log)
    if extent is None or any(own.pending and own.value is None for own in results.values()):
        return None
    (across, up), hidden = extent
    lines = {
        metric: scatter.on_axis(np.array([own.value, own.low, own.high], dtype=float), as_ratios)
        for metric, own in results.items()
        if own.value is not None
    }
    heights = np.concatenate([[0, *up], *lines.values()])
    if frame.is_printed:  # for the lines' values
        across = across[0], across[1] + 0.12 * (across[1] - across[0])
    home = Window(across, scatter.with_room(np.nanmin(heights), np.nanmax(heights)))
    shown = Window(frame.x or home.x, frame.y or home.y)
    if (cloud := work.get_for(model.sample.rows, scatter.cloud, model, kind, log, shown)) is None:
        return None
    label = ASIDE + _described(study, work, frame, "concordance_correlation")
    marks = [_cloud_mark(cloud, model_style(study.number_of(model.name)), label), Ruler(GUIDE, y=0, label="No error")]
    bands = f"The lines' {interval_name(study)}"
    for (metric, (at, low, high)), style in zip(lines.items(), (INK, LIMIT, LIMIT), strict=False):
        label = f"{ASIDE}{metric.in_sentence} {with_interval(metric, results[metric], n)}"
        marks.append(Ruler(style, y=float(at), label=label))
        if np.isfinite(low + high):
            marks.append(Patch(np.repeat(home.x, 2), np.array([low, high, high, low]), Style(opacity=0.16), bands))
        if shown.y[0] < at < shown.y[1]:
            text = metric.show(results[metric].value or 0, n)
            anchor = (1, 0) if metric.key.endswith("low") else (1, 1)  # below the lower limit, and above the others
            marks.append(Words(shown.x[1], float(at), text, anchor))
    x = Axis(with_unit("Mean of predicted and observed", study.unit), home.x, "log" if log else "plain")
    y = Axis(with_unit("Predicted − observed", study.unit), home.y)
    if as_ratios:
        y = Axis("Predicted / observed", home.y, "log")
    return _cloud_figure(study, kind, cloud, hidden, (x, y), marks)


def _limit(study: RegressionStudy, work: Work, shown: Window, frame: Frame) -> list[Mark]:
    """Two lines cut the plot into the four cells of the matrix. Each count lies far from the diagonal, where there
    are few points to hide.
    """
    if (limit := study.setup.limit) is None:
        return []
    at = float(np.nan_to_num(scatter.on_axis(np.array(limit.value), study.view.log_axes), nan=-np.inf))
    marks: list[Mark] = [
        Ruler(INK, x=at, label=f"{ASIDE}the limit, {limit.condition}", grip="limit"),
        Ruler(Style(), y=at),
    ]
    matrix = matrix_at_limit(study, work)
    for cell, sides in CELLS.items():
        is_right, is_above = (side != limit.lower_is_positive for side in sides)
        count = count_text(getattr(matrix, cell), matrix.n) if matrix else PENDING
        text = f"{count} {CAPTIONS[cell]}"
        edge, end = shown.x[1] if is_right else shown.x[0], shown.y[1] if is_above else shown.y[0]
        with np.errstate(over="ignore"):  # a limit may lie any distance away
            across = (edge - at if is_right else at - edge) / np.ptp(shown.x)
            up = (end - at if is_above else at - end) / np.ptp(shown.y)
        if across >= 0.022 * len(text) and 0.08 <= up <= 1:  # or it would hide its cell
            x, y = edge, at
            anchor = (1 if is_right else 0, 1 if is_above else 0)
            if frame.is_printed:  # the plot is small, so only its top and bottom are empty
                is_on_diagonal = is_right == is_above
                x, y = at if is_on_diagonal else edge, end
                anchor = (0, 0) if is_above else (1, 1)
            marks.append(Words(x, y, text, anchor, sides[0] == sides[1]))
    return marks


def spread_plot(study: RegressionStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    """None until it is ready."""
    model, name = study.active, "Distribution of the residuals"
    if (extent := extent_of(study, work)) is None:
        return None
    bars = work.get_for(model.sample.rows, scatter.spread, model, frame.x or extent.usual_errors, not frame.x)
    if bars is None:
        return None
    style, label = model_style(study.number_of(model.name)), _described(study, work, frame, "mae")
    share = study.words("Share of the cases") if model.sample.weight is None else "Share, by weight"
    y = Axis(share, (0, 1.08 * max(bars.shares.max(), 1e-4)), "percent", zooms=False)
    marks: list[Mark] = [Bars(bars.edges, bars.shares, style, label), Ruler(NO_ERROR, x=0)]
    return Figure(
        name,
        f"{name} of {model.name}. In brackets: {interval_name(study)}.{scatter.about_end_bars(bars.beyond)}",
        study.statement,
        Axis(scatter.error_label(study.unit, bars.beyond, frame), extent.usual_errors),
        y,
        marks,
        0.7,
    )


def largest_errors_sheet(study: RegressionStudy, work: Work, most: int = 20) -> Sheet:
    model, fields, rows = study.active, case_fields(study.cohort), []
    found = work.get_for(model.sample.rows, scatter.largest_errors, model, most)
    if found is None:  # not ready yet
        found = np.arange(0)
    name = fields.get(CaseColumn("id")) or fields[CaseColumn("row")]
    for at, text, error in zip(found.tolist(), name.texts(found), tidy_errors(model, found).tolist(), strict=True):
        values = float(model.sample.truth[at]), float(model.predictions[at])
        numbers = *(Item(significant(value, 3), value) for value in values), Item(significant(error, 3, True), error)
        rows.append([replace(item, action=ErrorCases(row=at)) for item in (Item(text), *numbers)])
    headings = [name.heading, "Observed", "Predicted", "Error"]
    return sheet(study, "Largest errors", f"The largest errors of {model.name}.", headings, rows, model.name)
