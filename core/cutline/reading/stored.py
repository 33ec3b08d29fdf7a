"""A table out of a project: columns that have been read and lined up already, and are not interpreted again."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.cells import cell_text
from cutline.reading.days import Dates, shown_days
from cutline.reading.labels import Labels, parse_labels
from cutline.reading.numbers import Numbers, parse_numbers
from cutline.reading.source import Layout, Source
from cutline.reading.table import PREVIEW_ROWS, Cells, LeftOut, Table
from cutline.statistics.tally import Array


class Remarks(NamedTuple):
    """What reading a column found out, besides its values."""

    notes: tuple[Note, ...]
    texts: "pd.Series[Any]"
    below: Array
    above: Array


class StoredTable(Table):
    """`source` is where it was read from at first, and may not exist here."""

    def __init__(
        self,
        name: str,
        source: Source,
        checksum: str | None,
        frame: pd.DataFrame,
        remarks: Mapping[str, Remarks],
        unusable: dict[str, Array],
        surplus: list[LeftOut],
        notes: tuple[Note, ...],
        dates: Collection[str] = (),
    ) -> None:
        super().__init__(Source())
        self.name, self.source, self.layout, self.checksum, self.notes = name, source, Layout(), checksum, notes
        self.names, self.head = list(frame.columns), frame.head(PREVIEW_ROWS)
        self.head = self.head.assign(**{own: shown_days(self.head[own].to_numpy()) for own in dates})
        self._dates = dates  # held as days
        self.unusable, self.surplus = unusable, surplus
        self._frame, self._remarks = frame, remarks

    def read(self, progress: Progress, names: Collection[str], numbers: Collection[str] = ()) -> Cells:
        return self._read(progress, [name for name in self.names if name in names], numbers)

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        return Cells(self._frame[names])

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        remarks = self._remarks[own_name]
        if own_name in self._dates:
            column = pd.Series(shown_days(column.to_numpy()), column.index, dtype="str", name=column.name)
        if column.dtype.kind == "f":
            return parse_labels(_as_written(column, remarks), {}, role)
        return replace(parse_labels(column, {}, role), notes=remarks.notes)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        if own_name in self._dates:
            raise CutlineError(f'Column "{own_name}" holds dates, and no numbers.', field="time")
        numbers = parse_numbers(column, self.decimal)
        return replace(numbers, **self._remarks[own_name]._asdict()) if column.dtype.kind == "f" else numbers

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        if own_name not in self._dates:
            return super().as_dates(column, own_name)
        return Dates(column.to_numpy(), **self._remarks[own_name]._asdict())


def _as_written(column: "pd.Series[Any]", remarks: Remarks) -> "pd.Series[Any]":
    """Numbers with their texts back in place: "<5" is held as the number just below 5."""
    values = column.to_numpy()
    has_value: Array = ~np.isnan(values[remarks.texts.index.to_numpy(dtype=int)])
    texts = remarks.texts[has_value]  # the others were answered as missing
    if not (len(remarks.below) or len(remarks.above) or len(texts)):
        return column
    cells = column.to_numpy(dtype=object, copy=True)
    for sign, rows, towards_limit in (("<", remarks.below, np.inf), (">", remarks.above, -np.inf)):
        cells[rows] = [sign + cell_text(limit) for limit in np.nextafter(values[rows], towards_limit).tolist()]
    cells[texts.index.to_numpy(dtype=int)] = texts.to_numpy(dtype=object)
    return pd.Series(cells, index=column.index, name=column.name)
