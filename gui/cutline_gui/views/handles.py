"""Lines across a plot, and the things on it that can be dragged.

Each is painted once, in pixels, and a drag only moves that picture. The plot itself finds the handle under the pointer.
Qt's hit test works in data units, and misses lines once the plot is zoomed.
"""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem

from cutline_gui.theme import ModelLook
from cutline_gui.views.axes import cached

REACH = 10  # pixels within which a handle can be grabbed
GRIP, HALF_WIDTH = 4, 7


class PixelItem(QGraphicsRectItem):
    """Its place is in the plot's units, and its shape in pixels around that."""

    def __init__(self) -> None:
        super().__init__()
        self.is_hovered = False
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setPen(Qt.PenStyle.NoPen)
        cached(self)

    def set_hovered(self, is_hovered: bool) -> None:
        self.is_hovered = is_hovered
        self.update()


class CrossLine(PixelItem):
    def __init__(self, view: pg.ViewBox, is_upright: bool) -> None:
        super().__init__()
        self.is_upright, self._view = is_upright, view
        self._value = self._start = 0.0
        self._pens = QPen(), QPen()
        self.setZValue(20)

    def value(self) -> float:
        return self._value

    def move_to(self, value: float, start: float = 0) -> None:
        """It leaves the share `start` of the view free, at the bottom or the left."""
        self._value, self._start = value, start
        self.fit()

    def fit(self) -> None:
        """To what is in view."""
        (left, _), (bottom, _) = self._view.viewRange()
        length = self._view.height() if self.is_upright else self._view.width()
        free, drawn = self._start * length, (1 - self._start) * length
        if self.is_upright:
            self.setPos(self._value, bottom)
            self.setRect(-HALF_WIDTH, -length, 2 * HALF_WIDTH, drawn)
        else:
            self.setPos(left, self._value)
            self.setRect(free, -HALF_WIDTH, drawn, 2 * HALF_WIDTH)

    def restyle(self, pen: QPen, hovered: QPen) -> None:
        if (pen, hovered) != self._pens:
            self._pens = pen, hovered
            self.update()

    def point_at(self, share: float) -> QPointF:
        rect = self.rect()
        if self.is_upright:
            return QPointF(0, rect.bottom() - share * rect.height())
        return QPointF(rect.left() + share * rect.width(), 0)

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setPen(self._pens[self.is_hovered])
        painter.drawLine(self.point_at(0), self.point_at(1))


class ThresholdLine(CrossLine):
    def __init__(self, view: pg.ViewBox, is_upright: bool, grip_at: float, is_second: bool = False) -> None:
        super().__init__(view, is_upright)
        self.is_second = is_second  # still so in a drag that hides it behind the first
        self.pointer_shape = Qt.CursorShape.SizeHorCursor if is_upright else Qt.CursorShape.SizeVerCursor
        self._grip_at = grip_at

    def paint(self, painter: QPainter, *_: Any) -> None:
        """With a grip, to show that the line moves."""
        super().paint(painter)
        centre, corners = self.point_at(self._grip_at), ((GRIP, 0), (0, GRIP), (-GRIP, 0), (0, -GRIP))
        painter.setBrush(painter.pen().color())
        painter.drawPolygon([centre + QPointF(*corner) for corner in corners])

    def distance(self, pointer: QPointF) -> float:
        offset = self._view.mapViewToScene(self.pos()) - pointer
        return float(abs(offset.x() if self.is_upright else offset.y()))


class OperatingPoint(PixelItem):
    pointer_shape = Qt.CursorShape.SizeAllCursor

    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__()
        self._view = view
        self._look: tuple[ModelLook, float, bool] | None = None
        self.setRect(QRectF(-12, -12, 24, 24))

    def show_at(self, x: float, y: float, look: ModelLook, active: bool, hollow: bool) -> None:
        self.setPos(x, y)
        if (wanted := (look, 7.0 if active else 5.5, hollow)) != self._look:
            self._look = wanted
            self.setZValue(31 if active else 30)
            self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self._look:
            look, radius, hollow = self._look
            look.paint_marker(painter, QPointF(), radius + 1.5 * self.is_hovered, hollow)

    def distance(self, pointer: QPointF) -> float:
        offset = self._view.mapViewToScene(self.pos()) - pointer
        return math.hypot(offset.x(), offset.y())


Handle = ThresholdLine | OperatingPoint
