"""A confusion matrix as text: counts, or percentages of each row or column."""

from enum import Enum

from cutline.analysis.cuts import Cut
from cutline.statistics.confusion import Confusion
from cutline.statistics.tally import Matrix
from cutline.text import fixed, percent

CAPTIONS = (("found", "missed"), ("false alarms", "cleared"))
ABBREVIATIONS = (("TP", "FN"), ("FP", "TN"))


class Shown(Enum):
    COUNTS = "Counts"
    ROW_SHARES = "% of each row"
    COLUMN_SHARES = "% of each column"


def with_totals(matrix: Matrix) -> list[list[int]]:
    """Rows: positives, negatives, all. Columns: flagged, not flagged, all."""
    return [
        [matrix.tp, matrix.fn, matrix.positives],
        [matrix.fp, matrix.tn, matrix.negatives],
        [matrix.flagged, matrix.cleared, matrix.n],
    ]


def cut_texts(cut: Cut, shown: Shown) -> list[list[str]]:
    """As `matrix_texts`, with a question mark for each count that is not known."""
    texts = matrix_texts(with_totals(cut.matrix), shown)
    return [["?", "?", total] for _, _, total in texts] if cut.unknown else texts


def classes_with_totals(confusion: Confusion) -> list[list[int]]:
    rows = [[*own, total] for own, total in zip(confusion.counts.tolist(), confusion.true.tolist(), strict=True)]
    return [list(map(int, row)) for row in (*rows, [*confusion.predicted, confusion.n])]


def matrix_texts(counts: list[list[int]], shown: Shown, brief: bool = False) -> list[list[str]]:
    """The last row and column hold the totals. `brief` texts have at most four characters, and none for no cases."""

    def text(row: int, column: int) -> str:
        count, is_brief = counts[row][column], brief and column < len(counts) - 1
        if is_brief and not count:
            return ""
        if shown is Shown.COUNTS:
            return _briefly(count) if is_brief else f"{count:,}"
        total = counts[row][-1] if shown is Shown.ROW_SHARES else counts[-1][column]
        if is_brief:
            return (
                "<1"
                if count < total / 100
                else ">99"
                if 0.99 * total < count < total
                else fixed(100 * count / total, 0)
            )
        return percent(count / total) if total else "undefined"

    return [[text(row, column) for column in range(len(counts))] for row in range(len(counts))]


def _briefly(count: int) -> str:
    for unit, size in zip("TGMk", (10**12, 10**9, 10**6, 1000), strict=True):
        if count >= max(0.9995 * size, 1000):
            return fixed(count / size, int(count < 9.95 * size)) + unit
    return str(count)
