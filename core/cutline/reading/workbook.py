"""Workbooks: xlsx, xlsb, xls and ods."""

import zipfile
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import python_calamine as calamine

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import cell_text, looks_numeric
from cutline.reading.descriptions import describing_rows
from cutline.reading.header import SEARCHED_ROWS, Grid, column_names, find_header
from cutline.reading.sheet_marks import Marks, find_marks
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Cells, damaged, protected, without_empty_rows
from cutline.reading.whole import WholeTable
from cutline.statistics.tally import Array
from cutline.text import label_key, listed


class WorkbookTable(WholeTable):
    def __init__(self, progress: Progress, source: Source, named: Collection[str]) -> None:
        super().__init__(source)
        self._reports_merges = True
        with self._workbook() as workbook:
            sheets = [about for about in workbook.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet]
            sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
            self.sheets = tuple(sheet.name for sheet in sheets)
            name, sheet, header_row, marks = self._find_sheet(progress, workbook, named)
        self._merges = sheet.merged_cell_ranges if self._reports_merges else marks.merges
        self.layout = replace(self.layout, sheet=name, header_row=header_row)
        if len(self.sheets) > 1:
            self.notes = (Note(f'The sheet "{name}" of {self.name} was read.'),)
        frame = self._as_frame(sheet)
        self.head = frame.head(PREVIEW_ROWS)
        first_rows = (list(map(cell_text, row)) for row in self.head.iloc[:, :200].to_numpy(dtype=object))
        self._describing = describing_rows(dict(zip(self.head.index, first_rows, strict=True))) if header_row else {}
        not_cases = self._describing | self._footer(frame)
        self._uncalculated = self._first_uncalculated(marks, not_cases)
        if not len(frame):
            self._check_calculated(self._uncalculated)
        self._keep(frame)
        self.head = frame.head(PREVIEW_ROWS + len(self._describing)).drop(list(self._describing)).copy()
        hidden = np.array(marks.hidden, dtype=np.int64)
        is_a_case = np.isin(hidden, frame.index) & ~np.isin(hidden, list(not_cases))
        self.hidden_rows = np.sort(hidden[is_a_case])

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        self._check_calculated(names)
        cells = super()._read(progress, names, numbers)
        return Cells(cells.frame, self._describing | cells.not_cases)

    def _marks(self, sheet: str, position: int) -> Marks:
        with self.source.open() as file:
            if file.read(2) != b"PK":
                return Marks()
            with zipfile.ZipFile(file) as archive:
                try:
                    return find_marks(archive, sheet, position)
                except (ParseError, LookupError, ValueError) as error:
                    raise damaged(self.name, error) from None

    def _first_uncalculated(self, marks: Marks, not_cases: Collection[int]) -> dict[str, int]:
        """For each column with formulas that have no result, the first such row among the cases."""

        def cases(rows: list[int]) -> list[int]:
            return [row for row in rows if row > (self.layout.header_row or 0) and row not in not_cases]

        first = {}
        for at, name in enumerate(self._all_names):
            rows = cases(marks.uncalculated[at])
            if not cases(marks.calculated[at]):  # beside other results, a zero is a result too
                rows += cases(marks.placeholders[at])
            if rows:
                first[name] = min(rows)
        return first

    def _check_calculated(self, names: Collection[str]) -> None:
        for name in names:
            if name in self._uncalculated:
                raise CutlineError(
                    f'In {self.name}, column "{name}" has a formula that was never calculated '
                    f"(row {self._uncalculated[name]}), so the file lacks its values. "
                    "Open it in a spreadsheet program, have it recalculate everything, and save it."
                )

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
            if isinstance(error, calamine.PasswordError) or "EncryptedPackage".encode("utf-16-le") in content:
                return protected(self.name)
            if content.startswith(b"PK"):
                return self._why_no_zipped_workbook(file) or damaged(self.name, error)
        if any(stream.encode("utf-16-le") in content for stream in ("WordDocument", "PowerPoint", "__substg1")):
            return self._no_table()
        return damaged(self.name, error)

    def _why_no_zipped_workbook(self, file: IO[bytes]) -> CutlineError | None:
        with suppress(zipfile.BadZipFile, NotImplementedError), zipfile.ZipFile(file) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                return protected(self.name)
            members = archive.namelist()
            about = b""
            for name in {"META-INF/manifest.xml", "mimetype"}.intersection(members):
                with archive.open(name) as member:
                    about += member.read(2**20)
            if b"encryption-data" in about:
                return protected(self.name)
            if b"opendocument.spreadsheet" not in about and not any(name.startswith("xl/") for name in members):
                return self._no_table()
        return None

    def _no_table(self) -> CutlineError:
        return CutlineError(f"{self.name} is not a table: it is a document or a zip archive. Open a file of data.")

    def _find_sheet(self, progress: Progress, workbook: Any, named: Collection[str]) -> tuple[str, Any, int, Marks]:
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
            with ThreadPoolExecutor(1) as beside:  # both mostly unpack, which two cores can do at once
                marks = beside.submit(self._marks, name, workbook.sheet_names.index(name))
                sheet = self._sheet(workbook, name)
            top = sheet.to_python(skip_empty_area=False, nrows=4 * SEARCHED_ROWS)
            grid: Grid = [list(map(cell_text, row)) for row in top]
            header_row = find_header(grid, named) if asked.header_row is None else asked.header_row
            header = grid[header_row - 1] if 0 < header_row <= len(grid) else []
            full_rows = [row for row in grid[header_row:] if sum(map(bool, row)) > 1]
            with_numbers = sum(any(map(looks_numeric, row)) for row in full_rows)
            merit = len(wanted.intersection(map(label_key, header))), min(with_numbers, 10), min(len(full_rows), 10)
            if best is None or merit > best[0]:
                best = merit, name, sheet, header_row, marks.result()
            if merit[0] == len(wanted) and (wanted or with_numbers >= 10):
                break
        assert best is not None
        return best[1:]

    def _load(self, progress: Progress) -> pd.DataFrame:
        with self._workbook() as workbook:
            return self._as_frame(self._sheet(workbook, self.layout.sheet))

    def _as_frame(self, sheet: Any) -> pd.DataFrame:
        cells, header_row = _cells_of(sheet), self.layout.header_row or 0
        height, width = cells.shape
        # A cell merged over several rows, such as a patient's ID, belongs to each of them.
        for (top, left), (bottom, _) in self._merges:
            if header_row <= top < height and left < width:
                cells[top + 1 : bottom + 1, left] = cells[top, left]
        body = pd.DataFrame(cells[header_row:], pd.RangeIndex(header_row + 1, height + 1), dtype=object, copy=False)
        header = [""] * width
        if 0 < header_row <= height:
            header = ["" if _is_error(cell) else cell_text(cell) for cell in cells[header_row - 1]]
        self._all_names = column_names(header, width)
        body = body.set_axis(self._all_names, axis=1)
        used = [
            name for name, cell in zip(body.columns, header, strict=True) if cell.strip() or (body[name] != "").any()
        ]
        return _without_errors(body[used].apply(_typed))


def _cells_of(sheet: Any) -> Array:
    """From A1 on. Row by row, as taking all at once would hold up the window."""
    (_, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (-1, -1)
    cells = np.full((bottom + 1, right + 1), "", dtype=object)
    for at, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        cells[at, left:] = row
    return cells


def _typed(column: "pd.Series[Any]") -> "pd.Series[Any]":
    column = column.infer_objects()
    if column.dtype.kind == "f":  # full of numbers, so there is no blank to look for
        return column
    return column.mask(column == "").infer_objects()


def _is_error(cell: Any) -> bool:
    return type(cell) is calamine.CellError


def _without_errors(frame: pd.DataFrame) -> pd.DataFrame:
    """Errors become missing values and empty rows go. A row of errors stays, to be counted as left out."""
    has_error = np.zeros(len(frame), dtype=bool)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        errors = frame[name].map(_is_error).to_numpy(dtype=bool)
        if errors.any():
            frame[name] = frame[name].mask(errors).infer_objects()
            has_error |= errors
    filled = without_empty_rows(frame)
    return frame[has_error | frame.index.isin(filled.index)] if has_error.any() else filled
