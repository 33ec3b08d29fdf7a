"""The columns in use, to and from a Parquet table and the JSON that describes it."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.project.schema import StoredColumn, StoredData, StoredNote, StoredSource
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.reading.source import Source
from cutline.reading.stored import Remarks, StoredTable
from cutline.reading.table import LeftOut
from cutline.setup import Setup
from cutline.statistics.tally import Array
from cutline.text import Caution, Particular

ROW = "row"
NOTE_KINDS: dict[Any, type[str]] = {"plain": str, "caution": Caution, "particular": Particular}


def columns_in_use(
    progress: Progress, dataset: Dataset, setup: Setup | None, kept: Collection[str] = ()
) -> dict[str, Any]:
    """By name, `Labels`, `Numbers` or an Arrow array of IDs. With a setup, also its subgroup and split columns."""
    columns: dict[str, Any] = dataset.labels | dataset.numbers
    if dataset.wanted.id:
        columns.setdefault(dataset.wanted.id, dataset.ids)
    if dataset.wanted.count and dataset.counts is not None:
        counts = np.where(dataset.counts < 0, np.nan, dataset.counts)
        columns[dataset.wanted.count] = Numbers(counts, pd.Series([], dtype="str"))
    if setup and setup.split and setup.split.column not in columns:
        columns[setup.split.column] = dataset.labels_of(progress, setup.split.column)
    if setup and (grouping := setup.grouping) and grouping.column in dataset.files.columns.keys() - columns.keys():
        read = dataset.numbers_of if grouping.cuts else dataset.labels_of
        columns[grouping.column] = read(progress, grouping.column)
    for name in (dataset.files.columns.keys() & kept) - columns.keys():
        columns[name] = dataset.as_read_before(progress, name)
    return {name: columns[name] for name in dataset.files.columns if name in columns}


def describe_files(files: Files, folder: Path | None = None) -> StoredData:
    """Where the tables came from, without any of their content."""
    sources = []
    for table in files.tables:
        path = table.source.path and table.source.path.absolute()
        sources.append(source := StoredSource(table.name, str(path) if path else None, table.source.layout))
        if path and folder:
            with suppress(ValueError):  # on another drive
                source.from_project = Path(os.path.relpath(path, folder)).as_posix()
    return StoredData(sources, files.by_row_order, files.keys)


def pack(dataset: Dataset, columns: dict[str, Any], folder: Path) -> tuple[StoredData, Any]:
    data, arrays = describe_files(dataset.files, folder), {ROW: pa.array(dataset.rows.to_numpy(dtype=np.int64))}
    data.notes = _stored_notes(dataset.notes)
    for table, source in zip(dataset.files.tables, data.sources, strict=True):
        source.sha256 = table.checksum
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
                stored.below, stored.above = values.below.tolist(), values.above.tolist()
                for position, text in zip(values.texts.index.tolist(), values.texts.tolist(), strict=True):
                    stored.unreadable.setdefault(text, []).append(position)
                values = pa.array(values.values)
            arrays[stored.field] = values
            source.columns.append(stored)
    return data, pa.table(arrays)


def unpack(data: StoredData, parquet: Any, folder: Path) -> Files:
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
        tables.append(
            StoredTable(
                source.name,
                source_of(source, folder),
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
            )
        )
    return Files(tuple(tables), data.by_row_order, data.keys)


def source_of(stored: StoredSource, folder: Path | None = None) -> Source:
    """A source that has moved together with the project is found beside it. Nothing is opened to find out."""
    path = stored.path and Path(stored.path)
    if folder and stored.from_project:
        beside = Path(os.path.normpath(folder / stored.from_project))
        path = beside if beside.anchor == folder.anchor and os.path.exists(beside) else path  # noqa: PTH110
    return Source(path or None, layout=stored.layout)


def _stored_notes(notes: Iterable[str]) -> list[StoredNote]:
    names = {kind: name for name, kind in NOTE_KINDS.items()}
    return [StoredNote(str(note), names[type(note)]) for note in notes]


def _notes(stored: list[StoredNote]) -> tuple[str, ...]:
    return tuple(NOTE_KINDS[note.kind](note.text) for note in stored)
