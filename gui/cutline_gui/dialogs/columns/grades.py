"""Putting graded text results in order."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cutline.reading.proposals import propose_grades
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import STRETCH, breakable, button, column, label, named, row


class GradesDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, labels: Sequence[str], order: Sequence[str]) -> None:
        super().__init__(parent, "Order the grades", "grades_dialog")
        self.list = named(QListWidget(), "grades", "Grades, least suspicious first")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        known = [grade for grade in order if grade in labels]
        for grade in [*known, *propose_grades([other for other in labels if other not in known])]:
            item = QListWidgetItem(grade, self.list)
            item.setCheckState(Qt.CheckState.Checked if grade in known or not known else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(0)
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(len(self.grades) > 1))
        self.confirm.setEnabled(len(self.grades) > 1)
        about = f'Order "{name}" from least suspicious, at the top, to most. Rows with an unticked result are left out.'
        moves = column(
            button("Up", lambda: self._move(-1), name="up"), button("Down", lambda: self._move(1), name="down"), STRETCH
        )
        self.setLayout(column(label(breakable(about), wrap=True), row(self.list, moves), self.buttons(), margin=14))

    @property
    def grades(self) -> tuple[str, ...]:
        items = map(self.list.item, range(self.list.count()))
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)

    def _move(self, by: int) -> None:
        at = self.list.currentRow()
        if 0 <= at + by < self.list.count():
            self.list.insertItem(at + by, self.list.takeItem(at))
            self.list.setCurrentRow(at + by)
