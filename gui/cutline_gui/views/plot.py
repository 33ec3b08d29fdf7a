"""What all plots share: zooming, and the mouse and keys that move the threshold."""

import html
import re

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPen, QResizeEvent

from cutline.exhibits.figure import Span
from cutline_gui import theme
from cutline_gui.views.axes import AxisView
from cutline_gui.views.handles import REACH, CrossLine, Handle, OperatingPoint
from cutline_gui.widgets.basics import button, label

pg.setConfigOptions(antialias=True)

Key = Qt.Key
KEYS_HELP = "Arrow keys move the line by one observed score, Page Up and Page Down by ten. + and − zoom; 0 resets."


class Plot(pg.PlotWidget):
    most_y_zoom = 150.0

    dropped = Signal()
    cancelled = Signal()
    stepped = Signal(int, bool)  # this many more scores flagged; whether the key is being held

    def __init__(self, name: str, title: str) -> None:
        super().__init__(axisItems={"bottom": AxisView("bottom"), "left": AxisView("left")}, enableMenu=False)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setAccessibleDescription(KEYS_HELP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 190)
        self.view = self.getPlotItem().getViewBox()
        self.view.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(2, 4, 8, 4)
        self.colors: theme.Colors | None = None
        self.right_flags_more = True
        self.home: tuple[Span, Span] = ((0, 1), (0, 1))
        self._hovered: Handle | None = None
        self._held: Handle | None = None
        self._pressed_at = QPointF()
        self._dragging = False
        self._ring = False
        self._labels: dict[str, str] = {}
        self.reset_button = button("Reset zoom", self.reset_zoom, name="reset_zoom")
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for overlay in (self.reset_button, self.message):
            overlay.setParent(self)
            overlay.hide()
        self.view.sigRangeChanged.connect(self._view_changed)
        self.view.sigResized.connect(self._fit_lines)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())  # plots take the room that is left; they never make a page scroll

    def redraw(self) -> None:
        """Draw for the range now in view."""

    def handles(self) -> list[Handle]:
        return []

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        pass

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        pass

    def restyle(self) -> bool:
        """Take on the theme's colours, and say whether they had changed."""
        if self.colors is (colors := theme.colors()):
            return False
        self.colors = colors
        self.setBackground(colors.card)
        self._outline()
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(colors.border)
            self.getAxis(side).setTextPen(colors.muted)
        return True

    def label_axis(self, side: str, text: str) -> None:
        """One that is too long first loses the brackets at its end."""
        self._labels[side], font = text, theme.font(0.9)
        metrics = QFontMetrics(font)
        room = self.width() - round(self.getAxis("left").width()) if side == "bottom" else self.height() - 10
        if metrics.horizontalAdvance(text) > room - 20:
            text = metrics.elidedText(re.sub(r" \([^()]*\)$", "", text), Qt.TextElideMode.ElideMiddle, room)
        style = {"color": theme.colors().muted, "font-size": f"{font.pointSizeF():.1f}pt"}
        self.getAxis(side).setLabel(html.escape(text), **style)
        self.getAxis(side).resizeEvent()  # centres the label

    def pen(self, color: str | QColor, width: float = 1, dashes: tuple[float, ...] = ()) -> QPen:
        """pyqtgraph's widths are in device pixels, which are half as wide at 200%."""
        pen: QPen = pg.mkPen(color, width=width * self.devicePixelRatio(), dash=dashes or None)
        return pen

    def show_only(self, message: str) -> None:
        """A message in place of the plot; with none, the plot."""
        if self.colors is None:  # nothing has been drawn yet
            self.setBackground(theme.colors().card)
        if message == self.message.text():
            return
        self.message.setText(message)
        self.message.setVisible(bool(message))
        for item in (self.view, self.getAxis("left"), self.getAxis("bottom")):
            item.setVisible(not message)

    def set_home(self, x: Span, y: Span) -> None:
        self.home = x, y
        self.view.setLimits(
            xMin=x[0],
            xMax=x[1],
            yMin=y[0],
            yMax=y[1],
            minXRange=(x[1] - x[0]) / 1e5,
            minYRange=(y[1] - y[0]) / self.most_y_zoom,
        )

    def reset_zoom(self) -> None:
        self.view.setRange(xRange=self.home[0], yRange=self.home[1], padding=0)

    @property
    def is_zoomed(self) -> bool:
        """Along an axis that the user can zoom; another may follow the data."""
        spans = zip(self.view.viewRange(), self.home, self.view.mouseEnabled(), strict=True)
        return any(zooms and shown[1] - shown[0] < 0.999 * (home[1] - home[0]) for shown, home, zooms in spans)

    def zoom_centre(self) -> QPointF | None:
        return None

    def lines(self) -> list[CrossLine]:
        return []

    def _fit_lines(self) -> None:
        for line in self.lines():
            line.fit()

    def _view_changed(self) -> None:
        self._fit_lines()
        self.reset_button.setVisible(self.is_zoomed)
        self.redraw()

    def begin_drag(self) -> None:
        self._dragging = True

    def end_drag(self) -> None:
        was_dragging, self._dragging = self._dragging, False
        if was_dragging:
            self.dropped.emit()

    def _handle_at(self, pointer: QPointF) -> Handle | None:
        """A point comes before a line, and among those that overlap, the one on top."""
        if not self.view.sceneBoundingRect().contains(pointer):
            return None
        near = [
            item for item in self.handles() if item.isVisible() and item.isEnabled() and item.distance(pointer) <= REACH
        ]
        return min(
            near,
            key=lambda item: (not isinstance(item, OperatingPoint), item.distance(pointer) - 2 * item.zValue()),
            default=None,
        )

    def _hover(self, handle: Handle | None) -> None:
        if handle is not self._hovered:
            for item in filter(None, (self._hovered, handle)):
                item.setMouseHover(item is handle)
            self._hovered = handle
            self.viewport().setCursor(handle.pointer_shape if handle else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._handle_at(event.position())
            self._hover(self._held)
            if self._held is None:
                super().mousePressEvent(event)  # the background pans

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            if self._dragging or self._has_moved(event):
                self.begin_drag()
                self.dragged_to(self._held, event.position())
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self._hover(self._handle_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        held, self._held = self._held, None
        if held is None:
            super().mouseReleaseEvent(event)
        if not (self._dragging or self._has_moved(event)) and self.view.sceneBoundingRect().contains(event.position()):
            self.clicked_at(event.position(), held)
        self.end_drag()

    def _has_moved(self, event: QMouseEvent) -> bool:
        return (event.position() - self._pressed_at).manhattanLength() > 2

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(self._held)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, far = Key(event.key()), 2**30
        steps = {Key.Key_Right: 1, Key.Key_Up: 1, Key.Key_Left: -1, Key.Key_Down: -1}
        steps |= {Key.Key_PageUp: 10, Key.Key_PageDown: -10, Key.Key_End: far, Key.Key_Home: -far}
        zooms = {Key.Key_Plus: 0.7, Key.Key_Equal: 0.7, Key.Key_Minus: 1 / 0.7}
        if key in steps and not self._ring:
            self._ring = True
            self._outline()
        if key == Key.Key_Escape and self._dragging:
            self._dragging, self._held, self._pressed_at = False, None, QPointF(-99, -99)
            self.cancelled.emit()
        elif key in steps:
            self.stepped.emit(steps[key] if self.right_flags_more else -steps[key], event.isAutoRepeat())
        elif key in zooms:
            x, y = (zooms[key] if enabled else 1 for enabled in self.view.mouseEnabled())
            self.view.scaleBy((x, y), self.zoom_centre())
        elif key == Key.Key_0:
            self.reset_zoom()
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._ring = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self._outline()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._ring = False
        self._outline()

    def _outline(self) -> None:
        colors = theme.colors()
        self.view.setBorder(self.pen(colors.accent, 2) if self._ring else self.pen(colors.border))
        self.viewport().update()  # the ring reaches beyond what the view repaints

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "message" in vars(self):  # pyqtgraph also calls this while it is being built
            for side, text in self._labels.items():
                self.label_axis(side, text)
            self.reset_button.adjustSize()
            self.reset_button.move(self.width() - self.reset_button.width() - 14, self.height() - 100)
            self.message.setGeometry(self.rect().adjusted(70, 20, -20, -50))
