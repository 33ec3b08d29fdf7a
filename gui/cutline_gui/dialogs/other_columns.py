"""Which further columns of the file to list with the cases."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cutline.setup.names import Names
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import column, label, named


class OtherColumnsDialog(Dialog):
    def __init__(
        self, parent: QWidget, offered: Sequence[str], chosen: Sequence[str], names: Names, words: Vocabulary
    ) -> None:
        super().__init__(parent, "More columns", "other_columns_dialog")
        self._offered, self._list = offered, named(QListWidget(), "other_columns", "Columns. Space ticks one.")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for name in offered:
            item = QListWidgetItem(names.of(name), self._list)
            item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)
        self._list.setCurrentRow(0)
        about = label(words("Tick those to list and export with the cases. A project does not hold them."), wrap=True)
        self.setLayout(column(about, self._list, self.buttons(), margin=14))
        self.fit_on_screen(380, 420)

    @property
    def chosen(self) -> tuple[str, ...]:
        ticked = (self._list.item(at).checkState() == Qt.CheckState.Checked for at in range(len(self._offered)))
        return tuple(name for name, is_ticked in zip(self._offered, ticked, strict=True) if is_ticked)
