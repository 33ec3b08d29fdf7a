"""Risks that a file gives in percent."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.reading.numbers import Numbers
from cutline.statistics.tally import Array
from cutline.text import exact


def shifted(value: float, places: int) -> float:
    """Times 10 ** places, by moving the decimal point: 5.6 / 100 is 0.055999999999999994, and this gives 0.056."""
    return float(Decimal(repr(float(value))).scaleb(places))


def _all_shifted(values: Array, places: int) -> Array:
    """As `shifted`, keeping the floats' width."""
    texts = pc.cast(pa.array(values), pa.large_string())
    is_plain = np.isfinite(values) & ~np.asarray(pc.match_substring(texts, "e"))
    found = values.copy()
    with_exponent = pc.utf8_replace_slice(texts.filter(is_plain), 999, 999, f"e{places}")  # appended
    found[is_plain] = np.asarray(pc.cast(with_exponent, pa.float64()))
    rest = np.isfinite(values) & ~is_plain
    found[rest] = [shifted(float(text), places) for text in texts.filter(rest).to_pylist()]
    return found


def _stepped(values: Array, numbers: Numbers, outwards: float) -> Array:
    """A cell such as "<5" is held one float beyond its limit. `outwards` is 1 to go there, and -1 to go back."""
    values = values.copy()
    for rows, end in ((numbers.below, -np.inf), (numbers.above, np.inf)):
        values[rows] = np.nextafter(values[rows], outwards * end)
    return values


def _rescaled(numbers: Numbers, places: int) -> Array:
    return _stepped(_all_shifted(_stepped(numbers.values, numbers, -1), places), numbers, 1)


def from_percent(numbers: Numbers, name: str) -> Numbers:
    """Cells such as "12%" are shares of 1 already, and are not divided again."""
    percentages = _rescaled(numbers, 2) if numbers.has_percent_signs else numbers.values
    written = _stepped(percentages, numbers, -1)[np.isfinite(percentages)]
    if len(wrong := written[(written < 0) | (written > 100)]):
        raise CutlineError(
            f'"{name}" is not a risk in percent: it holds {exact(wrong[0])}, which is not within 0 to 100.',
            "If that is a code for no value, give it with --missing.",
            field="models",
        )
    notes = [Note(f'"{name}" is in percent, and was read as its value divided by 100.')]
    if len(written) and written.max() <= 1:
        doubt = f'No value of "{name}" is above 1%. Check that it is in percent, and not a share of 1 already.'
        notes.append(Note(doubt, warns=True))
    return replace(
        numbers,
        values=numbers.values if numbers.has_percent_signs else _rescaled(numbers, -2),
        notes=(*notes, *numbers.notes),
        unconverted=replace(numbers, values=percentages, has_percent_signs=False),
    )
