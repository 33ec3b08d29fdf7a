"""Numbers that are no measurements, such as 999 for "not measured"."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.reading.numbers import Numbers
from cutline.statistics.decimals import as_written
from cutline.statistics.tally import Array
from cutline.text import exact

_NO_RESULT = re.compile(
    r"(?i)\b(missing|unknown|refused|invalid|inapplicable"
    r"|not (measured|done|available|applicable|tested|recorded|asked|assessed))\b"
    r"|^\s*(n[/.]?a\.?|\?+)\s*$"
)
# These words also describe grades, as in "No answer to voice" and "Feeding refusal".
_NO_ANSWER = re.compile(r"(?i)\b(refusal|no answer|do(n['’]?t| not) know|not (answered|known|stated))\b")
_NO_ANSWER_ALONE = re.compile(rf"{_NO_ANSWER.pattern}(?=\s*($|[/,;(]|or\b))")
USUAL_GRADES = range(7)
_NULL = re.compile(r"(?i)\s*(none|nat|\\N)\s*")  # as programs write it. As a value label, "None" is the lowest grade
is_usual_code = re.compile(r"-?(99+|88+|77+|9+[678])(\.9+)?|-[1789]|-100").fullmatch
MOST_CODES = 4  # at each end of one column
FEWEST_OTHERS = 5  # to tell -1 or -9 from them


def means_no_result(cell: str) -> bool:
    return bool(_NO_RESULT.search(cell) or _NO_ANSWER.search(cell) or _NULL.fullmatch(cell))


def _labels_no_result(code: Any, label: str) -> bool:
    if code in USUAL_GRADES:
        return bool(_NO_RESULT.search(label) or _NO_ANSWER_ALONE.match(label.lstrip("0123456789.:) ")))
    return bool(_NO_RESULT.search(label) or _NO_ANSWER.search(label))


def with_labelled_codes_as_text(numbers: Numbers, labels: Mapping[Any, str]) -> Numbers:
    """A code whose value label says that it is no result, or that lies off the scale, becomes its label."""
    values, texts = numbers.values, numbers.texts
    apart = codes_apart(values) if labels else []
    for code, label in labels.items():
        # -1 beside a labelled 0 is a grade, but 98 beside a labelled 99 is another code.
        off_the_scale = code in apart and (code + 1 not in labels or is_usual_code(exact(code + 1)))
        if (_labels_no_result(code, label) or off_the_scale) and len(rows := np.flatnonzero(values == code)):
            texts = pd.concat([texts, pd.Series(label, rows, dtype="str")]).sort_index()
            values = np.where(values == code, np.nan, values)
    return replace(numbers, values=values, texts=texts)


def codes_apart(values: Array) -> list[float]:
    """The values such as 999 or -99 that lie far beyond all the others."""
    suspects: list[float] = []
    others = values
    for extreme in (np.fmax, np.fmin):
        for _ in range(MOST_CODES):
            end = extreme.reduce(others, initial=np.nan)
            if not (np.isinf(end) or is_usual_code(exact(as_written(end)))):
                break
            suspects.append(as_written(end))
            others = others[others != end]
    if not suspects or len(others := others[np.isfinite(others)]) < 2:
        return []
    low, high = float(others.min()), float(others.max())
    is_a_short_scale = high - low < 6 and not (others[:1000] % 1).any()  # such as -1 to 3
    # Among many values that are never negative, any negative one stands out.
    stands_out = low >= 0 and len(others) >= FEWEST_OTHERS and not is_a_short_scale

    def is_apart(code: float) -> bool:
        is_far = not low - (high - low) <= code <= high + (high - low)
        return (stands_out and code < 0) or (is_far and (abs(code) > 9 or len(others) >= FEWEST_OTHERS))

    return [code for code in suspects if np.isfinite(code) and low < high and is_apart(code)]
