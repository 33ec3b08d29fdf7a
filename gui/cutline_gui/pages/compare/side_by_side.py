"""One column for each model: its threshold and matrix, which stay in view, above its metrics."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.matrix_view import CAPTIONS, with_totals
from cutline.analysis.results import model_results
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric
from cutline.text import level
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import column, tooltip
from cutline_gui.widgets.cells import MARKER_ROOM, Cell
from cutline_gui.widgets.grid import SCROLL_BAR, Grid
from cutline_gui.widgets.result_cells import matrix_cell, name_cell, value_cell

LABELS = 8.5  # the width of the first column, in lines


class SideBySide(QWidget):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.matrices = Grid("compare_matrices", "Each model's threshold and confusion matrix", ruled=False)
        self.matrices.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table = Grid("compare_metrics", "Each model's metrics")
        above = column(self.matrices)
        above.setContentsMargins(0, 0, SCROLL_BAR, 0)
        self.setLayout(column(above, self.table, spacing=2, stretch=[0, 1]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.resized.emit()

    def draw(self, analysis: Analysis, metrics: list[Metric], looks: Mapping[str, ModelLook], work: Work) -> None:
        cuts, method = analysis.compared, analysis.setup.method
        self._draw_matrices(analysis, cuts, looks)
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

    def _draw_matrices(self, analysis: Analysis, cuts: list[Cut], looks: Mapping[str, ModelLook]) -> None:
        grid, classes, cases = self.matrices, analysis.cohort.classes, analysis.cohort.cases
        room = (self.width() - SCROLL_BAR - LABELS * grid.line) / len(cuts)
        gap = round(room / 25)  # between one model's matrix and the next
        square = grid.painter.width(f"{max(cases.positives, cases.negatives):,}", "strong") <= room / 2 - gap + 6
        captioned = grid.painter.width("false alarms (FP)", "detail") <= room / 2 - gap + 6
        insets = ((gap, 0), (0, gap)) if square else ((gap, gap), (gap, gap))
        names_fit = all(grid.painter.width(cut.model.name, "strong") + MARKER_ROOM <= room for cut in cuts)

        def across(first: Cell, cells: list[Cell]) -> list[Cell]:
            return [first, *(part for cell in cells for part in (cell, Cell())[: cell.span])]

        def side(text: str, detail: str = "") -> Cell:
            return Cell(text, detail, align="left", wraps=True)

        def stacked_label(class_name: str, caption: str) -> str:
            both = f"{class_name}: {caption}"
            return both if grid.painter.width(both, "plain") <= LABELS * grid.line else caption.capitalize()

        span, counts = 1 + square, [with_totals(cut.matrix) for cut in cuts]
        names = [
            Cell(
                cut.model.name,
                look="strong" if names_fit else "small",
                wraps=True,
                marker=looks.get(cut.model.name),
                span=span,
                action=cut.model.name,
            )
            for cut in cuts
        ]
        conditions = [
            Cell(cut.condition if cut.model.has_scores else "labels", span=span, tip=partial(tooltip, cut.how_set))
            for cut in cuts
        ]
        rows = [across(Cell(), names), across(side("Flagged when"), conditions)]
        for row in (0, 1):
            name = classes.name(row == 0)
            cells = [
                [
                    replace(matrix_cell(cut, classes, row, at, f"{count[row][at]:,}", captioned), inset=insets[at])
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
        heights = [1.7 if names_fit else 4.6, 1.4, *([2.4] * 2 if square else [1.4] * 4)]
        grid.setFixedHeight(round(sum(heights) * grid.line) + 1)
        grid.fill(rows, [LABELS] + [-1] * (span * len(cuts)), heights)
