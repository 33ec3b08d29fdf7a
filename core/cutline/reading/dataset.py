"""The columns in use, read whole and lined up across files."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.progress import Progress, part
from cutline.reading import join, limits
from cutline.reading.cells import cell_text
from cutline.reading.files import Files
from cutline.reading.ids import parse_ids
from cutline.reading.labels import Labels, label_key
from cutline.reading.numbers import Numbers
from cutline.reading.stored import StoredTable
from cutline.reading.table import Cells, LeftOut, Table
from cutline.setup import Wanted
from cutline.statistics.tally import Array
from cutline.text import Caution, Particular, exact, listed

T = TypeVar("T")


@dataclass(eq=False)
class Dataset:
    """One entry for each row of the first file."""

    files: Files
    wanted: Wanted
    row_numbers: "dict[Table, pd.Index[Any]]"  # in each file; 0 where an added file has no such row
    labels: dict[str, Labels] = field(default_factory=dict)
    numbers: dict[str, Numbers] = field(default_factory=dict)
    counts: Array | None = None  # -1 where missing
    ids: Any = None
    unusable: dict[Table, dict[str, Array]] = field(default_factory=dict)  # by cause, the positions it has no case for
    surplus: dict[Table, list[LeftOut]] = field(default_factory=dict)  # rows of added files that have no place here
    notes: list[str] = field(default_factory=list)
    _read_later: dict[tuple[str, type], Any] = field(default_factory=dict)

    @property
    def rows(self) -> "pd.Index[Any]":
        return self.row_numbers[self.files.tables[0]]

    def labels_of(self, progress: Progress, name: str) -> Labels:
        """Of a column that was not wanted at first."""
        return self._another(progress, name, Labels, lambda column: self.as_labels(column, "group"))

    def numbers_of(self, progress: Progress, name: str) -> Numbers:
        return self._another(progress, name, Numbers, self.as_numbers)

    def as_read_before(self, progress: Progress, name: str) -> Any:
        """A column that is no longer in use: as it was last read, or else as numbers or plain text."""
        if found := self._read_later.get((name, Numbers)) or self._read_later.get((name, Labels)):
            return found
        column = self._read(progress, name)
        return self.as_numbers(column) if column.dtype.kind == "f" else parse_ids(column)

    def _another(self, progress: Progress, name: str, kind: type[T], parse: "Callable[[pd.Series[Any]], T]") -> T:
        if (name, kind) not in self._read_later:
            self._read_later[name, kind] = parse(self._read(progress, name))
        found: T = self._read_later[name, kind]
        return found

    def _read(self, progress: Progress, name: str) -> "pd.Series[Any]":
        table, own_name = self.files.columns[name]
        return self.lined_up(table, table.read(progress, [own_name]), name)

    def lined_up(self, table: Table, cells: Cells, name: str) -> "pd.Series[Any]":
        column = cells.frame[self.files.columns[name][1]].rename(name)
        if cells.not_cases:
            column = column.drop(list(cells.not_cases))
        if column.index.equals(self.row_numbers[table]):
            return column
        return (column.astype(object) if column.dtype.kind == "b" else column).reindex(self.row_numbers[table])

    def as_labels(self, column: "pd.Series[Any]", role: Field) -> Labels:
        table, own_name = self.files.columns[str(column.name)]
        return table.as_labels(column, own_name, role)

    def as_numbers(self, column: "pd.Series[Any]") -> Numbers:
        table, own_name = self.files.columns[str(column.name)]
        return table.as_numbers(column, own_name)


def load_dataset(progress: Progress, files: Files, wanted: Wanted, known: Dataset | None = None) -> Dataset:
    if known and (known.files, known.wanted) == (files, wanted):
        return known
    first, *added = files.tables
    added = [table for table in added if not isinstance(table, StoredTable)]  # those are paired already
    if added and not (wanted.id or files.by_row_order):
        raise CutlineError(
            "Several files need an ID column to pair their rows.",
            "Name it with --id, or give --by-row-order if the rows are in the same order in each.",
            field="id",
        )
    used = wanted.names
    keys = {table: files.key_of(table, wanted.id) for table in (first, *added) if wanted.id and not files.by_row_order}
    cells = {}
    for done, table in enumerate(files.tables):
        own = {name: own_name for name, (owner, own_name) in files.columns.items() if owner is table and name in used}
        repeated = [name for name in table.names if table is not first and name in {*wanted.labels, wanted.truth}]
        names = {*own.values(), *repeated, *([keys[table]] if table in keys else table.names[:1]) * bool(added)}
        may_be_numbers = {own[name] for name in own if name != wanted.id} - {keys.get(table)}
        cells[table] = table.read(part(progress, done, len(files.tables)), names, may_be_numbers)

    dataset = Dataset(files, wanted, {first: cells[first].frame.index})
    dataset.notes += [note for table in files.tables for note in table.notes]
    by_cause: dict[str, list[int]] = {}
    for row, cause in cells[first].not_cases.items():
        by_cause.setdefault(cause, []).append(row)
    dataset.unusable[first] = {cause: dataset.rows.get_indexer(pd.Index(rows)) for cause, rows in by_cause.items()}
    for table in files.tables:
        if isinstance(table, StoredTable):
            dataset.row_numbers[table] = dataset.rows
            dataset.unusable[table], dataset.surplus[table] = table.unusable, table.surplus
    for table in added:
        _pair(dataset, table, cells, keys)

    def column(name: str) -> "pd.Series[Any]":
        progress(1.0)
        table = files.columns[name][0]
        return dataset.lined_up(table, cells[table], name)

    for name in sorted(wanted.labels):
        dataset.labels[name] = dataset.as_labels(column(name), "truth" if name == wanted.truth else "models")
    for name in sorted(wanted.numbers):
        dataset.numbers[name] = dataset.as_numbers(column(name))
    if wanted.count:
        dataset.counts = _counts(dataset.as_numbers(column(wanted.count)), wanted.count, dataset.rows)
    if wanted.id:
        dataset.ids = parse_ids(column(wanted.id))
    for table in added:
        _compare_namesakes(dataset, table, cells[table])
    return dataset


def _pair(dataset: Dataset, table: Table, cells: dict[Table, Cells], keys: dict[Table, str]) -> None:
    first = dataset.files.tables[0]
    frame = cells[table].frame.drop(list(cells[table].not_cases))
    if keys:
        first_ids = parse_ids(cells[first].frame[keys[first]])
        pairing = join.by_id(first_ids, parse_ids(frame[keys[table]]), first.name, table.name)
    else:
        is_case = ~dataset.rows.isin(list(cells[first].not_cases))
        pairing = join.by_row_order(is_case, len(frame), first.name, table.name)
    dataset.row_numbers[table] = pd.Index(np.append(frame.index, 0)[pairing.partner])
    dataset.unusable[table] = pairing.unpaired
    surplus = [(cause, frame.index[rows].to_numpy()) for cause, rows in pairing.surplus.items() if len(rows)]
    surplus += [(cause, np.array([row])) for row, cause in cells[table].not_cases.items()]
    dataset.surplus[table] = [LeftOut(cause, table.name, rows, len(rows)) for cause, rows in surplus]
    dataset.notes.append(Particular(pairing.report))


def _compare_namesakes(dataset: Dataset, table: Table, cells: Cells) -> None:
    """A column that two files both have is taken from the first. If their outcomes differ, the pairing is in doubt."""
    for name, (owner, own_name) in dataset.files.columns.items():
        if owner is not table or name == own_name:
            continue
        if own_name in dataset.labels:
            both = dataset.labels[own_name], dataset.as_labels(dataset.lined_up(table, cells, name), "truth")
            known = sorted({label_key(label) for labels in both for label in labels.names})
            ours, theirs = (labels.mapped([known.index(key) for key in labels.keys], np.nan) for labels in both)
        elif own_name == dataset.wanted.truth:
            ours = dataset.numbers[own_name].values
            theirs = dataset.as_numbers(dataset.lined_up(table, cells, name)).values
        else:
            if own_name in dataset.numbers:
                text = f'"{own_name}" is the column of the first file that has it; the other is "{name}".'
                dataset.notes.append(text)
            continue
        if differing := int((~np.isclose(ours, theirs, 1e-6, 0) & ~np.isnan(ours) & ~np.isnan(theirs)).sum()):
            text = f'"{own_name}" differs from "{name}" in {differing:,} of the paired rows. The first was used.'
            dataset.notes.append(Caution(text))


def _counts(numbers: Numbers, name: str, rows: "pd.Index[Any]") -> Array:
    values = numbers.values.astype(float)
    wrong = ~np.isnan(values) & ((values < 0) | (values != np.floor(values)) | np.isinf(values))
    if wrong.any() or len(numbers.unreadable):
        at = wrong.argmax() if wrong.any() else numbers.unreadable.index[0]
        held = exact(values[at]) if wrong.any() else cell_text(numbers.unreadable.iloc[0])
        raise CutlineError(
            f'Column "{name}" holds {listed([held])} in row {rows[at]}, but a count is a whole number, 0 or more.',
            field="count",
        )
    if np.nansum(values) > limits.CASES:
        raise CutlineError(f'The counts in "{name}" total more than {limits.CASES:.0e}, the limit.', field="count")
    return np.where(np.isnan(values), -1, values).astype(np.int64)
