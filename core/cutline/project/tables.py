"""The columns in use, to and from a Parquet table and the JSON that describes it."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import unwatched
from cutline.project.contents import Data
from cutline.project.places import Places, located, note_place
from cutline.project.schema import StoredColumn, StoredData, StoredNote, StoredSource
from cutline.reading.days import Dates
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.reading.source import Source
from cutline.reading.stored import Remarks, StoredTable
from cutline.reading.table import LeftOut, Table
from cutline.statistics.tally import Array
from cutline.vocabulary import Vocabulary

ROW = "row"


def describe_files(files: Files) -> StoredData:
    """The tables' names and layouts, without their places or any of their content."""
    sources = [StoredSource(table.name, None, table.source.layout) for table in files.tables]
    return StoredData(sources, files.by_row_order, files.keys)


def pack(held: Data, folder: Path, places: Places) -> tuple[StoredData, Any]:
    dataset = held.dataset
    data, arrays = describe_files(dataset.files), {ROW: pa.array(dataset.rows.to_numpy(dtype=np.int64))}

    def stored_columns(columns: Mapping[str, Any], table: Table) -> list[StoredColumn]:
        stored = []
        for name in (name for name in columns if dataset.files.columns[name][0] is table):
            field = f"c{len(arrays)}"
            column, arrays[field] = _packed(name, field, columns[name])
            column.origin = table.origins.get(dataset.files.columns[name][1])
            stored.append(column)
        return stored

    data.notes = _stored_notes(dataset.notes)
    if len(data.sources) > 1 and not (dataset.request.id or data.by_row_order):  # the join's report quotes IDs
        data.notes = [note for note in data.notes if note.kind != "particular"]
    for table, source in zip(dataset.files.tables, data.sources, strict=True):
        source.sha256 = table.checksum
        if table.source.path:
            note_place(source, table.source.path, folder, places)
        source.unusable = {cause: rows.tolist() for cause, rows in dataset.unusable[table].items()}
        for group in dataset.surplus.get(table, []):
            source.surplus.setdefault(group.cause, []).extend(group.row_numbers.tolist())
        source.columns = stored_columns(held.columns, table)
        source.second_readings = stored_columns(held.second_readings, table)
    return data, pa.table(arrays)


def _packed(name: str, field: str, values: Any) -> tuple[StoredColumn, Any]:
    """A column's description, and its Arrow array."""
    if isinstance(values, Labels):
        codes = pa.array(values.codes, mask=values.codes < 0)
        labels = pa.DictionaryArray.from_arrays(codes, pa.array(values.names, pa.string()))
        return StoredColumn(name, field, _stored_notes(values.notes)), labels
    if isinstance(values, Numbers):
        values = values.unconverted or values
        stored = StoredColumn(name, field, _stored_notes(values.notes))
        stored.is_date = isinstance(values, Dates) and not values.are_day_numbers
        stored.below, stored.above = values.below.tolist(), values.above.tolist()
        for position, text in zip(values.texts.index.tolist(), values.texts.tolist(), strict=True):
            stored.unreadable.setdefault(text, []).append(position)
        return stored, pa.array(values.values)
    return StoredColumn(name, field), values  # IDs


class _ProjectTable(StoredTable):
    """Where it is asked for a column in the way of its second reading, it gives that."""

    second_readings: StoredTable | None = None

    def _holder(self, column: "pd.Series[Any]", name: str, as_labels: bool) -> tuple[StoredTable, "pd.Series[Any]"]:
        if (second := self.second_readings) is not None and name in second.names:
            cells = second.read(unwatched, [name]).frame[name]
            if (cells.dtype.kind != "f") == as_labels:
                return second, cells.rename(str(column.name))
        return self, column

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        return StoredTable.as_labels(*self._holder(column, own_name, as_labels=True), own_name, role)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        return StoredTable.as_numbers(*self._holder(column, own_name, as_labels=False), own_name)

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        return StoredTable.as_dates(*self._holder(column, own_name, as_labels=False), own_name)


def unpack(data: StoredData, parquet: Any, folder: Path, places: Places) -> Files:
    frame = parquet.replace_schema_metadata().to_pandas(split_blocks=True)
    numbers = frame[ROW].to_numpy(dtype=np.int64)
    if not len(numbers) or (np.diff(numbers) <= 0).any():
        raise CutlineError("its rows are out of order")
    is_unbroken = numbers[-1] - numbers[0] == len(numbers) - 1
    frame.index = pd.RangeIndex(numbers[0], numbers[-1] + 1) if is_unbroken else pd.Index(numbers)

    def positions(stored: list[int]) -> Array:
        if max(stored, default=0) >= len(frame):
            raise CutlineError("it names a row that it does not hold")
        return np.array(stored, dtype=np.int64)

    def remarks(column: StoredColumn) -> Remarks:
        texts = {at: text for text, rows in column.unreadable.items() for at in positions(rows).tolist()}
        return Remarks(
            _notes(column.notes),
            pd.Series(texts, dtype="str").sort_index(),
            positions(column.below),
            positions(column.above),
        )

    def table_of(source: StoredSource, columns: list[StoredColumn]) -> _ProjectTable:
        own = frame[[column.field for column in columns]].set_axis([column.name for column in columns], axis=1)
        dates = [column.name for column in columns if column.is_date]
        if own.columns.has_duplicates:
            raise CutlineError("it holds a column twice")
        if any(own[name].dtype.kind != "f" for name in dates):
            raise CutlineError("its dates are no numbers of days")
        return _ProjectTable(
            source.name,
            Source(located(source, folder, places), layout=source.layout),
            source.sha256,
            own,
            {column.name: remarks(column) for column in columns},
            {cause: positions(rows) for cause, rows in source.unusable.items()},
            [LeftOut(cause, source.name, np.array(rows), len(rows)) for cause, rows in source.surplus.items() if rows],
            _notes(data.notes) if source is data.sources[0] else (),
            dates,
        )

    tables = [table_of(source, source.columns) for source in data.sources]
    for table, source in zip(tables, data.sources, strict=True):
        table.origins = {column.name: column.origin for column in source.columns if column.origin}
        if source.second_readings:
            table.second_readings = table_of(source, source.second_readings)
    return Files(tuple(tables), data.by_row_order, data.keys)


def _stored_notes(notes: Iterable[Note]) -> list[StoredNote]:
    def stored(note: Note) -> StoredNote:
        text = Vocabulary.MODEL.of(note.text)  # the format holds one wording
        if note.is_private:
            return StoredNote(text, "particular", note.warns, Vocabulary.MODEL.of(note.in_general))
        return StoredNote(text, "caution" if note.warns else "plain")

    return list(map(stored, notes))


def _notes(stored: list[StoredNote]) -> tuple[Note, ...]:
    return tuple(
        Note(
            note.text,
            warns=note.warns or note.kind == "caution",
            is_private=note.kind == "particular",
            in_general=note.in_general,
        )
        for note in stored
    )
