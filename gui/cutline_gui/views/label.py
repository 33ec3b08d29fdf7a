"""Words on a plot. Qt paints them without calling into Python, unlike pyqtgraph's, which matters in a drag."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from cutline.exhibits.figure import Words
from cutline_gui import theme
from cutline_gui.views.axes import faded

PADDING = 4


class Label(QGraphicsRectItem):
    def __init__(self) -> None:
        super().__init__()
        self.look: Words | None = None
        self.words = QGraphicsSimpleTextItem(self)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
        self.setPen(Qt.PenStyle.NoPen)

    def restyle(self, look: Words) -> None:
        self.look, colors = look, theme.colors()
        behind = {None: colors.card, True: colors.right, False: colors.wrong}[look.is_right]
        over_lines = 0 if look.is_faint else 220
        self.setBrush(faded(behind, 255 if look.is_tabular else over_lines))
        self.words.setFont(theme.font(0.85 if look.is_faint or look.is_tabular else 0.9, look.is_right is not None))
        self.words.setBrush(QColor(colors.muted if look.is_faint else colors.text))

    def show_text(self, text: str) -> None:
        assert self.look is not None
        self.words.setText(text)
        size, room = self.words.boundingRect(), 0 if self.look.is_tabular else PADDING
        width, height = size.width() + 2 * room, size.height() + 2 * room
        left, top = -self.look.anchor[0] * width, -self.look.anchor[1] * height
        self.setRect(left, top, width, height)
        self.words.setPos(left + room, top + room)
