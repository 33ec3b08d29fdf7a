"""A table that scrolls through millions of rows, making the text of those in view only."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from cutline.statistics.tally import Array
from cutline_gui import theme
from cutline_gui.widgets.basics import tooltip

Texts = Callable[[int, Array], list[str]]  # a column's texts at these rows
Index = QModelIndex | QPersistentModelIndex
PAGE = 16
_DISPLAY, _TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_NO_PARENT = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.headings: list[str] = []
        self.size = 0
        self.texts: Texts = lambda column, rows: []
        self.pages: dict[tuple[int, int], list[str]] = {}

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return self.size

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (_DISPLAY, _TOOLTIP) and section < len(self.headings):
            return self.headings[section] if role == _DISPLAY else tooltip(self.headings[section])
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY:
            return tooltip(self.data(index)) if role == _TOOLTIP else None
        page, at = divmod(index.row(), PAGE)
        if (key := (index.column(), page)) not in self.pages:
            if len(self.pages) > 500:
                self.pages.clear()
            self.pages[key] = self.texts(key[0], np.arange(page * PAGE, min((page + 1) * PAGE, self.size)))
        return self.pages[key][at]


class _Headings(QHeaderView):
    def sizeHint(self) -> QSize:
        """They are all of one line. Qt would measure each of hundreds."""
        return QSize(0, self.sectionSizeFromContents(0).height() if self.count() else 0)


class LongTable(QTableView):
    def __init__(self, name: str, accessible_name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(accessible_name)
        self.rows = _Rows(self)
        self.setHorizontalHeader(_Headings(Qt.Orientation.Horizontal, self))
        self.setModel(self.rows)
        self.setFont(theme.font())
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        # Otherwise the header asks of every row whether it is selected, each time it is painted.
        header.setSelectionModel(QItemSelectionModel(self.rows, header))

    def fill(self, headings: list[str], size: int, texts: Texts) -> None:
        self.rows.beginResetModel()
        self.rows.headings, self.rows.size, self.rows.texts, self.rows.pages = headings, size, texts, {}
        self.rows.endResetModel()

    def show_row(self, row: int) -> None:
        if 0 <= row < self.rows.size and row != self.currentIndex().row():
            self.setCurrentIndex(self.rows.index(row, 0))
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def selected_rows(self) -> Array | None:
        ranges = [np.arange(part.top(), part.bottom() + 1) for part in self.selectionModel().selection().toList()]
        return np.sort(np.concatenate(ranges)) if ranges else None
