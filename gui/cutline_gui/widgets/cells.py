"""What one cell of a `Grid` holds, and how it is painted."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from cutline.exhibits.forest_axis import ForestAxis
from cutline.inference.result import Result
from cutline_gui import theme
from cutline_gui.widgets.basics import breakable

Look = Literal["plain", "muted", "strong", "link", "big", "small", "tiny"]
Align = Literal["left", "centre", "right"]
Tint = Literal["right", "wrong", None]

PADDING, FOREST_PADDING, MARKER_ROOM = 4, 24, 16
_ALIGNMENTS = {"left": 0, "centre": 0.5, "right": 1}  # the share of the spare room that goes before a text
_TYPE = {
    "plain": (1.0, False),
    "muted": (0.92, False),
    "strong": (1.0, True),
    "link": (1.0, False),
    "big": (1.55, True),
    "detail": (0.85, False),
    "small": (0.85, False),
    "tiny": (0.72, False),
}


class Cell(NamedTuple):
    text: str = ""
    detail: str = ""  # a second, smaller line
    look: Look = "plain"
    align: Align = "centre"
    tint: Tint = None
    strength: float | None = None  # of the tint, from 0 to 1, in a heat map
    upright: bool = False  # written from the bottom up
    wraps: bool = False  # names wrap and are shortened; numbers shrink, and are never cut
    marker: theme.ModelLook | None = None
    axis: ForestAxis | None = None  # with `interval`, one line of a forest plot; without, the plot's scale
    interval: Result | None = None
    hollow: bool = False
    is_best: bool = False  # a star goes before its text
    span: int = 1
    inset: tuple[int, int] = (0, 0)  # pixels left free on the left and right
    action: Any = None  # emitted when the cell is clicked
    tip: Callable[[], str] | None = None

    def looks_like(self, other: "Cell") -> bool:
        """Whatever their tips, which are made anew for each drawing."""
        return self[:-1] == other[:-1]


class CellPainter:
    def __init__(self) -> None:
        self.colors = theme.colors()
        self._fonts = {look: theme.font(*size) for look, size in _TYPE.items()}
        self._metrics = {look: QFontMetricsF(font) for look, font in self._fonts.items()}
        self._heights = {look: metrics.height() for look, metrics in self._metrics.items()}
        self._baselines = {look: own.ascent() - own.height() / 2 for look, own in self._metrics.items()}
        inks = {"muted": self.colors.muted, "link": self.colors.accent}
        self._inks = {look: QColor(inks.get(look, self.colors.text)) for look in _TYPE}
        self._advance = lru_cache(2048)(lambda text, look: self._metrics[look].horizontalAdvance(text))

    def width(self, text: str, look: str) -> float:
        return self._advance(text, look) + 2 * PADDING

    @property
    def character(self) -> float:
        """The mean width of one in an interval."""
        return self._advance("0.000–0.000", "detail") / 11

    def paint(self, painter: QPainter, rect: QRectF, cell: Cell) -> None:
        rect = rect.adjusted(cell.inset[0], 0, -cell.inset[1], 0)
        if cell.tint and cell.strength is not None:
            heat = QColor(self.colors.models[1 if cell.tint == "wrong" else 0])
            heat.setAlphaF(0.1 + 0.45 * cell.strength**0.6 if cell.strength else 0.0)
            painter.fillRect(rect.adjusted(0, 0, -1, -1), heat if cell.strength else QColor(self.colors.window))
        elif cell.tint:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(getattr(self.colors, cell.tint)))
            painter.drawRoundedRect(rect.adjusted(1.5, 1.5, -1.5, -1.5), 5, 5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if cell.axis:
            painter.save()
            painter.setClipRect(rect)
            self._paint_forest(painter, rect, cell, cell.axis)
            painter.restore()
        elif cell.upright:
            painter.save()
            painter.translate(rect.bottomLeft())
            painter.rotate(-90)
            self._paint_texts(painter, QRectF(PADDING, 0, rect.height() - PADDING, rect.width()), cell)
            painter.restore()
        elif cell.text or cell.detail:
            padding = PADDING * (0.7 if cell.look == "tiny" else 1)
            self._paint_texts(painter, rect.adjusted(padding, 0, -padding, 0), cell)

    def _paint_texts(self, painter: QPainter, rect: QRectF, cell: Cell) -> None:
        line, detail_height = self._heights[cell.look], self._heights["detail"] if cell.detail else 0
        if cell.marker:
            painter.save()
            width = self._metrics[cell.look].horizontalAdvance(cell.text) + MARKER_ROOM
            if cell.look == "small":  # the marker goes above a name that needs the room
                cell.marker.paint_marker(painter, QPointF(rect.center().x(), rect.top() + 8), 5)
                rect = rect.adjusted(0, 14, 0, 0)
            else:
                left = rect.center().x() - width / 2 if cell.align == "centre" else rect.left()
                cell.marker.paint_marker(painter, QPointF(left + 5, rect.center().y() - detail_height / 2), 5)
                rect = rect.adjusted(MARKER_ROOM, 0, 0, 0)
            painter.restore()
        lines = [f"★ {cell.text}" if cell.is_best else cell.text]
        if cell.wraps:
            lines = self._wrapped(
                cell.text, cell.look, rect.width(), max(1, int((rect.height() - detail_height) / line + 0.2))
            )
        top = rect.center().y() - (line * len(lines) + detail_height) / 2
        painter.setPen(self._inks[cell.look])
        for at, text in enumerate(lines):
            self._paint_line(painter, QRectF(rect.left(), top + at * line, rect.width(), line), text, cell.look, cell)
        if cell.detail:
            painter.setPen(self._inks["muted"])
            below = QRectF(rect.left(), top + len(lines) * line - 1, rect.width(), detail_height)
            self._paint_line(painter, below, cell.detail, "detail", cell)

    def _wrapped(self, text: str, look: str, width: float, most: int) -> list[str]:
        metrics = self._metrics[look]
        if metrics.horizontalAdvance(text) <= width:
            return [text]
        lines = [""]
        for word in re.split(r"\u200b|(?<=[^<>≤≥] )", breakable(text)):  # a sign stays with its number
            if lines[-1] and len(lines) < most and metrics.horizontalAdvance((lines[-1] + word).rstrip()) > width:
                lines.append("")
            lines[-1] += word
        # The end of a name is often what tells it from the next, so the middle gives way.
        return [metrics.elidedText(line.rstrip(), Qt.TextElideMode.ElideMiddle, width + 1) for line in lines]

    def _paint_line(self, painter: QPainter, rect: QRectF, text: str, look: str, cell: Cell) -> None:
        font, needed, scale = self._fonts[look], self._advance(text, look), 1.0
        if needed > rect.width() + PADDING:
            font, scale = QFont(font), max((rect.width() + PADDING) / needed, 4 / font.pointSizeF())
            font.setPointSizeF(font.pointSizeF() * scale)
        painter.setFont(font)
        left = rect.left() + _ALIGNMENTS[cell.align] * (rect.width() - needed * scale)
        baseline = rect.center().y() + self._baselines[look] * scale
        painter.drawText(QPointF(left, baseline), text)  # quicker than in a box

    def _paint_forest(self, painter: QPainter, rect: QRectF, cell: Cell, axis: ForestAxis) -> None:
        def x(value: float) -> float:
            return rect.left() + FOREST_PADDING + axis.fraction(value) * (rect.width() - 2 * FOREST_PADDING)

        def rule(value: float, pen: QPen) -> None:
            painter.setPen(pen)
            painter.drawLine(QPointF(x(value), rect.top()), QPointF(x(value), rect.bottom()))

        result, middle = cell.interval, rect.center().y()
        if result is None:
            painter.setPen(QColor(self.colors.muted))
            painter.setFont(self._fonts["detail"])
            every = 1 if rect.width() > 46 * len(axis.ticks) else 2
            zero = min(range(len(axis.ticks)), key=lambda at: abs(axis.ticks[at][0]), default=0)  # keeps its label
            for value, text in axis.ticks[zero % every :: every]:
                painter.drawText(QRectF(x(value) - 30, rect.bottom() - 20, 60, 18), Qt.AlignmentFlag.AlignCenter, text)
            painter.setFont(self._fonts["muted"])
            painter.drawText(rect.adjusted(0, 0, 0, -18), Qt.AlignmentFlag.AlignCenter, cell.text)
            return
        for value, _ in axis.ticks:
            rule(value, QPen(QColor(self.colors.border), 0.6))
        if axis.reference is not None:
            rule(axis.reference, QPen(QColor(self.colors.muted), 1.4))
        if result.value is not None and cell.marker:
            if result.low is not None and result.high is not None:
                painter.setPen(QPen(QColor(cell.marker.color), 2))
                left, right = max(x(result.low), rect.left() + 4), min(x(result.high), rect.right() - 4)
                painter.drawLine(QPointF(left, middle), QPointF(right, middle))
                for end, inward, is_cut in ((left, 6, left > x(result.low)), (right, -6, right < x(result.high))):
                    if is_cut:
                        arrow = (end + inward, middle - 4), (end, middle), (end + inward, middle + 4)
                        painter.drawPolyline([QPointF(*corner) for corner in arrow])
            cell.marker.paint_marker(painter, QPointF(x(result.value), middle), 5, cell.hollow)
