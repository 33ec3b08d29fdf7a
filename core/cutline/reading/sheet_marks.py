"""What calamine does not tell of a sheet of xlsx or ods: hidden rows, formulas without a result, and merges in ods.

The XML is searched and not parsed, since parsing it a second time would double the time to open a workbook.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import IO
from xml.etree import ElementTree

Place = tuple[int, int]  # row and column from 0, as calamine counts

PIECE_BYTES = 2**20
SHEET_ROWS = 2**24  # no spreadsheet has more, but ods can repeat a row any number of times


@dataclass
class Marks:
    """Rows count from 1, and columns from 0."""

    hidden: list[int] = field(default_factory=list)
    uncalculated: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # rows by column
    placeholders: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # zeros in doubt
    calculated: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # beside those
    merges: list[tuple[Place, Place]] = field(default_factory=list)


def find_marks(archive: zipfile.ZipFile, sheet: str, position: int) -> Marks:
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as file:
            return _ods_marks(file, position)
    if "xl/workbook.xml" in archive.namelist():
        return _xlsx_marks(archive, sheet)
    return Marks()


def _pieces(file: IO[bytes], row_end: bytes) -> Iterator[bytes]:
    """Each ends with a whole row."""
    rest = b""
    while block := file.read(PIECE_BYTES):
        piece, end, rest = (rest + block).rpartition(row_end)
        yield piece + end
    yield rest


def _attribute(tag: bytes, name: bytes) -> bytes:
    found = re.search(rb"\s" + name + rb"""=["']([^"']*)""", tag)
    return found[1] if found else b""


_HIDDEN_ROW = re.compile(rb"""<row(?=[^>]* hidden=["'][1t])[^>]*? r=["'](\d+)""")
_FORMULA = re.compile(rb"<c( [^>]*)>\s*<f(?:\s[^>]*)?(?:/>|>[^<]*</f>)\s*(?:<v(?: [^>]*)?>([^<]*)</v>)?(<is>)?")
_FORMULA_START = re.compile(rb"<f[ >/]")
_NO_RESULT = re.compile(rb"</f>\s*(?:</c>|<v ?/>|<v></v>)")
_PLACE = re.compile(rb""" r=["']([A-Z]+)(\d+)""")


def _xlsx_marks(archive: zipfile.ZipFile, sheet: str) -> Marks:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    # A program that cannot calculate stores 0 for each formula, and asks the spreadsheet to calculate on opening.
    zeros_in_doubt = any(
        settings.get("fullCalcOnLoad") in ("1", "true") or settings.get("calcCompleted") in ("0", "false")
        for settings in book.iterfind("{*}calcPr")
    )
    marks = Marks()
    with archive.open(_sheet_member(archive, book, sheet)) as file:
        for piece in _plain_pieces(file):
            if b"hidden" in piece:
                marks.hidden += map(int, _HIDDEN_ROW.findall(piece))
            if b"f" in piece and (_FORMULA_START if zeros_in_doubt else _NO_RESULT).search(piece):
                _add_formulas(marks, piece, zeros_in_doubt)
    return marks


def _sheet_member(archive: zipfile.ZipFile, book: ElementTree.Element, sheet: str) -> str:
    entry = {entry.get("name"): entry for entry in book.iterfind("{*}sheets/{*}sheet")}[sheet]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    (target,) = [targets[value] for name, value in entry.items() if name.endswith("}id")]
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    return members["xl/" + target.lower().removeprefix("/").removeprefix("xl/")]


def _plain_pieces(file: IO[bytes]) -> Iterator[bytes]:
    """As Excel writes them. Other programs put a prefix on each tag, or do not number rows and cells."""
    prefix, row = None, 0
    for piece in _pieces(file, b"row>"):
        if prefix is None and (root := re.search(rb"<(\w+:|)worksheet", piece)):
            prefix = root[1]
        if prefix:
            piece = piece.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</")
        first_tags = [re.search(start + rb"[ >][^<]*", piece) for start in (b"<row", b"<c")]
        if any(tag and b" r=" not in tag[0] for tag in first_tags):
            piece, row = _numbered(piece, row)
        yield piece


def _numbered(piece: bytes, row: int) -> tuple[bytes, int]:
    columns = count()

    def with_place(tag: re.Match[bytes]) -> bytes:
        nonlocal row, columns
        given = _attribute(tag[0], b"r")
        if tag[1] == b"row":
            row, columns = int(given or row + 1), count()
            return b'<row r="%d"%s' % (row, tag[2])
        if given:
            columns = count(_column_number(given.rstrip(b"0123456789")) + 1)
            return tag[0]
        return b'<c r="%s%d"%s' % (_column_letters(next(columns)), row, tag[2])

    return re.sub(rb"<(row|c)\b([^>]*>)", with_place, piece), row


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _column_letters(number: int) -> bytes:
    before, last = divmod(number, 26)
    return (_column_letters(before - 1) if before else b"") + bytes([65 + last])


def _add_formulas(marks: Marks, piece: bytes, zeros_in_doubt: bool) -> None:
    for attributes, result, inline_text in _FORMULA.findall(piece):
        if not (place := _PLACE.search(attributes)):
            continue
        column, row = _column_number(place[1]), int(place[2])
        if not (result or inline_text or _attribute(attributes, b"t") == b"str"):  # text may well be empty
            marks.uncalculated[column].append(row)
        elif zeros_in_doubt and result == b"0":
            marks.placeholders[column].append(row)
        elif zeros_in_doubt:
            marks.calculated[column].append(row)


_ODS_ROW = re.compile(rb"<table:table(-row|)(\s[^>]*|/?)>")
_ODS_CELL = re.compile(rb"""<table:(?:covered-)?table-cell(?:[^>"']|"[^"]*"|'[^']*')*>(<text:p)?""")
_ODS_MERGE = re.compile(rb"""rows-spanned=["'](?!1["'])""")


def _ods_marks(file: IO[bytes], position: int) -> Marks:
    marks, sheet, row = Marks(), -1, 1
    for piece in _pieces(file, b"</table:table-row>"):
        has_marked_cells = b"table:formula=" in piece or _ODS_MERGE.search(piece)
        for tag in _ODS_ROW.finditer(piece):
            if not tag[1]:
                sheet += 1
            elif sheet == position:
                repeats = 1
                if b"rows-repeated" in tag[2]:
                    repeats = int(_attribute(tag[2], b"table:number-rows-repeated"))
                if b"visibility" in tag[2] and _attribute(tag[2], b"table:visibility") != b"visible":
                    marks.hidden += range(row, min(row + repeats, SHEET_ROWS))
                if has_marked_cells and not tag[2].endswith(b"/"):
                    _add_ods_cells(marks, piece[tag.end() : piece.find(b"</table:table-row>", tag.end())], row)
                row += repeats
        if sheet > position:
            break
    return marks


def _add_ods_cells(marks: Marks, cells: bytes, row: int) -> None:
    column = 0
    for cell in _ODS_CELL.finditer(cells):
        tag = cell[0]
        if b"rows-spanned" in tag:
            bottom = row - 2 + int(_attribute(tag, b"table:number-rows-spanned"))
            marks.merges.append(((row - 1, column), (bottom, column)))
        if b"table:formula=" in tag and not (cell[1] or re.search(rb"office:(\w+-)?value=", tag)):
            marks.uncalculated[column].append(row)
        column += int(_attribute(tag, b"table:number-columns-repeated")) if b"columns-repeated" in tag else 1
