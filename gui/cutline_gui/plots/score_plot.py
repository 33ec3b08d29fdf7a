"""Scores by outcome: positives above the line and negatives below, with the threshold in the score's own units."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from cutline.analysis.classes import Classes
from cutline.analysis.cuts import Cut
from cutline.analysis.distribution import histogram, score_range
from cutline_gui import theme
from cutline_gui.plots.handles import Handle, ThresholdLine
from cutline_gui.plots.plot import Plot, Span, cached

MARGIN = 0.04
HEADROOM = 1.3  # for the class names


class ScorePlot(Plot):
    TITLE = "Scores by outcome"

    def __init__(self) -> None:
        super().__init__("score_plot", self.TITLE, x_as_percent=False)
        self._cut: Cut | None = None
        self._range: Span = (0, 1)
        self.bars = [cached(pg.BarGraphItem(x0=[0], x1=[0], height=[0])) for _ in range(2)]
        self._names = [cached(pg.TextItem(anchor=(1, side))) for side in (0, 1)]
        self._flagged = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._flagged.setZValue(-10)
        self.line = ThresholdLine(True, 0.12)
        for text in self._names:
            text.setFont(theme.font(0.9))
            text.setZValue(25)
        for item in (self._flagged, *self.bars, *self._names, self.line):
            self.view.addItem(item, ignoreBounds=True)
        self.view.setMouseEnabled(x=True, y=False)
        self.line.sigDragged.connect(self._line_dragged)
        self.line.sigPositionChangeFinished.connect(self.end_drag)

    def show_cut(self, cut: Cut, classes: Classes, look: theme.ModelLook) -> None:
        before, self._cut = self._cut, cut
        if self.restyle() or before is None or before.model is not cut.model:
            self._style(cut, classes, look)
        self._place_line()

    def _style(self, cut: Cut, classes: Classes, look: theme.ModelLook) -> None:
        assert self.colors is not None
        self.view.setVisible(cut.model.has_scores)
        for side in ("left", "bottom"):
            self.getAxis(side).setVisible(cut.model.has_scores)
        self.say("" if cut.model.has_scores else "This model gives labels, not scores, so it has no threshold to move.")
        self.right_flags_more = cut.model.column.lower_is_positive
        self.label_axis("left", "Share of the class")
        self.line.restyle(self.colors)
        tint, grey = QColor(look.color), QColor(self.colors.muted)
        tint.setAlpha(22)
        grey.setAlpha(170)
        self._flagged.setBrush(tint)
        for bars, name, positive, color in zip(self.bars, self._names, (True, False), (look.color, grey), strict=True):
            bars.setOpts(brush=color, pen=pg.mkPen(self.colors.card))
            shown = self.fontMetrics().elidedText(classes.name(positive), Qt.TextElideMode.ElideMiddle, 270)
            name.setText(shown, self.colors.text)
        self._range = low, high = score_range(cut.model)
        edges = histogram(cut.model, low, high).edges
        room = MARGIN * (edges[-1] - edges[0])
        self.set_home((edges[0] - room, edges[-1] + room), (-HEADROOM, HEADROOM))
        self.redraw()

    @property
    def is_zoomed(self) -> bool:
        (left, right), (low, high) = self.view.viewRange()[0], self._home[0]
        return bool(right - left < 0.999 * (high - low))

    def redraw(self) -> None:
        if self._cut is None:
            return
        left, right = self.view.viewRange()[0]
        bins = histogram(self._cut.model, *((left, right) if self.is_zoomed else self._range))
        for bars, heights in zip(self.bars, (bins.positives, -bins.negatives), strict=True):
            bars.setOpts(x0=bins.edges[:-1], x1=bins.edges[1:], height=heights)
        top = HEADROOM * max(bins.positives.max(), bins.negatives.max(), 1e-4)
        self.view.setYRange(-top, top, padding=0)
        for name, y in zip(self._names, (top, -top), strict=True):
            name.setPos(right, y)
        beyond = f" ({bins.beyond:,} out of view)" if bins.beyond else ""
        room = 290 - self.fontMetrics().horizontalAdvance(beyond)
        name = self.fontMetrics().elidedText(self._cut.model.name, Qt.TextElideMode.ElideMiddle, room)
        self.label_axis("bottom", html.escape(name) + beyond)
        self._place_line()

    def zoom_centre(self) -> QPointF:
        return QPointF(self.line.value(), 0)

    def _place_line(self) -> None:
        """A threshold beyond the plot waits at its edge, where it can still be grabbed."""
        assert self._cut is not None
        low, high = self._home[0]
        inset = (high - low) * MARGIN / 3
        x = float(np.clip(self._cut.value, low + inset, high - inset))
        self.line.setValue(x)
        self._flagged.setRegion((low, x) if self.right_flags_more else (x, high))

    def _index_at(self, x: float) -> int:
        assert self._cut is not None
        sweep, (low, high) = self._cut.model.sweep, self._home[0]
        return sweep.index(-np.inf if x < low else np.inf if x > high else x)

    def _line_dragged(self) -> None:
        assert self._cut is not None
        self.move_threshold(self._cut.model.name, self._index_at(self.line.value()))
        self._place_line()

    def handles(self) -> list[Handle]:
        return [self.line]

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        if handle is None and self._cut and self._cut.model.has_scores:
            self.move_threshold(self._cut.model.name, self._index_at(self.view.mapSceneToView(pointer).x()))
