"""What the lines of a plot stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from cutline_gui import theme

SAMPLE, GAP = 20, 10


class Key(NamedTuple):
    name: str
    color: str
    dashes: tuple[float, ...] = ()


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._keys: Sequence[Key] = ()
        self.setFont(theme.font(0.9))

    def show_keys(self, keys: Sequence[Key]) -> None:
        if keys != self._keys:
            self._keys = keys
            self.setAccessibleName("Legend: " + ", ".join(key.name for key in keys))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(sum(self._width(key) for key in self._keys), self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def _width(self, key: Key) -> int:
        return SAMPLE + 4 + self.fontMetrics().horizontalAdvance(key.name) + GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        x, middle = 0, self.height() / 2
        with QPainter(self) as painter:
            for key in self._keys:
                pen = QPen(QColor(key.color), 2, c=Qt.PenCapStyle.FlatCap)
                if key.dashes:
                    pen.setDashPattern([length / 2 for length in key.dashes])  # so that the sample holds a repeat
                painter.setPen(pen)
                painter.drawLine(QPointF(x, middle), QPointF(x + SAMPLE, middle))
                painter.setPen(QColor(theme.colors().muted))
                painter.drawText(QRectF(x + SAMPLE + 4, 0, 300, self.height()), Qt.AlignmentFlag.AlignVCenter, key.name)
                x += self._width(key)
