"""Metrics and cost against the threshold."""

import pyqtgraph as pg

from cutline.study.cuts import Cut
from cutline.analysis.distribution import score_axis
from cutline.analysis.trade_off import PLOTTED, trade_off_lines
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Method
from cutline_gui import theme
from cutline_gui.plots.parts import cached
from cutline_gui.plots.plot import Span
from cutline_gui.plots.threshold_axis import MARGIN, ThresholdAxisPlot
from cutline_gui.widgets.legend import Key

DASHES = ((), (5, 2), (1, 2), ())


class TradeOffPlot(ThresholdAxisPlot):
    TITLE = "At each threshold"

    def __init__(self) -> None:
        super().__init__("trade_off_plot", self.TITLE)
        self._method = Method()
        self.curves = [cached(pg.PlotCurveItem(connect="finite")) for _ in DASHES]
        for curve in self.curves:
            self.view.addItem(curve, ignoreBounds=True)

    def show_cut(self, cut: Cut, look: theme.ModelLook, method: Method, plausible: Span | None) -> list[Key]:
        """Returns the legend."""
        names = [*(METRICS[key].short for key in PLOTTED), "Cost"]
        colors = [look.color] * len(PLOTTED) + [theme.colors().text]  # a model keeps its one colour
        recosted, self._method = method.cost_ratio != self._method.cost_ratio, method
        if self.set_cuts(cut, None, plausible):
            self.show_only("" if cut.model.has_scores else "This model gives labels, so it has no threshold to choose.")
            for curve, color, dashes in zip(self.curves, colors, DASHES, strict=True):
                curve.setPen(self.pen(color, 2 if color == look.color else 1.3, dashes))
            self.label_axis("left", "Metric, or cost relative to the worst")
            self.set_scores_shown(score_axis(cut.model), (-MARGIN, 1 + MARGIN))
            self.label_with_name()
        elif recosted:
            self.redraw()
        return list(map(Key, names, colors, DASHES))

    def redraw(self) -> None:
        if self.cut is not None:
            lines = trade_off_lines(self.cut.model, self.in_view, self._method)
            for curve, line in zip(self.curves, lines, strict=True):
                curve.setData(*line, connect="finite")
