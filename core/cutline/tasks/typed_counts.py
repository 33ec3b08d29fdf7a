"""A table of counts, as a paper prints it, made into an analysis."""

import re
from collections.abc import Sequence

import pandas as pd

from cutline.errors import CutlineError
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.reading.cells import is_missing
from cutline.reading.files import Files
from cutline.reading.source import Source
from cutline.reading.whole import FrameTable
from cutline.setup.columns import Columns, ModelColumn
from cutline.setup.setup import Setup
from cutline.study.opening import analyse_ahead
from cutline.study.study import Study
from cutline.tasks.binary.task import BINARY
from cutline.tasks.multiclass.task import MULTICLASS
from cutline.text import label_key

NAME, TRUTH, MODEL, COUNT = "Typed counts", "Truth", "The test", "Cases"


class TypedCounts(FrameTable):
    def __init__(self, cells: list[tuple[str, str, int]]) -> None:
        """Each cell is a true class, a predicted one, and its number of cases."""
        super().__init__(pd.DataFrame(cells, columns=[TRUTH, MODEL, COUNT]), Source(), NAME)
        self.cells = cells


def typed_count(text: str) -> int:
    """From 9700, 9,700 or 9 700. An empty cell holds no cases."""
    if not re.fullmatch(r"\d{0,15}|[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3}){0,3}", text := text.strip()):
        raise CutlineError(f'"{text}" is not a count. A count is a whole number, 0 or more.')
    return int(re.sub(r"\D", "", text) or 0)


def pasted_block(text: str) -> list[list[str]]:
    """Cells from a spreadsheet, which tabs part, or from a page, which spaces do."""
    return [line.split("\t") if "\t" in text else line.split() for line in text.splitlines() if line.strip()]


def study_of_counts(names: Sequence[str], counts: Sequence[Sequence[int]], ordered: bool, method: Method) -> Study:
    """Rows are true classes and columns predicted ones. Of two classes, the first is positive."""
    if unusable := [name for name in names if is_missing(name)]:
        raise CutlineError(f'"{unusable[0]}" would mean a missing value. Give that class a name.')
    if len({label_key(name) for name in names}) < len(names):
        raise CutlineError("Each class needs a name of its own.")
    if not any(map(any, counts)):
        raise CutlineError("Type the count in each cell.")
    cells = [(true, predicted, counts[row][at]) for row, true in enumerate(names) for at, predicted in enumerate(names)]
    files = Files((TypedCounts(cells),))
    models = (ModelColumn(MODEL, predicts_labels=True),)
    if len(names) == 2:
        columns = Columns(BINARY, TRUTH, models, names[0], (names[1],), COUNT)
    else:
        columns = Columns(MULTICLASS, TRUTH, models, count=COUNT, class_order=tuple(names) if ordered else ())
    study = analyse_ahead(unwatched, files, Setup(columns, method))
    if study.cohort.rows.left_out:
        raise CutlineError("Leave out the totals: Cutline adds them up itself.")
    return study
