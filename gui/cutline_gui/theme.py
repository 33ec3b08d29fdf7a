"""Colours, type sizes and each model's look, in light and dark."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QIcon,
    QPainter,
    QPainterPath,
    QPalette,
    QPen,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import QApplication, QWidget

from cutline.palette import MODEL_COLORS
from cutline_resources import TICK

CHOICES = ("System", "Light", "Dark")


class Colors(NamedTuple):
    window: str
    card: str
    text: str
    muted: str
    border: str
    accent: str
    on_accent: str
    selected: str
    right: str  # behind correct answers
    wrong: str  # behind mistakes
    warning: str
    models: tuple[str, ...]


LIGHT = Colors(
    window="#f3f4f6",
    card="#ffffff",
    text="#1b1f24",
    muted="#5b636e",
    border="#d9dde3",
    accent="#0b66a8",
    on_accent="#ffffff",
    selected="#dcebf7",
    right="#e4f0f8",
    wrong="#fcebdc",
    warning="#a34700",
    models=MODEL_COLORS,
)
DARK = Colors(
    window="#17191d",
    card="#212429",
    text="#e8eaed",
    muted="#a2a9b3",
    border="#3a3f47",
    accent="#63b3ed",
    on_accent="#10141a",
    selected="#2a4054",
    right="#233848",
    wrong="#47331f",
    warning="#f6b26b",
    models=("#56b4e9", "#f08a3c", "#2fc79b", "#e08fc0", "#f0e442", "#8fa2ff", "#c9a66b", "#c8c8c8"),
)
_DASHES = ((), (), (), (5, 1.5), (1.5, 1.5), (5, 1.5, 1, 1.5), (8, 2), (3, 3))
_SHAPES = (  # corners of the outline within -1..1; none for a circle
    (),
    ((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)),
    ((0, -1.15), (1.15, 0.85), (-1.15, 0.85)),
    ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    ((0, 1.15), (1.15, -0.85), (-1.15, -0.85)),
    ((1.15, 0), (-0.85, 1.15), (-0.85, -1.15)),
    ((-1.15, 0), (0.85, 1.15), (0.85, -1.15)),
    ((-1, -1), (1, -1), (0.25, 0), (1, 1), (-1, 1), (-0.25, 0)),
)


def colors() -> Colors:
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


class ModelLook(NamedTuple):
    """A colour with a shape and a dash pattern, so that colour is never the only cue."""

    color: str
    number: int

    @property
    def dashes(self) -> tuple[float, ...]:
        return _DASHES[self.number]

    def paint_marker(self, painter: QPainter, centre: QPointF, radius: float, hollow: bool = False) -> None:
        card = QColor(colors().card)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(self.color), 1.5) if hollow else QPen(card, 1))
        painter.setBrush(card if hollow else QColor(self.color))
        painter.drawPath(_outline(self.number, radius).translated(centre))

    def icon(self) -> QIcon:
        pixmap = QPixmap(48, 48)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint_marker(painter, QPointF(24, 24), 17)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon


def model_look(number: int) -> ModelLook:
    palette = colors().models
    return ModelLook(palette[number % len(palette)], number % len(palette))


@cache
def _outline(number: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if corners := _SHAPES[number]:
        path.addPolygon([QPointF(*corner) for corner in corners])
        path.closeSubpath()
    else:
        path.addEllipse(QRectF(-1, -1, 2, 2))
    return QTransform.fromScale(radius, radius).map(path)


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    """Digits are of equal width, so that numbers do not jitter in a drag."""
    scaled = QGuiApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    scaled.setFeature(QFont.Tag("tnum"), 1)
    return scaled


def apply(choice: str, window: QWidget) -> None:
    """The style sheet is the window's. On the application, a widget would be styled again at each new parent."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    c = DARK if choice == "Dark" or (choice == "System" and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(c.card), QColor(c.window)), QPalette.ColorRole
    for roles, color in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), c.text),
        ((role.Base, role.ToolTipBase), c.card),
        ((role.AlternateBase,), c.window),
        ((role.PlaceholderText,), c.muted),
        ((role.Highlight,), c.selected),
        ((role.Link, role.Accent), c.accent),
    ):
        for one in roles:
            palette.setColor(one, QColor(color))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(c.muted))
    if application.style().name() != "fusion":  # setting it again would take a second
        application.setStyle("Fusion")
    if window.styleSheet() != (sheet := _style_sheet(c)):
        application.setPalette(palette)
        window.setStyleSheet(sheet)


def _style_sheet(c: Colors) -> str:
    return f"""
        QFrame[role="card"] {{ background: {c.card}; border: 1px solid {c.border}; border-radius: 8px; }}
        QFrame[role="drop"] {{ background: {c.card}; border: 2px dashed {c.border}; border-radius: 12px; }}
        QFrame[role="drop"][ready="true"] {{ background: {c.selected}; border-color: {c.accent}; }}
        QScrollArea[role="questions"] {{ background: {c.wrong}; border-radius: 6px; }}
        QLabel[role="banner"] {{ background: {c.wrong}; border-radius: 6px; padding: 5px 10px; }}
        QLabel[role="muted"] {{ color: {c.muted}; }}
        QLabel[role="warning"] {{ color: {c.warning}; }}
        QPushButton {{ background: {c.card}; border: 1px solid {c.border}; border-radius: 5px; padding: 5px 14px; }}
        QPushButton:hover {{ background: {c.selected}; }}
        QPushButton:focus {{ border-color: {c.accent}; outline: none; }}
        QPushButton[role="primary"] {{ background: {c.accent}; color: {c.on_accent}; border-color: {c.accent}; }}
        QPushButton[role="primary"]:focus {{ border: 2px solid {c.text}; padding: 4px 13px; }}
        QPushButton:disabled {{ background: {c.window}; color: {c.muted}; border-color: {c.border}; }}
        QPushButton[role="link"] {{ background: none; color: {c.accent}; border-color: transparent; padding: 2px 4px; }}
        QPushButton[role="link"]:hover {{ text-decoration: underline; }}
        QPushButton[role="link"]:focus {{ border-color: {c.accent}; }}
        QPushButton[role="link"]::menu-indicator {{ width: 0; }}
        QLineEdit {{ background: {c.card}; border: 1px solid {c.border}; border-radius: 4px; padding: 3px; }}
        QLineEdit:focus {{ border-color: {c.accent}; }}
        QLineEdit:disabled {{ background: {c.window}; }}
        QSpinBox QLineEdit {{ border: none; padding: 0; }}
        QTabBar::tab {{ color: {c.muted}; padding: 6px 10px; border-bottom: 2px solid transparent; }}
        QTabBar::tab:hover {{ color: {c.text}; }}
        QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
        QTabBar::tab:focus {{ background: {c.selected}; }}
        QTabBar {{ outline: none; qproperty-drawBase: 0; }}
        QComboBox QLineEdit {{ border: none; padding: 0; background: transparent; }}
        QCheckBox, QRadioButton {{ padding: 2px 3px; outline: none; }}
        QRadioButton::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {c.muted}; border-radius: 7px; background: {c.card};
        }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
            width: 12px; height: 12px; border: 1px solid {c.muted}; border-radius: 2px; background: {c.card};
        }}
        QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
            width: 12px; height: 12px; border: 1px solid {LIGHT.accent}; border-radius: 2px;
            background: {LIGHT.accent}; image: url("{TICK.as_posix()}");
        }}
        QRadioButton::indicator:checked {{
            width: 6px; height: 6px; border: 4px solid {c.accent}; border-radius: 7px; background: {c.card};
        }}
        QScrollArea, QScrollArea > QWidget > QWidget {{ background: transparent; }}
        QScrollBar {{ background: transparent; border: none; }}
        QScrollBar:vertical {{ width: 10px; }}
        QScrollBar:horizontal {{ height: 10px; }}
        QScrollBar::handle {{ background: {c.border}; border-radius: 3px; margin: 2px; }}
        QScrollBar::handle:vertical {{ min-height: 24px; }}
        QScrollBar::handle:horizontal {{ min-width: 24px; }}
        QScrollBar::handle:hover {{ background: {c.muted}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QProgressBar {{ background: {c.border}; border: none; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
        QMenu {{ background: {c.card}; border: 1px solid {c.muted}; }}
        QMenu::separator {{ height: 1px; background: {c.border}; margin: 3px 8px; }}
        QMenu::item:selected {{ background: {c.selected}; color: {c.text}; }}
        QComboBox QAbstractItemView {{ border: 1px solid {c.muted}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QStatusBar::item {{ border: none; }}
        QToolTip {{ background: {c.card}; color: {c.text}; border: 1px solid {c.border}; padding: 6px; }}
    """
