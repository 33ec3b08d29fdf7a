"""Rows of text with fewer cells than the header. Either their last cells were left off, or their values have moved."""

import re
from collections.abc import Iterable
from typing import IO

import numpy as np

from cutline.reading.cells import is_missing, looks_numeric

REMARK = "a line of text"
_PROSE = re.compile(r"\s*[#*]|.*\w: |.*\w \w+ \w").match


class ShortRows:
    """Judges them by what the columns hold in the first full rows."""

    def __init__(self, rows: Iterable[list[str]], width: int) -> None:
        full = [row for row in rows if len(row) >= width]
        self.has_full_rows = bool(full)
        self._seen = [{row[at].strip() for row in full} for at in range(width)]
        self._numeric = list(map(_mostly_numbers, self._seen))
        self._starts_with_prose = any(map(_PROSE, self._seen[0]))

    def is_remark(self, row: list[str]) -> bool:
        """Such as a footnote."""
        first = row[0].strip()
        if not self.has_full_rows or is_missing(first) or looks_numeric(first):
            return False
        if any(first in seen for seen in self._seen):
            return False
        return len(row) == 1 or (bool(_PROSE(first)) and not self._starts_with_prose)

    def may_have_moved(self, row: list[str]) -> bool:
        """Had an earlier cell been absent, the row's last cell would be that of a later column."""
        last = row[-1].strip()
        suits_numbers = looks_numeric(last) or is_missing(last)
        later = range(len(row), len(self._seen))
        return any(last in self._seen[at] or (suits_numbers and self._numeric[at]) for at in later)


def _mostly_numbers(cells: set[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return bool(filled) and 2 * sum(map(bool, map(looks_numeric, filled))) >= len(filled)


def all_lines_are_full(file: IO[bytes], separator: str, width: int) -> bool:
    """A quick proof, by counting separators. False may also mean that quotation marks spoil the count."""
    others = bytes(set(range(256)) - set(f'{separator}"\n'.encode()))
    full = f"{separator * (width - 1)}\n".encode()
    while block := file.read(2**20) + file.readline():
        if b'"' not in block and _has_exactly(block, separator, width - 1):
            continue
        outline = block.rstrip(b"\r\n").translate(None, others).replace(b'""', b"") + b"\n"
        if b'"' in outline or outline.count(full) != outline.count(b"\n"):
            return False
    return True


def _has_exactly(block: bytes, separator: str, count: int) -> bool:
    """Whether each line has this many separators: the usual case, and quicker to show."""
    letters = np.frombuffer(block, np.uint8)
    separators, ends = np.flatnonzero(letters == ord(separator)), np.flatnonzero(letters == ord("\n"))
    if not count or len(separators) != count * len(ends) or not block.endswith(b"\n"):
        return False
    by_line = separators.reshape(len(ends), count)
    return bool((by_line[:, -1] < ends).all() and (by_line[1:, 0] > ends[:-1]).all())
