"""The figures and the table of a model by period. A period without cases is a gap in every line."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from cutline.data.groups import Group
from cutline.data.periods import number_of_period, period_name
from cutline.errors import CutlineError
from cutline.exhibits.document import Document
from cutline.exhibits.figure import GUIDE, Axis, Figure, Mark, Patch, Points, Ruler, Style, Trace, model_style
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Entry, Estimate, Item, Sheet, Tip
from cutline.exhibits.sheets import estimate_of, interval_name, metric_item, sheet
from cutline.inference.result import Result
from cutline.metrics.definition import Metric, Unit
from cutline.metrics.without_outcome import SHIFT
from cutline.statistics.shift import MODERATE
from cutline.statistics.tally import Array
from cutline.study.study import Study
from cutline.study.trend import (
    Shifted,
    outcome_results,
    periods_of,
    shifts_of,
    trend_of,
    trend_sentences,
    usual_metric,
)
from cutline.study.wording import p_text, value_text
from cutline.text import fixed, level
from cutline.work import Work

MOST_MARKED = 60  # more periods than these get a marker only where no line shows them
HOW_TESTED = (
    "Each period is tested against the first, with Holm's adjustment. With three periods or more, the later half of "
    "the cases is also tested against the earlier, and all these p-values are doubled to allow for that."
)


class _Calendar:
    """Where each period lies on the axis: the first at 0, and one unit for each week, month, quarter or year."""

    def __init__(self, study: Study, work: Work, withheld: Collection[str]) -> None:
        self.periods = periods_of(study, work, withheld)
        if not (self.periods and study.grouping and study.grouping.period):
            raise CutlineError(study.words("Group the cases by a column of dates first."))
        self._period = study.grouping.period
        self.column = study.setup.columns.names.of(study.grouping.column)
        self.by = f"by {self._period} of {self.column}"
        numbers = np.array([number_of_period(own.name, self._period) for own in self.periods])
        self._first, self.places = int(numbers[0]), (numbers - numbers[0]).astype(float)

    def axis(self, most_ticks: int) -> Axis:
        last = int(self.places[-1])
        ticks = range(0, last + 1, math.ceil((last + 1) / most_ticks))
        names = tuple(period_name(self._first + at, self._period) for at in ticks)
        room = max(0.5, 0.36 * last / most_ticks)  # for half of a name
        label = f"{self.column}, by {self._period}"
        return Axis(label, (-room, last + room), zooms=False, ticks=tuple(map(float, ticks)), tick_names=names)


def _runs(places: Array, is_known: Array) -> list[Array]:
    """The positions of the known periods, split wherever one is missing in time."""
    known = np.flatnonzero(is_known)
    return np.split(known, np.flatnonzero(np.diff(places[known]) > 1) + 1) if len(known) else []


def _line(places: Array, values: Array, style: Style, label: str, is_hollow: Array | None = None) -> list[Mark]:
    """With markers where `is_hollow` is given."""
    runs = _runs(places, ~np.isnan(values))
    marks: list[Mark] = [Trace(places[run], values[run], style, label) for run in runs if len(run) > 1]
    if is_hollow is None:
        return marks + [Trace(places[r] + [-0.3, 0.3], values[r].repeat(2), style, label) for r in runs if len(r) == 1]
    is_marked = ~np.isnan(values) & (len(places) <= MOST_MARKED)
    is_marked[[run[0] for run in runs if len(run) == 1]] = True
    if (solid := is_marked & ~is_hollow).any():
        marks.append(Points(places[solid], values[solid], style, "" if marks else label))
    if (hollow := is_marked & is_hollow).any():
        marks.append(Points(places[hollow], values[hollow], style, "A small period", "hollow"))
    return marks[:1] + [own._replace(label="") if own.label == label else own for own in marks[1:]]


def _band(places: Array, low: Array, high: Array, style: Style, label: str) -> list[Mark]:
    marks = list[Mark]()
    for run in _runs(places, ~np.isnan(low + high)):
        x = places[run] if len(run) > 1 else places[run] + [-0.15, 0.15]
        own = run if len(run) > 1 else run.repeat(2)
        corners = np.r_[x, x[::-1]], np.r_[low[own], high[own][::-1]]
        marks.append(Patch(*corners, style._replace(opacity=0.18), "" if marks else label))
    return marks


def _are_small(periods: Sequence[Group]) -> Array:
    return np.array([bool(own.cohort.why_small) for own in periods], dtype=bool)


def _name_of(result: Result, usual: str) -> str:
    """The outcome of several classes is followed by the share of one. A metric's own texts never hold its name."""
    return usual if result.of_class is None else f"Share of {result.of_class}"


def _with_band(
    study: Study, calendar: _Calendar, metric: Metric, results: Sequence[Result], whole: Result, style: Style, name: str
) -> tuple[Axis, list[Mark]]:
    value, low, high = np.array([(own.value, own.low, own.high) for own in results], dtype=float).T
    marks = _band(calendar.places, low, high, style, f"{interval_name(study)} of each period")
    marks += _line(calendar.places, value, style._replace(dashes=()), name, _are_small(calendar.periods))
    if whole.value is not None:
        marks.append(Ruler(GUIDE, y=whole.value, label=study.words("All cases")))
    bottom, top, *_ = forest_axis(results, whole.value)
    room = (top - bottom) / 30
    label = _name_of(whole, metric_item(study, metric, is_short=True).text)
    y = Axis(label, (bottom - room, top + room), "percent" if metric.unit is Unit.PERCENT else "plain", zooms=False)
    return y, marks


def metric_over_time(study: Study, work: Work, metric: Metric, withheld: Collection[str] = ()) -> Figure:
    calendar, subject = _Calendar(study, work, withheld), study.active
    results = [(own := study.within(one.cohort)).result(own.active, metric, work) for one in calendar.periods]
    whole, style = study.estimate(subject, metric, work), model_style(study.number_of(subject.name))
    y, marks = _with_band(study, calendar, metric, results, whole, style, subject.caption)
    about = f"{study.words(metric.short)} of {subject.name}"
    caption = f"{about}, {calendar.by}."
    return Figure("Over time", caption, study.statement, calendar.axis(8), y, marks, 0.4, is_wide=True, subject=about)


def outcome_over_time(study: Study, work: Work, withheld: Collection[str] = ()) -> Figure:
    """The prevalence, or what the task has in its place."""
    if study.outcome_measure is None:
        raise CutlineError("This kind of outcome has no prevalence.")
    calendar, (subject, metric) = _Calendar(study, work, withheld), study.outcome_measure
    results = [result for _, result in outcome_results(study, calendar.periods, work)]
    whole = study.estimate(subject, metric, work)
    name = _name_of(whole, metric.short)
    y, marks = _with_band(study, calendar, metric, results, whole, Style("ink", width=1.3, marker="o"), name)
    caption = f"{name}, {calendar.by}."
    return Figure("Outcome over time", caption, study.statement, calendar.axis(4), y, marks, 0.6)


def shift_over_time(study: Study, work: Work, withheld: Collection[str] = ()) -> Figure:
    calendar, name = _Calendar(study, work, withheld), study.active.name
    if len(calendar.periods) < 2:
        raise CutlineError("A shift needs two periods or more.")
    shifts, places, first = shifts_of(study, name, calendar.periods, work), calendar.places[1:], calendar.periods[0]
    value, chance = np.array([(own.result.value, own.by_chance) for own in shifts], dtype=float).T
    style = model_style(study.number_of(name))._replace(dashes=())
    limit = f"Chance alone stays below this in {level(study.setup.method.confidence)} of periods"
    marks = _line(places, chance, Style(dashes=(4, 2), width=1), limit)
    marks += _line(places, value, style, name, _are_small(calendar.periods[1:]))
    top = 1.1 * float(np.nanmax([*value, *chance, MODERATE]))
    y = Axis(f"PSI from {first.name}", (-top / 30, top), zooms=False)
    caption = f"Shift in the predictions of {name} from {first.name} (population stability index), {calendar.by}."
    return Figure("Shift over time", caption, study.statement, calendar.axis(4), y, marks, 0.6)


def _shift_item(study: Study, shifted: Shifted) -> Item:
    result, limit = shifted
    text, chance = value_text(SHIFT, result, 0), "" if limit is None else f"chance: to {fixed(limit, 3)}"
    tip = Tip(*map(study.words, (SHIFT.name, SHIFT.meaning, SHIFT.limits)))
    printed = f"{text} ({chance})" if chance else ""
    is_clear = result.is_significant(study.setup.method.confidence)
    return Item(text, result.value, chance, printed, is_strong=is_clear, tip=lambda: tip)


def periods_sheet(study: Study, work: Work, metric: Metric, withheld: Collection[str] = ()) -> Sheet:
    """The numbers behind the three figures, with the tests."""
    calendar, method, subject = _Calendar(study, work, withheld), study.setup.method, study.active
    periods, trend = calendar.periods, trend_of(study, calendar.periods, metric, work)

    def tested(change: Result) -> list[Entry]:
        estimate = Estimate(metric, change, subject, method)
        return [estimate, Item(p_text(change), change.p_adjusted, is_strong=estimate.is_clear)]

    rows, shifts = list[list[Entry]](), shifts_of(study, subject.name, periods, work)
    for at, period in enumerate(periods):
        own = study.within(period.cohort)
        rows.append([period.name, period.cohort.sample.n, estimate_of(own, own.active, metric, work)])
        rows[-1] += [*tested(trend.changes[at - 1]), _shift_item(study, shifts[at - 1])] if at else [""] * 3
    headings: list[Entry] = [calendar.column, study.words("Cases"), metric_item(study, metric, is_short=True)]
    headings += [f"Change from {periods[0].name}", "p (adjusted)", SHIFT.name]
    if study.outcome_measure:
        whole, measure = study.outcome_measure
        headings.insert(2, _name_of(whole.blank(measure), measure.short))
        for row, (measured, result) in zip(rows, outcome_results(study, periods, work), strict=True):
            row.insert(2, Estimate(measure, result, measured, method))
    return sheet(study, "Over time", f"{subject.caption}, {calendar.by}.", headings, rows, subject.caption)


def report_over_time(document: Document, study: Study, work: Work, withheld: Collection[str]) -> None:
    """Of the active model. Withheld periods have no part in the tests either."""
    if len(periods := periods_of(study, work, withheld)) < 2:
        return
    metric = usual_metric(study)
    document.paragraph(f"{study.active.name} over time: {trend_sentences(study, periods, metric, work)}")
    document.figures([metric_over_time(study, work, metric, withheld)])
    outcome = [outcome_over_time(study, work, withheld)] if study.outcome_measure else []
    document.figures([*outcome, shift_over_time(study, work, withheld)])
    psi = f"PSI is the population stability index of the predictions, against {periods[0].name}."
    document.table(periods_sheet(study, work, metric, withheld), study.words(HOW_TESTED), psi)
