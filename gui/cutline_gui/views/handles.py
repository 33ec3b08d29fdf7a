"""The things on a plot that can be dragged.

The plot itself finds the handle under the pointer, in pixels. Qt's hit test works in data units, and misses lines
once the plot is zoomed.
"""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from cutline_gui.theme import ModelLook

REACH = 10  # pixels within which a handle can be grabbed


class ThresholdLine(pg.InfiniteLine):
    def __init__(self, vertical: bool, grip_at: float, is_second: bool = False) -> None:
        super().__init__(angle=90 if vertical else 0)
        self.is_second = is_second  # still so in a drag that hides it behind the first
        self.pointer_shape = Qt.CursorShape.SizeHorCursor if vertical else Qt.CursorShape.SizeVerCursor
        self.setZValue(20)
        for arrow in "^v":  # a grip, to show that the line moves
            self.addMarker(arrow, grip_at, 8)

    def restyle(self, pen: QPen, hovered: QPen) -> None:
        self.setPen(pen)
        self.setHoverPen(hovered)

    def distance(self, pointer: QPointF) -> float:
        offset = self.scenePos() - pointer
        return float(abs(offset.x() if self.angle else offset.y()))

    def hoverEvent(self, event: Any) -> None:
        pass


class OperatingPoint(pg.GraphicsObject):
    pointer_shape = Qt.CursorShape.SizeAllCursor

    def __init__(self) -> None:
        super().__init__()
        self._look: tuple[ModelLook, float, bool] | None = None
        self._hovered = False
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)

    def show_at(self, x: float, y: float, look: ModelLook, active: bool, hollow: bool) -> None:
        self.setPos(x, y)
        if (wanted := (look, 7.0 if active else 5.5, hollow)) != self._look:
            self._look = wanted
            self.setZValue(31 if active else 30)
            self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(-12, -12, 24, 24)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._look:
            look, radius, hollow = self._look
            look.paint_marker(painter, QPointF(), radius + 1.5 * self._hovered, hollow)

    def distance(self, pointer: QPointF) -> float:
        offset = self.getViewBox().mapViewToScene(self.pos()) - pointer
        return math.hypot(offset.x(), offset.y())

    def setMouseHover(self, hovered: bool) -> None:
        self._hovered = hovered
        self.update()


Handle = ThresholdLine | OperatingPoint
