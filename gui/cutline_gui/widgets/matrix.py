"""The confusion matrix of one model, with class names and totals."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from cutline.analysis.classes import Classes
from cutline.study.cuts import Cut
from cutline.analysis.matrix_view import Shown, cut_texts
from cutline_gui.widgets.basics import Choice
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.result_cells import matrix_cell


def matrix_modes(name: str, on_choice: Callable[[], object]) -> Choice:
    modes = Choice(name, "Show the matrix as", 13)
    modes.offer({shown: shown.value for shown in Shown}, Shown.COUNTS)
    modes.on_choice(lambda _: on_choice())
    return modes


class ConfusionMatrix(Grid):
    def __init__(self) -> None:
        super().__init__("confusion_matrix", "Confusion matrix", ruled=False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_cut(self, cut: Cut, classes: Classes, shown: Shown) -> None:
        texts = cut_texts(cut, shown)
        rows = [
            [
                Cell(classes.name(row == 0), align="left", wraps=True),
                *(
                    matrix_cell(cut, classes, row, column, texts[row][column], captioned=True, big=True)
                    for column in (0, 1)
                ),
                Cell(texts[row][2], look="muted"),
            ]
            for row in (0, 1)
        ]
        rows.append([Cell("Total", look="muted", align="left"), *(Cell(text, look="muted") for text in texts[2])])
        headings = [
            Cell("Truth", look="muted", align="left"),
            *(Cell(text, look="muted") for text in ("Flagged", "Not flagged", "Total")),
        ]
        self.fill(rows, [-0.8, -1, -1, -0.6], [-1, -1, 1.6], headings)
