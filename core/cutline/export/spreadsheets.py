"""A table as CSV, as xlsx, and for the clipboard. Numbers stay numbers, and text stays text."""

import csv
import html
import io
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import BinaryIO, NamedTuple

from cutline.errors import CutlineError
from cutline.exhibits.sheet import Entry, Estimate, Flat, Percentage, Sheet, Value, is_text, text_of
from cutline.progress import Progress, part
from cutline.text import as_spreadsheet_text, printable

FORMATS = {"xlsx": "Excel workbook", "csv": "CSV"}
EXCEL_ROWS = 1_048_575
MOST_AS_HTML = 20_000
# Text that a spreadsheet would alter, such as 007, 1.250 or 3-5. A plain whole number comes to no harm.
_MISREAD = re.compile(r"(?!(0|-?[1-9]\d{0,14})$)[ .,+-]*\d[\d .,:/%eE+-]*")


def _with_context(progress: Progress, table: Flat) -> Iterator[Sequence[Value]]:
    constants = list(table.context.values())
    yield [*table.headings, *table.context]
    for row in table.rows(progress):
        yield [*row, *constants]


def write_csv(progress: Progress, table: Flat, file: BinaryIO) -> None:
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # without the mark, Excel garbles accents
    try:
        csv.writer(text, lineterminator="\n").writerows(
            [as_spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
            for row in _with_context(progress, table)
        )
    finally:
        text.detach()


def write_xlsx(progress: Progress, table: Flat, file: BinaryIO) -> None:
    import xlsxwriter

    if table.size > EXCEL_ROWS:
        raise CutlineError(f"Excel holds {EXCEL_ROWS:,} rows, and this table has {table.size:,}. Export it as CSV.")
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True})  # otherwise the cells pass through temporary files
    sheet = book.add_worksheet(re.sub(r"[^\w -]", "", table.name)[:31])
    heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
    share = book.add_format({"num_format": "0.0#%"})
    widths = [12] * (len(table.headings) + len(table.context))
    for down, row in enumerate(_with_context(part(progress, 0, 2), table)):
        for across, cell in enumerate(row):
            if not isinstance(cell, str) and math.isfinite(cell):
                sheet.write_number(down, across, cell, share if isinstance(cell, Percentage) else None)
            elif text := str(cell):
                sheet.write_string(down, across, text, None if down else heading)
                if down < 100:
                    widths[across] = max(widths[across], min(len(text) + 2 if down else len(text) // 2 + 4, 45))
    for across, width in enumerate(widths):
        sheet.set_column(across, across, width)
    sheet.freeze_panes(1, 0)
    if table.notes:
        notes = book.add_worksheet("Notes")
        for down, note in enumerate(table.notes):
            notes.write_string(down, 0, note)
    book.close()
    progress(1.0)
    file.write(content.getbuffer())


class Clip(NamedTuple):
    text: str
    html: str  # empty for a table too long for a word processor


class _Printed(NamedTuple):
    """A number as it was rounded for reading, such as -0.250 or 93.4%."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def value(self) -> float:
        return float(Decimal(self.text.removesuffix("%")).scaleb(-2 if self.text.endswith("%") else 0))

    @property
    def format(self) -> str:
        """The spreadsheet's code for showing as many places."""
        return re.sub(r"\d", "0", re.sub(r"^-?\d+", "0", self.text)).replace("e-", "e+").upper()


_Cell = Value | _Printed


def _localised(text: str, decimal_mark: str) -> str:
    """For Cutline's own numbers only. Thousands go unmarked, since 1,250 is a fraction in much of the world."""
    return text.replace(",", "").replace(".", decimal_mark)


def _cell(entry: Entry, decimal_mark: str) -> _Cell:
    if isinstance(entry, str | int):
        return entry
    if is_text(entry):
        return text_of(entry)
    plain = entry.text.replace("−", "-").replace(",", "").removeprefix("+")
    if re.fullmatch(r"-?[\d.]+(e[+-]\d+)?%?", plain):
        return _Printed(plain)
    return _localised(entry.text, decimal_mark)  # such as <0.001, which is no one number


def clip(progress: Progress, table: Sheet | Flat, decimal_mark: str = ".") -> Clip:
    """A table of results is copied as it reads, with each interval in a cell of its own."""
    rows: list[Sequence[_Cell]]
    if isinstance(table, Sheet):
        rows = list(_as_read(table.printable().naming_the_best(), decimal_mark))
    elif table.size > EXCEL_ROWS:
        raise CutlineError(f"At most {EXCEL_ROWS:,} rows can be copied. Select fewer, or export them as CSV.")
    else:
        rows = [table.headings, *table.rows(progress)]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([_as_plain(cell, decimal_mark) for cell in row] for row in rows)
    context = "; ".join(f"{name}: {value}" for name, value in table.context.items())
    return Clip(text.getvalue(), _as_html(rows, context, decimal_mark) if len(rows) <= MOST_AS_HTML else "")


def _as_read(table: Sheet, decimal_mark: str) -> Iterator[Sequence[_Cell]]:
    has_interval = [table.has_estimates(at) for at in range(len(table.headings))]
    for row in (table.headings, *table.rows):
        cells: list[_Cell] = []
        for entry, is_followed in zip(row, has_interval, strict=True):
            cells.append(_cell(entry, decimal_mark))
            if isinstance(entry, Estimate):
                cells.append(_localised(entry.interval, decimal_mark))
            elif is_followed:
                cells.append(table.interval if row is table.headings else "")
        yield cells


def _as_plain(cell: _Cell, decimal_mark: str) -> str:
    if not isinstance(cell, str):
        return str(cell).replace(".", decimal_mark)
    return f"'{cell}" if _MISREAD.fullmatch(cell) else as_spreadsheet_text(cell)


def _as_html(rows: list[Sequence[_Cell]], context: str, decimal_mark: str) -> str:
    """LibreOffice reads sdval and sdnum, where 1033 means written as in English; Excel reads x:num and the style."""

    def cell(value: _Cell, tag: str) -> str:
        if isinstance(value, _Printed):
            number, code = value.value, value.format
        elif not isinstance(value, str) and math.isfinite(value):
            number, code = value, "General"
        else:
            as_text = r"""sdnum="1033;0;@" style='mso-number-format:"\@"'"""
            return f"<{tag} {as_text}>{html.escape(printable(str(value)))}</{tag}>"
        # With sdval, the text format still makes a number. Any other makes Writer round it afresh, or Calc 7.4 show
        # it in an unrelated format of the workbook's own.
        marks = f"""sdval="{number}" sdnum="1033;0;@" x:num="{number}" style='mso-number-format:"{code}"'"""
        return f'<td align="right" {marks}>{_as_plain(value, decimal_mark)}</td>'

    lines = ("".join(cell(value, "td" if at else "th") for value in row) for at, row in enumerate(rows))
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    footer = f"<p>{html.escape(printable(context))}</p>" if context else ""
    excel = 'xmlns:x="urn:schemas-microsoft-com:office:excel"'
    return f'<meta charset="utf-8"><table {excel} border="1" style="border-collapse:collapse">{table}</table>{footer}'
