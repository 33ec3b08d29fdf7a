"""The preview of a report: its real pages, typeset in the background."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from cutline.exhibits.report import build_report
from cutline.export.pdf import Drawn, as_pages
from cutline.progress import Progress, part
from cutline.study.study import Study
from cutline.work import Piece, Work
from cutline_gui.widgets.basics import named

GAP, A4_INCHES, A4_ASPECT = 10, 210 / 25.4, 297 / 210
SHARPNESS = 2  # small type reads better when it is scaled down


class Proof(NamedTuple):
    pictures: list[bytes]
    places: dict[str, float]
    drawn: Drawn
    done: dict[Piece, Any]


def typeset(
    progress: Progress, study: Study, work_for: Callable[[Progress], Work], earlier: Proof, width: int
) -> Proof:
    """What the `earlier` one worked out and drew is kept."""
    work = work_for(part(progress, 0, 2))
    work.done.update(earlier.done)
    pages = as_pages(part(progress, 1, 2), build_report(study, work), width / A4_INCHES, earlier.drawn)
    return Proof(*pages, work.done)


class PagesView(QAbstractScrollArea):
    """Only the pages in view are unpacked, as a report may have a hundred."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "report_pages", "Preview of the report")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(30)
        self.pictures: list[bytes] = []
        self._unpacked: dict[int, QImage] = {}

    @property
    def _page(self) -> QSize:
        width = max(self.viewport().width() - 2 * GAP, 100)
        return QSize(width, round(width * A4_ASPECT))

    @property
    def pixels_across(self) -> int:
        return round(self._page.width() * max(self.devicePixelRatioF(), SHARPNESS))

    def show_pages(self, pictures: list[bytes]) -> None:
        self.pictures = pictures
        self._lay_out()

    def turn_to(self, place: float) -> None:
        """In pages from the top."""
        self.verticalScrollBar().setValue(round(place * (self._page.height() + GAP)) - 4 * GAP)

    def _lay_out(self) -> None:
        self._unpacked, bar, height = {}, self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(len(self.pictures) * (self._page.height() + GAP) + GAP - height, 0))
        bar.setPageStep(height)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        page, top, earlier, self._unpacked = self._page, self.verticalScrollBar().value(), self._unpacked, {}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), self.palette().mid())
            for at, picture in enumerate(self.pictures):
                place = QRect(GAP, GAP + at * (page.height() + GAP) - top, page.width(), page.height())
                if place.intersects(self.viewport().rect()):
                    self._unpacked[at] = earlier[at] if at in earlier else self._fitted(picture)
                    painter.drawImage(place, self._unpacked[at])

    def _fitted(self, picture: bytes) -> QImage:
        size, smoothly = self._page * self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        return QImage.fromData(picture).scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smoothly)
