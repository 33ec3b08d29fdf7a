"""What names, statuses and first rows suggest about follow-up. The user confirms every proposal."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

import numpy as np

from cutline.errors import CutlineError
from cutline.reading.cells import is_missing
from cutline.reading.days import parse_dates
from cutline.reading.files import Files
from cutline.reading.labels import NEGATIVE_WORDS, conventional_positive
from cutline.reading.proposals import WELL, names_a_time, profile_of, propose_positive, words_in
from cutline.reading.stored import StoredTable
from cutline.setup.columns import DAYS_IN, Timing
from cutline.text import label_key

MOST_TIMES = 3
_START = re.compile(r"(?i)start|begin|entry|baseline|enrol|index|diagnos|dx|surgery|random|rand_?dt|inclusion|accept")
_END = re.compile(r"(?i)(?<![a-z])(end|fu)|(?-i:End)|last|exit|stop|death|event|follow|censor|contact|^adt$")
_CENSORED = re.compile(r"censor|zensiert|alive|lost|ongoing|event.?free|^no\b")
_DEATH = re.compile(r"\b(died|dead|death|deceased)\b|compet|other")
_HINT = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?)[ _-]?(y|yr|year|m|mo|month|w|wk|week|d|day)s?(?![a-z])")
_USUAL_HORIZONS = {
    "days": (1, 3, 7, 14, 28, 30, 90, 180, 365, 730, 1095, 1826, 3652),
    "weeks": (1, 2, 4, 8, 12, 26, 52, 104, 156, 260, 520),
    "months": (1, 3, 6, 12, 24, 36, 60, 120, 180, 240),
    "years": (0.5, 1, 2, 3, 5, 10, 15, 20, 30),
}


def possible_timings(files: Files, taken: Collection[str]) -> list[Timing]:
    """Among the first file's columns: durations, and then a pair of dates."""
    free = [name for name in files.tables[0].names if name not in taken]
    durations = [name for name in free if names_a_time(name) and profile_of(files, name).is_numeric]
    durations.sort(key=lambda name: not re.search(r"(?i)time|follow|fu|surv", name))
    timings = [Timing(name) for name in durations[:MOST_TIMES]]
    ends = (name for name in free if _END.search(name) and not _START.search(name) and holds_dates(files, name))
    if (end := next(ends, None)) and (start := propose_start(files, {*taken, end})):
        timings.append(Timing(end, start=start))
    return timings


def propose_start(files: Files, taken: Collection[str]) -> str | None:
    free = (name for name in files.tables[0].names if name not in taken)
    return next((name for name in free if _START.search(name) and holds_dates(files, name)), None)


def holds_dates(files: Files, name: str, share: float = 0.5) -> bool:
    """Whether over this share of its first filled cells do. Plain numbers do not count."""
    table, own_name = files.columns[name]
    filled = (at for at, text in enumerate(files.preview(name)) if not is_missing(text))
    cells = table.head[own_name].iloc[list(islice(filled, 50))]
    try:  # a project's first rows show its dates as text
        dates = parse_dates(cells, table.decimal) if isinstance(table, StoredTable) else table.as_dates(cells, own_name)
    except CutlineError:
        return True  # it mixes two orders
    return not dates.are_day_numbers and int(np.isfinite(dates.values).sum()) > share * len(cells)


def is_named_for_censoring(name: str) -> bool:
    """In such a column, 1 is as often a censoring as an event."""
    return bool(re.search(r"(?i)(?<!li)cens(?!us)|cnsr", name))


def _marks_censoring(name: str) -> bool:
    """As CDISC's CNSR does. In a column `cens` or `censor`, 1 is more often the event."""
    return bool(words_in(name) & {"cnsr", "censored"})


def _sounds_censored(label: str) -> bool:
    return label_key(label) in WELL or bool(_CENSORED.search(label_key(label)))


def propose_event(truth: str, totals: Mapping[str, int]) -> str:
    by_key = {label_key(label): label for label in totals}
    if _marks_censoring(truth) and (denials := [by_key[key] for key in by_key if key in NEGATIVE_WORDS]):
        return denials[0]
    if by_key.keys() == {"1", "2"}:  # as R's survival has it
        return by_key["2"]
    events = [label for label in totals if not _sounds_censored(label)]
    if not events:
        return conventional_positive(list(totals)) or propose_positive(totals)
    # Beside another event, a death is the one that competes.
    events = [label for label in events if not _DEATH.search(label_key(label))] or events
    return propose_positive({label: totals[label] for label in events})


def propose_censored(truth: str, totals: Mapping[str, int], event: str) -> tuple[str, ...]:
    """The statuses that are neither these nor the event compete with it."""
    others = [label for label in totals if label != event]
    if _marks_censoring(truth):
        return tuple(others)
    return tuple(filter(_sounds_censored, others)) or tuple(sorted(others, key=totals.__getitem__)[-1:])


def horizon_in_names(names: Iterable[str]) -> tuple[float, str] | None:
    """With its unit, as in `risk_5y`. None where names disagree."""
    found = set()
    for number, letters in (hint for name in names for hint in _HINT.findall(name.lower())):
        unit = next(unit for unit in DAYS_IN if unit[0] == letters[0])
        if float(number) > (3 if letters == "d" else 0):  # 2d and 3d are kinds of image
            found.add((float(number), unit))
    return found.pop() if len(found) == 1 else None


def round_horizons(longest: float, unit: str) -> list[float]:
    """Those within follow-up that people are used to."""
    series = [float(f"{digit}e{power}") for power in range(-3, 10) for digit in (1, 2, 5)]
    usual = [float(value) for value in _USUAL_HORIZONS.get(unit, ()) if longest / 130 <= value <= longest]
    return usual or [value for value in series if longest / 50 <= value <= longest]
