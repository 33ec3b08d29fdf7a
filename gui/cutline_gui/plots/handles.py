"""The things on a plot that can be dragged."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from cutline_gui.theme import Colors, ModelLook

REACH = 11  # pixels from a point within which it can be grabbed


class _Handle:
    boundingRect: Callable[[], QRectF]

    def contains(self, point: QPointF) -> bool:
        """Qt's own test intersects paths, which loses items that are tiny in data units, as they are when zoomed."""
        return self.boundingRect().contains(point)


class ThresholdLine(_Handle, pg.InfiniteLine):
    def __init__(self, vertical: bool, grip_at: float) -> None:
        super().__init__(angle=90 if vertical else 0, movable=True)
        self.setCursor(Qt.CursorShape.SizeHorCursor if vertical else Qt.CursorShape.SizeVerCursor)
        self.setZValue(20)
        for arrow in "^v":  # the grip shows that the line moves, and widens the strip that grabs it
            self.addMarker(arrow, grip_at, 7)

    def restyle(self, colors: Colors) -> None:
        self.setPen(pg.mkPen(colors.muted, width=1))
        self.setHoverPen(pg.mkPen(colors.accent, width=2))


class OperatingPoint(_Handle, pg.GraphicsObject):
    dragged = Signal(str, QPointF)  # the model, and the pointer's place in the scene
    dropped = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._look: tuple[ModelLook, float, bool] | None = None
        self._hovered = False
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setCursor(Qt.CursorShape.SizeAllCursor)

    def show_at(self, x: float, y: float, look: ModelLook, active: bool, hollow: bool) -> None:
        self.setPos(x, y)
        if (wanted := (look, 7.0 if active else 5.5, hollow)) != self._look:
            self._look = wanted
            self.setZValue(31 if active else 30)
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-REACH, -REACH, 2 * REACH, 2 * REACH)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._look:
            look, radius, hollow = self._look
            look.paint_marker(painter, QPointF(), radius + 1.5 * self._hovered, hollow)

    def hoverEvent(self, event: Any) -> None:
        hovered = not event.isExit() and self.isEnabled() and event.acceptDrags(Qt.MouseButton.LeftButton)
        if hovered != self._hovered:
            self._hovered = hovered
            self.update()

    def mouseDragEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.dragged.emit(self._name, event.scenePos())
            if event.isFinish():
                self.dropped.emit()
