"""One column for each model, or for each set of cases: its threshold and matrix above its metrics."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cutline.analysis.classes import Classes
from cutline.study.cuts import Cut
from cutline.analysis.matrix_view import CAPTIONS, Shown, cut_texts
from cutline.study.results import model_results
from cutline.analysis.work import Work
from cutline.metrics.definition import Method, Metric
from cutline.text import level
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import column, tooltip
from cutline_gui.widgets.cells import MARKER_ROOM, Cell
from cutline_gui.widgets.grid import SCROLL_BAR, Grid
from cutline_gui.widgets.result_cells import matrix_cell, name_cell, value_cell

LABELS = 8.5  # the width of the first column, in lines


class Column(NamedTuple):
    title: str
    cut: Cut
    look: ModelLook | None
    lists_cases: bool = True


class SideBySide(QWidget):
    resized = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.matrices = Grid(f"{name}_matrices", "Thresholds and confusion matrices", ruled=False)
        self.matrices.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table = Grid(f"{name}_metrics", "Metrics, side by side")
        above = column(self.matrices)
        above.setContentsMargins(0, 0, SCROLL_BAR, 0)
        self.setLayout(column(above, self.table, spacing=2, stretch=[0, 1]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.resized.emit()

    def show_columns(
        self, columns: list[Column], classes: Classes, metrics: list[Metric], method: Method, work: Work
    ) -> None:
        cuts = [shown.cut for shown in columns]
        self._draw_matrices(columns, classes)
        results = [model_results(cut, metrics, method, work) for cut in cuts]
        rows = [
            [
                name_cell(metric),
                *(value_cell(metric, found[at], cut, method) for cut, found in zip(cuts, results, strict=True)),
            ]
            for at, metric in enumerate(metrics)
        ]
        headings = [Cell(f"With {level(method.confidence)} intervals", look="muted", align="left")] + [Cell()] * len(
            cuts
        )
        self.table.fill(rows, [LABELS] + [-1] * len(cuts), [2.2] * len(rows), headings, heading_height=1.3)

    def _draw_matrices(self, columns: list[Column], classes: Classes) -> None:
        grid, cuts = self.matrices, [shown.cut for shown in columns]
        largest = max(max(cut.matrix.positives, cut.matrix.negatives) for cut in cuts)
        room = (self.width() - SCROLL_BAR - LABELS * grid.line) / len(cuts)
        gap = round(room / 25)  # between one model's matrix and the next
        square = grid.painter.width(f"{largest:,}", "strong") <= room / 2 - gap + 6
        captioned = grid.painter.width("false alarms (FP)", "detail") <= room / 2 - gap + 6
        insets = ((gap, 0), (0, gap)) if square else ((gap, gap), (gap, gap))
        names_fit = all(grid.painter.width(shown.title, "strong") + MARKER_ROOM <= room for shown in columns)

        def across(first: Cell, cells: list[Cell]) -> list[Cell]:
            return [first, *(part for cell in cells for part in (cell, Cell())[: cell.span])]

        def side(text: str, detail: str = "") -> Cell:
            return Cell(text, detail, align="left", wraps=True)

        def stacked_label(class_name: str, caption: str) -> str:
            both = f"{class_name}: {caption}"
            return both if grid.painter.width(both, "plain") <= LABELS * grid.line else caption.capitalize()

        span, counts = 1 + square, [cut_texts(cut, Shown.COUNTS) for cut in cuts]
        names = [
            Cell(
                shown.title,
                look="strong" if names_fit else "small",
                wraps=True,
                marker=shown.look,
                span=span,
                action=shown.title if shown.lists_cases else None,
            )
            for shown in columns
        ]
        conditions = [
            Cell(
                cut.condition if cut.model.has_scores else "labels",
                f"{count[2][0]} flagged",
                span=span,
                tip=partial(tooltip, cut.how_set),
            )
            for cut, count in zip(cuts, counts, strict=True)
        ]
        rows = [across(Cell(), names), across(side("Flagged when"), conditions)]
        for row in (0, 1):
            name = classes.name(row == 0)
            cells = [
                [
                    replace(
                        matrix_cell(cut, classes, row, at, count[row][at], captioned, clickable=columns[0].lists_cases),
                        inset=insets[at],
                    )
                    for at in (0, 1)
                ]
                for cut, count in zip(cuts, counts, strict=True)
            ]
            if square:
                rows.append(
                    [side(name, "" if captioned else " | ".join(CAPTIONS[row])), *(c for pair in cells for c in pair)]
                )
            else:
                rows += [[side(stacked_label(name, CAPTIONS[row][at])), *(pair[at] for pair in cells)] for at in (0, 1)]
        heights = [1.7 if names_fit else 4.6, 2.2, *([2.4] * 2 if square else [1.4] * 4)]
        grid.setFixedHeight(round(sum(heights) * grid.line) + 1)
        grid.fill(rows, [LABELS] + [-1] * (span * len(cuts)), heights)
