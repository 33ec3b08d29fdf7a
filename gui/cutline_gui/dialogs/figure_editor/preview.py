"""The figure as it will be printed. It is drawn in the background, one drawing at a time and always the latest."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.figure import Panels, Size
from cutline.export.layout import Page
from cutline.export.printing import preview
from cutline_gui import theme
from cutline_gui.jobs import Job
from cutline_gui.widgets.basics import named

MARGIN, POLL_MS = 8, 3
MOST_PIXELS_PER_MM = 6  # a small figure is not blown up beyond about one and a half times its size


class Preview(QWidget):
    drawn = Signal()
    panel_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        named(self, "figure_preview", "Preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(320, 220))
        self.image, self.refusal = QImage(), ""
        self.page: Page | None = None
        self._wanted: tuple[Panels, Size] | None = None
        self._job: Job | None = None
        self._is_stale, self._chosen = False, 0
        self._timer = QTimer(self, interval=POLL_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._job is not None or self._is_stale

    def show_figure(self, panels: Panels, size: Size) -> None:
        self._wanted, self._is_stale = (panels, size), True
        self._start()

    def mark(self, chosen: int) -> None:
        self._chosen = chosen
        self.update()

    def _start(self) -> None:
        if self._job is None and self._is_stale and self._wanted and self.isVisible():
            (panels, size), ratio = self._wanted, self.devicePixelRatio()
            across = min(self.width() - 2 * MARGIN, MOST_PIXELS_PER_MM * size.width)
            room = int(ratio * across), int(ratio * (self.height() - 2 * MARGIN))
            self._job, self._is_stale = Job(lambda _: preview(panels, size, room)), False
        self._timer.start()

    def _poll(self) -> None:
        if (job := self._job) is None:
            self._start()
        if job is None or not job.future.done():
            return
        self._job = None
        self._timer.stop()
        try:
            (pixels, self.page), self.refusal = job.result(), ""
            self.image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
            self.image.setDevicePixelRatio(self.devicePixelRatio())
        except CutlineError as error:
            self.refusal = error.cause
        self.update()
        self.drawn.emit()
        if self._is_stale:
            self._start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._is_stale = self._wanted is not None
        self._timer.start()

    @property
    def _paper(self) -> QRectF:
        size = self.image.deviceIndependentSize()
        return QRectF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2, *size.toTuple())

    def panel_areas(self) -> list[QRectF]:
        if self.page is None or self.refusal:
            return []
        paper, scale = self._paper, self._paper.width() / self.page.width
        boxes = ((c.start, c.y - c.top, c.outer, c.top + c.height + c.bottom + c.under) for c in self.page.cells)
        return [QRectF(*(scale * length for length in box)).translated(paper.topLeft()) for box in boxes]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, area in enumerate(self.panel_areas()):
            if area.contains(event.position()):
                self.panel_clicked.emit(at)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        with QPainter(self) as painter:
            if self.refusal or self.image.isNull():
                painter.setPen(QColor(colors.warning if self.refusal else colors.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self.refusal or "Drawing…")
                return
            painter.drawImage(self._paper.topLeft(), self.image)
            painter.setPen(QColor(colors.border))
            painter.drawRect(self._paper.adjusted(-1, -1, 0, 0))
            if len(areas := self.panel_areas()) > max(self._chosen, 1):
                painter.setPen(QPen(QColor(colors.accent), 1, Qt.PenStyle.DashLine))
                painter.drawRect(areas[self._chosen].adjusted(-2, -3, 2, 3))
