"""A thousand people as dots: found, missed, false alarms and cleared."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from cutline.exhibits.figure import Figure, Points
from cutline.tasks.binary.cases import CELLS
from cutline.tasks.binary.population import PEOPLE, PEOPLE_ACROSS
from cutline_gui import theme
from cutline_gui.views.axes import faded
from cutline_gui.views.marks import color_of

ACROSS, DOWN = PEOPLE_ACROSS, PEOPLE // PEOPLE_ACROSS


class People(QWidget):
    """Positives are circles and negatives squares; the flagged are filled."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("people")
        self.counts: dict[str, int] = {}
        self._captions: dict[str, str] = {}
        self._color = self._scale = ""
        self.setMinimumSize(QSize(300, 180))

    def show_figure(self, figure: Figure | None) -> None:
        """`figure` has one set of points for each cell."""
        marks = [mark for mark in figure.marks if isinstance(mark, Points)] if figure else []
        self.counts = {kind: len(mark.x) for kind, mark in zip(CELLS, marks, strict=False)}
        self._captions = {kind: mark.label for kind, mark in zip(CELLS, marks, strict=False)}
        self._color = color_of(marks[0].style).name() if marks else ""
        self.setAccessibleName(", ".join(self._captions.values()))
        self._scale = figure.x.label if figure else ""
        self.update()

    def _symbol(self, kind: str, size: int) -> QPixmap:
        colors, scale = theme.colors(), self.devicePixelRatio()
        pixmap = QPixmap(round(size * scale), round(size * scale))
        pixmap.setDevicePixelRatio(scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        color = faded({"tp": self._color, "fn": colors.warning}.get(kind, colors.muted), 110 if kind == "tn" else 255)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(color, 1.5 if kind == "fn" else 1))
            painter.setBrush(color if kind in ("tp", "fp") else Qt.BrushStyle.NoBrush)
            (painter.drawEllipse if kind in ("tp", "fn") else painter.drawRect)(QRectF(1.5, 1.5, size - 3, size - 3))
        return pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        caption_height = self.fontMetrics().height() + 8
        size = max(min(self.width() // ACROSS, (self.height() - (2 if self._scale else 1) * caption_height) // DOWN), 5)
        left, placed = (self.width() - size * ACROSS) // 2, 0
        keys = sum(self.fontMetrics().horizontalAdvance(text) + 16 for text in self._captions.values())
        gap = (self.width() - keys) / (len(CELLS) + 1)
        x = round(max(gap, 0))
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.colors().text))
            below = QRectF(0, caption_height + DOWN * size, self.width(), caption_height)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._scale)
            for kind, count in self.counts.items():
                symbol, stop = self._symbol(kind, size), placed + count
                while placed < stop:  # a run of dots at a time
                    row, column = divmod(placed, ACROSS)
                    run = min(ACROSS - column, stop - placed)
                    painter.drawTiledPixmap(left + column * size, caption_height + row * size, run * size, size, symbol)
                    placed += run
                painter.drawPixmap(QPointF(x, (caption_height - 16) / 2), self._symbol(kind, 12))
                painter.drawText(
                    QRectF(x + 16, 0, 200, caption_height - 4),
                    Qt.AlignmentFlag.AlignVCenter,
                    self._captions[kind],
                )
                x += self.fontMetrics().horizontalAdvance(self._captions[kind]) + 16 + int(max(gap, 4))
