"""Small building blocks. Qt reads text as HTML and "&" as a shortcut; these keep users' text as it is."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from cutline_gui import theme

STRETCH = None
Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | None


def named(widget: Widget, name: str, accessible_name: str = "") -> Widget:
    widget.setObjectName(name)
    widget.setAccessibleName(accessible_name)
    return widget


def tooltip(*paragraphs: str, title: str = "") -> str:
    heading = f"<p><b>{html.escape(title)}</b></p>" if title else ""
    return heading + "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def literal(text: str) -> str:
    """For buttons and menus."""
    return text.replace("&", "&&")


def breakable(text: str) -> str:
    """Lets long names without spaces wrap."""
    return re.sub(r"\S{17,}", lambda word: re.sub(r"([_./-]|[^_./-]{12})", "\\1\u200b", word[0]), text)


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def label(text: str = "", role: str = "", scale: float = 1.0, bold: bool = False, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    made.setFont(theme.font(scale, bold))
    if wrap:
        made.setMinimumWidth(40)
    return made


def caption(text: str, buddy: QWidget) -> QLabel:
    """A field's label, which also names the field for screen readers."""
    made = QLabel(text)
    made.setBuddy(buddy)
    made.setContentsMargins(0, 0, 2, 0)  # an underlined letter is not kerned, which Qt does not allow for
    buddy.setAccessibleName(buddy.accessibleName() or text.replace("&", ""))
    return made


def button(text: str, on_click: Callable[[], object] | None = None, role: str = "", name: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=True)  # so that Enter presses the one that has the focus
    made.setObjectName(name)
    made.setProperty("role", role)
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def _filled(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int, stretch: Sequence[int]) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    for at, factor in enumerate(stretch):
        layout.setStretch(at, factor)
    return layout


def row(*parts: Part, spacing: int = 8, margin: int = 0, stretch: Sequence[int] = ()) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin, stretch)


def column(*parts: Part, spacing: int = 8, margin: int = 0, stretch: Sequence[int] = ()) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin, stretch)


def set_role(widget: QWidget, role: str) -> None:
    """For a widget that has been styled already."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def flow(narrow: bool) -> QBoxLayout.Direction:
    """Side by side where there is room, and else one below the other."""
    return QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class ElidedLabel(QLabel):
    """One line that shortens itself, and so never widens the window."""

    def __init__(self, text: str = "", role: str = "", scale: float = 1.0, bold: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setFont(theme.font(scale, bold))
        self._gist = text  # a later text that only adds to it falls back on it
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1)
        if shown != self.text() and self._gist and self.text().startswith(tuple(self._gist + end for end in ",;:")):
            shown = self._gist
        with QPainter(self) as painter:
            painter.setPen(self.palette().windowText().color())
            painter.drawText(self.rect(), self.alignment(), shown)


class DropDown(QComboBox):
    def __init__(self, name: str, accessible_name: str, characters: int) -> None:
        super().__init__()
        named(self, name, accessible_name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change the analysis


class Choice(DropDown):
    """Values with their texts."""

    def __init__(self, name: str, accessible_name: str, characters: int = 12) -> None:
        super().__init__(name, accessible_name, characters)
        self._options: dict[Any, str] = {}

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: dict[Any, str], current: Any) -> None:
        with QSignalBlocker(self):
            if list(options.items()) != list(self._options.items()):
                self._options = options
                self.clear()
                self.addItems(list(options.values()))
                self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
            self.setCurrentIndex(list(options).index(current) if current in options else -1)

    def on_choice(self, handle: Callable[[Any], object]) -> None:
        self.currentIndexChanged.connect(lambda: handle(self.value))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Long text is shortened, where Qt would cut it off."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.fontMetrics().elidedText(
            self.currentText() or self.placeholderText(), Qt.TextElideMode.ElideMiddle, self.width() - 28
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class Card(QFrame):
    def __init__(self, title: str, content: Part, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = ElidedLabel(title, bold=True)
        self.title.setMinimumHeight(24)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header = row(self.title, *controls, stretch=[1], spacing=6)
        layout = column(self.header, content, spacing=4, stretch=[0, 1])
        layout.setContentsMargins(10, 6, 10, 8)
        self.setLayout(layout)
