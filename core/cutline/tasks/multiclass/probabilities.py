"""A model's scores for the classes: whether they are probabilities, and which class they pick."""

from collections.abc import Sequence

import numpy as np

from cutline.notes import Note
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.text import counted, significant

LEAST_SLACK = 0.0101


def checked_scores(name: str, columns: list[Array]) -> tuple[list[Array], bool, list[Note]]:
    """The scores, whether they are probabilities, and notes. Percentages that add up to 100 become fractions."""
    if len({column.dtype for column in columns}) > 1:
        columns = [widened(column) for column in columns]
    total = np.zeros(len(columns[0]))
    with np.errstate(invalid="ignore", over="ignore"):
        for column in columns:
            total += column
    lowest, highest = min(column.min() for column in columns), max(column.max() for column in columns)
    whole = 100 if highest > 1 else 1
    within = lowest >= 0 and highest <= whole
    off = ~(np.abs(total / whole - 1) <= max(LEAST_SLACK, _rounding(columns, whole)))
    if within and not off.any():
        if whole == 1:
            return columns, True, []
        fractions = [(column.astype(float) / 100).round(14) for column in columns]
        return fractions, True, [Note(f"The scores of {name} add up to 100, and were read as percentages.")]
    cause = "they do not all lie within 0 to 1"
    if within and whole == 1:
        cause = f"in {counted(int(off.sum()), 'row')} they add up to {significant(total[off.argmax()], 3)} or the like"
        cause += ", not 1 (is a class's column missing?)"
    text = f"The scores of {name} are not probabilities: {cause}. The highest still picks the class."
    return columns, False, [Note(text, warns=True)]


def _rounding(columns: list[Array], whole: int) -> float:
    """How far rounding to the decimal places in use can take a sum from its whole."""
    sample = np.concatenate([column[:1000] for column in columns]).astype(float).clip(-1e6, 1e6) / whole
    places = next((at for at in (1, 2, 3) if np.allclose(sample, sample.round(at), 0, 1e-7)), 4)
    return min(len(columns) * 0.501 / 10.0**places, 0.3)


def highest_class(scores: Sequence[Array | None]) -> tuple[Array, int]:
    """Each row's class, where a tie goes to the first, and the number of rows with a tie."""
    (first, best), *others = [(number, own) for number, own in enumerate(scores) if own is not None]
    best, classes, tied = best.copy(), np.full(len(best), first, dtype=np.int8), np.zeros(len(best), dtype=bool)
    for number, own in others:
        higher = own > best
        tied = (tied & ~higher) | (own == best)
        np.maximum(classes, higher.view(np.int8) * np.int8(number), out=classes)
        np.maximum(best, own, out=best)
    return classes, int(np.count_nonzero(tied))
