"""Which further columns of the file to list with the cases."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from cutline.setup.names import Names
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import column, label
from cutline_gui.widgets.ticks import TickList


class OtherColumnsDialog(Dialog):
    def __init__(
        self, parent: QWidget, offered: Sequence[str], chosen: Sequence[str], names: Names, words: Vocabulary
    ) -> None:
        super().__init__(parent, "More columns", "other_columns_dialog")
        self._list = TickList("other_columns", "Columns. Space ticks one.")
        for name in offered:
            self._list.add(name, names.of(name), name in chosen)
        self._list.setCurrentRow(0)
        about = label(words("Tick those to list and export with the cases. A project does not hold them."), wrap=True)
        self.setLayout(column(about, self._list, self.buttons(), margin=14))
        self.fit_on_screen(380, 420)

    @property
    def chosen(self) -> tuple[str, ...]:
        return self._list.ticked
