"""The first set beside new data, for any task: as tables, and in a report."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cutline.data.unlabelled import Unlabelled
from cutline.errors import CutlineError
from cutline.exhibits.document import Document
from cutline.exhibits.figure import WHOLE, Axis, Figure, Frame, Mark, Style, Trace, model_style
from cutline.exhibits.sheet import Entry, Estimate, Item, Sheet
from cutline.exhibits.sheets import metric_item, model_item, sheet
from cutline.exhibits.withholding import FEWEST_PEOPLE
from cutline.inference.result import Result
from cutline.metrics.without_outcome import SHIFT
from cutline.setup.names import with_unit
from cutline.study.both_sets import Change, changes, compared_metrics
from cutline.study.drift import drift_sentence, drifts, histograms
from cutline.study.study import Study
from cutline.study.wording import PENDING, UNDEFINED, p_text, value_text
from cutline.text import counted
from cutline.work import Work

FIRST, NEW = "First set", "New data"
HEADINGS = "Model", "Metric", FIRST, NEW, "Difference", "Holm's p"
TOO_FEW = f"The new data are not shown: with fewer than {FEWEST_PEOPLE}, they could identify someone."

BothSets = Callable[..., Figure | None]  # from a study, that of its new data, the work, and a frame


def set_styles(study: Study) -> tuple[Style, Style]:
    """The first set lies behind, in grey and dashed."""
    new = model_style(study.number_of(study.active.name))._replace(dashes=(), marker="o")
    return Style(dashes=(4, 2), width=1.0, marker="s"), new


def _p(result: Result) -> Item:
    return Item(p_text(result) if result.value is not None else "", result.p_adjusted)


def _row(study: Study, change: Change, has_intervals: bool) -> list[Entry]:
    """Without `has_intervals`, only the difference has one."""
    metric, method = change.metric, study.setup.method
    sets = (change.before, change.first), (change.after, change.second)
    name = metric_item(study, metric, is_short=True)
    return [
        model_item(study, change.first.name),
        Item(f"Predicted {change.after.of_class}") if change.after.of_class else name,
        *(
            Estimate(metric, result, own, method)
            if has_intervals
            else Item(value_text(metric, result, own.sample.n), result.value or 0, is_strong=result is change.after)
            for result, own in sets
        ),
        Estimate(metric, change.difference, change.second, method),
        _p(change.difference),
    ]


def changes_sheet(study: Study, new: Study, work: Work, has_intervals: bool = True) -> Sheet:
    """Of every shown model."""
    found = [one for metric in compared_metrics(study) for one in changes(study, new, metric, work)]
    rows = [
        _row(study, one, has_intervals)
        for name in study.subjects
        for one in found
        if one.first.name == name and not one.first.lacks(one.metric)
    ]
    return sheet(
        study,
        "New data against the first set",
        "The new data minus the first set.",
        [*map(study.words, HEADINGS)],
        rows,
    )


def drift_sheet(study: Study, new: Unlabelled, work: Work) -> Sheet:
    rows: list[Sequence[Entry]] = []
    for name, drift in (drifts(study, new, work) or {}).items():
        shift = drift.shift
        value = Item(UNDEFINED if shift.value is None else SHIFT.show(shift.value, 0), shift.value)
        rows += [_row(study, one, has_intervals=True) for one in drift.changes]
        rows.append([model_item(study, name), metric_item(study, SHIFT), "", "", value, _p(shift)])
    caption = study.words(
        f"The predictions for {counted(new.sample.n, 'new case')} without an outcome, against the first set."
    )
    table = sheet(
        study, "New data without an outcome", caption, [*map(study.words, HEADINGS)], rows or [[PENDING, *[""] * 5]]
    )
    return replace(table, context={**table.context, NEW: new.name})


def drift_plot(study: Study, new: Unlabelled, work: Work, frame: Frame = WHOLE) -> Figure | None:
    """The active model's predictions in both sets, as the outlines of two histograms. None until it is ready."""
    subject = study.active
    if study.predicts_classes(subject):
        raise CutlineError(f"{subject.name} predicts classes, so the table has all that there is to see.")
    if (bars := work.get(histograms, subject.model, new)) is None:
        return None
    marks: list[Mark] = [
        Trace(bars.edges.repeat(2), np.pad(shares.repeat(2), 1), style, name)
        for name, shares, style in zip((FIRST, NEW), bars.shares, set_styles(study), strict=True)
    ]
    label = with_unit(subject.name, subject.model.column.unit) + (", log scale" if bars.is_log else "")
    label += f" ({bars.beyond:,} further out, in the end bars)" if bars.beyond else ""
    room = (bars.edges[1] - bars.edges[0]) / 2
    x = Axis(label, (bars.edges[0] - room, bars.edges[-1] + room), "log" if bars.is_log else "plain")
    y = Axis("Share of the set", (0, 1.08 * max(float(bars.shares.max()), 1e-4)), "percent", zooms=False)
    caption = f"Predictions in both sets, of {subject.name}."
    return Figure("Predictions in both sets", caption, f"{NEW}: {new.name}", x, y, marks, 0.7)


def summarise_drift(document: Document, study: Study, new: Unlabelled, work: Work) -> None:
    if new.sample.clusters < FEWEST_PEOPLE:
        document.paragraph(TOO_FEW)
        return
    document.paragraph(study.words("The models were also applied to new data ({name}).", name=new.name))
    found = drifts(study, new, work) or {}
    document.bullets([*filter(None, (drift_sentence(study, name, drift, new) for name, drift in found.items()))])


def report_drift(document: Document, study: Study, new: Unlabelled, work: Work) -> None:
    if new.sample.clusters >= FEWEST_PEOPLE:
        document.heading(f"New data: {new.name}", 2)
        note = f"PSI is the population stability index. {study.words(SHIFT.limits)}"
        document.table(drift_sheet(study, new, work), note)
        scored = (study.viewed(active=own.name) for own in study.subjects.values() if not study.predicts_classes(own))
        document.figures([figure for own in scored if (figure := drift_plot(own, new, work))])


def report_both_sets(document: Document, study: Study, new: Study, work: Work) -> None:
    document.table(changes_sheet(study, new, work))
    for name in study.subjects:
        first, second = study.viewed(active=name), new.viewed(active=name)
        for make in study.task.tables_of_new_data(second).values():
            document.table(make(second, work))
        figures = (make(first, second, work) for make in study.task.plots_of_both_sets(first, second).values())
        document.figures([figure for figure in figures if figure])
