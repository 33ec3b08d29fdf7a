"""The confusion matrix of one model, with class names and totals."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from cutline.exhibits.matrix import Shown, matrix_figure
from cutline.exhibits.sheet import Entry, Sheet
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.views.sheet_view import cell_of
from cutline_gui.widgets.basics import Choice, tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.grid import Grid


def matrix_modes(name: str, on_choice: Callable[[], object]) -> Choice:
    modes = Choice(name, "Show the matrix as", 13)
    modes.offer({shown: shown.value for shown in Shown}, Shown.COUNTS)
    modes.on_choice(lambda _: on_choice())
    return modes


def count_cell(entry: Entry, is_clickable: bool = True) -> Cell:
    """A cell of a matrix, whose tip says that it can be clicked."""
    cell = cell_of(entry)._replace(look="strong", align="centre")
    if not is_clickable or cell.action is None:
        return cell._replace(action=None)
    return cell._replace(tip=partial(count_tip, entry))


def count_tip(entry: Entry) -> str:
    own = cell_of(entry).tip
    return (own() if own else "") + tooltip("Click to list them.")


class ConfusionMatrix(Grid):
    """For a `confusion_sheet` of two classes."""

    def __init__(self) -> None:
        super().__init__("confusion_matrix", "Confusion matrix", ruled=False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_sheet(self, sheet: Sheet) -> None:
        def around(entries: Sequence[Entry]) -> list[Cell]:
            first, *others = (Cell(cell_of(entry).text, look="muted") for entry in entries)
            return [first._replace(align="left"), *others]

        rows, (totals, *margins) = [], sheet.rows[2:]
        for name, *counts, total in sheet.rows[:2]:
            cells = (cell._replace(look="big") if len(cell.text) < 8 else cell for cell in map(count_cell, counts))
            rows.append([cell_of(name), *cells, Cell(cell_of(total).text, look="muted")])
        rows.append(around(totals))
        for name, *counts in margins:
            rows.append([*around([name]), *(count_cell(count)._replace(look="link") for count in counts)])
        self.fill(rows, [-0.8, -1, -1, -0.6], [-1, -1, 1.6, *[1.4] * len(margins)], around(sheet.headings))


def matrix_exhibits(make: Callable[[Any, Work, Shown], Sheet], modes: Choice) -> tuple[Callable[[Study], Build], ...]:
    """What exports the matrix in the chosen mode: as a figure, and as a table."""

    def figure(study: Study) -> Build:
        shown = modes.value
        return lambda work: matrix_figure(study, make(study, work, shown), shown)

    def table(study: Study) -> Build:
        shown = modes.value
        return lambda work: make(study, work, shown)

    return figure, table
