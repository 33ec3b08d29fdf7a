"""What the pointer does to a threshold on each plot."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Signal

from cutline.exhibits.figure import Figure, Frame
from cutline.statistics.tally import Array
from cutline.tasks.binary.curve_figures import STEPS, precision_recall, roc
from cutline.tasks.binary.curves import Curve, Line, RocCurve, curve_of
from cutline.tasks.binary.study import BinaryStudy
from cutline.work import Work
from cutline_gui import theme
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.handles import REACH, CrossLine, Handle, ThresholdLine

LOW_GRIP, HIGHER_GRIP = 0.08, 0.25  # as shares of the height


class ThresholdPlot(FigureView):
    dragged = Signal(str, int, bool)  # a model, an index of its sweep, and whether it is the second threshold

    study: BinaryStudy

    def move_threshold(self, name: str, index: int, second: bool = False) -> None:
        self.begin_drag()
        self.dragged.emit(name, index, second)


class ScorePlot(ThresholdPlot):
    """Its horizontal axis is the active model's score, so that a threshold is one line."""

    def __init__(self, name: str, title: str, make: Callable[[BinaryStudy, Work, Frame], Figure]) -> None:
        super().__init__(name, title)
        self._make = make

    def draw(self, study: BinaryStudy, work: Work) -> None:
        self.study, self.right_flags_more = study, study.active.model.column.lower_is_positive
        self.show_figure(partial(self._make, study, work), [study.active.model])

    def zoom_centre(self) -> QPointF | None:
        return QPointF(line.value(), 0) if (line := self.gripped("threshold")) else None

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        assert self.figure is not None
        x, (low, high), model = self.view.mapSceneToView(pointer).x(), self.home[0], self.study.active.model
        if low <= x <= high:
            score = 10.0**x if self.figure.x.scale == "log" else x
        else:
            score = -math.inf if x < low else math.inf
        self.move_threshold(
            model.name, model.sweep.index(score), isinstance(handle, ThresholdLine) and handle.is_second
        )

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        """The nearer line jumps there."""
        if handle is None and (lines := [line for line in self.handles() if line.isVisible()]):
            self.dragged_to(min(lines, key=lambda line: line.distance(pointer)), pointer)


class CurvePlot(ThresholdPlot):
    """Two lines cross at the active model's point, and each can be dragged."""

    def __init__(self, name: str, kind: type[Curve], all_alike: bool) -> None:
        super().__init__(name, kind.title)
        self._kind, self._all_alike = kind, all_alike
        self.vertical = ThresholdLine(self.view, True, LOW_GRIP)
        self.horizontal = ThresholdLine(self.view, False, 0.93 if kind is RocCurve else 0.07)
        for line in (self.vertical, self.horizontal):
            self.view.addItem(line, ignoreBounds=True)

    def draw(self, study: BinaryStudy, work: Work) -> None:
        self.study, make = study, roc if self._kind is RocCurve else precision_recall
        is_restyled = self.colors is not theme.colors()
        self.show_figure(partial(make, study, work, all_alike=self._all_alike), study.models.values())
        point = self.gripped("threshold") if study.active.model.has_scores else None
        covers_the_label = self._kind is not RocCurve and study.cohort.sample.prevalence < LOW_GRIP
        self.vertical.move_grip(HIGHER_GRIP if covers_the_label else LOW_GRIP)
        for line in (self.vertical, self.horizontal):
            line.setVisible(point is not None)
            if point:
                line.move_to(point.x() if line is self.vertical else point.y())
            if is_restyled:
                line.restyle(self.pen(theme.colors().muted), self.pen(theme.colors().accent, 2))

    def zoom_centre(self) -> QPointF:
        return QPointF(self.vertical.value(), self.horizontal.value())

    def handles(self) -> list[Handle]:
        return [self.vertical, self.horizontal, *super().handles()]

    def lines(self) -> list[CrossLine]:
        return [self.vertical, self.horizontal, *super().lines()]

    def _curve(self, name: str) -> Curve:
        curve = curve_of(self.study.models[name], self._kind)
        assert curve is not None
        return curve

    def _indices(self, name: str) -> Array:
        x, y = self.view.viewRange()
        return self._curve(name).indices(x, y, STEPS)

    def _in_pixels(self, line: Line, pointer: QPointF) -> Array:
        """Points as complex numbers, in pixels from the pointer."""
        at, (width, height) = self.view.mapSceneToView(pointer), self.view.viewPixelSize()
        offsets: Array = (line.x - at.x()) / width + 1j * (line.y - at.y()) / height
        return offsets

    def _move_near(self, name: str, pointer: QPointF, second: bool = False) -> None:
        indices = self._indices(name)
        distances = np.abs(self._in_pixels(self._curve(name).at(indices), pointer))
        self.move_threshold(name, int(indices[distances.argmin()]), second)

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        name, at = self.study.active.name, self.view.mapSceneToView(pointer)
        if handle is self.vertical:
            self.move_threshold(name, self._curve(name).snap_x(at.x()))
        elif handle is self.horizontal:
            self.move_threshold(name, self._curve(name).snap_y(at.y()))
        elif marker := self.mark_of(handle):
            self._move_near(marker.model, pointer, marker.grip == "second")

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        """On a point, its model becomes the active one; on a curve, the threshold jumps there."""
        if handle and (marker := self.mark_of(handle)) and marker.grip == "threshold":
            self.move_threshold(marker.model, self.study.cuts[marker.model].index)
            return
        distances = {}
        for name, model in self.study.models.items():
            if model.has_scores and model.sample.has_both_classes:
                corners = self._in_pixels(self._curve(name).through(self._indices(name)), pointer)
                start, run = corners[:-1], np.diff(corners)
                along = np.clip(-(start * run.conj()).real / np.maximum(np.abs(run) ** 2, 1e-12), 0, 1)
                lead = 3 if name == self.study.active.name else 0  # the active model wins where curves overlap
                distances[name] = np.abs(start + along * run).min() - lead
        if distances and min(distances.values()) <= REACH:
            self._move_near(min(distances, key=distances.__getitem__), pointer)
