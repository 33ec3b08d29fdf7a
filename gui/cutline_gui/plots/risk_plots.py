"""The calibration plot and the decision curve."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsPolygonItem

from cutline.analysis.curves import MARGIN
from cutline.study.cuts import Cut
from cutline.analysis.distribution import ScoreAxis
from cutline.analysis.model import Model
from cutline.analysis.reliability import Calibration, calibration_extent, decision_curve, treat_all
from cutline.analysis.resampling import outline
from cutline_gui import theme
from cutline_gui.plots.handles import OperatingPoint
from cutline_gui.plots.parts import cached, shade
from cutline_gui.plots.plot import Plot, Span
from cutline_gui.plots.threshold_axis import ThresholdAxisPlot
from cutline_gui.widgets.legend import Key

Looks = Mapping[str, theme.ModelLook]


class CalibrationPlot(Plot):
    TITLE = "Calibration"

    def __init__(self) -> None:
        super().__init__("calibration_plot", self.TITLE, x_as_percent=True)
        self._shown: list[object] = []
        self._kept: object = None
        self.curves: dict[str, pg.PlotCurveItem] = {}

    def show_curves(self, found: Mapping[Model, Calibration], active: Model, looks: Looks) -> None:
        wanted = [active, *found, *map(id, found.values())]
        if not self.restyle() and wanted == self._shown:
            return
        is_new = wanted[:1] != self._shown[:1] or not self.is_zoomed
        self._shown, self._kept, self.curves = wanted, found, {}  # kept, so that no other object takes an id
        self.view.clear()
        self.label_axis("bottom", "Predicted risk")
        self.label_axis("left", "Share that are positive")
        self.view.addItem(pg.PlotCurveItem([0, 1], [0, 1], pen=self.pen(theme.colors().muted, 1, (1, 3))))
        for model, calibration in found.items():
            look, in_front = looks[model.name], model is active
            pen = self.pen(look.color, 2.2 if in_front else 1.4, look.dashes)
            self.curves[model.name] = cached(pg.PlotCurveItem(*calibration.curve, pen=pen, connect="finite"))
            self.view.addItem(self.curves[model.name])
            if in_front or not len(calibration.curve.x):
                self._add_points(calibration, look, in_front)
        if is_new:
            top = calibration_extent(found, active)
            span = -MARGIN * top, top * (1 + MARGIN)
            self.set_home(span, span)

    def _add_points(self, calibration: Calibration, look: theme.ModelLook, in_front: bool) -> None:
        if in_front and calibration.band:
            self.view.addItem(shade(cached(QGraphicsPolygonItem()), outline(calibration.band), look.color, 36))
        if in_front and (bars := calibration.bars):
            ends = np.stack([bars.low, bars.high], axis=1).ravel()
            self.view.addItem(pg.PlotCurveItem(bars.x.repeat(2), ends, connect="pairs", pen=self.pen(look.color)))
        for x, y in zip(*calibration.points, strict=True):
            self.view.addItem(point := OperatingPoint(""))
            point.show_at(x, y, look, active=False, hollow=True)


class DecisionPlot(ThresholdAxisPlot):
    TITLE = "Decision curve"
    DASHES = ((6, 3), (1, 3))

    def __init__(self) -> None:
        super().__init__("decision_plot", self.TITLE, y_as_percent=False)
        self.curves: dict[Model, pg.PlotCurveItem] = {}
        self._everyone, self._no_one = cached(pg.PlotCurveItem()), cached(pg.PlotCurveItem([0, 1], [0, 0]))
        for item in (self._everyone, self._no_one):
            self.view.addItem(item, ignoreBounds=True)

    def show_cuts(self, cuts: Sequence[Cut], active: Cut, looks: Looks, plausible: Span | None) -> list[Key]:
        """Returns the legend."""
        muted, models = theme.colors().muted, [cut.model for cut in cuts]
        if self.set_cuts(active, None, plausible) or models != list(self.curves):
            for curve in self.curves.values():
                self.view.removeItem(curve)
            self.curves = {}
            for model in models:
                look = looks[model.name]
                pen = self.pen(look.color, 2.2 if model is active.model else 1.4, look.dashes)
                self.curves[model] = cached(pg.PlotCurveItem(pen=pen))
                self.view.addItem(self.curves[model], ignoreBounds=True)
            for item, dashes in zip((self._everyone, self._no_one), self.DASHES, strict=True):
                item.setPen(self.pen(muted, 1.2, dashes))
            self.label_axis("bottom", "Threshold: the risk at which acting is worthwhile")
            self.label_axis("left", "Net benefit")
            most = max(active.model.sample.positives, 1) / active.model.sample.n
            self.set_scores_shown(ScoreAxis(0, 1), (-0.25 * most, 1.1 * most))
        return [Key(name, muted, dashes) for name, dashes in zip(("Treat all", "Treat none"), self.DASHES, strict=True)]

    def redraw(self) -> None:
        if self.cut is None:
            return
        left, right = self.view.viewRange()[0]
        thresholds = np.linspace(max(left, 0), min(right, 0.995), 400)
        floor = 3 * self.home[1][0]  # far below the plot, the lines need not be followed
        lines = {curve: decision_curve(model, thresholds) for model, curve in self.curves.items()}
        for curve, (x, y) in (lines | {self._everyone: treat_all(self.cut.model, thresholds)}).items():
            curve.setData(x, np.maximum(y, floor))
