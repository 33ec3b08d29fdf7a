"""Lines across a plot, and the things on it that can be dragged.

Each is painted once, in pixels, and a drag only moves that picture. The plot itself finds the handle under the pointer.
Qt's hit test works in data units, and misses lines once the plot is zoomed.
"""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem

from cutline_gui.theme import ModelLook
from cutline_gui.views.axes import cached

REACH = 10  # pixels within which a handle can be grabbed
GRIP, HALF_WIDTH = 4, 7


def _in_pixels(item: QGraphicsItem) -> None:
    """Its place is then in the plot's units, and its shape in pixels around that."""
    item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
    cached(item)


class CrossLine(pg.InfiniteLine):
    """pyqtgraph's own geometry and painting would take a tenth of a frame."""

    def __init__(self, view: pg.ViewBox, is_upright: bool, movable: bool = False) -> None:
        self._rect = QRectF()  # along its own x, which points down where it is upright
        super().__init__(angle=90 if is_upright else 0, movable=movable)
        self.is_upright, self._view, self._start = is_upright, view, 0.0
        self.setZValue(20)
        _in_pixels(self)

    def move_to(self, value: float, start: float = 0) -> None:
        """It leaves the share `start` of the view free, at the bottom or the left."""
        (left, _), (bottom, _) = self._view.viewRange()
        length, self._start = self._view.height() if self.is_upright else self._view.width(), start
        self.setPos((value, bottom) if self.is_upright else (left, value))
        rect = QRectF(-length if self.is_upright else start * length, -HALF_WIDTH, (1 - start) * length, 2 * HALF_WIDTH)
        if rect != self._rect:
            self.prepareGeometryChange()
            self._rect = rect

    def fit(self) -> None:
        """To what is in view."""
        self.move_to(self.value(), self._start)

    def restyle(self, pen: QPen, hovered: QPen) -> None:
        if (pen, hovered) != (self.pen, self.hoverPen):
            self.setPen(pen)
            self.setHoverPen(hovered)

    def boundingRect(self) -> QRectF:
        return self._rect

    def point_at(self, share: float) -> QPointF:
        """From the bottom or the left."""
        return QPointF(self._rect.left() + (1 - share if self.is_upright else share) * self._rect.width(), 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(self.currentPen)
        painter.drawLine(self.point_at(0), self.point_at(1))


class ThresholdLine(CrossLine):
    def __init__(self, view: pg.ViewBox, is_upright: bool, grip_at: float, is_second: bool = False) -> None:
        super().__init__(view, is_upright, movable=True)
        self.is_second = is_second  # still so in a drag that hides it behind the first
        self.pointer_shape = Qt.CursorShape.SizeHorCursor if is_upright else Qt.CursorShape.SizeVerCursor
        self._grip_at = grip_at

    def move_grip(self, share: float) -> None:
        if share != self._grip_at:
            self._grip_at = share
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        """With a grip, to show that the line moves."""
        super().paint(painter)
        centre, corners = self.point_at(self._grip_at), ((GRIP, 0), (0, GRIP), (-GRIP, 0), (0, -GRIP))
        painter.setBrush(painter.pen().color())
        painter.drawPolygon([centre + QPointF(*corner) for corner in corners])

    def distance(self, pointer: QPointF) -> float:
        offset = self._view.mapViewToScene(self.pos()) - pointer
        return float(abs(offset.x() if self.is_upright else offset.y()))

    def hoverEvent(self, event: Any) -> None:
        pass

    def mouseDragEvent(self, event: Any) -> None:
        pass


class OperatingPoint(QGraphicsRectItem):
    pointer_shape = Qt.CursorShape.SizeAllCursor

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(-12, -12, 24, 24)
        self._view, self._hovered = view, False
        self._look: tuple[ModelLook, float, bool] | None = None
        _in_pixels(self)

    def setMouseHover(self, hovered: bool) -> None:
        self._hovered = hovered
        self.update()

    def show_at(self, x: float, y: float, look: ModelLook, active: bool, hollow: bool) -> None:
        self.setPos(x, y)
        if (wanted := (look, 7.0 if active else 5.5, hollow)) != self._look:
            self._look = wanted
            self.setZValue(31 if active else 30)
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._look:
            look, radius, hollow = self._look
            look.paint_marker(painter, QPointF(), radius + 1.5 if self._hovered else radius, hollow)

    def distance(self, pointer: QPointF) -> float:
        offset = self._view.mapViewToScene(self.pos()) - pointer
        return math.hypot(offset.x(), offset.y())


Handle = ThresholdLine | OperatingPoint
