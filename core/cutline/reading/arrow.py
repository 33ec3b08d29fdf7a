"""Parquet and Feather."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import limits, memory
from cutline.reading.cells import cell_text
from cutline.reading.columnar import ColumnarTable
from cutline.reading.dates import date_texts
from cutline.reading.lists import holds_lists
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Cells, damaged, protected

BATCH_ROWS = 2**17
# An unknown time zone is a LookupError, and a year beyond 9999 any of the others.
_CONVERSION_ERRORS = (pa.ArrowException, ArithmeticError, LookupError, NotImplementedError, ValueError)


class ArrowTable(ColumnarTable):
    """`kind` is parquet, feather, feather 1 or stream. Columns are taken by position, as names may repeat."""

    def __init__(self, source: Source, kind: str) -> None:
        super().__init__(source)
        self._kind = kind
        with self._file() as file:
            stored_names, self._rows = self._shape(file)
            self._declare(stored_names, self._rows)
            first: list[Any] = []
            for batch in self._batches(file, list(range(len(self.names))), PREVIEW_ROWS):
                first.append(batch)
                if sum(map(len, first)) >= PREVIEW_ROWS:
                    break
        shown = {}
        for name, column in zip(self.names, self._joined(first).slice(0, PREVIEW_ROWS).columns, strict=True):
            cells = _converted(column)
            shown[name] = pd.Series([""] * len(column)) if cells is None else cells
        self.head = self._numbered(pd.DataFrame(shown), self.names)

    @contextmanager
    def _file(self) -> Iterator[Any]:
        try:
            with pa.OSFile(str(self._path)) as file:
                yield file
        except MemoryError as error:
            if re.search(r"size \d{15}", str(error)):  # no real column declares 100 TB
                raise damaged(self.name, error) from None
            raise
        except pa.ArrowNotImplementedError as error:
            raise CutlineError(f"{self.name} uses a feature that Cutline cannot read ({error}).") from None
        except (pa.ArrowException, OSError, UnicodeError) as error:
            if "decrypt" in str(error).lower():
                raise protected(self.name) from None
            if isinstance(error, OSError):
                raise
            raise damaged(self.name, error) from None

    def _shape(self, file: Any) -> tuple[list[str], int]:
        if self._kind == "parquet":
            parquet = _parquet(file)
            return parquet.schema_arrow.names, parquet.metadata.num_rows
        schema = (_feather_1(file, None) if self._kind == "feather 1" else self._ipc(file, [])).schema
        return schema.names, sum(map(len, self._batches(file, [0], BATCH_ROWS))) if schema.names else 0

    def _ipc(self, file: Any, positions: list[int]) -> Any:
        file.seek(0)
        opener = pa.ipc.open_stream if self._kind == "stream" else pa.ipc.open_file
        return opener(file, options=pa.ipc.IpcReadOptions(included_fields=positions))

    def _batches(self, file: Any, positions: list[int], rows: int) -> Iterator[Any]:
        if self._kind == "parquet":
            # A name brings every column that has it.
            stored = self._stored_names
            wanted = [(stored[at], stored[:at].count(stored[at])) for at in positions]
            for batch in _parquet(file).iter_batches(rows, columns=list(dict.fromkeys(name for name, _ in wanted))):
                yield batch.select([batch.schema.get_all_field_indices(name)[nth] for name, nth in wanted])
        elif self._kind == "feather 1":
            yield from _feather_1(file, positions).to_batches()
        elif self._kind == "stream":
            yield from self._ipc(file, positions)
        else:
            reader = self._ipc(file, positions)
            yield from map(reader.get_batch, range(reader.num_record_batches))

    def _joined(self, batches: list[Any]) -> Any:
        if not batches:
            raise CutlineError(f"{self.name} has no rows of data.")
        return pa.Table.from_batches(batches)

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        memory.check_room_for_rows(self.name, self._rows, len(names))
        if not names:
            return Cells(pd.DataFrame(index=pd.RangeIndex(1, self._rows + 1)))
        batches, rows = [], 0
        with self._file() as file:
            for batch in self._batches(file, list(map(self.names.index, names)), BATCH_ROWS):
                batches.append(batch)
                limits.check_shape(self.name, rows := rows + len(batch))
                progress(rows / max(rows, self._rows))
        columns = {}
        for name, column in zip(names, self._joined(batches).columns, strict=True):
            if (cells := _converted(column)) is None:
                raise CutlineError(
                    f'Column "{name}" of {self.name} holds values that Cutline cannot read ({column.type}). '
                    "Choose another column, or save this one as numbers or text."
                )
            columns[name] = cells
        frame = self._numbered(pd.DataFrame(columns, copy=False), names)
        return Cells(frame, self._footer(frame))


def _parquet(file: Any) -> Any:
    import pyarrow.parquet

    # In nanoseconds, Spark's and Hive's dates beyond 2262 would wrap around to other dates.
    return pyarrow.parquet.ParquetFile(file, coerce_int96_timestamp_unit="us")


def _feather_1(file: Any, positions: list[int] | None) -> Any:
    import pyarrow.feather

    # For this module alone, and it stays: catch_warnings would swap the filters of every thread.
    warnings.filterwarnings("ignore", "Feather V1", DeprecationWarning, re.escape(__name__))
    return pyarrow.feather.read_table(file, positions)


def _converted(column: Any) -> "pd.Series[Any] | None":
    """As pandas holds it, or else as text; None if it can be neither."""
    for convert in (_as_pandas, _as_text):
        try:
            return convert(column)
        except MemoryError:
            raise
        except _CONVERSION_ERRORS:
            continue
    return None


def _as_pandas(column: Any) -> "pd.Series[Any]":
    if pa.types.is_dictionary(column.type) and pa.types.is_temporal(column.type.value_type):
        column = column.cast(column.type.value_type)
    column.validate(full=True)  # text that is not UTF-8 would fail only once it is shown
    if holds_lists(column.type):  # an object for each row would take a hundred times as long
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    cells: pd.Series[Any] = column.to_pandas(integer_object_nulls=True)
    if cells.dtype.kind in "mM":  # and so would these
        cell_text(cells.min())
        cell_text(cells.max())
    return cells


def _as_text(column: Any) -> "pd.Series[Any]":
    import pyarrow.compute

    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        if getattr(column.type, "tz", None):
            with suppress(pa.ArrowInvalid):  # in an unknown zone, it stays in UTC
                column = pyarrow.compute.local_timestamp(column)
            column = column.cast(pa.timestamp(column.type.unit))
        return pd.Series(date_texts(column.to_numpy()), dtype="str")
    if column.type in (pa.string(), pa.large_string()):
        column = column.cast(pa.binary() if column.type == pa.string() else pa.large_binary())
    else:
        column.validate(full=True)
        column = column.cast(pa.large_string()).cast(pa.large_binary())
    column.validate(full=True)  # in a damaged file, the cells may point anywhere
    cells = column.to_pylist()
    return pd.Series([cell and cell.decode(errors="backslashreplace") for cell in cells], dtype=object)
