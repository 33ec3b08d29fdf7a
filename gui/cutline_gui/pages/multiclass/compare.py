"""Comparing models on all classes, and on each."""

from collections.abc import Callable
from typing import cast

from PySide6.QtWidgets import QWidget

from cutline.exhibits.sheet import Sheet
from cutline.study.folds import as_judged
from cutline.tasks.multiclass.sheets import class_differences_sheet
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.tasks.multiclass.task import MULTICLASS
from cutline.work import Work
from cutline_gui.pages.page import Page
from cutline_gui.pages.shared.compare import ComparePage
from cutline_gui.pages.shared.comparison import Table
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import Choice, caption, column, label, row


class _EachClass(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.shown = Choice("class_metric", "", 18)
        self.shown.on_choice(lambda _: page.redraw())
        self.table = SheetView(
            "compare_classes", page.words("Each class, by model"), Layout(heading_height=2.3, tints_differences=True)
        )
        self._about = about = label("", "muted", 0.92, wrap=True)
        self.setLayout(column(row(caption("Show", self.shown), self.shown, about, stretch=[0, 0, 1]), self.table))

    def exhibit(self, study: MulticlassStudy) -> Callable[[Work], Sheet]:
        offered = {metric: metric.name for metric in study.class_metrics(study.subjects.values())}
        self.shown.offer(offered, self.shown.value if self.shown.value in offered else next(iter(offered)))
        metric = self.shown.value
        return lambda work: class_differences_sheet(cast(MulticlassStudy, as_judged(study, work)), work, metric)

    def show_sheet(self, sheet: Sheet) -> None:
        what = "Mean differences over folds" if sheet.estimates[0].result.group else "Differences"
        self._about.setText(f"{what} from the reference; significant ones are tinted.")
        self.table.show_sheet(sheet)


class CompareClassesPage(ComparePage):
    task = MULTICLASS

    def more_views(self) -> dict[str, Table]:
        each = _EachClass(self)
        return {"Each class": Table(each, each.exhibit)}
