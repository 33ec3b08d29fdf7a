"""The ROC and precision-recall plots."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGraphicsPolygonItem

from cutline.analysis.curves import MARGIN, Curve, Line, RocCurve, curve_of
from cutline.study.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.resampling import Band, outline
from cutline.statistics.ranking import PartialRange
from cutline.statistics.tally import Array
from cutline_gui import theme
from cutline_gui.plots.handles import REACH, Handle, OperatingPoint, ThresholdLine
from cutline_gui.plots.parts import cached, faded, shade
from cutline_gui.plots.plot import Plot, Span

STEPS = 600  # about two for each pixel


class _Drawn(NamedTuple):
    curve: Curve
    line: Any
    point: OperatingPoint


class CurvePlot(Plot):
    def __init__(self, name: str, kind: type[Curve], all_alike: bool) -> None:
        """With `all_alike`, every model is drawn in full and has a point to drag; otherwise only the active one."""
        super().__init__(name, kind.title, x_as_percent=True)
        self._kind, self._all_alike = kind, all_alike
        self._drawn: dict[Model, _Drawn] = {}
        self._indices: dict[Model, Array] = {}
        self._cuts: Sequence[Cut] = ()
        self._active: Cut | None = None
        self._shaded: tuple[Any, ...] = ()
        self._marked: tuple[Any, ...] = ()
        self.plausible, self.second_point = cached(pg.PlotCurveItem()), OperatingPoint("")
        self.second_point.dragged.connect(self._second_dragged)
        self.view.addItem(self.plausible, ignoreBounds=True)
        self.view.addItem(self.second_point, ignoreBounds=True)
        self._guide = cached(pg.PlotCurveItem())
        self._guide_label = cached(pg.TextItem(kind.guide_label, anchor=(0, 0 if kind is RocCurve else 1)))
        self._guide_label.setFont(theme.font(0.85))
        self.band, self.partial_area = cached(QGraphicsPolygonItem()), cached(QGraphicsPolygonItem())
        self.vertical, self.horizontal = (
            ThresholdLine(True, 0.08),
            ThresholdLine(False, 0.93 if kind is RocCurve else 0.07),
        )
        for item in (self.band, self.partial_area, self._guide, self._guide_label, self.vertical, self.horizontal):
            self.view.addItem(item, ignoreBounds=True)
        for line in (self.vertical, self.horizontal):
            line.sigDragged.connect(self._line_dragged)
            line.sigPositionChangeFinished.connect(self.end_drag)
        self.set_home((-MARGIN, 1 + MARGIN), (-MARGIN, 1 + MARGIN))

    def show_cuts(self, cuts: Sequence[Cut], active: Cut, looks: Mapping[str, theme.ModelLook]) -> None:
        restyled, before = self.restyle(), self._active
        self._cuts, self._active = cuts, active
        curves = {cut.model: curve for cut in cuts if (curve := curve_of(cut.model, self._kind))}
        if replaced := list(curves) != list(self._drawn):
            self._replace_curves(curves)
        if restyled or replaced or before is None or before.model is not active.model:
            self._style(active.model, looks)
        for cut in cuts:
            if drawn := self._drawn.get(cut.model):
                x, y = drawn.curve.at(np.array([cut.index]))
                undefined = not cut.matrix.flagged and self._kind is not RocCurve
                drawn.point.show_at(x[0], y[0], looks[cut.model.name], cut is active, hollow=undefined)
        self._place_lines()

    def shade(self, band: Band | None, partial: PartialRange | None, look: theme.ModelLook) -> None:
        """The confidence band and the partial area of the active model."""
        drawn = self._drawn.get(self._active.model) if self._active and self._active.model.has_scores else None
        if (wanted := (id(band), partial, look, drawn)) == self._shaded[:-1]:
            return
        self._shaded = *wanted, band
        area = drawn.curve.partial_area(partial) if partial and drawn and isinstance(drawn.curve, RocCurve) else None
        shade(self.band, outline(band) if band and drawn else None, look.color, 36)
        shade(self.partial_area, area, look.color, 64)

    def mark(self, second: Cut | None, plausible: Span | None, look: theme.ModelLook) -> None:
        """The active model's second threshold, and the stretch of its curve on which a rule's choices fall."""
        drawn = self._drawn.get(self._active.model) if self._active else None
        self.second_point.setVisible(bool(second and drawn))
        if second and drawn:
            x, y = drawn.curve.at(np.array([second.index]))
            self.second_point.show_at(x[0], y[0], look, active=False, hollow=True)
        if (wanted := (drawn, plausible, self.colors)) != self._marked:
            self._marked = wanted
            indices = np.empty(0, dtype=int)
            if drawn and plausible:
                start, stop = sorted(map(drawn.curve.model.sweep.index, plausible))
                indices = np.unique(np.clip([start, *drawn.curve.indices((0, 1), (0, 1), STEPS), stop], start, stop))
            self.plausible.setData(*(drawn.curve.through(indices) if drawn else ()))
            self.plausible.setPen(self.pen(faded(theme.colors().muted, 70), 9))

    def _replace_curves(self, curves: dict[Model, Curve]) -> None:
        if not curves.keys() & self._drawn.keys():
            self.reset_zoom()  # new curves may not pass through the old view at all
        for drawn in self._drawn.values():
            self.view.removeItem(drawn.line)
            self.view.removeItem(drawn.point)
        self._drawn = {}
        for model, curve in curves.items():
            drawn = self._drawn[model] = _Drawn(curve, cached(pg.PlotCurveItem()), OperatingPoint(model.name))
            drawn.point.dragged.connect(self._point_dragged)
            drawn.point.setEnabled(model.has_scores)
            self.view.addItem(drawn.line, ignoreBounds=True)
            self.view.addItem(drawn.point, ignoreBounds=True)
        self.say("" if curves else "A curve needs both positive and negative cases.")
        x, y = next(iter(curves.values())).guide() if curves else (np.empty(0), np.empty(0))
        self._guide.setData(x, y)
        self._guide_label.setVisible(bool(curves))
        if curves:
            along = 0.6 if self._kind is RocCurve else 0.12
            self._guide_label.setPos(along, np.interp(along, x, y))
        self.redraw()

    def _style(self, active: Model, looks: Mapping[str, theme.ModelLook]) -> None:
        assert self.colors is not None
        self.label_axis("bottom", self._kind.x_label)
        self.label_axis("left", self._kind.y_label)
        self._guide.setPen(self.pen(self.colors.muted, 1, (1, 3)))
        self._guide_label.setColor(self.colors.muted)
        for line in (self.vertical, self.horizontal):
            line.restyle(self.pen(self.colors.muted), self.pen(self.colors.accent, 2))
            line.setVisible(active.has_scores and active in self._drawn)
        for model, drawn in self._drawn.items():
            look, in_front = looks[model.name], model is active
            color = faded(look.color, 255 if in_front or self._all_alike else 120)
            drawn.line.setPen(self.pen(color, 2.2 if in_front else 1.4, look.dashes))
            drawn.line.setZValue(10 + in_front)
            drawn.line.setVisible(model.has_scores)
            drawn.point.setVisible(in_front or self._all_alike or not model.has_scores)

    def redraw(self) -> None:
        x, y = self.view.viewRange()
        self._indices = {model: drawn.curve.indices(x, y, STEPS) for model, drawn in self._drawn.items()}
        for model, drawn in self._drawn.items():
            drawn.line.setData(*drawn.curve.through(self._indices[model]))

    def zoom_centre(self) -> QPointF:
        return QPointF(self.vertical.value(), self.horizontal.value())

    def _place_lines(self) -> None:
        if self._active and (drawn := self._drawn.get(self._active.model)):
            self.vertical.setValue(drawn.point.x())
            self.horizontal.setValue(drawn.point.y())

    def _line_dragged(self, line: ThresholdLine) -> None:
        assert self._active is not None
        curve = self._drawn[self._active.model].curve
        self.move_threshold(curve.model.name, (curve.snap_x if line is self.vertical else curve.snap_y)(line.value()))
        self._place_lines()

    def _in_pixels(self, line: Line, pointer: QPointF) -> Array:
        """Points as complex numbers, in pixels from the pointer."""
        at, (width, height) = self.view.mapSceneToView(pointer), self.view.viewPixelSize()
        offsets: Array = (line.x - at.x()) / width + 1j * (line.y - at.y()) / height
        return offsets

    def _point_dragged(self, name: str, pointer: QPointF, second: bool = False) -> None:
        model = next(model for model in self._drawn if model.name == name)
        indices = self._indices[model]
        distances = np.abs(self._in_pixels(self._drawn[model].curve.at(indices), pointer))
        self.move_threshold(name, int(indices[distances.argmin()]), second)

    def _second_dragged(self, _: str, pointer: QPointF) -> None:
        assert self._active is not None
        self._point_dragged(self._active.model.name, pointer, second=True)

    def handles(self) -> list[Handle]:
        return [self.vertical, self.horizontal, self.second_point, *(drawn.point for drawn in self._drawn.values())]

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        """On a point, its model becomes the active one; on a curve, the threshold jumps there."""
        assert self._active is not None
        for cut in self._cuts:
            if cut.model in self._drawn and self._drawn[cut.model].point is handle:
                self.move_threshold(cut.model.name, cut.index)
                return
        distances = {}
        for model, drawn in self._drawn.items():
            corners = self._in_pixels(drawn.curve.through(self._indices[model]), pointer)
            start, run = corners[:-1], np.diff(corners)
            along = np.clip(-(start * run.conj()).real / np.maximum(np.abs(run) ** 2, 1e-12), 0, 1)
            if model.has_scores:  # the active model wins where curves overlap
                distances[model.name] = np.abs(start + along * run).min() - 3 * (model is self._active.model)
        if distances and min(distances.values()) <= REACH:
            self._point_dragged(min(distances, key=distances.__getitem__), pointer)
