"""A `metrics_sheet`, with a column for each model or set of cases. Its head stays in view above the metrics."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from cutline.exhibits.sheet import Sheet
from cutline.vocabulary import Vocabulary
from cutline_gui.views.matrix import count_cell
from cutline_gui.views.sheet_view import cell_of
from cutline_gui.widgets.basics import column
from cutline_gui.widgets.cells import MARKER_ROOM, Cell, Look
from cutline_gui.widgets.grid import SCROLL_BAR, Grid

LABELS = 8.5  # the width of the first column, in lines


class SideBySide(QWidget):
    resized = Signal()

    def __init__(self, name: str, words: Vocabulary, is_clickable: bool) -> None:
        super().__init__()
        self._is_clickable = is_clickable
        self.is_pooled = False  # there are folds too, and it must be plain that these are not their means
        self.matrices = Grid(f"{name}_matrices", words("Thresholds and confusion matrices"), ruled=False)
        self.matrices.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table = Grid(f"{name}_metrics", "Metrics, side by side")
        above = column(self.matrices)
        above.setContentsMargins(0, 0, SCROLL_BAR, 0)
        self.setLayout(column(above, self.table, spacing=2, stretch=[0, 1]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.resized.emit()

    def show_sheet(self, sheet: Sheet) -> None:
        columns = len(sheet.headings) - 1
        self._draw_head(sheet, columns)
        rows = [list(map(cell_of, row)) for row in sheet.rows[sheet.head_rows :]]
        corner = f"{'All rows,' if self.is_pooled else 'With'} {sheet.interval}"
        key = Cell("★ best" if any(one.is_best for one in sheet.estimates) else "", look="muted", align="right")
        headings = [Cell(corner, look="muted", align="left"), *[Cell()] * (columns - 1), key]
        self.table.fill(rows, [LABELS] + [-1] * columns, [2.2] * len(rows), headings, heading_height=1.3)

    def _draw_head(self, sheet: Sheet, columns: int) -> None:
        """Rows of counts are paired into a square where there is room."""
        grid, width = self.matrices, self.matrices.painter.width
        head = sheet.rows[: sheet.head_rows]
        counts = [
            [cell_of(name), *(count_cell(one, self._is_clickable) for one in own)]
            for name, *own in head
            if cell_of(own[0]).tint
        ]
        room = (self.width() - SCROLL_BAR - LABELS * grid.line) / columns
        gap = round(room / 25)  # between one matrix and the next
        cells, half = [cell for row in counts for cell in row[1:]], room / 2 - gap + 6
        largest = max(estimate.n for estimate in sheet.estimates)
        is_square = bool(counts) and width(f"{largest:,}", "strong") <= half
        is_captioned = is_square and all(width(cell.detail, "detail") <= half for cell in cells)
        names, span = list(map(cell_of, sheet.headings[1:])), 2 if is_square else 1
        names_fit = all(width(name.text, "strong") + MARKER_ROOM <= room for name in names)

        def across(first: Cell, cells: Iterable[Cell]) -> list[Cell]:
            spanning = ([cell._replace(align="centre", span=span), *[Cell()] * (span - 1)] for cell in cells)
            return [first, *(part for parts in spanning for part in parts)]

        def inset(cell: Cell, left: int, right: int) -> Cell:
            return cell._replace(inset=(left, right), detail=cell.detail if is_captioned else "")

        look: Look = "strong" if names_fit else "small"
        is_weighted = bool(counts) and sheet.estimates[0].subject.sample.weight is not None
        corner = Cell("Weighted counts" if is_weighted else "", look="muted", align="left")
        rows = [across(corner, (n._replace(look=look, action=n.text if self._is_clickable else None) for n in names))]
        rows += [
            across(cell_of(name), (cell_of(one)._replace(wraps=False) for one in own))
            for name, *own in head
            if not cell_of(own[0]).tint
        ]
        heights = [1.7 if names_fit else 4.6, *[2.2] * (len(rows) - 1)]
        if is_square:
            for (name, *lefts), (other, *rights) in zip(counts[::2], counts[1::2], strict=True):
                pairs = ((inset(a, gap, 0), inset(b, 0, gap)) for a, b in zip(lefts, rights, strict=True))
                title = name._replace(detail="" if is_captioned else f"{name.detail} | {other.detail}")
                rows.append([title, *(cell for pair in pairs for cell in pair)])
        else:
            rows += [[self._on_one_line(name), *(inset(cell, gap, gap) for cell in own)] for name, *own in counts]
        heights += [2.4 if is_square else 1.4] * (len(rows) - len(heights))
        grid.setFixedHeight(round(sum(heights) * grid.line) + 1)
        grid.fill(rows, [LABELS] + [-1] * (span * columns), heights)

    def _on_one_line(self, name: Cell) -> Cell:
        both = f"{name.text}: {name.detail}"
        fits = self.matrices.painter.width(both, "plain") <= LABELS * self.matrices.line
        return name._replace(text=both if fits else name.detail.capitalize(), detail="")
