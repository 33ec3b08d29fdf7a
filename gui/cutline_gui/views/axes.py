"""Axes, as every plot draws them."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QGraphicsItem

from cutline.exhibits.figure import Axis, log_ticks
from cutline.text import exact
from cutline_gui import theme


def cached(item: Any) -> Any:
    """An item that stays the same in a drag is painted once, and copied after that."""
    item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
    return item


def faded(color: str, alpha: int) -> QColor:
    made = QColor(color)
    made.setAlpha(alpha)
    return made


def _plain_text(value: float) -> str:
    is_long = 10_000 <= abs(value) < 1e15 and value.is_integer()  # a year keeps its four digits together
    return (f"{value:,.0f}" if is_long else exact(value)).replace("-", "−")


def _log_text(power: float) -> str:
    """Long rows of zeros would run into each other."""
    if not -3 <= power <= 4 and abs(power - round(power)) < 1e-9:
        return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return exact(float(f"{10**power:.10g}"))


class AxisView(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._scale = "plain"
        self._ticks: tuple[float, ...] = ()
        self._is_mirrored = False
        self.enableAutoSIPrefix(False)  # or a zoomed axis reads 0 to 1000
        self.setStyle(tickFont=theme.font(0.85), maxTickLevel=0, maxTextLevel=0, tickLength=0, tickTextOffset=4)
        self.setStyle(hideOverlappingLabels=False)  # which would hide the label at the end
        self.setTickDensity(1.3)
        if side == "left":  # of a fixed width, so that the plot does not shift when zooming lengthens the labels
            self.make_room_for("99.9%")
        else:
            self.setHeight(2 * QFontMetrics(theme.font()).height() + 9)
        cached(self)

    def make_room_for(self, text: str) -> None:
        metrics = QFontMetrics(theme.font(0.85))
        self.setWidth(metrics.horizontalAdvance(text) + metrics.height() + 9)

    def set_scale(self, axis: Axis) -> None:
        if (wanted := (axis.scale, axis.ticks, axis.is_mirrored)) != (self._scale, self._ticks, self._is_mirrored):
            (self._scale, self._ticks, self._is_mirrored), self.picture = wanted, None
            self.update()

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        if self._scale == "none":
            return []
        if len(self._ticks) > 1:
            return [(self._ticks[1] - self._ticks[0], list(self._ticks))]
        if self._scale == "log":
            return [(1.0, np.log10(log_ticks(low, high)).tolist())]
        levels: list[tuple[float, list[float]]] = super().tickValues(low, high, size)
        return levels

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._scale == "log":
            return list(map(_log_text, values))
        factor, unit = (100, "%") if self._scale == "percent" else (1, "")
        rounded = (float(f"{round(value / spacing) * spacing * factor:.12g}") for value in values)
        return [_plain_text(abs(value) if self._is_mirrored else value) + unit for value in rounded]
