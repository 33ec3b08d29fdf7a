"""Dates by ISO week, month, quarter or year. Periods are numbered through time, so that a gap can be told."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import get_args

import numpy as np
import pandas as pd

from cutline.data.cohort import Cohort
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.times import holds_dates
from cutline.setup.grouping import Grouping, Period
from cutline.statistics.tally import Array
from cutline.text import counted, listed
from cutline.work import QUICK_ROWS

PERIODS: tuple[Period, ...] = get_args(Period)
MOST_PERIODS = 200
WORTH_A_LINE, EASILY_READ, ENOUGH_CASES = 3, 36, 30  # for the proposal: periods, periods, and cases in each
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_FIRST_MONDAY = date(1969, 12, 29)  # of week 0, three days before day 0


def period_numbers(days: Array, period: str) -> Array:
    """From days since 1970, without NaN."""
    whole = np.floor(days).astype(np.int64)
    if period == "week":
        return np.asarray((whole + 3) // 7)
    return np.asarray(whole.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64) // _MONTHS[period])


def period_name(number: int, period: str) -> str:
    if period == "week":
        year, week, _ = (_FIRST_MONDAY + timedelta(weeks=number)).isocalendar()
        return f"{year}-W{week:02}"
    years, month = divmod(number * _MONTHS[period], 12)
    return f"{1970 + years}" + {"month": f"-{month + 1:02}", "quarter": f"-Q{month // 3 + 1}", "year": ""}[period]


def number_of_period(name: str, period: str) -> int:
    """The inverse of `period_name`."""
    year, part = int(name[:4]), int(name[5:].lstrip("WQ") or 1)
    if period == "week":
        return (date.fromisocalendar(year, part, 1) - _FIRST_MONDAY).days // 7
    return (year - 1970) * 12 // _MONTHS[period] + part - 1


def period_labels(progress: Progress, cohort: Cohort, column: str, period: str) -> Labels:
    """For each row of the dataset. Only the periods of the cohort's rows are named, in their order."""
    dates = cohort.dataset.dates_of(progress, column)
    kept = cohort.rows.in_dataset(slice(None))
    is_dated = np.zeros(len(dates.values), dtype=bool)
    is_dated[kept] = ~np.isnan(dates.values[kept])
    if dates.are_day_numbers or not is_dated.any():
        cause = f'Column "{column}" holds no dates, so it cannot be grouped by {period}.'
        raise CutlineError(cause, "Write dates as in 2024-03-31, or leave out --period.")
    days, codes = dates.values[is_dated], np.full(len(is_dated), -1)
    codes[is_dated], numbers = pd.factorize(period_numbers(days, period), sort=True)
    names = tuple(period_name(number, period) for number in numbers.tolist())
    if len(names) > MOST_PERIODS:
        longer = next((own for own in PERIODS if len(pd.unique(period_numbers(days, own))) <= MOST_PERIODS), None)
        advice = f"Group them by {longer}, or keep fewer rows" if longer else "Keep fewer rows"
        raise CutlineError(
            f'The dates in "{column}" fall in {counted(len(names), period)}, from {names[0]} to {names[-1]}, and at '
            f"most {MOST_PERIODS} can be shown. {advice} with a filter."
        )
    notes = list(dates.notes)
    if len(unreadable := dates.unreadable):
        text = f'In "{column}", {counted(len(unreadable), "cell")} without a readable date'
        notes.append(Note(f"{text} ({listed(unreadable.unique()[:1000], most=4)}) got no {period}.", is_private=True))
    return Labels(codes, names, tuple(notes))


def may_give_periods(files: Files, column: str) -> bool:
    return holds_dates(files, column, share=0.8)


def by_period(groupings: Sequence[Grouping], files: Files, period: Period) -> tuple[Grouping, ...]:
    """With each column of dates grouped by the period."""
    uncut = list(dict.fromkeys(own.column for grouping in groupings for own in grouping.factors if not own.cuts))
    # A lone column is read as dates, which says what is wrong with it if it has none.
    if not (dated := uncut if len(uncut) == 1 else [name for name in uncut if may_give_periods(files, name)]):
        raise CutlineError("--period needs a --group column that holds dates, and is not cut.")

    def changed(own: Grouping) -> Grouping:
        own_period = period if own.column in dated and not own.cuts else None
        return replace(own, period=own_period, crossed=own.crossed and changed(own.crossed))

    return tuple(map(changed, groupings))


def proposed_period(progress: Progress, cohort: Cohort, column: str) -> Period:
    """Months where the dates would take long to read, or raise a question first."""
    if len(cohort.dataset.rows) <= QUICK_ROWS:
        with suppress(CutlineError):
            days = cohort.dataset.dates_of(progress, column).values
            return fitting_period(days[cohort.rows.in_dataset(slice(None))], cohort.sample.n)
    return "month"


def fitting_period(days: Array, cases: int) -> Period:
    """The shortest period whose line is easy to read and rests on enough cases; else the longest that makes a line."""
    days = days[~np.isnan(days)]
    counts = {period: len(pd.unique(period_numbers(days, period))) for period in PERIODS}
    lines = [period for period in PERIODS if counts[period] >= WORTH_A_LINE] or [PERIODS[0]]
    return next((own for own in lines if counts[own] <= min(EASILY_READ, cases / ENOUGH_CASES)), lines[-1])
