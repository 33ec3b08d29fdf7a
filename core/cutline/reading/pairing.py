"""Which rows of a long table are one case, and which model each belongs to. Arrays have an entry for each row."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.reading.cells import cell_text, distinct_values, is_missing, is_text
from cutline.reading.ids import parse_ids
from cutline.reading.labels import natural_order
from cutline.statistics.tally import Array
from cutline.text import label_key

WORTH_SHORT_CUTS = 100  # rows
_PACKED = re.compile(r"(?i)fold\d+[._ ]?(rep(?:eat)?\d+)|(rep(?:eat)?\d+)[._ ]?fold\d+").fullmatch


class Coded(NamedTuple):
    codes: Array  # -1 where the cell is blank
    names: Any  # the text of each code, as a sequence


def coded(column: "pd.Series[Any]") -> Coded:
    """Values are compared as IDs are. Only the different ones are parsed."""
    codes, distinct = _distinct(column)
    values = pd.Series(distinct)
    texts = parse_ids(values).to_pandas()
    if values.dtype.kind in "iu" or texts.array.equals(values.array):
        return Coded(codes, texts.array)
    merged, names = pd.factorize(texts)
    return Coded(np.append(merged, -1)[codes], names)


def _distinct(column: "pd.Series[Any]") -> tuple[Array, Any]:
    """Long form mostly has its keys in runs, or the same ones over and over. Comparing is quicker than hashing."""
    if len(column) < WORTH_SHORT_CUTS or not (is_text(column) or column.dtype.kind in "iu") or column.hasnans:
        return distinct_values(column)
    cells: Any = column.array if is_text(column) else column.to_numpy()
    if cells[0] == cells[1]:
        starts = np.flatnonzero(np.append(True, np.asarray(cells[1:] != cells[:-1], bool)))
        codes, distinct = distinct_values(column.take(starts))
        return np.repeat(codes, np.diff(starts, append=len(cells))), distinct
    period = int(np.asarray(cells[1:] == cells[0], bool).argmax()) + 1
    if not np.asarray(cells[period:] == cells[:-period], bool).all():
        return distinct_values(column)
    codes, distinct = distinct_values(column.iloc[:period])
    return np.tile(codes, len(cells) // period + 1)[: len(cells)], distinct


def combined(columns: Sequence[Array]) -> Array:
    """A code for each combination of codes that occurs, from 0; -1 where any is."""
    codes = columns[0]
    for more in columns[1:]:
        is_known = (codes >= 0) & (more >= 0)
        both = codes.astype(np.int64) * (int(more.max()) + 1) + more
        codes = np.full(len(both), -1, np.int64)
        codes[is_known] = pd.factorize(both[is_known])[0]
    return codes


def first_rows(codes: Array) -> Array:
    """For each code, the position at which it first occurs; the number of rows if it does not."""
    first = np.full(int(codes.max()) + 2, len(codes), np.int64)
    first[codes[::-1]] = np.arange(len(codes) - 1, -1, -1)  # the last assignment to a place stands
    return first[:-1]


def turns(codes: Array) -> Array:
    """How many earlier rows have the same code."""
    found: Array = pd.Series(codes).groupby(codes).cumcount().to_numpy()
    return found


def are_packed(folds: Sequence[str]) -> bool:
    """As caret's Fold1.Rep2 is."""
    return bool(len(folds)) and all(_PACKED(fold) for fold in folds)


def repeats_in(folds: Coded, cases: Array | None) -> Coded | None:
    """The repeat that each fold belongs to: by its name or, as mlr3 numbers folds on, by when a case comes again.

    `cases` have another code for each model, as models may not share their folds.
    """
    names = list(folds.names)
    if are_packed(names):
        repeats = [found[1] or found[2] for found in map(_PACKED, names) if found]
    elif cases is None or not all(name.isdigit() for name in names):
        return None
    else:
        order = np.argsort(folds.codes, kind="stable")
        ends = np.searchsorted(folds.codes[order], np.arange(len(names) + 1))
        seen_in, repeat, repeats = np.zeros(int(cases.max()) + 2, np.int64), 1, [""] * len(names)
        for fold in sorted(range(len(names)), key=lambda at: natural_order(names[at])):
            own = cases[order[ends[fold] : ends[fold + 1]]]
            repeat += bool((seen_in[own[own >= 0]] == repeat).any())
            seen_in[own], repeats[fold] = repeat, str(repeat)
        if len(sizes := set(Counter(repeats).values())) > 1 or sizes == {1}:
            return None  # those are no rounds of cross-validation, but cases that are there twice
    codes, distinct = pd.factorize(np.array(repeats, dtype=object))
    return Coded(np.append(codes, -1)[folds.codes], distinct) if len(distinct) > 1 else None


def differing(column: "pd.Series[Any]", leaders: Array) -> Array:
    """The positions of the cells that say something else than the cell at their leader's position."""
    if column.dtype.kind == "f":
        values = column.to_numpy(dtype=float, na_value=np.nan)
        rows: Array = np.flatnonzero(values != values[leaders])
        return rows.compress(~np.isclose(values[rows], values[leaders[rows]], rtol=1e-6, atol=0, equal_nan=True))
    codes, distinct = distinct_values(column)
    codes = codes.astype(np.int8) if len(distinct) < 128 else codes  # to be looked up in the cache
    rows = np.flatnonzero(codes != codes.take(leaders))
    if len(rows):
        texts = map(cell_text, distinct)
        keys = np.array([*("" if is_missing(text) else label_key(text) for text in texts), ""], dtype=object)
        codes = pd.factorize(keys)[0][codes]
    return rows.compress(codes[rows] != codes[leaders[rows]])
