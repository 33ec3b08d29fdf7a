"""Each kind of mark as an item of a plot, in the theme's colours. An item is made once, and then updated."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from cutline.exhibits.figure import Bars, Mark, Marker, Patch, Points, Ruler, Shades, Stripe, Style, Trace, Words
from cutline.statistics.tally import Array
from cutline_gui import theme
from cutline_gui.views.axes import cached, faded
from cutline_gui.views.handles import CrossLine, OperatingPoint, ThresholdLine
from cutline_gui.views.label import Label
from cutline_gui.views.plot import Plot

LAYERS = {Stripe: -10, Patch: -5, Shades: -5, Bars: 0, Trace: 10, Points: 15, Ruler: 20, Words: 25}
CROWDED_POINTS, LONGEST_WORDS = 600, 270  # the second in pixels
FEW_CORNERS, FINEST = 300, 2  # the second in pixels, along a curve


class ThinnedCurve(pg.PlotCurveItem):
    """Painted without the corners that are too close to be seen, which would take most of a frame."""

    def generatePath(self, x: Array, y: Array) -> Any:
        if len(x) > FEW_CORNERS:
            to_scene, density = self.sceneTransform(), self.getViewWidget().devicePixelRatio()
            with np.errstate(all="ignore"):
                pixels = np.abs((x[1:] - x[:-1]) * to_scene.m11()) + np.abs((y[1:] - y[:-1]) * to_scene.m22())
            lengths = np.fmin(pixels * (density / FINEST), 1)  # a gap counts as a long piece
            along, is_long, kept = lengths.cumsum().astype(int), lengths > 0.5, np.ones(len(x), dtype=bool)
            kept[2:-1] = (along[1:-1] > along[:-2]) | is_long[1:-1] | is_long[2:]
            x, y = x[kept], y[kept]
        return super().generatePath(x, y)

    def dataBounds(self, ax: int, *args: Any, **options: Any) -> Any:
        """A long curve is taken to fill the view, which spares a search for its ends."""
        is_long = self.xData is not None and len(self.xData) > FEW_CORNERS and self.getViewBox() is not None
        return self.getViewBox().viewRange()[ax] if is_long else super().dataBounds(ax, *args, **options)

    def viewTransformChanged(self) -> None:
        self.path = None
        super().viewTransformChanged()


def color_of(style: Style) -> QColor:
    colors = theme.colors()
    tones = {"ink": colors.text, "grey": colors.muted, "pale": colors.border}
    color = theme.model_look(style.tone).color if isinstance(style.tone, int) else tones[style.tone]
    return faded(color, round(255 * style.opacity))


def look_of(style: Style) -> theme.ModelLook:
    return theme.model_look(style.tone) if isinstance(style.tone, int) else theme.ModelLook(theme.colors().muted, 0)


def dashes_of(style: Style) -> tuple[float, ...]:
    return look_of(style).dashes if style.dashes is None else tuple(1.5 * length for length in style.dashes)


def _pen(plot: Plot, style: Style) -> QPen:
    return plot.pen(color_of(style), 2.2 if style.is_in_front else max(1.1 * style.width, 1), dashes_of(style))


def in_pieces(marks: Iterable[Mark]) -> Iterator[Mark]:
    """A few points are drawn as markers, each with a line for its interval."""
    for mark in marks:
        if not isinstance(mark, Points) or mark.look == "cloud":
            yield mark
            continue
        style = mark.style._replace(dashes=(), width=0.7, is_in_front=False)
        for at, (x, y) in enumerate(zip(mark.x.tolist(), mark.y.tolist(), strict=True)):
            if mark.ends:
                yield Trace(np.full(2, x), np.array([end[at] for end in mark.ends]), style)
            yield Marker(x, y, style, "", "", is_hollow=mark.look == "hollow")


def new_item(mark: Mark, view: pg.ViewBox) -> Any:
    match mark:
        case Trace():
            return cached(ThinnedCurve(connect="finite"))
        case Points():
            return cached(pg.ScatterPlotItem(pen=None))
        case Marker():
            return OperatingPoint(view)
        case Patch():
            return cached(QGraphicsPolygonItem())
        case Bars():
            return cached(pg.BarGraphItem(x0=[0], x1=[0], height=[0]))
        case Ruler():
            grip_at = {"second": 0.3, "horizon": 0.95}.get(mark.grip or "", 0.2)
            if mark.grip:
                return ThresholdLine(view, True, grip_at, mark.grip == "second")
            return CrossLine(view, is_upright=mark.x is not None)
        case Stripe():
            return pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        case Words():
            return Label()
        case Shades():
            return pg.ImageItem()


def show_mark(plot: Plot, item: Any, mark: Mark) -> None:
    if type(mark) in LAYERS:
        item.setZValue(LAYERS[type(mark)] + (0.5 if isinstance(mark, Trace) and mark.style.is_in_front else 0))
    match mark:
        case Trace():
            item.setData(mark.x, mark.y, pen=_pen(plot, mark.style), connect="finite")
        case Points():
            size, opacity = (4, 0.43) if len(mark.x) > CROWDED_POINTS else (6, 0.63)
            item.setData(mark.x, mark.y, size=size, brush=color_of(mark.style._replace(opacity=opacity)))
        case Marker():
            is_active = mark.style.is_in_front and mark.grip != "second"
            item.show_at(mark.x, mark.y, look_of(mark.style), is_active, mark.is_hollow)
        case Patch():
            item.setPen(pg.mkPen(None))
            item.setBrush(color_of(mark.style))
            item.setPolygon(QPolygonF([QPointF(*corner) for corner in zip(mark.x, mark.y, strict=True)]))
        case Bars():
            gap, brush = (mark.edges[1] - mark.edges[0]) / 16, color_of(mark.style)
            item.setOpts(
                x0=mark.edges[:-1] + gap, x1=mark.edges[1:] - gap, height=mark.heights, brush=brush, pen=pg.mkPen(None)
            )
        case Ruler():
            _show_ruler(plot, item, mark)
        case Stripe():
            pattern = Qt.BrushStyle.BDiagPattern if mark.hatched else Qt.BrushStyle.SolidPattern
            item.setBrush(QBrush(color_of(mark.style), pattern))
            item.setRegion(np.clip(mark.span, *plot.home[0]).tolist())
        case Words():
            _show_words(plot, item, mark)
        case Shades():
            (left, right), (bottom, top) = mark.extent
            picture = np.empty((*mark.values.shape, 4), dtype=np.uint8)
            picture[..., :3], picture[..., 3] = color_of(mark.style).getRgb()[:3], 255 * mark.values  # type: ignore[index]
            item.setImage(picture, levels=None, autoLevels=False, rect=QRectF(left, bottom, right - left, top - bottom))


def _show_ruler(plot: Plot, line: CrossLine, mark: Ruler) -> None:
    """A handle that lies beyond the plot waits at its edge, where it can be grabbed. Other lines stay out of view."""
    at, (low, high) = (mark.y or 0, plot.home[1]) if mark.x is None else (mark.x, plot.home[0])
    inset = (high - low) / 75 if mark.grip else low - high
    figure, (bottom, top) = getattr(plot, "figure", None), plot.home[1]
    strip = bottom / (bottom - top) if line.is_upright and figure and figure.y.has_strip else 0
    line.move_to(float(min(max(at, low + inset), high - inset)), strip)
    line.restyle(_pen(plot, mark.style), plot.pen(theme.colors().accent, 2))


def _show_words(plot: Plot, item: Label, mark: Words) -> None:
    """In a drag only their text and place change, and styling them again would take longer than that."""
    if item.look != (look := mark._replace(x=0, y=0, text="")):
        item.restyle(look)
    item.show_text(plot.fontMetrics().elidedText(mark.text, Qt.TextElideMode.ElideMiddle, LONGEST_WORDS))
    item.setPos(mark.x, mark.y)
