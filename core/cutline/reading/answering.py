"""A column as the user's answers have it. Each function takes the answers that name that column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Ruling
from cutline.reading.cells import cell_text
from cutline.reading.labels import Labels, matching
from cutline.reading.numbers import Numbers
from cutline.reading.percentages import from_percent
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.text import exact, label_key, typed_number

_STAND_INS = {Ruling.MISSING: np.nan, Ruling.LOWEST: -np.inf, Ruling.HIGHEST: np.inf}


def answered_numbers(numbers: Numbers, answers: Sequence[Answer], as_amounts: bool) -> Numbers:
    """The lowest and highest become infinite, so that no threshold passes them. Amounts cannot be: see `_bounded`."""
    values = numbers.values
    for answer in (answer for answer in answers if answer.ruling in _STAND_INS):
        if len(rows := _rows_with(numbers, answer.value)):
            values = values.copy() if values is numbers.values else values
            values[rows] = _STAND_INS[answer.ruling]
    if values is numbers.values:
        return numbers
    answered = replace(numbers, values=values)
    return _bounded(answered, numbers.values) if as_amounts else answered


def converted(numbers: Numbers, answers: Sequence[Answer]) -> Numbers:
    """A project holds its columns from before this step, so that these two answers can be taken back."""
    for ruling, convert in ((Ruling.PERCENT, from_percent), (Ruling.SURVIVAL, _as_risks)):
        if answer := next((answer for answer in answers if answer.ruling is ruling), None):
            numbers = convert(numbers, str(answer.column))
    return numbers


def _as_risks(survival: Numbers, name: str) -> Numbers:
    chances = widened(survival.values)
    if (is_wrong := np.isfinite(chances) & ((chances < 0) | (chances > 1))).any():
        cause = (
            f'"{name}" is no chance of survival: it holds {exact(chances[is_wrong][0])}, which is not within 0 to 1.'
        )
        raise CutlineError(cause, field="models")
    risks = (1 - chances).round(15)  # 1 - 0.93 is 0.07, and not 0.06999999999999995
    for rows, direction in ((survival.below, np.inf), (survival.above, -np.inf)):
        risks[rows] = np.nextafter(risks[rows], direction)
    note = Note(f'"{name}" is the chance of no event, and was turned into a risk: 1 minus it.')
    turned = replace(survival, values=risks, below=survival.above, above=survival.below, notes=(note, *survival.notes))
    return replace(turned, unconverted=survival.unconverted or survival)


def _rows_with(numbers: Numbers, value: str) -> Array:
    try:
        return np.flatnonzero(numbers.values == numbers.values.dtype.type(typed_number(value)))
    except CutlineError:
        spellings = [text for text in numbers.texts.unique() if label_key(text) == label_key(value)]
        return numbers.texts.index[numbers.texts.isin(spellings)].to_numpy(dtype=int)


def _bounded(numbers: Numbers, before: Array) -> Numbers:
    """The lowest become "below the least measured value", just as if the cell had held "<" and that value."""
    values, finite = numbers.values.astype(float), numbers.values[np.isfinite(numbers.values)]
    if not len(finite):
        return numbers
    lowest, highest = (np.flatnonzero((values == end) & (before != end)) for end in (-np.inf, np.inf))
    values[lowest], values[highest] = np.nextafter([float(finite.min()), float(finite.max())], [-np.inf, np.inf])
    return replace(
        numbers, values=values, below=np.union1d(numbers.below, lowest), above=np.union1d(numbers.above, highest)
    )


def answered_labels(labels: Labels, name: str, answers: Sequence[Answer], value_labels: Mapping[Any, str]) -> Labels:
    """A label may also be named by its code."""
    by_code = {cell_text(code): label for code, label in value_labels.items()}
    key = matching(labels.names)
    names: dict[str, str | None] = {label: label for label in labels.names}
    if any(answer.ruling is Ruling.ONE_LABEL for answer in answers):
        uses = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1)[1:]
        commonest = {label_key(labels.names[at]): labels.names[at] for at in uses.argsort(kind="stable")}
        names = {label: commonest[label_key(label)] for label in labels.names}
    notes = []
    for answer in (answer for answer in answers if answer.ruling in (Ruling.MISSING, Ruling.RELABEL)):
        meant = key(answer.value), key(by_code.get(label_key(answer.value), answer.value))
        for label in (label for label in labels.names if key(label) in meant):
            names[label] = answer.new_label or None
            if answer.new_label:
                notes.append(Note(f'In "{name}", "{label}" stands for "{answer.new_label}".'))
    if list(names.values()) == list(labels.names):
        return labels
    return replace(labels.renamed(list(names.values())), notes=(*notes, *labels.notes))
