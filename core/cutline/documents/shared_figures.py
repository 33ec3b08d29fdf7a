"""Forest plots, which every task has."""

from collections.abc import Collection, Sequence

import numpy as np

from cutline.analysis.forest import forest_axis
from cutline.analysis.results import Result
from cutline.analysis.study import Study
from cutline.analysis.subgroups import results_by_group
from cutline.analysis.verdict import is_significant
from cutline.analysis.wording import with_interval
from cutline.analysis.work import Work
from cutline.documents.figure import INK, Axis, Figure, Mark, Points, Rule, Style
from cutline.documents.sheets import interval_name
from cutline.errors import CutlineError
from cutline.metrics.definition import Metric, Unit
from cutline.text import shortened

Row = tuple[str, Metric, Result, bool]  # its name; and whether its marker is hollow


def style_of(study: Study, name: str) -> Style:
    """Hidden models count too, so that a model keeps the colour that it has in the window."""
    return Style.of_model([model.name for model in study.setup.columns.models].index(name))


def _forest(
    study: Study, name: str, caption: str, label: str, rows: Sequence[Row], line: Rule, key: str = ""
) -> Figure:
    as_percent = all(metric.unit is Unit.PERCENT and not result.versus for _, metric, result, _ in rows)
    axis, marks = forest_axis([result for _, _, result, _ in rows], line.x, as_percent), list[Mark]()
    for at, (_, _, result, hollow) in enumerate(rows):
        if result.value is not None:
            ends = (
                None if result.low is None or result.high is None else (np.array([result.low]), np.array([result.high]))
            )
            place, style = (np.array([result.value]), np.array([at])), style_of(study, result.model)
            marks.append(Points(*place, style, "", "hollow" if hollow else "solid", ends, across=True))
    values = [with_interval(metric, result, study.cohort.cases.n) for _, metric, result, _ in rows]
    room, interval = (axis.high - axis.low) / 40, interval_name(study)
    x = Axis(f"{label} ({interval})", (axis.low - room, axis.high + room), "percent" if as_percent else "plain")
    y = Axis("", (len(rows) - 0.5, -0.5), names=[row[0] for row in rows], opposite=values)
    context = ". ".join(filter(None, [study.cohort.statement, key]))
    return Figure(name, caption, context, x, y, [*marks, *[line] * (line.x is not None)], is_wide=True)


def models_forest(study: Study, work: Work, metric: Metric) -> Figure:
    rows = [
        (name, metric, study.results(subject, [metric], work)[0], False) for name, subject in study.subjects.items()
    ]
    value = next(result.value for name, _, result, _ in rows if name == study.reference.name)
    line = Rule(Style(INK), x=value, label=f"The reference, {study.reference.name}")
    return _forest(study, metric.short, f"{metric.short} of each model.", metric.short, rows, line)


def differences_forest(study: Study, work: Work, metrics: Sequence[Metric]) -> Figure:
    """Of the metrics, those on the scale of the first."""
    metrics = [metric for metric in metrics if metric.unit is not Unit.RATIO]
    if len(study.subjects) < 2 or not metrics:
        raise CutlineError("This needs at least two models.")
    by_key = {
        metric.key: metric for metric in (metrics[:1] if any(m.unit is Unit.QUANTITY for m in metrics) else metrics)
    }
    reference, method = study.reference, study.setup.method
    rows = [
        (f"{by_key[r.metric].short}: {shortened(r.model, 22)}", by_key[r.metric], r, not is_significant(r, method))
        for r in study.differences(reference, list(study.subjects.values()), list(by_key.values()), work)
    ]
    key, label = "A filled marker is a significant difference", f"Difference from {reference.name}"
    return _forest(study, "Differences", f"{label}.", label, rows, Rule(Style(INK), x=0), key)


def subgroups_forest(
    study: Study,
    work: Work,
    metric: Metric,
    versus: bool = False,
    part: slice = slice(None),
    withheld: Collection[str] = (),
) -> Figure:
    if study.setup.grouping is None:
        raise CutlineError("Pick a column to split by first.")
    whole, *groups = results_by_group(study, [metric], versus, work, withheld)
    rows = [
        (f"{line.name} (n = {line.subject.cases.n:,})", metric, line.results[0], bool(line.why_small))
        for line in (whole, *groups[part])
    ]
    whose = study.active.name + f" minus {study.reference.name}" * versus
    key = next((f"A hollow marker is a group with {line.why_small}" for line in groups[part] if line.why_small), "")
    caption = f"{metric.short} of {whose}, by {study.setup.grouping.column}."
    line = Rule(Style(INK), x=whole.results[0].value, label="All cases")
    return _forest(study, "Subgroups", caption, f"{metric.short} of {whose}", rows, line, key)
