"""What Cutline refuses to read, and how it says so."""

from cutline.errors import CutlineError
from cutline.setup.setup import MOST_MODELS

ROWS = 50_000_000
COLUMNS = 20_000
LABELS = 1_000  # different values in a column of classes or groups
MODELS = MOST_MODELS  # in long form, or as a file each
CLASSES = 100  # in a multiclass analysis
CASES = 10**15  # the total of a count column; beyond it, floats would lose whole cases
STREAMED_BYTES = 8 * 2**30  # text, unpacked
WHOLE_BYTES = 2 * 2**30  # a workbook or JSON file, unpacked: these are held in memory while they are read


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    if rows > ROWS:
        raise CutlineError(
            f"{name} has more than {ROWS:,} rows, which is Cutline's limit. "
            "Count the rows for each outcome and score, and open that table with its count column."
        )
    if columns > COLUMNS:
        raise CutlineError(f"{name} has more than {COLUMNS:,} columns, which is Cutline's limit. Save fewer columns.")


def check_size(name: str, unpacked: int, limit: int) -> None:
    if unpacked > limit:
        raise CutlineError(
            f"{name} holds more than {limit / 2**30:g} GB once unpacked, which is Cutline's limit for this format. "
            "Save only the columns you need, or save it as Parquet."
        )
