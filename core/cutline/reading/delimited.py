"""Delimited text, from a file or the clipboard."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress, part
from cutline.reading import limits, memory
from cutline.reading.aligned import Alignment, cells_of
from cutline.reading.cells import COMMON_MISSING, as_text, looks_numeric
from cutline.reading.descriptions import describing_rows
from cutline.reading.dialect import find_separator, split
from cutline.reading.encoding import refusing_undecodable, survey
from cutline.reading.header import Grid, column_names, find_header, without_titles
from cutline.reading.numbers import DecimalMark, marks_shown
from cutline.reading.short_rows import REMARK, ShortRows, all_lines_are_full
from cutline.reading.source import SEPARATORS, Layout, Source
from cutline.reading.table import PREVIEW_ROWS, TAIL_ROWS, Cells, Table, without_empty_rows

AT_ONCE_BYTES = 2**30  # pandas reads a whole file on several cores; larger files go in pieces, to save memory
PIECE_BYTES = 16 * 2**20
HEAD_BYTES = 2**22
LINES_AT_ONCE = 50_000
TEXT = pd.ArrowDtype(pa.large_string())  # several times faster to read than `str`
SPARE = pd.ArrowDtype(pa.string())  # for cells beyond the header, as the blank ones take least room
_ID_NAME = re.compile(r"(?i)(.*[\W_])?id")
_MISSING_WORD = "|".join(re.escape(word) for word in COMMON_MISSING if word)
_LINE_OF_MISSING_WORDS = re.compile(rf'\n(?:[,;|\t "]*(?:{_MISSING_WORD}))+[,;|\t "\r]*(?:\n|$)'.encode())


class DelimitedTable(Table):
    def __init__(self, progress: Progress, source: Source, named: Collection[str]) -> None:
        super().__init__(source)
        self._encoding, self._size = survey(progress, source, limits.STREAMED_BYTES)
        with (
            refusing_undecodable(source, self._encoding),
            io.TextIOWrapper(source.open(), self._encoding, newline="") as text,
        ):
            lines = list(islice(iter(lambda: text.readline(HEAD_BYTES), ""), 60))
            room = HEAD_BYTES // max(map(len, lines), default=1)
            lines += islice(iter(lambda: text.readline(HEAD_BYTES), ""), min(room, PREVIEW_ROWS))
            self._is_small = not text.read(1)
        if not any(line.strip("\ufeff \t\r\n") for line in lines):
            raise CutlineError(f"{self.name} is empty.")
        lines[0] = lines[0].removeprefix("\ufeff")
        self._separator = source.layout.separator or find_separator(lines[:100])
        # Spaces before a value are trimmed later, which is faster. Only those before a quotation mark cannot wait.
        spaced_quote = re.compile(re.escape(SEPARATORS[self._separator]) + ' +"')
        self._has_spaced_quotes = self._separator != "space" and bool(spaced_quote.search("".join(lines)))
        reader = split(lines, self._separator)
        grid, line_counts = [], [0]
        for row in reader:
            grid.append(row)
            line_counts.append(reader.line_num)
        header_row = source.layout.header_row
        if header_row is None:
            header_row = find_header(without_titles(grid) if self._separator == "spaces" else grid, named)
        body = self._lay_out(grid, header_row)
        self._lines_above = line_counts[header_row]
        self._is_ragged = self._separator == "spaces" and any(len(row) < self._width for row in body.values())
        if self._is_ragged:
            alignment = Alignment(lines[line_counts[max(header_row - 1, 0)] :], self._width)
            body = {number: alignment.place(lines[line_counts[number - 1]]) or row for number, row in body.items()}
        self._keep_head(body, header_row)
        # pandas loses or shifts cells when it skips a line that ends in a bare CR, or a header that spans lines.
        self._pandas_can_skip = self._lines_above == header_row and not any(line.endswith("\r") for line in lines)
        self.decimal = self._find_decimal(grid[header_row:])
        self.layout = Layout(None, self._separator, self.decimal.mark, self._encoding, header_row)
        self._bytes_per_row = sum(map(len, lines)) / len(lines)

    def _lay_out(self, grid: Grid, header_row: int) -> dict[int, list[str]]:
        """Settle the columns, and return the first rows by their numbers."""
        header = grid[header_row - 1] if 0 < header_row <= len(grid) else []
        body = {n: row for n, row in enumerate(grid[header_row:], header_row + 1) if "".join(row).strip()}
        if not body:
            raise CutlineError(f"{self.name} has no rows of data below its header.")
        widths = Counter(map(len, body.values()))
        self._width = len(header) or widths.most_common(1)[0][0]
        self._all_rows_full = sum(count for width, count in widths.items() if width < self._width) <= 1
        limits.check_shape(self.name, columns=self._width)
        if header and self._has_row_names(header, list(body.values())):
            header, self._width = ["", *header], self._width + 1
            self.notes = (
                Note(f"In {self.name} the header is one name short, so the first column was taken as row names."),
            )
        for number, row in body.items():
            if len(row) > self._width or "\n" in "".join(row):
                self._check_row(number, row)
        self._spare = max(max(widths) - self._width, 0) + 1  # room to notice cells beyond the header
        self._all_names = column_names(header, self._width)
        self._has_name = [bool(cell.strip()) for cell in header] or [True] * self._width
        self._first_rows = body
        return body

    def _keep_head(self, body: dict[int, list[str]], header_row: int) -> None:
        self._describing = describing_rows(body) if header_row else {}
        body = {number: row for number, row in body.items() if number not in self._describing}
        padded = [(row + [""] * self._width)[: self._width] for row in body.values()]
        head = pd.DataFrame(padded, list(body), self._all_names, dtype=object)
        kept = zip(self._all_names, self._has_name, strict=True)
        self.names = [name for name, named in kept if named or not self._is_small or any(map(str.strip, head[name]))]
        self.head = head[self.names]

    @cached_property
    def _short_rows(self) -> ShortRows:
        cases = (row for number, row in self._first_rows.items() if number not in self._describing)
        return ShortRows(cases, self._width)

    def _has_row_names(self, header: list[str], rows: Grid) -> bool:
        """R writes no name above its row names. Unquoted decimal commas, or a nameless last column, look the same."""
        one_longer = all(len(row) == self._width + 1 for row in rows) and any(row[-1].strip() for row in rows)
        if not one_longer or self._separator == "comma" or len({row[0] for row in rows}) < len(rows):
            return False
        first, second = [row[0] for row in rows], [row[1] for row in rows]
        # Names are no measurements. Nor are IDs, and they take more than two values.
        unlike_ids = _are_measurements(second) or len(set(second)) <= min(2, len(rows) / 2)
        return not (_are_measurements(first) or (_ID_NAME.fullmatch(header[0].strip()) and unlike_ids))

    def _check_row(self, number: int, row: list[str]) -> None:
        if any(map(str.strip, row[self._width :])):
            raise self._too_many_cells(number)
        separator = SEPARATORS[self._separator]
        inner_lines = (line for cell in row if "\n" in cell for line in cell.split("\n")[1:])
        if any(
            line.count(separator) == self._width - 1 and looks_numeric(line.split(separator)[0]) for line in inner_lines
        ):
            raise CutlineError(
                f"In {self.name}, a quotation mark in row {number} swallows the rows after it. Remove it."
            )

    def _too_many_cells(self, number: int | str) -> CutlineError:
        return CutlineError(
            f"In {self.name}, row {number} has more cells than the header, so its values may be in the wrong columns. "
            f"Is there a {self._separator.removesuffix('s')} inside a value, without quotation marks around it?",
            "If the file was misjudged, give --separator or --header-row.",
            field="layout",
        )

    def _find_decimal(self, rows: Grid) -> DecimalMark:
        if self.decimal.stated:
            return self.decimal
        shown = marks_shown([cell for row in rows[:200] for cell in row[:100] if "." in cell or "," in cell])
        if len(shown) == 1:
            return DecimalMark(shown.pop(), known=True)
        return DecimalMark("," if self._separator == "semicolon" else ".", never_groups=self._separator == "comma")

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        memory.check_room_for_rows(self.name, self._size / self._bytes_per_row, len(names))
        with refusing_undecodable(self.source, self._encoding):
            if self._is_ragged:
                return self._read_by_position(progress, names)
            return self._read_by_separator(progress, names, numbers)

    def _read_by_separator(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        # pandas reads plain numbers fastest itself. If it meets anything else, all cells are read as text.
        trusted = not (self._is_small or self._describing) and (self.decimal.known or self.decimal.never_groups)
        plain = re.compile(rf"-?\d+(\{self.decimal.mark}\d+)?([eE][+-]?\d+)?").fullmatch

        def starts_plain(name: str) -> bool:
            return all(plain(cell) or cell in COMMON_MISSING for cell in set(self.head[name].to_numpy()[:100]))

        typed = [name for name in names if trusted and name in numbers and starts_plain(name)]
        try:
            return self._gather(progress, names, typed)
        except ValueError as error:
            if not typed or isinstance(error, CutlineError | UnicodeError):
                raise
        return self._gather(part(progress, 1, 2), names, [])

    def _gather(self, progress: Progress, names: list[str], typed: list[str]) -> Cells:
        kept, tail, ends_blank, has_empty_rows, last_row = [], None, False, False, 0
        for piece in self._pieces(typed):
            last_row = piece.index[-1] if len(piece) else last_row
            limits.check_shape(self.name, rows=last_row)
            progress(min(1.0, piece.index[-1] * self._bytes_per_row / self._size) if len(piece) else 1.0)
            for spare in piece.columns[self._width :]:
                if piece[spare].notna().any() and (beyond := as_text(piece[spare]).str.strip() != "").any():
                    raise self._too_many_cells(str(beyond.idxmax()))
            filled = without_empty_rows(piece.iloc[:, : self._width].set_axis(self._all_names, axis=1))
            has_empty_rows |= len(filled) < len(piece)
            piece = filled
            ends_blank |= piece.iloc[:, -1].hasnans  # pandas fills up a short row without a word
            tail = piece.tail(TAIL_ROWS) if tail is None else pd.concat([tail, piece.tail(TAIL_ROWS)])
            kept.append(piece[names])
        assert tail is not None
        if typed and has_empty_rows and self._may_have_rows_of_missing_words():
            return self._gather(progress, names, [])
        if ends_blank and self._separator == "spaces":
            return self._read_by_position(progress, names)
        not_cases = self._describing | self._footer(tail)
        if len(tail) and tail.index[-1] not in not_cases:
            self._check_ending(tail.index[-1])
        if ends_blank and not self._all_lines_are_full():
            not_cases |= self._check_short_rows(progress, not_cases)
        frame = kept[0] if len(kept) == 1 else pd.concat(kept)
        return Cells(frame, not_cases, has_empty_end=last_row not in tail.index)

    @property
    def _bytes_show_lines(self) -> bool:
        """Whether separators and line ends can be found without decoding."""
        return self._pandas_can_skip and self._encoding.startswith(("utf-8", "cp125", "iso8859", "ascii"))

    def _may_have_rows_of_missing_words(self) -> bool:
        """Read as numbers, a row of "NA" looks empty. But it is a case, to be counted as left out."""
        if not self._bytes_show_lines:
            return True
        with self.source.open() as file:
            while block := file.read(2**20) + file.readline():
                if _LINE_OF_MISSING_WORDS.search(b"\n" + block):
                    return True
        return False

    def _all_lines_are_full(self) -> bool:
        if not self._bytes_show_lines:
            return False
        with self.source.open() as file:
            for _ in range(self._lines_above):
                file.readline()
            return all_lines_are_full(file, SEPARATORS[self._separator], self._width)

    def _lines(self, progress: Progress, skipped: int) -> Iterator[str]:
        with io.TextIOWrapper(self.source.open(), self._encoding) as text:
            rest, done = islice(text, skipped, None), 0
            while lines := list(islice(rest, LINES_AT_ONCE)):
                progress(min(1.0, done * self._bytes_per_row / self._size))
                done += len(lines)
                yield from lines

    def _check_short_rows(self, progress: Progress, not_cases: Collection[int]) -> dict[int, str]:
        """Refuse a row whose values may have moved, and return those that are only remarks."""
        rows = split(self._lines(progress, self._lines_above), self._separator)
        remarks = {}
        for number, row in enumerate(rows, (self.layout.header_row or 0) + 1):
            if len(row) >= self._width or number in not_cases or not "".join(row).strip():
                continue
            if self._short_rows.is_remark(row):
                remarks[number] = REMARK
            elif self._short_rows.may_have_moved(row):
                raise self._too_few_cells(number)
        return remarks

    def _too_few_cells(self, number: int) -> CutlineError:
        if self._separator == "spaces":
            advice = "Its spacing does not show which is absent. Write NA in each empty cell, or save it as CSV."
        else:
            advice = f"Give each empty cell its {self._separator}, or remove the row."
        return CutlineError(
            f"In {self.name}, row {number} has fewer cells than the header, "
            f"so its values may be in the wrong columns. {advice}",
            "If the file was misjudged, give --separator or --header-row.",
            field="layout",
        )

    def _read_by_position(self, progress: Progress, names: list[str]) -> Cells:
        """Runs of spaces swallow empty cells, so a short row is read by where its cells stand."""
        alignment = Alignment(self._lines(part(progress, 0, 2), max(self._lines_above - 1, 0)), self._width)
        rows, remarks, doubtful = {}, {}, []
        lines = self._lines(part(progress, 1, 2), self._lines_above)
        for number, line in enumerate(lines, (self.layout.header_row or 0) + 1):
            if not (row := cells_of(line)):
                continue
            if len(row) > self._width:
                raise self._too_many_cells(number)
            if len(row) < self._width:
                if placed := alignment.place(line):
                    row = placed
                elif self._short_rows.is_remark(row):
                    remarks[number] = REMARK
                elif not self._short_rows.has_full_rows or self._short_rows.may_have_moved(row):
                    doubtful.append(number)
            rows[number] = row + [""] * (self._width - len(row))
        frame = pd.DataFrame(list(rows.values()), list(rows), self._all_names, dtype="str")
        not_cases = remarks | self._describing | self._footer(frame)
        for number in doubtful:
            if number not in not_cases:
                raise self._too_few_cells(number)
        if frame.index[-1] not in not_cases:
            self._check_ending(frame.index[-1])
        return Cells(frame[names], not_cases)

    def _pieces(self, typed: list[str]) -> Iterator[pd.DataFrame]:
        positions = range(self._width + self._spare)
        floats = {self._all_names.index(name) for name in typed}
        skipped = self.layout.header_row or 0
        options: dict[str, Any] = {
            "sep": SEPARATORS[self._separator],
            "skipinitialspace": self._has_spaced_quotes,
            "decimal": self.decimal.mark if typed else ".",
            "header": None,
            "names": positions,
            "index_col": False,
            "skip_blank_lines": False,  # so that row numbers hold
            "dtype": {at: TEXT if at < self._width else SPARE for at in positions} | dict.fromkeys(floats, float),
            "keep_default_na": False,
            "na_values": {at: COMMON_MISSING if at in floats else [""] for at in positions},
        }
        if self._size > AT_ONCE_BYTES or (self._size > PIECE_BYTES and 5 * self._size > memory.room()):
            options["chunksize"] = int(PIECE_BYTES / self._bytes_per_row) + 1
        try:
            with ExitStack() as opened:
                rows: Any = self.source.path
                if rows and self._pandas_can_skip and not self.source.is_gzipped():
                    options |= {"skiprows": skipped, "encoding": self._encoding, "compression": None}
                else:
                    rows = opened.enter_context(io.TextIOWrapper(self.source.open(), self._encoding))
                    for _ in range(self._lines_above):
                        rows.readline()
                # pandas only warns of cells that it drops. The filter is for this module alone, and stays:
                # catch_warnings would swap the filters of every thread.
                warnings.filterwarnings("error", category=pd.errors.ParserWarning, module=re.escape(__name__))
                read = pd.read_csv(rows, **options)
                for piece in [read] if isinstance(read, pd.DataFrame) else opened.enter_context(read):
                    yield piece.set_axis(piece.index + skipped + 1)
        except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
            if "out of memory" in str(error):
                raise MemoryError from None
            unseen = 0 if "skiprows" in options else skipped  # rows that pandas did not count
            if found := re.search(r"Expected \d+ fields in line (\d+)", str(error)):
                raise self._too_many_cells(int(found[1]) + unseen) from None
            if found := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise CutlineError(
                    f"In {self.name}, a quotation mark in row {int(found[1]) + unseen + 1} is never closed. "
                    "The file may be cut short."
                ) from None
            raise CutlineError(f"{self.name} cannot be read as a table ({error}).") from None

    def _check_ending(self, last_row: int) -> None:
        """A file that stops in the middle of a row was probably cut short."""
        if self.source.path is None or self.source.is_gzipped() or not self._all_rows_full:
            return
        with self.source.open() as file:
            file.seek(max(0, self._size - 2**16))
            *_, ending = re.split(rb"[\r\n]", file.read())
        if b"\0" in ending or len(ending) == 2**16 or ending.count(b'"') % 2:
            return
        cells = next(split([ending.decode(self._encoding, "replace")], self._separator), [])
        if len(cells) < self._width and any(map(str.strip, cells)) and (len(cells) > 1 or looks_numeric(cells[0])):
            raise CutlineError(
                f"{self.name} stops in the middle of row {last_row}, so it is probably cut short. Copy it again."
            )


def _are_measurements(cells: list[str]) -> bool:
    """Decimals, of which some are below 1: unlike R's row names 1.1 and 1.2, for copies of row 1."""
    are_decimals = all(re.fullmatch(r"-?\d+[.,]\d+", cell.strip()) for cell in cells)
    return are_decimals and any(cell.strip().startswith(("0", "-")) for cell in cells)
