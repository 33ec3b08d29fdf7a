"""The separator of delimited text, judged by which one cuts the first lines into the tidiest table."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from cutline.reading.cells import looks_numeric
from cutline.reading.source import SEPARATORS

if TYPE_CHECKING:
    from _csv import Reader

_MARK = r"\t|[;|,](?! )"  # before a space, a comma is punctuation
_SPACED_NUMBER = r' "?-?\d+$'  # what is left of "Poor 0,13" when it is cut at the comma

csv.field_size_limit(2**30)


def split(lines: Iterable[str], separator: str) -> "Reader":
    if separator == "spaces":
        return csv.reader(
            (line.replace("\t", " ").strip() + "\n" for line in lines), delimiter=" ", skipinitialspace=True
        )
    return csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=separator != "space")


def find_separator(lines: list[str]) -> str:
    tidiness = {separator: _tidiness(lines, separator) for separator in SEPARATORS}
    if tidiness["tab"] > 0.5:
        return "tab"  # tabs are never part of ordinary text, and runs of spaces would swallow its empty cells
    return max(tidiness, key=tidiness.__getitem__)


def _tidiness(lines: list[str], separator: str) -> float:
    if separator != "spaces" and not any(SEPARATORS[separator] in line for line in lines):
        return 0.0
    rows = [row for row in split(lines, separator) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    usual_width = widths.most_common(1)[0][0]
    if separator == "space" and _is_padded(rows, usual_width):
        return 0.0
    # Rows above the table proper count for nothing under any separator, or a title's spaces would decide.
    start = next(at for at, row in enumerate(rows) if len(row) == usual_width)
    # Below a row of names, "Stage 2" is a label.
    has_names = not any(re.match(r"\W*\d", cell) for cell in rows[start])
    other_separator = re.compile(_MARK if has_names else f"{_MARK}|{_SPACED_NUMBER}").search
    total = 0.0
    for row in rows[start:]:
        if len(row) == 1:
            continue
        cells = row[:20]
        # A cell that still holds a separator may be a row cut in the wrong place, or merely a comment.
        doubtful = sum(bool(other_separator(cell)) and not _is_one_number(cell) for cell in cells)
        total += (1 if len(row) == usual_width else 0.7) * (1 - 0.8 * doubtful / len(cells))
    return round(total / len(rows) * (0.999 if separator.startswith("space") else 1), 6)


def _is_padded(rows: list[list[str]], usual_width: int) -> bool:
    """Whether runs of spaces line up columns. Were they empty cells, they would widen no row, and spare the header."""
    widen_a_row = any(len(row) > usual_width and not all(row[1:-1]) for row in rows)
    return widen_a_row or not any(all(row[1:-1]) for row in rows if len(row) == usual_width)


def _is_one_number(cell: str) -> bool:
    return bool(looks_numeric(cell)) and not re.search(
        r"\t|,(?!\d{3}\b)[^,]*[,.]|\.[^,]*,.*[,.]|\d (?!\d{3}\b)\d", cell
    )
