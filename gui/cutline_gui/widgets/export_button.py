"""The button on a card that copies or exports its figure or table."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QPen, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from cutline.work import Work
from cutline_gui import theme

Build = Callable[[Work], Any]  # makes a figure or table, off the main thread
Prepare = Callable[[], Build]  # takes what that needs from the widgets


class Export(NamedTuple):
    kind: Literal["figure", "table"]
    to_clipboard: bool
    build: Build


class ExportButton(QPushButton):
    """Within `area`, Ctrl+C copies the table (or else the figure), and a right click opens the menu."""

    requested = Signal(object)  # an Export

    def __init__(self, name: str, area: QWidget, figure: Prepare | None = None, table: Prepare | None = None) -> None:
        super().__init__(autoDefault=True)
        self.setObjectName(f"export:{name}")
        self.setAccessibleName(f"Copy or export: {name}")
        self.setToolTip("Copy or export")
        self.setProperty("role", "link")
        self.setFixedSize(22, 22)
        self.setMenu(menu := QMenu(self))
        self.offered: dict[Any, Prepare] = {k: v for k, v in (("table", table), ("figure", figure)) if v is not None}
        for kind in self.offered:
            for text, to_clipboard in ((f"Copy {kind}", True), (f"Export {kind}…", False)):
                action = menu.addAction(text)
                action.triggered.connect(lambda _=False, kind=kind, copy=to_clipboard: self.request(kind, copy))
        copy = QShortcut(QKeySequence.StandardKey.Copy, area)
        copy.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        copy.activated.connect(lambda: self.request(next(iter(self.offered)), True))
        area.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        area.customContextMenuRequested.connect(lambda at: menu.popup(area.mapToGlobal(at)))

    def request(self, kind: Any, to_clipboard: bool) -> None:
        if self.isEnabled():
            self.requested.emit(Export(kind, to_clipboard, self.offered[kind]()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colors = theme.colors()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colors.accent), 1.4, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            for line in (
                ((5, 13), (5, 17), (17, 17), (17, 13)),
                ((11, 4.5), (11, 13)),
                ((7.5, 10), (11, 13.5), (14.5, 10)),
            ):
                painter.drawPolyline([QPointF(*point) for point in line])
