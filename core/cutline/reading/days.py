"""Cells to dates, held as days since 1970. A time of day is a fraction, by the wall clock: its zone is ignored."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.cells import MISSING, as_text
from cutline.reading.dates import date_texts
from cutline.reading.numbers import DecimalMark, Numbers, parse_numbers
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array

_EPOCH = np.datetime64("1970-01-01")
SECONDS = 86_400  # in a day
YEARS = range(1800, 2200)  # any other is a slip, or a code such as 9999-12-31
ORDERS = {Ruling.DAY_FIRST: "the day before the month", Ruling.MONTH_FIRST: "the month before the day"}

_CLOCK = r"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
_HALF = r"(?P<half>[ap])(?:\. ?)?m\.?"
_ZONE = r"z|utc|mes?z|msk|[ecmp]t|[a-z]{2,4}t"  # most end in T, as GMT and CEST do
_OFFSET = rf"(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?(?: (?:{_ZONE}))?"
_MOMENT = rf"(?s)^\s*(?P<day>.*?)(?:[t ,:]+{_CLOCK}\s*(?:{_HALF})?\s*(?:{_ZONE}|{_OFFSET})?)?\s*$"
_PLAIN_NUMBER = r"^[+-]?\d+([.,]\d+)?$"
_MONTHS = (  # how each begins in English, German, French, Spanish, Italian, Dutch and Portuguese
    *("jan|jän|ene|gen", "feb|f[eé]v", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|mai|mag|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "sep|set", "o[ck]t|ott|out", "nov", "d[eé]c|dez|dic"),
)


@dataclass(frozen=True, eq=False)
class Dates(Numbers):
    order: Ruling | None = None  # where the cells show whether the day or the month comes first
    if_month_first: Array | None = None  # where they leave that open. `values` then have the day first
    example: str = ""  # a cell that can be read both ways
    are_day_numbers: bool = False  # counted from a day that is not known


def parse_dates(column: "pd.Series[Any]", decimal: DecimalMark) -> Dates:
    """The column's name and its index of row numbers appear in messages."""
    if column.dtype.kind == "M" and isinstance(column.dtype, np.dtype):
        written = np.datetime_as_string(column.to_numpy(), "ms")
        column = pd.Series(written, column.index, name=column.name).where(column.notna())
    codes, distinct = pd.factorize(as_text(column))
    texts = pa.array(distinct, pa.large_string())
    is_missing = np.asarray(pc.match_substring_regex(texts, MISSING))
    parts = pc.extract_regex(pc.utf8_lower(texts), _MOMENT)
    day_codes, days = pd.factorize(parts.field("day").to_pandas())
    day_first, month_first = (_days(days, first)[day_codes] + _time_of_day(parts) for first in (True, False))

    def place(which: Array) -> str:
        code = int(which.argmax())
        return f'"{distinct[code]}" (row {column.index[(codes == code).argmax()]})'

    fits_day, fits_month = ~np.isnan(day_first), ~np.isnan(month_first)
    is_number = np.asarray(pc.match_substring_regex(texts, _PLAIN_NUMBER))
    if is_number.any() and not (fits_day | fits_month).any():
        return _day_numbers(column, decimal)
    only_day, only_month = fits_day & ~fits_month, fits_month & ~fits_day
    if only_day.any() and only_month.any():
        raise CutlineError(
            f'Column "{column.name}" has the day first in {place(only_day)}, but the month first in '
            f"{place(only_month)}. Write all its dates one way.",
            field="time",
        )
    values = month_first if only_month.any() else day_first
    bad = np.flatnonzero((np.isnan(values) & ~is_missing)[codes])
    dates = Dates(values[codes], pd.Series(texts.take(codes[bad]), index=bad, dtype="str"))
    is_short = np.array([not re.search(r"\d{4}", day) for day in days], dtype=bool)[day_codes]
    if (is_short & ~np.isnan(values)).any():
        dates = replace(dates, notes=(Note(f'In "{column.name}", two-digit years were read as 1969 to 2068.'),))
    if only_day.any() or only_month.any():
        return replace(dates, order=Ruling.MONTH_FIRST if only_month.any() else Ruling.DAY_FIRST)
    # No country writes the month first with dots.
    in_doubt = fits_day & (day_first != month_first) & ~np.asarray(pc.match_substring(parts.field("day"), "."))
    if in_doubt.any():
        return replace(dates, if_month_first=month_first[codes], example=distinct[in_doubt.argmax()].strip())
    return dates


def _day_numbers(column: "pd.Series[Any]", decimal: DecimalMark) -> Dates:
    numbers = parse_numbers(column, decimal)
    values = widened(numbers.values).copy()
    values[numbers.below] = values[numbers.above] = np.nan
    note = Note(f'"{column.name}" holds plain numbers, which were read as numbers of days.')
    return Dates(values, numbers.texts, (note,), are_day_numbers=True)


def _time_of_day(parts: Any) -> Array:
    def number(name: str) -> Array:
        return np.asarray(pc.cast(pc.utf8_lpad(parts.field(name), 1, "0"), pa.float64()))

    is_am, is_pm = (np.asarray(pc.equal(parts.field("half"), half)) for half in ("a", "p"))
    hour = number("hour")
    hour = np.select([is_am, is_pm], [hour % 12, hour % 12 + 12], hour)
    return np.asarray((3600 * hour + 60 * number("minute") + number("second")) / SECONDS)


def _days(texts: Iterable[str], day_first: bool) -> Array:
    """NaN for what is no date when read in this order."""
    written = pd.Series([_year_first(text, day_first) for text in texts], dtype="str")
    moments = pd.to_datetime(written, format="%Y-%m-%d", errors="coerce").to_numpy().astype("datetime64[D]")
    return np.where(np.isnat(moments), np.nan, moments.astype(float))


def _year_first(text: str, day_first: bool) -> str | None:
    if compact := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        text = "-".join(compact.groups())
    if re.search(r"[<>≤≥~?:]", text):
        return None
    parts = re.findall(r"[0-9]+|[^\W\d_]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdecimal():
        year, month, day = parts
    elif parts[1].isalpha() or (day_first and parts[0].isdecimal()):
        day, month, year = parts
    else:
        month, day, year = parts
    month = next((str(at) for at, name in enumerate(_MONTHS, 1) if re.match(name, month)), month)
    if not (year.isdecimal() and len(year) in (2, 4)):
        return None
    number = int(year) if len(year) == 4 else 1969 + (int(year) - 69) % 100
    return f"{number}-{month}-{day}" if number in YEARS else None


def shown_days(days: Array) -> list[str]:
    """As dates again."""
    return date_texts(np.where(np.abs(days) < 1e9, days * SECONDS, np.nan).round().astype("timedelta64[s]") + _EPOCH)


def order_question(name: str, dates: Dates, beside: Iterable[Numbers]) -> Question | None:
    """The order that another column of the file shows is the likeliest."""
    if dates.if_month_first is None:
        return None
    shown = [other.order for other in beside if isinstance(other, Dates) and other.order]
    words = {Ruling.DAY_FIRST: "Day first", Ruling.MONTH_FIRST: "Month first"}
    replies = (Reply(words[order], "", (Answer(order, name),)) for order in dict.fromkeys([*shown, *ORDERS]))
    evidence = f'The dates in "{name}", such as {dates.example}, could have the day or the month first.'
    return Question(name, evidence, tuple(replies))


def answered_dates(dates: Dates, name: str, answers: Sequence[Answer], question: Question | None) -> Dates:
    """An answer settles only what the cells leave open. "As it is" takes the likeliest order."""
    if question is None or dates.if_month_first is None:
        return dates
    order = (question.reply_in(answers) or question.replies[0]).answers[0].ruling
    values = dates.if_month_first if order is Ruling.MONTH_FIRST else dates.values
    return replace(dates, values=values, notes=(Note(f'The dates in "{name}" have {ORDERS[order]}.'), *dates.notes))
