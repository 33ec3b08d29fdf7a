"""Typing in a table of counts, with its metrics beside it as they change."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.sheets import model_sheet
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.study.study import Study
from cutline.tasks.multiclass.sheets import classes_sheet
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.tasks.typed_counts import pasted_block, study_of_counts, typed_count
from cutline.text import counted
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.jobs import BackgroundWork
from cutline_gui.views.sheet_view import Layout, MetricTable, SheetView
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    ElidedLabel,
    breakable,
    button,
    caption,
    column,
    holder,
    is_enter,
    label,
    named,
    row,
    set_role,
)
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.export_button import Build, Export, ExportButton

MOST_CLASSES = 20
HINTS = (("found (TP)", "missed (FN)"), ("false alarms (FP)", "cleared (TN)"))
ABOUT = (
    "Each row is a true class, and each column what the test said. If your paper has the test in its rows, type it as "
    "printed and then swap. You can paste a block of cells."
)


class CountsDialog(Dialog):
    """Once accepted, `study` is that of the counts."""

    def __init__(self, parent: QWidget, export: Callable[[Export], None]) -> None:
        super().__init__(parent, "Type in counts", "counts_dialog", "Open as an analysis")
        self.study: Study | None = None
        self.work = BackgroundWork(self, forgetful=True)
        self.work.ready.connect(self._draw_results)
        self.names: list[QLineEdit] = []
        self.cells: list[list[QLineEdit]] = []
        self._titles: list[ElidedLabel] = []
        self.classes = named(QSpinBox(minimum=2, maximum=MOST_CLASSES), "class_count")
        self.classes.valueChanged.connect(self._lay_out)
        self.ordered = named(QCheckBox("The classes are in order"), "ordered")
        self.ordered.clicked.connect(self._edited)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFrameShape(QScrollArea.Shape.NoFrame)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.message = named(label(wrap=True), "counts_message")
        self.table = MetricTable("counts_metrics")
        self.each = SheetView("counts_classes", "Metrics of each class", Layout(row_height=2.2, is_clickable=False))
        self._swap_button = button("Swap rows and columns", self._swap, name="swap")
        controls = row(caption("&Classes", self.classes), self.classes, self.ordered, STRETCH, self._swap_button)
        counts = column(controls, label(ABOUT, "muted", 0.92, wrap=True), self._area, self.message, stretch=[0, 0, 1])
        self._each_card = Card("Each class", self.each)
        metrics = Card("Metrics", self.table)
        self._exports = [
            ExportButton("Metrics", metrics, table=self._metrics_sheet),
            ExportButton("Each class", self._each_card, table=lambda: partial(classes_sheet, self.study)),  # type: ignore[arg-type]
        ]
        for card, exports in zip((metrics, self._each_card), self._exports, strict=True):
            card.header.addWidget(exports)
            exports.requested.connect(export)
        results = column(metrics, self._each_card, stretch=[1, 1])
        self.setLayout(column(row(Card("Counts", counts), results, stretch=[1, 1]), self.buttons(), margin=14))
        self.fit_on_screen(1020, 620)
        self._lay_out(2)
        self.cells[0][0].setFocus()

    def _lay_out(self, size: int) -> None:
        """What has been typed stays."""
        names, texts = [field.text() for field in self.names], self._texts()
        grid = QGridLayout()
        grid.addWidget(label("Predicted as", "muted"), 0, 1, 1, size, Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(label("Truly", "muted"), 1, 0)
        self.names, self.cells, self._titles = [], [], []
        for at in range(size):
            name = named(QLineEdit(names[at] if at < len(names) else ""), f"class_name:{at}", f"Name of class {at + 1}")
            name.setPlaceholderText(("Positive", "Negative")[at] if size == 2 else f"Class {at + 1}")
            name.setFixedWidth(96)
            name.textEdited.connect(self._edited)
            self.names.append(name)
            self._titles.append(title := ElidedLabel(bold=True))
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            title.setMaximumWidth(160 if size == 2 else 70)
            grid.addWidget(title, 1, at + 1)
            grid.addWidget(name, at + 2, 0)
            self.cells.append([self._cell(at, across, size) for across in range(size)])
            for across, cell in enumerate(self.cells[-1]):
                grid.addWidget(cell, at + 2, across + 1)
                grid.setColumnStretch(across + 1, 1)
        grid.setRowStretch(size + 2, 1)
        self._area.setWidget(holder(grid))
        order = [self._swap_button, *(cell for line in self.cells for cell in line), *self.names, self.table]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        self._put(texts, 0, 0)

    def _cell(self, true: int, predicted: int, size: int) -> QLineEdit:
        cell = named(QLineEdit(), f"count:{true},{predicted}", f"Truly class {true + 1}, predicted as {predicted + 1}")
        cell.setPlaceholderText("0")
        cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
        cell.setMinimumSize(46, 58 if size == 2 else 0)
        if size == 2:  # a placeholder would go just when it is needed
            hint = label(HINTS[true][predicted], "muted", 0.85)
            hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
            cell.setLayout(column(STRETCH, hint, margin=5))
            cell.setTextMargins(0, 0, 0, hint.sizeHint().height())
        cell.textEdited.connect(self._edited)
        cell.installEventFilter(self)
        return cell

    def _texts(self) -> list[list[str]]:
        return [[cell.text() for cell in line] for line in self.cells]

    def _put(self, texts: list[list[str]], top: int, left: int) -> None:
        for line, given in zip(self.cells[top:], texts, strict=False):
            for cell, text in zip(line[left:], given, strict=False):
                cell.setText(text)
        self._edited()

    def _swap(self) -> None:
        self._put([list(line) for line in zip(*self._texts(), strict=True)], 0, 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes on to the next cell, as in a spreadsheet."""
        if is_enter(event) and isinstance(self.focusWidget(), QLineEdit | QSpinBox):
            self.focusNextChild()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A block of cells that is pasted into one spreads over its neighbours."""
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if not (is_key and cast(QKeyEvent, event).matches(QKeySequence.StandardKey.Paste)):
            return False
        block = pasted_block(QGuiApplication.clipboard().text())
        if sum(map(len, block)) < 2:
            return False
        top, left = map(int, watched.objectName().removeprefix("count:").split(","))
        needed = max(top + len(block), left + max(map(len, block)))
        QTimer.singleShot(0, self, lambda: self._paste(block, top, left, needed))  # the field itself may be replaced
        return True

    def _paste(self, block: list[list[str]], top: int, left: int, needed: int) -> None:
        if needed > MOST_CLASSES:
            self._say(f"That block needs {needed} classes, and at most {MOST_CLASSES} can be typed in.", "warning")
            return
        self.classes.setValue(max(needed, self.classes.value()))
        self._put(block, top, left)

    def _edited(self) -> None:
        names = [field.text().strip() or field.placeholderText() for field in self.names]
        for title, name in zip(self._titles, names, strict=True):
            title.setText(name)
        self.ordered.setVisible(len(names) > 2)
        self._each_card.setVisible(len(names) > 2)
        self.study = None
        try:
            counts = [[typed_count(text) for text in line] for line in self._texts()]
            self.study = study_of_counts(names, counts, self.ordered.isChecked(), Method())
        except CutlineError as error:
            self._say(error.cause, "warning" if any(map(any, self._texts())) else "muted")
        else:
            positive = " The first row is the positive class." if len(names) == 2 else ""
            empty = sum(not text.strip() for line in self._texts() for text in line)
            blank = f" {counted(empty, 'empty cell')} {'counts' if empty == 1 else 'count'} as 0." if empty else ""
            self._say(f"{counted(self.study.cohort.sample.n, self.study.words('case'))}.{positive}{blank}", "")
        for control in (self.confirm, *self._exports):
            control.setEnabled(self.study is not None)
        self._draw_results()

    def _say(self, text: str, role: str) -> None:
        set_role(self.message, role)
        self.message.setText(breakable(text))

    def _metrics_sheet(self) -> Build:
        assert self.study is not None
        return partial(model_sheet, self.study, metrics=_allowed(self.study), with_baseline=len(self.names) > 2)

    def _draw_results(self) -> None:
        with self.work.drawing():
            if (study := self.study) is None:
                for table in (self.table, self.each):
                    table.fill([[Cell("They appear once the counts are valid.", look="muted")]], [-1], [6])
                return
            self.table.show_sheet(self._metrics_sheet()(self.work))
            if isinstance(study, MulticlassStudy):
                self.each.show_sheet(classes_sheet(study, self.work))

    def done(self, result: int) -> None:
        self.work.clear()
        super().done(result)


def _allowed(study: Study) -> list[Metric]:
    return [metric for metric in study.metrics([study.active]) if metric.requires != "scores"]
