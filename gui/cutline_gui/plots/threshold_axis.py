"""Plots whose horizontal axis is the score, so that the threshold is one line."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush

from cutline.study.cuts import Cut
from cutline.analysis.distribution import ScoreAxis
from cutline_gui.plots.handles import Handle, ThresholdLine
from cutline_gui.plots.parts import faded
from cutline_gui.plots.plot import Plot, Span

MARGIN = 0.04


class ThresholdAxisPlot(Plot):
    def __init__(self, name: str, title: str, y_as_percent: bool = True) -> None:
        super().__init__(name, title, x_as_percent=False, y_as_percent=y_as_percent)
        self.cut: Cut | None = None
        self.second: Cut | None = None
        self.axis, self._plausible_scores = ScoreAxis(0, 1), (0.0, 0.0)
        self.line, self.second_line = ThresholdLine(True, 0.2), ThresholdLine(True, 0.3)
        self.plausible = self.region(z=-5)
        self.view.setMouseEnabled(x=True, y=False)
        for line in (self.line, self.second_line):
            self.view.addItem(line, ignoreBounds=True)
            line.sigDragged.connect(self._line_dragged)
            line.sigPositionChangeFinished.connect(self.end_drag)

    def region(self, z: int) -> pg.LinearRegionItem:
        made = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        made.setZValue(z)
        self.view.addItem(made, ignoreBounds=True)
        return made

    def set_cuts(self, cut: Cut, second: Cut | None, plausible: Span | None) -> bool:
        """Place the lines, and say whether the model or the theme is new."""
        before, self.cut, self.second = self.cut, cut, second
        if is_new := self.restyle() or before is None or before.model is not cut.model:
            assert self.colors is not None
            self.right_flags_more = cut.model.column.lower_is_positive
            self.line.restyle(self.pen(self.colors.muted), self.pen(self.colors.accent, 2))
            self.second_line.restyle(self.pen(self.colors.muted, 1, (6, 3)), self.pen(self.colors.accent, 2))
            self.plausible.setBrush(QBrush(faded(self.colors.muted, 80), Qt.BrushStyle.BDiagPattern))
        self.second_line.setVisible(second is not None)
        self.plausible.setVisible(plausible is not None)
        self._plausible_scores = plausible or self._plausible_scores
        self.place_lines()
        return is_new

    @property
    def in_view(self) -> ScoreAxis:
        left, right = self.view.viewRange()[0]
        # Between two models on very different scales, the range may be empty for a moment.
        return ScoreAxis(left, right, self.axis.is_log) if left < right else self.axis

    def set_scores_shown(self, axis: ScoreAxis, y: Span) -> None:
        self.axis, room = axis, MARGIN * (axis.high - axis.low)
        self.getAxis("bottom").set_log(axis.is_log)
        self.set_home((axis.low - room, axis.high + room), y)
        self.redraw()
        self.place_lines()

    def label_with_name(self, suffix: str = "") -> None:
        assert self.cut is not None
        suffix = ", log scale" * self.axis.is_log + suffix
        room = 290 - self.fontMetrics().horizontalAdvance(suffix)
        name = self.fontMetrics().elidedText(self.cut.model.name, Qt.TextElideMode.ElideMiddle, room)
        self.label_axis("bottom", html.escape(name) + suffix)

    def zoom_centre(self) -> QPointF:
        return QPointF(self.line.value(), 0)

    def place_lines(self) -> None:
        """A threshold beyond the plot waits at its edge, where it can still be grabbed."""
        low, high = self.home[0]
        inset = (high - low) * MARGIN / 3
        for line, cut in ((self.line, self.cut), (self.second_line, self.second)):
            if cut is not None:
                line.setValue(float(np.clip(self.axis.place(cut.value), low + inset, high - inset)))
        self.plausible.setRegion(np.clip([self.axis.place(end) for end in self._plausible_scores], low, high).tolist())

    def _move_to(self, x: float, second: bool) -> None:
        assert self.cut is not None
        sweep, (low, high) = self.cut.model.sweep, self.home[0]
        score = -np.inf if x < low else np.inf if x > high else self.axis.score(x)
        self.move_threshold(self.cut.model.name, sweep.index(score), second)

    def _line_dragged(self, line: ThresholdLine) -> None:
        self._move_to(line.value(), line is self.second_line)
        self.place_lines()

    def handles(self) -> list[Handle]:
        return [self.line, self.second_line]

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        """The nearer line jumps there."""
        if handle is None and self.line.isVisible():
            second = self.second is not None and self.second_line.distance(pointer) < self.line.distance(pointer)
            self._move_to(self.view.mapSceneToView(pointer).x(), second)
