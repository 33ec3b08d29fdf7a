"""Text whose columns are lined up with spaces, where only its position says which column a cell is in."""

import re
from collections.abc import Iterable

_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')


def cells_of(line: str) -> list[str]:
    return [_unquoted(cell) for cell in _CELL.findall(line)]


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


class Alignment:
    """The stretch of the line that each column takes up, in the header and the rows that have every cell."""

    def __init__(self, lines: Iterable[str], width: int) -> None:
        layouts, is_padded = set(), False
        for line in lines:
            is_padded = is_padded or "  " in line.rstrip()
            spans = tuple(cell.span() for cell in _CELL.finditer(line.expandtabs()))
            if len(spans) == width:
                layouts.add(spans)
        self._stretches = [
            (min(start for start, _ in spans), max(end for _, end in spans)) for spans in zip(*layouts, strict=True)
        ]
        # With single spaces, cells of equal length line up by chance, and close up when one is absent.
        neighbours = zip(self._stretches, self._stretches[1:], strict=False)
        self._holds = is_padded and all(end <= start for (_, end), (start, _) in neighbours)

    def place(self, line: str) -> list[str] | None:
        """A cell for each column; None unless each cell of the line stands in one column of its own."""
        if not self._holds:
            return None
        row = [""] * len(self._stretches)
        for cell in _CELL.finditer(line.expandtabs()):
            under = [at for at, (start, end) in enumerate(self._stretches) if cell.start() < end and start < cell.end()]
            if len(under) != 1 or row[under[0]]:
                return None
            row[under[0]] = _unquoted(cell[0])
        return row
