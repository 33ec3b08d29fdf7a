"""Which rows of a dataset meet some conditions, and for which that cannot be told."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.cells import as_text, is_missing
from cutline.reading.dataset import Dataset
from cutline.reading.days import SECONDS, Dates
from cutline.reading.labels import Labels, matching
from cutline.reading.numbers import Numbers
from cutline.setup.conditions import Condition
from cutline.statistics.tally import Array
from cutline.text import listed

MOST_MONTHS = 240

_COMPARE = {"<": np.less, "≤": np.less_equal, ">": np.greater, "≥": np.greater_equal, "=": np.equal, "≠": np.not_equal}


class Match(NamedTuple):
    """Each array has an entry for every row of the dataset. A row that neither meets nor fails is unknown."""

    meets: Array
    fails: Array
    unknown: dict[str, Array]  # by cause
    notes: tuple[Note, ...] = ()


def rows_where(progress: Progress, dataset: Dataset, conditions: Iterable[Condition], strict: bool = True) -> Match:
    """All must be met. With `strict`, a value that no row has is refused, as it is probably a slip."""
    size = len(dataset.rows)
    meets, fails, unknown, notes = np.ones(size, bool), np.zeros(size, bool), dict[str, Array](), list[Note]()
    for condition in conditions:
        column = column_for(progress, dataset, condition)
        own = _by_number(column, condition) if isinstance(column, Numbers) else _by_label(column, condition)
        if strict and not condition.is_ordered and not (own.meets if condition.sign == "=" else own.fails).any():
            names = column.names if isinstance(column, Labels) else ()
            held = f" It holds {listed(names)}." if 0 < len(names) < 100 else ""
            raise CutlineError(f'No row of "{condition.column}" holds "{condition.value}".{held}')
        meets &= own.meets
        fails |= own.fails
        unknown |= {cause: rows | unknown.get(cause, False) for cause, rows in own.unknown.items()}
        notes += column.notes
    return Match(meets, fails, {cause: rows & ~fails for cause, rows in unknown.items()}, tuple(notes))


def column_for(progress: Progress, dataset: Dataset, condition: Condition) -> Labels | Numbers:
    """The condition's column, read as its value calls for."""
    name, known = condition.column, dataset.numbers.get(condition.column)
    dataset.refuse_slicing_if_converted(name)
    if condition.moment:
        dates = known if isinstance(known, Dates) else dataset.dates_of(progress, name)
        if dates.are_day_numbers or np.isnan(dates.values).all():
            raise CutlineError(f'Column "{name}" holds no dates to compare with {condition.value}.')
        return dates
    if not (condition.is_ordered or (known and condition.number is not None)):
        labels = _labels(progress, dataset, condition)
        if labels and (condition.number is None or not any(label[0] in "<>≤≥" for label in labels.names)):
            return labels
    numbers = known or dataset.numbers_of(progress, name)
    if isinstance(numbers, Dates) and not numbers.are_day_numbers:
        raise CutlineError(f'Column "{name}" holds dates. Write a date like 2024-10-31.')
    if np.isnan(numbers.values).all():
        raise CutlineError(
            f'Column "{name}" holds no numbers to compare with {condition.value}. Write a date like 2024-10-31.'
        )
    return numbers


def _labels(progress: Progress, dataset: Dataset, condition: Condition) -> Labels | None:
    """None for numbers that are too many to be labels."""
    if labels := dataset.labels.get(condition.column) or dataset.labels_if_few(progress, condition.column):
        return labels
    if condition.number is not None:
        return None
    codes, texts = pd.factorize(as_text(dataset.cells_of(progress, condition.column)).str.strip())
    if not len(texts):
        return Labels(codes, ())
    return Labels(np.where(np.array([*map(is_missing, texts)])[codes], -1, codes), tuple(texts))


def _by_label(labels: Labels, condition: Condition) -> Match:
    key = matching(labels.names)
    wanted = key(condition.value)
    holds = labels.mapped([(key(name) == wanted) == (condition.sign == "=") for name in labels.names], False)
    missing = labels.codes < 0
    return Match(holds, ~(holds | missing), {f'"{condition.column}" is missing': missing})


def _by_number(numbers: Numbers, condition: Condition) -> Match:
    values, name, moment = numbers.values, condition.column, condition.moment
    if moment is None:
        with np.errstate(over="ignore"):
            value = values.dtype.type(condition.number)
    elif ":" in condition.value:
        values, value = (values * SECONDS).round(), (moment - datetime(1970, 1, 1)) / timedelta(seconds=1)
    else:  # a date stands for its whole day
        values, value = np.floor(values), (moment - datetime(1970, 1, 1)).days
    missing, unreadable = np.isnan(values), np.zeros(len(values), bool)
    unreadable[numbers.unreadable.index.to_numpy(dtype=int)] = True

    # "<10" is held as the number just below 10. Where nothing is negative, it is 0 or more.
    compare, in_doubt = _COMPARE[condition.sign], np.zeros(len(values), bool)
    floor = 0 if values[np.isfinite(values)].min(initial=0) >= 0 else -np.inf
    for rows, far_end in ((numbers.below, floor), (numbers.above, np.inf)):
        near = values[rows]
        if condition.is_ordered:
            in_doubt[rows] = compare(near, value) != compare(far_end, value)
        else:
            in_doubt[rows] = (np.minimum(near, far_end) <= value) & (value <= np.maximum(near, far_end))
    unknown = {
        f'"{name}" is not a {"date" if moment else "number"}': unreadable,
        f'"{name}" is missing': missing & ~unreadable,
        f'"{name}" has a < or >, and may lie on either side of {condition.value}': in_doubt & ~missing,
    }
    holds, is_known = compare(values, value), ~(missing | in_doubt)
    return Match(holds & is_known, ~holds & is_known, unknown)


def values_to_offer(progress: Progress, dataset: Dataset, name: str) -> tuple[str, ...]:
    """The column's labels; none where it has too many."""
    labels = dataset.labels.get(name) or dataset.labels_if_few(progress, name)
    return labels.names if labels else ()


def starts_of_months(progress: Progress, dataset: Dataset, name: str) -> tuple[str, ...]:
    """For a column of dates, the first day of each month that splits its rows. Empty for any other column."""
    if not any(re.match(r"\s*\d{1,4}[-/.]\w{1,9}[-/.]\d", text) for text in dataset.files.preview(name)):
        return ()
    try:
        days = dataset.dates_of(progress, name).values
    except CutlineError:  # a condition on it will say why
        return ()
    if not len(days := days[np.isfinite(days)]):
        return ()
    first, last = np.floor([days.min(), days.max()]).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
    return tuple(f"{month}-01" for month in np.arange(max(first, last - MOST_MONTHS) + 1, last + 1))
