"""Putting graded text results, or classes, in order."""

from collections.abc import Sequence

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cutline.reading.labels import matching
from cutline.reading.proposals import propose_grades
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import STRETCH, breakable, button, column, label, named, row
from cutline_gui.widgets.ticks import is_ticked, tick


class _OrderDialog(Dialog):
    def __init__(self, parent: QWidget, what: str, about: str, labels: Sequence[str], order: Sequence[str]) -> None:
        super().__init__(parent, f"Order the {what}", f"{what}_dialog")
        self.list = named(QListWidget(), what, f"The {what}, lowest first")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.addItems([*order, *propose_grades([other for other in labels if other not in order])])
        self.list.setCurrentRow(0)
        moves = column(
            button("Up", lambda: self._move(-1), name="up"), button("Down", lambda: self._move(1), name="down"), STRETCH
        )
        self.footer = row(STRETCH, self.buttons())
        self.setLayout(column(label(breakable(about), wrap=True), row(self.list, moves), self.footer, margin=14))

    def items(self) -> list[QListWidgetItem]:
        return [self.list.item(at) for at in range(self.list.count())]

    def _move(self, by: int) -> None:
        at = self.list.currentRow()
        if 0 <= at + by < self.list.count():
            self.list.insertItem(at + by, self.list.takeItem(at))
            self.list.setCurrentRow(at + by)


class GradesDialog(_OrderDialog):
    def __init__(self, parent: QWidget, name: str, labels: Sequence[str], order: Sequence[str]) -> None:
        about = f'Order "{name}" from least suspicious, at the top, to most. Rows with an unticked result are left out.'
        known = [grade for grade in order if grade in labels]
        super().__init__(parent, "grades", about, labels, known)
        for item in self.items():
            item.setCheckState(tick(item.text() in known or not known))
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(len(self.grades) > 1))
        self.confirm.setEnabled(len(self.grades) > 1)

    @property
    def grades(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items() if is_ticked(item))


class ClassOrderDialog(_OrderDialog):
    def __init__(self, parent: QWidget, classes: Sequence[str], order: Sequence[str]) -> None:
        about = (
            "Check the order, from either end; drag to correct it. It sorts the matrix and gives the weighted kappa."
        )
        key = matching(classes)
        spelt = {key(name): name for name in (*order, *classes)}
        super().__init__(parent, "classes", about, classes, [spelt[key(name)] for name in order])
        self._is_ordered = True
        self.footer.insertWidget(0, button("They have no order", self._unorder, name="no_order"))

    def _unorder(self) -> None:
        self._is_ordered = False
        self.accept()

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items()) if self._is_ordered else ()
