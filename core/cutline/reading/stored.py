"""A table out of a project: columns that have been read and lined up already, and are not interpreted again."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from cutline.errors import Field
from cutline.progress import Progress
from cutline.reading.labels import Labels, parse_labels
from cutline.reading.numbers import Numbers, parse_numbers
from cutline.reading.source import Layout, Source
from cutline.reading.table import PREVIEW_ROWS, Cells, LeftOut, Table
from cutline.statistics.tally import Array


class Remarks(NamedTuple):
    """What reading a column found out, besides its values."""

    notes: tuple[str, ...]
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
        notes: tuple[str, ...],
    ) -> None:
        super().__init__(Source())
        self.name, self.source, self.layout, self.checksum, self.notes = name, source, Layout(), checksum, notes
        self.names, self.head = list(frame.columns), frame.head(PREVIEW_ROWS)
        self.unusable, self.surplus = unusable, surplus
        self._frame, self._remarks = frame, remarks

    def read(self, progress: Progress, names: Collection[str], numbers: Collection[str] = ()) -> Cells:
        return self._read(progress, [name for name in self.names if name in names], numbers)

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        return Cells(self._frame[names])

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        labels = parse_labels(column, {}, role)
        return labels if column.dtype.kind == "f" else replace(labels, notes=self._remarks[own_name].notes)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        numbers = parse_numbers(column, self.decimal)
        return replace(numbers, **self._remarks[own_name]._asdict()) if column.dtype.kind == "f" else numbers
