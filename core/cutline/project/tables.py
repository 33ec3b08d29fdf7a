"""The columns in use, to and from a Parquet table and the JSON that describes it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.project.places import Places, located, note_place
from cutline.project.schema import StoredColumn, StoredData, StoredNote, StoredSource
from cutline.reading.dataset import Dataset
from cutline.reading.days import Dates
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.reading.source import Source
from cutline.reading.stored import Remarks, StoredTable
from cutline.reading.table import LeftOut
from cutline.statistics.tally import Array
from cutline.vocabulary import Vocabulary

ROW = "row"


def describe_files(files: Files) -> StoredData:
    """The tables' names and layouts, without their places or any of their content."""
    sources = [StoredSource(table.name, None, table.source.layout) for table in files.tables]
    return StoredData(sources, files.by_row_order, files.keys)


def pack(dataset: Dataset, columns: dict[str, Any], folder: Path, places: Places) -> tuple[StoredData, Any]:
    data, arrays = describe_files(dataset.files), {ROW: pa.array(dataset.rows.to_numpy(dtype=np.int64))}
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
        for name in (name for name in columns if dataset.files.columns[name][0] is table):
            values, stored = columns[name], StoredColumn(name, f"c{len(arrays)}")
            if isinstance(values, Labels):
                stored.notes = _stored_notes(values.notes)
                codes = pa.array(values.codes, mask=values.codes < 0)
                values = pa.DictionaryArray.from_arrays(codes, pa.array(values.names, pa.string()))
            elif isinstance(values, Numbers):
                stored.notes = _stored_notes(values.notes)
                stored.is_date = isinstance(values, Dates) and not values.are_day_numbers
                stored.below, stored.above = values.below.tolist(), values.above.tolist()
                for position, text in zip(values.texts.index.tolist(), values.texts.tolist(), strict=True):
                    stored.unreadable.setdefault(text, []).append(position)
                values = pa.array(values.values)
            arrays[stored.field] = values
            source.columns.append(stored)
    return data, pa.table(arrays)


def unpack(data: StoredData, parquet: Any, folder: Path, places: Places) -> Files:
    frame, tables = parquet.replace_schema_metadata().to_pandas(split_blocks=True), list[StoredTable]()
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

    for source in data.sources:
        own = frame[[column.field for column in source.columns]].set_axis([c.name for c in source.columns], axis=1)
        if own.columns.has_duplicates:
            raise CutlineError("it holds a column twice")
        if any(column.is_date and own[column.name].dtype.kind != "f" for column in source.columns):
            raise CutlineError("its dates are no numbers of days")
        tables.append(
            StoredTable(
                source.name,
                Source(located(source, folder, places), layout=source.layout),
                source.sha256,
                own,
                {column.name: remarks(column) for column in source.columns},
                {cause: positions(rows) for cause, rows in source.unusable.items()},
                [
                    LeftOut(cause, source.name, np.array(rows), len(rows))
                    for cause, rows in source.surplus.items()
                    if rows
                ],
                () if tables else _notes(data.notes),
                [column.name for column in source.columns if column.is_date],
            )
        )
    return Files(tuple(tables), data.by_row_order, data.keys)


def _stored_notes(notes: Iterable[Note]) -> list[StoredNote]:
    def stored(note: Note) -> StoredNote:
        text = Vocabulary.MODEL.of(note.text)  # the format holds one wording
        if note.is_private:
            return StoredNote(text, "particular")
        return StoredNote(text, "caution" if note.warns else "plain")

    return list(map(stored, notes))


def _notes(stored: list[StoredNote]) -> tuple[Note, ...]:
    return tuple(Note(note.text, note.kind == "caution", is_private=note.kind == "particular") for note in stored)
