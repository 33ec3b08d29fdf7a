"""The fields for one column to split by: which, and where to cut it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.data.periods import PERIODS
from cutline.errors import CutlineError
from cutline.reading.cells import looks_numeric
from cutline.setup.grouping import Grouping
from cutline.study.study import Study
from cutline.text import exact, typed_cuts
from cutline_gui.widgets.basics import Choice, caption, holder, named, row, tooltip


class FactorFields(QWidget):
    cuts_typed = Signal(object)  # a tuple of numbers
    refused = Signal(str)

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self.column = Choice(f"{name}_column", title, 14)
        self.cuts = named(QLineEdit(placeholderText="e.g. 50; 65"), f"{name}_cuts")
        self.cuts.setToolTip(tooltip("For a column of numbers: where to cut it. A value goes to the group above it."))
        self.cuts.setMaximumWidth(100)
        self.cuts.editingFinished.connect(self._typed)
        self._cutting = holder(row(caption("cut at", self.cuts), self.cuts))
        self.period = Choice(f"{name}_period", "Period", 9)
        self.setLayout(row(caption(title, self.column), self.column, self._cutting, self.period))

    def show_factor(self, study: Study, factor: Grouping | None, when_none: str, but: str = "") -> None:
        files, columns = study.cohort.dataset.files, study.setup.columns
        wanted = columns.request
        names = sorted(
            (name for name in files.columns if name not in (wanted.truth, but)), key=wanted.names.__contains__
        )
        offered = {name: columns.names.of(name) for name in names}
        self.column.offer({None: when_none} | offered, factor and factor.column)
        self.period.offer({own: f"by {own}" for own in PERIODS}, (factor and factor.period) or PERIODS[0])
        self.period.setVisible(bool(factor and factor.period))
        has_numbers = factor and not factor.period and any(map(looks_numeric, files.preview(factor.column)[:200]))
        self._cutting.setVisible(bool(has_numbers or (factor and factor.cuts)))
        if not self.cuts.isModified():
            self.cuts.setText("; ".join(map(exact, factor.cuts)) if factor else "")

    def _typed(self) -> None:
        if not self.cuts.isModified():
            return
        try:
            cuts = typed_cuts(self.cuts.text())
        except CutlineError as error:
            self.refused.emit(error.cause)
        else:
            self.cuts_typed.emit(cuts)
