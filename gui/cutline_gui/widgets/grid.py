"""The table that shows every set of results. It never scrolls sideways, and repaints only the cells that change."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QToolTip,
)

from cutline_gui import theme
from cutline_gui.widgets.basics import is_enter, tooltip
from cutline_gui.widgets.cells import Cell, CellPainter

SCROLL_BAR = 10


class Grid(QTableWidget):
    chosen = Signal(object)  # the action of a clicked cell
    widened = Signal()  # or narrowed

    def __init__(self, name: str, accessible_name: str, ruled: bool = True) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self.cells: Sequence[Sequence[Cell]] = []
        self.headings: Sequence[Cell] = []
        self.painter, self.ruled = CellPainter(), ruled
        self.shows_focus = False  # until the keyboard is used
        self._widths: Sequence[float] = []
        self._heights: Sequence[float] = []
        self.setHorizontalHeader(_Header(self))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.hide()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cellClicked.connect(self._choose)

    def fill(
        self,
        cells: Sequence[Sequence[Cell]],
        widths: Sequence[float],
        heights: Sequence[float],
        headings: Sequence[Cell] = (),
        heading_height: float = 1.5,
    ) -> None:
        """Sizes above 0 are in lines of text; those below 0 share the room that is left."""
        if self.painter.colors is not theme.colors():
            self.painter = CellPainter()
            self.viewport().update()
        before, self.cells = self.cells, cells
        if reshaped := (widths, heights) != (self._widths, self._heights):
            self._widths, self._heights = widths, heights
            self.clearSpans()
            self.setRowCount(len(cells))
            self.setColumnCount(len(widths))
        for row, line in enumerate(cells):
            for column, cell in enumerate(line):
                if reshaped or not cell.looks_like(before[row][column]):
                    self._set_item(row, column, cell)
                    if not reshaped:
                        self.update(self.model().index(row, column))
        headings_before, self.headings = self.headings, headings
        if len(headings) != len(headings_before) or not all(map(Cell.looks_like, headings, headings_before)):
            self.setHorizontalHeaderLabels([heading.text for heading in headings])
            self.horizontalHeader().setVisible(bool(headings))
            self.horizontalHeader().setFixedHeight(round(heading_height * self.line))
            self.horizontalHeader().viewport().update()
        if reshaped:
            self._fit()
            self.viewport().update()

    def fit_height(self) -> None:
        """For rows of a fixed height: all of them, and no more."""
        self.setFixedHeight(round(sum(self._heights) * self.line) + self.horizontalHeader().height() + 2)

    @property
    def line(self) -> float:
        """The height of a line of text, whatever leading the font has."""
        return self.font().pointSizeF() * self.logicalDpiY() / 72 * 1.3

    @property
    def room_for_columns(self) -> int:
        return self.width() - SCROLL_BAR if self.ruled else self.viewport().width()

    def _set_item(self, row: int, column: int, cell: Cell) -> None:
        """For screen readers, and for finding a row by typing."""
        if (item := self.item(row, column)) is None:
            self.setItem(row, column, item := QTableWidgetItem(cell.text))
            if not (cell.detail or cell.is_best or cell.span > 1):
                return
        item.setText(cell.text)
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, cell.detail)
        item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{cell.text}, best" if cell.is_best else None)
        if cell.span > 1 and self.columnSpan(row, column) != cell.span:
            self.setSpan(row, column, 1, cell.span)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Without a delegate, whose call for each cell would take as long as the painting."""
        region, area = event.region(), event.rect()
        edges = [self.columnViewportPosition(at) for at in range(self.columnCount())]
        edges.append(self.horizontalHeader().length() - self.horizontalHeader().offset())
        with QPainter(self.viewport()) as painter:
            for row in range(max(self.rowAt(area.top()), 0), len(self.cells)):
                top, height, column = self.rowViewportPosition(row), self.rowHeight(row), 0
                if top > area.bottom():
                    break
                while column < len(self.cells[row]):
                    after = column + self.cells[row][column].span
                    if region.intersects(rect := QRect(edges[column], top, edges[after] - edges[column], height)):
                        self.paint_cell(painter, rect, row, column)
                    column = after
            if self.shows_focus and self.hasFocus():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(self.painter.colors.accent), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                if (focused := self.visualRect(self.currentIndex())).isValid():
                    painter.drawRoundedRect(QRectF(focused).adjusted(1.5, 1.5, -1.5, -1.5), 4, 4)

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        cell = self.cells[row][column]
        if self.ruled and row and not cell.axis:
            painter.fillRect(rect.left(), rect.top(), rect.width(), 1, QColor(self.painter.colors.window))
        self.painter.paint(painter, QRectF(rect), cell)

    def _fit(self) -> None:
        for sizes, room, resize in (
            (self._widths, self.room_for_columns, self.setColumnWidth),
            (self._heights, self.viewport().height(), self.setRowHeight),
        ):
            spare = max(room - self.line * sum(size for size in sizes if size > 0), 0)
            shares, edge = sum(size for size in sizes if size < 0), 0.0
            for at, size in enumerate(sizes):
                start, edge = edge, edge + (size * self.line if size > 0 else spare * size / shares)
                resize(at, round(edge) - round(start))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
        if event.size().width() != event.oldSize().width():
            self.widened.emit()

    def _cell_at(self, point: QPoint) -> Cell:
        index = self.indexAt(point)
        return self.cells[index.row()][index.column()] if index.isValid() else Cell()

    def _choose(self, row: int, column: int) -> None:
        if row >= 0 and (action := self.cells[row][column].action) is not None:
            self.chosen.emit(action)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        clickable = self._cell_at(event.position().toPoint()).action is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._explain(event.pos())
            return True
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.WindowDeactivate):
            return True  # Qt would paint every cell again, and none looks any different
        return super().viewportEvent(event)

    def _explain(self, point: QPoint) -> None:
        area = self.visualRect(self.indexAt(point))
        QToolTip.showText(self.viewport().mapToGlobal(point), _tip(self._cell_at(point)), self.viewport(), area, 60_000)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.shows_focus = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        if not self.currentIndex().isValid():
            super().focusInEvent(event)  # which makes the first cell the current one
        self.update(self.currentIndex())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.update(self.currentIndex())  # and not all, as Qt would

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.shows_focus = True
        if is_enter(event) or event.key() == Qt.Key.Key_Space:
            centre = self.visualRect(self.currentIndex()).center()
            if self._cell_at(centre).action is None:
                self._explain(centre)
            self._choose(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)


def _tip(cell: Cell) -> str:
    if cell.tip:
        return cell.tip()
    return tooltip(cell.text) if cell.wraps else ""


class _Header(QHeaderView):
    def __init__(self, grid: Grid) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid)
        self.setStyleSheet("background: transparent")

    def _grid(self) -> Grid:
        grid = self.parent()
        assert isinstance(grid, Grid)
        return grid

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        grid = self._grid()
        if grid.ruled:
            painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(grid.painter.colors.border))
        if section < len(grid.headings):
            grid.painter.paint(painter, QRectF(rect), grid.headings[section])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (section := self.logicalIndexAt(event.pos())) >= 0:
            QToolTip.showText(event.globalPos(), _tip(self._grid().headings[section]), self)
            return True
        return super().viewportEvent(event)
