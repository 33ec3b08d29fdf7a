"""Dates as text, however far away they are. Python's own end in the year 9999, and a typing error goes beyond."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cutline.reading.cells import cell_text
from cutline.statistics.tally import Array

_DAY = 86_400_000  # in milliseconds
_FARTHEST = 2**62  # what NumPy counts safely

# For each program: its first day, and for its display formats what a value is and the milliseconds in its unit.
_SAS = (
    "1960-01-01",
    {
        r"(WEEKDAT[EX]|WORDDAT[EX]|(MMDDYY|DDMMYY|YYMMDD)[BCDNPS]?|DATE|(IS|E|B)8601DA)[\d.]*": ("day", _DAY),
        r"(DTDATE|[EB]8601DN)[\d.]*": ("day", 1000),
        r"(DATETIME|DATEAMPM|MDYAMPM|(IS|E|B)8601DT)[\d.]*": ("moment", 1000),
        r"(TIME|HHMM|TOD|TIMEAMPM|(IS|E|B)8601TM)[\d.]*": ("time", 1000),
    },
)
_CALENDARS = {
    "sas7bdat": _SAS,
    "xport": _SAS,
    "sav": (
        "1582-10-14",
        {
            r"[AEJS]?DATE[\d.]*": ("day", 1000),
            r"(DATETIME|YMDHMS)[\d.]*": ("moment", 1000),
            r"D?TIME[\d.]*": ("time", 1000),
        },
    ),
    "dta": (
        "1960-01-01",
        {r"%-?t?d.*": ("day", _DAY), r"%-?tcHH:MM(:SS)?": ("time", 1), r"%-?t[cC].*": ("moment", 1)},
    ),
}
# Formats that show only a week, month, quarter or year. Their numbers stay numbers until they are wanted as dates.
_SAS_PERIODS = r"(MONYY|(MMYY|YYMM|YYQR?)[CDNPS]?|YYMON|YEAR|WEEK[UVW])[\d.]*"
_PERIODS = {"sas7bdat": _SAS_PERIODS, "xport": _SAS_PERIODS, "sav": r"(MOYR|QYR|WKYR)[\d.]*", "dta": r"%-?t[wmqhy].*"}
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6, "y": 12}


def date_texts(moments: Array) -> list[str]:
    """NumPy's dates, written as `cell_text` writes Python's."""
    texts = np.datetime_as_string(moments).tolist()
    return [re.sub(r"^NaT$|(T00:00:00)?(\.0+)?$", "", text).replace("T", " ") for text in texts]


def as_displayed(column: "pd.Series[Any]", kind: str, display_format: str) -> "pd.Series[Any]":
    """A column of SPSS, Stata or SAS, which hold dates as numbers: as text if its format is that of a date or time."""
    first_day, formats = _CALENDARS[kind]
    found = [meaning for pattern, meaning in formats.items() if re.fullmatch(pattern, display_format)]
    if not found or pd.api.types.infer_dtype(column) == "string":
        return column
    what, unit = found[0]
    codes, values = pd.factorize(column.astype(float))
    numbers = values.to_numpy()
    is_countable = np.abs(numbers) < _FARTHEST / unit
    elapsed = (np.where(is_countable, numbers, 0) * unit).round().astype("timedelta64[ms]")
    moments = np.datetime64(first_day) + elapsed
    if what == "time":
        texts = [str(time).removeprefix("0 days ") for time in pd.to_timedelta(elapsed)]
    else:
        texts = date_texts(moments.astype("datetime64[D]") if what == "day" else moments)
    for at in np.flatnonzero(~is_countable):
        texts[at] = cell_text(numbers[at])
    return pd.Series(pd.array([*texts, ""], dtype="str").take(codes), column.index)


def periods_as_dates(column: "pd.Series[Any]", kind: str, display_format: str) -> "pd.Series[Any] | None":
    """As text; None unless the format is that of a period. Stata counts periods, and each becomes its first day."""
    if not re.fullmatch(_PERIODS[kind], display_format) or pd.api.types.infer_dtype(column) == "string":
        return None
    if kind != "dta":
        return as_displayed(column, kind, "DATE")
    period, counts = display_format.lstrip("%-")[1], np.floor(column.to_numpy(dtype=float, na_value=np.nan))
    if period == "w":  # each year has 52, from the 1st of January
        months, days = counts // 52 * 12, counts % 52 * 7
    else:
        months, days = (counts - 1960 if period == "y" else counts) * _STATA_MONTHS[period], np.zeros(len(counts))
    first_month = np.datetime64(_CALENDARS[kind][0], "M")
    starts = first_month + months.clip(-1e9, 1e9).astype("timedelta64[M]")
    elapsed = (starts.astype("datetime64[D]") - first_month) / np.timedelta64(1, "D") + days
    return as_displayed(pd.Series(elapsed, column.index), kind, "%td")
