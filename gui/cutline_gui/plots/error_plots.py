"""The regression plots. Panning and zooming move what is drawn; the page draws afresh once the view has settled."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QResizeEvent

from cutline.analysis.matrix_view import CAPTIONS, with_totals
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.scatter import ERROR, Cloud, Scatter, Spread, View, on_axis, round_value_near, shades
from cutline.analysis.wording import PENDING
from cutline.setup import Limit
from cutline.statistics.tally import Matrix
from cutline.text import significant
from cutline_gui import theme
from cutline_gui.plots.handles import REACH, Handle, ThresholdLine
from cutline_gui.plots.parts import cached, faded
from cutline_gui.plots.plot import Plot, Span

SETTLE_MS = 120


class SettlingPlot(Plot):
    view_settled = Signal()

    def __init__(self, name: str, title: str, y_as_percent: bool) -> None:
        super().__init__(name, title, x_as_percent=False, y_as_percent=y_as_percent)
        self.model: Predictions | None = None
        self.settled = View((0, 1), (0, 1))
        self.settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self.settling.timeout.connect(self._settle)
        self.guide = pg.InfiniteLine()
        self.guide.setZValue(5)
        self.view.addItem(self.guide, ignoreBounds=True)
        self.setAccessibleDescription("+ and − zoom; 0 resets. Arrow keys move the limit, where there is one.")

    def redraw(self) -> None:
        self.settling.start()

    def go_home(self, view: View) -> None:
        self.set_home(*view, y_zoom=1e5)
        self.settled = view
        self.settling.stop()

    def _settle(self) -> None:
        x, y = self.view.viewRange()
        self.settled = View(tuple(x), tuple(y)) if self.is_zoomed else View(*self.home)
        self.view_settled.emit()

    def named(self, text: str, name: str) -> str:
        return f"{text}: {html.escape(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 170))}"


class ScatterPlot(SettlingPlot):
    row_chosen = Signal(int)
    limit_dragged = Signal(float)

    def __init__(self, name: str, kind: Scatter) -> None:
        super().__init__(name, kind.value, y_as_percent=False)
        self.kind = kind
        self.cloud: Cloud | None = None
        self._log, self._color = False, ""
        self.points, self.density = cached(pg.ScatterPlotItem(pen=None)), pg.ImageItem()
        self.vertical, self.horizontal = ThresholdLine(True, 0.1), pg.InfiniteLine(angle=0)
        self.corners = {(right, top): pg.TextItem(anchor=(right, top)) for right in (0, 1) for top in (0, 1)}
        self.guide.setAngle(45 if kind is Scatter.AGREEMENT else 0)
        for item in (self.density, self.points, self.vertical, self.horizontal, *self.corners.values()):
            self.view.addItem(item, ignoreBounds=True)
        for text in self.corners.values():
            text.setFont(theme.font(0.9, bold=True))
            text.setZValue(25)
        self.vertical.sigDragged.connect(self._line_dragged)
        self.show_limit(None, None)

    def show_model(self, model: Predictions, truth: str, log: bool, home: View, look: theme.ModelLook) -> None:
        self.show_only("")
        if not self.restyle() and (model, log, look.color) == (self.model, self._log, self._color):
            return
        self.model, self._log, self._color, self.cloud = model, log, look.color, None
        colors, is_agreement = theme.colors(), self.kind is Scatter.AGREEMENT
        self.points.clear()
        self.density.clear()
        self.guide.setPen(self.pen(colors.muted, 1, (2, 3)))
        self.vertical.restyle(self.pen(colors.text), self.pen(colors.accent, 2))
        self.horizontal.setPen(self.pen(colors.muted))
        predicted = self.named("Predicted", model.name)
        self.label_axis("bottom", self.named("Observed", truth) if is_agreement else predicted)
        self.label_axis("left", predicted if is_agreement else ERROR)
        self.getAxis("bottom").set_log(log)
        self.getAxis("left").set_log(log and is_agreement)
        ends = [10**end for end in home.y] if log and is_agreement else home.y
        self.getAxis("left").make_room_for(max((significant(end, 2) + "0" for end in ends), key=len))
        self.go_home(home)

    def show_cloud(self, cloud: Cloud | None) -> None:
        """Until the cloud of a new view is ready, the last one stays."""
        if cloud is None or cloud is self.cloud:
            return
        self.cloud, is_crowded = cloud, len(cloud.rows) > 600
        self.points.setData(
            cloud.x, cloud.y, size=4 if is_crowded else 6, brush=faded(self._color, 110 if is_crowded else 160)
        )
        self.density.setVisible(cloud.density is not None)
        if cloud.density is not None:
            (left, right), (bottom, top) = cloud.view
            picture = np.empty((*cloud.density.shape, 4), dtype=np.uint8)
            picture[..., :3], picture[..., 3] = QColor(self._color).getRgb()[:3], 255 * shades(cloud.density)  # type: ignore[index]
            self.density.setImage(
                picture, levels=None, autoLevels=False, rect=QRectF(left, bottom, right - left, top - bottom)
            )

    def show_limit(self, limit: Limit | None, matrix: Matrix | None) -> None:
        """The two lines cut the plot into the four cells of the matrix."""
        colors = theme.colors()
        for item in (self.vertical, self.horizontal, *self.corners.values()):
            item.setVisible(limit is not None)
        if limit is None:
            return
        low, high = self.home[0]
        place = np.nan_to_num(on_axis(np.array(limit.value), self._log), nan=low)
        for line in (self.vertical, self.horizontal):
            line.setValue(float(np.clip(place, low + (high - low) / 100, high - (high - low) / 100)))
        for (right, top), text in self.corners.items():
            row, column = (int(bool(side) == limit.lower_is_positive) for side in (right, top))
            count = f"{with_totals(matrix)[row][column]:,}" if matrix else PENDING
            text.fill = pg.mkBrush(faded(colors.right if row == column else colors.wrong, 225))
            text.setText(f"{count} {CAPTIONS[row][column]}", colors.text)
        self._place_corners()

    def _place_corners(self) -> None:
        """Beside the horizontal line, far from the diagonal, where there are few points to hide."""
        (xs, ys), crossing = self.view.viewRange(), (self.vertical.value(), self.horizontal.value())
        for (right, top), text in self.corners.items():
            text.setPos(xs[right], crossing[1])
            room = np.abs(np.subtract((xs[right], ys[1 - top]), crossing)) / self.view.viewPixelSize()
            size = text.textItem.boundingRect()
            text.setOpacity(bool(room[0] >= size.width() and room[1] >= size.height()))  # or it would hide its cell

    def redraw(self) -> None:
        super().redraw()
        self._place_corners()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "corners" in vars(self):
            self._place_corners()

    def _value_at(self, place: float, pixels: float) -> float:
        """The roundest value within so many pixels of a place on the axis."""
        place, reach = float(np.clip(place, *self.home[0])), pixels * self.view.viewPixelSize()[0]
        return (
            round_value_near(10**place, 10**place * (1 - 10**-reach)) if self._log else round_value_near(place, reach)
        )

    def value_beside(self, value: float, steps: int) -> float:
        place = float(np.nan_to_num(on_axis(np.array(value), self._log), nan=self.home[0][0]))
        return self._value_at(place + 5 * steps * self.view.viewPixelSize()[0], 2)

    def _line_dragged(self, line: ThresholdLine) -> None:
        self.begin_drag()
        self.limit_dragged.emit(self._value_at(line.value(), 1))

    def handles(self) -> list[Handle]:
        return [self.vertical]

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        if self.cloud is not None and len(self.cloud.rows):
            at, (width, height) = self.view.mapSceneToView(pointer), self.view.viewPixelSize()
            distances = np.hypot((self.cloud.x - at.x()) / width, (self.cloud.y - at.y()) / height)
            if distances.min() <= REACH / 2:
                self.row_chosen.emit(int(self.cloud.rows[distances.argmin()]))


class SpreadPlot(SettlingPlot):
    TITLE = "Distribution of the residuals"

    def __init__(self) -> None:
        super().__init__("spread_plot", self.TITLE, y_as_percent=True)
        self._spread: Spread | None = None
        self.bars = pg.BarGraphItem(x0=[0], x1=[0], height=[0])
        self.view.addItem(self.bars, ignoreBounds=True)
        self.view.setMouseEnabled(x=True, y=False)

    def show_model(self, model: Predictions, errors: Span, look: theme.ModelLook) -> None:
        self.show_only("")
        if self.restyle() or model is not self.model:
            self.model, self._spread = model, None
            self.guide.setPen(self.pen(theme.colors().muted, 1, (2, 3)))
            self.bars.setOpts(x0=[0], x1=[0], height=[0], brush=look.color, pen=pg.mkPen(theme.colors().card))
            self.label_axis("bottom", ERROR)
            self.label_axis("left", "Share of the cases")
            self.go_home(View(errors, (0, 1.1)))

    def show_spread(self, spread: Spread | None) -> None:
        if spread is not None and spread is not self._spread:
            self._spread = spread
            self.label_axis("bottom", spread.label)
            self.bars.setOpts(x0=spread.edges[:-1], x1=spread.edges[1:], height=spread.shares)
            self.view.setYRange(0, 1.08 * max(spread.shares.max(), 1e-4), padding=0)
