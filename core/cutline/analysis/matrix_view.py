"""A confusion matrix as text: counts, or percentages of each row or column."""

from enum import Enum

from cutline.statistics.tally import Matrix
from cutline.text import percent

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


def matrix_texts(matrix: Matrix, shown: Shown) -> list[list[str]]:
    counts = with_totals(matrix)

    def text(row: int, column: int) -> str:
        if shown is Shown.COUNTS:
            return f"{counts[row][column]:,}"
        total = counts[row][2] if shown is Shown.ROW_SHARES else counts[2][column]
        return percent(counts[row][column] / total) if total else "undefined"

    return [[text(row, column) for column in range(3)] for row in range(3)]
