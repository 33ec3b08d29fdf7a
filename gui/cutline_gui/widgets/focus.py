"""Working by keyboard: the order that Tab takes, and a mark on the field that it has reached."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QGraphicsView,
    QLayout,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QTableWidget,
    QTextEdit,
    QWidget,
)

from cutline_gui import theme

# The style marks these too faintly. Buttons and text fields mark themselves too.
RINGED = QComboBox, QCheckBox, QRadioButton, QAbstractSpinBox, QAbstractScrollArea
SELF_MARKED = QGraphicsView, QTableWidget, QPlainTextEdit, QTextEdit


def tab_in_reading_order(parent: QWidget) -> None:
    """Qt's own order is that in which the widgets were put together."""
    for first, second in pairwise(_stops(parent)):
        QWidget.setTabOrder(first, second)


def _stops(part: QWidget | QLayout) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        # Not by itemAt: PySide keeps its wrappers after Qt has freed them, and crashes when the address is used again.
        owner = part.parentWidget()
        inner = *(owner.children() if owner else ()), *part.children()
        places = {part.indexOf(child): child for child in inner if isinstance(child, QWidget | QLayout)}
        for place in sorted(places.keys() - {-1}):
            yield from _stops(places[place])
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif inside := part.widget() if isinstance(part, QScrollArea) else part.layout():
        yield from _stops(inside)


def ring_the_focus(now: QWidget | None) -> None:
    if isinstance(now, RINGED) and not isinstance(now, SELF_MARKED) and not QGuiApplication.mouseButtons():
        is_popup = now.window().windowType() == Qt.WindowType.Popup
        if not is_popup and not any(ring.isVisible() for ring in now.findChildren(_Ring)):
            _Ring(now)


class _Ring(QWidget):
    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        self.setObjectName("focus_ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(field.rect())
        field.installEventFilter(self)
        self.show()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(field, QWidget):
            self.setGeometry(field.rect())
        elif event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colors().accent), 1.5))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 3, 3)
