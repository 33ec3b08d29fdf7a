"""Items with a check box, and lists of them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from cutline_gui.widgets.basics import named, tooltip

_KEY = Qt.ItemDataRole.UserRole


def tick(is_on: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked


def is_ticked(item: QListWidgetItem) -> bool:
    return item.checkState() is Qt.CheckState.Checked


def key_of(item: QListWidgetItem) -> str:
    """Of an item of a `TickList`."""
    return str(item.data(_KEY))


class TickList(QListWidget):
    def __init__(self, name: str, accessible_name: str = "") -> None:
        super().__init__()
        named(self, name, accessible_name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def entries(self) -> list[QListWidgetItem]:
        return [self.item(at) for at in range(self.count())]

    @property
    def ticked(self) -> tuple[str, ...]:
        """Their keys, in the list's order."""
        return tuple(key_of(item) for item in self.entries if is_ticked(item))

    def add(self, key: str, text: str, is_on: bool) -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setData(_KEY, str(key))
        item.setToolTip(tooltip(text))
        item.setCheckState(tick(is_on))
        return item
