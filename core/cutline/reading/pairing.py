"""Which rows of a long table are one case, and which model each belongs to. Arrays have an entry for each row."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.reading.cells import cell_text, distinct_values, is_missing, is_text
from cutline.reading.ids import any_repeated, parse_ids
from cutline.reading.labels import natural_order
from cutline.statistics.tally import Array
from cutline.text import label_key

WORTH_SHORT_CUTS = 100  # rows
_PACKED = re.compile(r"(?i)fold\d+[._ ]?(rep(?:eat)?\d+)|(rep(?:eat)?\d+)[._ ]?fold\d+").fullmatch


class Coded(NamedTuple):
    codes: Array  # -1 where the cell is blank
    names: Any  # the text or whole number of each code, as a sequence


class Grid(NamedTuple):
    """Rows that come in a regular order. A row's position is its model's start plus its case's offset."""

    starts: range
    offsets: range

    def rows(self, start: int) -> slice:
        return slice(start, start + self.offsets[-1] + 1, self.offsets.step)

    def cases(self) -> Array:
        """The number of each row's case."""
        return np.arange(len(self.starts) * len(self.offsets), dtype=np.int32) // self.offsets.step % len(self.offsets)

    def agrees_in(self, column: "pd.Series[Any]") -> bool:
        """Whether each model has the very same cells as the one before."""
        if (step := self.offsets.step) > 1 and is_text(column) and not column.hasnans:  # text is slow to step through
            changes = np.flatnonzero(np.asarray(column.array[1:] != column.array[:-1], bool)) + 1
            return not (changes % step).any()
        return all(_are_same(column, self.rows(one), self.rows(other)) for one, other in pairwise(self.starts))


def grid_of(naming: Sequence["pd.Series[Any]"], most: int) -> Grid | None:
    """Where at most so many models have a block of rows each, or take turns. That needs no hashing to verify."""
    if (size := len(naming[0])) < 2:
        return None

    def are_same(one: slice, other: slice) -> bool:
        return all(_are_same(column, one, other) for column in naming)

    def is_like_first(at: int) -> bool:
        return are_same(slice(1), slice(at, at + 1))

    if is_like_first(1):
        cases = bisect_left(range(size), True, key=lambda at: not is_like_first(at))
        grid = Grid(range(0, size, cases), range(cases))
        lag, stretches = 1, grid.starts
    else:
        models = next(filter(is_like_first, range(2, min(size, most + 1))), size)
        grid = Grid(range(models), range(0, size, models))
        lag, stretches = models, range(0, size, size)
    if not (1 < len(grid.starts) <= most and len(grid.starts) * len(grid.offsets) == size):
        return None
    ends = ((at, at + stretches.step) for at in stretches)  # within each, the names repeat after `lag` rows
    return grid if all(are_same(slice(start, end - lag), slice(start + lag, end)) for start, end in ends) else None


def _are_same(column: "pd.Series[Any]", one: slice, other: slice) -> bool:
    """It may say no for blanks, and always does for a mix of types, in which 1 would equal True."""
    if isinstance(column.dtype, np.dtype):
        cells = column.to_numpy()
        return column.dtype != object and np.array_equal(cells[one], cells[other])
    return bool(column.array[one].equals(column.array[other]))


def coded(column: "pd.Series[Any]") -> Coded:
    """Values are compared as IDs are. Only the different ones are parsed."""
    codes, distinct = _distinct(column)
    values = pd.Series(distinct)
    if values.dtype.kind in "iu":
        return Coded(codes, values.array)
    texts = parse_ids(values).to_pandas()
    if texts.array.equals(values.array):
        return Coded(codes, texts.array)
    merged, names = pd.factorize(texts)
    return Coded(np.append(merged, -1)[codes], names)


def _distinct(column: "pd.Series[Any]") -> tuple[Array, Any]:
    """Long form mostly has its keys rising, in runs, or over and over. Comparing is quicker than hashing."""
    if len(column) < WORTH_SHORT_CUTS or not (is_text(column) or column.dtype.kind in "iu") or column.hasnans:
        return distinct_values(column)
    cells: Any = column.array if is_text(column) else column.to_numpy()
    if cells[0] == cells[1]:
        starts = np.flatnonzero(np.append(True, np.asarray(cells[1:] != cells[:-1], bool)))
        codes, distinct = distinct_values(column.take(starts))
        return np.repeat(codes, np.diff(starts, append=len(cells))), distinct
    period = int(np.asarray(cells[1:] == cells[0], bool).argmax()) + 1
    if period == 1 and (not any_repeated(parse_ids(column)) if is_text(column) else (cells[:-1] < cells[1:]).all()):
        return np.arange(len(cells)), cells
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
    names = list(map(str, folds.names))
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
            if (seen_in[own[own >= 0]] == repeat).any():
                repeat += 1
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
