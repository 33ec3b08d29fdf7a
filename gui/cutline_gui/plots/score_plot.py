"""Scores by outcome: positives above the line and negatives below."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from cutline.analysis.classes import Classes
from cutline.study.cuts import Cut
from cutline.analysis.distribution import ScoreAxis, histogram, score_axis
from cutline_gui import theme
from cutline_gui.plots.parts import cached, faded
from cutline_gui.plots.plot import Span
from cutline_gui.plots.threshold_axis import ThresholdAxisPlot

HEADROOM = 1.3  # for the class names


class ScorePlot(ThresholdAxisPlot):
    TITLE = "Scores by outcome"

    def __init__(self, name: str) -> None:
        super().__init__(name, self.TITLE)
        self._whole = ScoreAxis(0, 1)
        self.bars = [cached(pg.BarGraphItem(x0=[0], x1=[0], height=[0])) for _ in range(2)]
        self._names = [cached(pg.TextItem(anchor=(1, side))) for side in (0, 1)]
        self._flagged, self._grey = self.region(z=-10), self.region(z=-9)
        for text in self._names:
            text.setFont(theme.font(0.9))
            text.setZValue(25)
        for item in (*self.bars, *self._names):
            self.view.addItem(item, ignoreBounds=True)

    def show_cut(
        self, cut: Cut, classes: Classes, look: theme.ModelLook, second: Cut | None, plausible: Span | None
    ) -> None:
        if self.set_cuts(cut, second, plausible):
            self._style(cut, classes, look)

    def _style(self, cut: Cut, classes: Classes, look: theme.ModelLook) -> None:
        colors = theme.colors()
        self.show_only("" if cut.model.has_scores else "This model gives labels, so it has no threshold to move.")
        self.label_axis("left", "Share of the class")
        self._flagged.setBrush(faded(look.color, 22))
        self._grey.setBrush(faded(colors.muted, 45))
        fills = look.color, faded(colors.muted, 170)
        for bars, name, positive, fill in zip(self.bars, self._names, (True, False), fills, strict=True):
            bars.setOpts(brush=fill, pen=pg.mkPen(None))
            name.fill = pg.mkBrush(faded(colors.card, 220))
            name.setText(
                self.fontMetrics().elidedText(classes.name(positive), Qt.TextElideMode.ElideMiddle, 270), colors.text
            )
        self._whole = score_axis(cut.model)
        edges = histogram(cut.model, self._whole).edges
        self.set_scores_shown(self._whole._replace(low=edges[0], high=edges[-1]), (-HEADROOM, HEADROOM))

    def redraw(self) -> None:
        if self.cut is None:
            return
        left, right = self.view.viewRange()[0]
        bins = histogram(self.cut.model, self.in_view if self.is_zoomed else self._whole)
        gap = (bins.edges[1] - bins.edges[0]) / 16
        for bars, heights in zip(self.bars, (bins.positives, -bins.negatives), strict=True):
            bars.setOpts(x0=bins.edges[:-1] + gap, x1=bins.edges[1:] - gap, height=heights)
        top = HEADROOM * max(bins.positives.max(), bins.negatives.max(), 0.003)
        self.view.setYRange(-top, top, padding=0)
        for name, y in zip(self._names, (top, -top), strict=True):
            name.setPos(right - (right - left) / 200, 0.99 * y)
        self.label_with_name(f" ({bins.beyond:,} out of view)" if bins.beyond else "")

    def place_lines(self) -> None:
        super().place_lines()
        (low, high), x = self.home[0], self.line.value()
        self._flagged.setRegion((low, x) if self.right_flags_more else (x, high))
        self._grey.setVisible(self.second is not None)
        self._grey.setRegion((x, self.second_line.value()))
