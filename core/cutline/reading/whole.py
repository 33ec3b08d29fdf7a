"""Formats that can only be read all at once: workbooks, JSON, and a DataFrame given from Python."""

import io
import json
import re
import zipfile
from abc import abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from types import NoneType
from typing import Any

import pandas as pd
import python_calamine as calamine

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import cell_text, looks_numeric
from cutline.reading.encoding import survey
from cutline.reading.header import SEARCHED_ROWS, Grid, column_names, find_header
from cutline.reading.labels import label_key
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Cells, Table, damaged, without_empty_rows
from cutline.text import listed

RECORDS_AT_ONCE = 20_000


class WholeTable(Table):
    _frame: pd.DataFrame | None = None

    def _keep(self, frame: pd.DataFrame) -> None:
        limits.check_shape(self.name, *frame.shape)
        if not len(frame):
            raise CutlineError(f"{self.name} has no rows of data.")
        self._frame, self.names, self.head = frame, list(frame.columns), frame.head(PREVIEW_ROWS).copy()

    def release(self) -> None:
        self._frame = None

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        frame = self._frame if self._frame is not None else self._load(progress)
        return Cells(frame[names], self._footer(frame))

    @abstractmethod
    def _load(self, progress: Progress) -> pd.DataFrame: ...


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    names = column_names([cell_text(name) for name in frame.columns], frame.shape[1])
    return frame.set_axis(names, axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1))


class FrameTable(WholeTable):
    def __init__(self, frame: pd.DataFrame, source: Source, name: str) -> None:
        super().__init__(source)
        self.name = name
        named_index = [level for level in frame.index.names if level is not None and level not in frame.columns]
        self._given = _numbered(frame.reset_index(named_index) if named_index else frame)
        self._keep(self._given)

    def _load(self, progress: Progress) -> pd.DataFrame:
        return self._given


class JsonTable(WholeTable):
    def __init__(self, progress: Progress, source: Source) -> None:
        super().__init__(source)
        self.layout = replace(self.layout, encoding=survey(progress, source, limits.WHOLE_BYTES)[0])
        self._keep(self._load(progress))

    def _load(self, progress: Progress) -> pd.DataFrame:
        with io.TextIOWrapper(self.source.open(), self.layout.encoding) as file:
            text = file.read()
        count, expected = 0, text.count("}") or 1

        def counted(record: dict[str, Any]) -> dict[str, Any]:
            """Without a call into Python, the parser would hold up the window and could not be cancelled."""
            nonlocal count
            if (count := count + 1) % RECORDS_AT_ONCE == 0:
                progress(count / expected)
            return record

        try:
            try:
                records = json.loads(text, object_hook=counted)
            except json.JSONDecodeError as error:
                if error.msg != "Extra data":
                    raise
                records, lines = [], (line[0] for line in re.finditer(r"\S[^\n]*", text))  # one record a line
                while some := ",\n".join(islice(lines, RECORDS_AT_ONCE)):
                    earlier = "\n" * len(records)  # so that an error names its line in the file
                    records += json.loads(f"{earlier}[{some}]", object_hook=counted)
        except (ValueError, RecursionError) as error:
            raise damaged(self.name, error) from None
        if isinstance(records, dict):  # records under a key such as "data", or a single record
            nested = [value for value in records.values() if _are_records(value)]
            is_flat = not any(isinstance(value, list | dict) for value in records.values())
            records = nested[0] if len(nested) == 1 else [records] if is_flat else None
        if not _are_records(records):
            raise CutlineError(
                f'{self.name} is JSON, but not a list of records such as {{"outcome": 1, "score": 0.8}}. '
                'From pandas, save it with orient="records".'
            )
        blocks = []
        while records:
            blocks.append(pd.DataFrame(records[:RECORDS_AT_ONCE], dtype=object).apply(_as_floats))
            del records[:RECORDS_AT_ONCE]
        return _numbered(pd.concat(blocks))


def _as_floats(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Where that loses nothing. Floats are read many times faster than objects, but a long ID would lose digits."""
    if set(map(type, column.to_numpy())) <= {int, float, NoneType}:
        with suppress(OverflowError):
            if not ((floats := column.astype(float)).abs() >= 2**53).any():
                return floats
    return column


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {dict}


class WorkbookTable(WholeTable):
    def __init__(self, progress: Progress, source: Source, named: Collection[str]) -> None:
        super().__init__(source)
        self._reports_merges = True
        with self._workbook() as workbook:
            sheets = [about for about in workbook.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet]
            sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
            self.sheets = tuple(sheet.name for sheet in sheets)
            name, sheet, header_row = self._find_sheet(progress, workbook, named)
        self.layout = replace(self.layout, sheet=name, header_row=header_row)
        if len(self.sheets) > 1:
            self.notes = (f'The sheet "{name}" of {self.name} was read.',)
        self._keep(self._as_frame(sheet))

    @contextmanager
    def _workbook(self) -> Iterator[Any]:
        try:
            with self.source.open() as file:
                if zipfile.is_zipfile(file):
                    with zipfile.ZipFile(file) as archive:
                        self._reports_merges = "content.xml" not in archive.namelist()  # not for OpenDocument
                        unpacked = sum(member.file_size for member in archive.infolist())
                    limits.check_size(self.name, unpacked, limits.WHOLE_BYTES)
                file.seek(0)
                with calamine.CalamineWorkbook.from_filelike(file) as workbook:
                    yield workbook
        except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
            raise self._why_unreadable(error) from None

    def _sheet(self, workbook: Any, name: str | None) -> Any:
        return workbook.get_sheet_by_name(name, load_merged_cells=self._reports_merges)

    def _why_unreadable(self, error: Exception) -> CutlineError:
        with self.source.open() as file:
            content = file.read(2**26)
        marks_of_a_password = ("EncryptedPackage".encode("utf-16-le"), b"manifest:encryption-data")
        if isinstance(error, calamine.PasswordError) or any(mark in content for mark in marks_of_a_password):
            return CutlineError(f"{self.name} is protected by a password. Save a copy without one, and open that.")
        if zipfile.is_zipfile(io.BytesIO(content)) and b"xl/workbook" not in content and b"spreadsheet" not in content:
            return CutlineError(f"{self.name} is not a table: it is a document or a zip archive. Open a file of data.")
        return damaged(self.name, error)

    def _find_sheet(self, progress: Progress, workbook: Any, named: Collection[str]) -> tuple[str, Any, int]:
        """The sheet asked for; or the first that holds the named columns; or the first that looks like data."""
        asked = self.source.layout
        candidates = [name for name in self.sheets if name == asked.sheet] or [
            name for name in self.sheets if asked.sheet is None or label_key(name) == label_key(asked.sheet)
        ]
        if not candidates:
            raise CutlineError(f'{self.name} has no sheet "{asked.sheet}". Its sheets are {listed(self.sheets)}.')
        wanted, best = set(map(label_key, named)), None
        for done, name in enumerate(candidates):
            progress(done / len(candidates))
            sheet = self._sheet(workbook, name)
            top = sheet.to_python(skip_empty_area=False, nrows=4 * SEARCHED_ROWS)
            grid: Grid = [list(map(cell_text, row)) for row in top]
            header_row = find_header(grid, named) if asked.header_row is None else asked.header_row
            header = grid[header_row - 1] if 0 < header_row <= len(grid) else []
            full_rows = [row for row in grid[header_row:] if sum(map(bool, row)) > 1]
            with_numbers = sum(any(map(looks_numeric, row)) for row in full_rows)
            merit = len(wanted.intersection(map(label_key, header))), min(with_numbers, 10), min(len(full_rows), 10)
            if best is None or merit > best[0]:
                best = merit, name, sheet, header_row
            if merit[0] == len(wanted) and (wanted or with_numbers >= 10):
                break
        assert best is not None
        return best[1:]

    def _load(self, progress: Progress) -> pd.DataFrame:
        with self._workbook() as workbook:
            return self._as_frame(self._sheet(workbook, self.layout.sheet))

    def _as_frame(self, sheet: Any) -> pd.DataFrame:
        rows, header_row = sheet.to_python(skip_empty_area=False), self.layout.header_row or 0
        # A cell merged over several rows, such as a patient's ID, belongs to each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if self._reports_merges else ():
            if header_row <= top < len(rows) and left < len(rows[top]):
                for row in rows[top + 1 : bottom + 1]:
                    row[left] = rows[top][left]
        body = pd.DataFrame(rows[header_row:], pd.RangeIndex(header_row + 1, len(rows) + 1), dtype=object)
        header = list(map(cell_text, rows[header_row - 1])) if header_row and len(body) else [""] * body.shape[1]
        body = body.set_axis(column_names(header, body.shape[1]), axis=1)
        used = [
            name for name, cell in zip(body.columns, header, strict=True) if cell.strip() or (body[name] != "").any()
        ]
        return without_empty_rows(body[used].mask(body[used] == "").infer_objects())
